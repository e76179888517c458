"""Pitch, intensity and pauses, by Praat: half a minute at a time, but judged against the whole recording."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import Array

RATE = 16_000  # samples a second, ample for a voice's pitch
STEP = 160  # samples between two values: Praat's hundredth of a second
PITCH_RANGE = (75, 600)  # Hz, as Praat's default
SILENCE = 0.03  # of the recording's peak, below which Praat hears no pitch
PIECE_SECONDS = 30
MIN_SECONDS = 0.1  # Praat needs a few periods of the lowest pitch
PAUSE_DB, PAUSE_SECONDS = 25, 0.25  # below the loudest speech, and for at least this long
_REFERENCE_POWER = 4e-10  # Praat's 0 dB: a sample of 1 is a pascal


class Voice(NamedTuple):
    """A value every `STEP` samples: `pitch` in Hz, NaN if unvoiced, and the mean square `power`."""

    pitch: Array
    power: Array


def require_praat() -> None:
    try:
        import parselmouth  # noqa: F401
    except ImportError as error:
        raise InputError("--voice needs Praat: install posecls with its extra, as in pip install '.[voice]'") from error


def analyse(sound: Callable[[], Iterable[Array]]) -> Voice:
    """`sound` yields (channels, samples) in order. It is read twice, first for its peak."""
    peak = max((_peak(piece) for piece in _pieces(sound())), default=0.0)
    pitches, powers = [np.zeros(0)], [np.zeros(0)]
    for piece in _pieces(sound()):
        steps = piece.shape[1] // STEP
        powers.append((piece[:, : steps * STEP] ** 2).mean(axis=0).reshape(steps, STEP).mean(axis=1))
        pitches.append(_pitch(piece, peak, steps))
    return Voice(np.concatenate(pitches), np.concatenate(powers))


def decibels(power: Array) -> Array:
    return 10 * np.log10(np.maximum(power / _REFERENCE_POWER, 1))


def voice_summary(voice: Voice) -> dict[str, float | None]:
    voiced = voice.pitch[np.isfinite(voice.pitch)]
    pauses = _pause_seconds(voice) if len(voiced) else None
    # By the quartiles, scaled to a standard deviation, since a few octave jumps would double the plain one.
    spread = 12 * np.ptp(np.log2(np.percentile(voiced, (25, 75)))) / 1.349 if len(voiced) else None
    return {
        "pitch_hz": float(np.median(voiced)) if len(voiced) else None,
        "intensity_db": float(decibels(voice.power.mean())) if len(voice.power) else None,
        "pitch_variation_semitones": None if spread is None else float(spread),
        "pauses": None if pauses is None else len(pauses),
        "pause_seconds": None if pauses is None else round(float(pauses.sum()), 2),
    }


def _pause_seconds(voice: Voice) -> Array:
    """The silences between the first and the last voiced moment."""
    first, last = np.flatnonzero(np.isfinite(voice.pitch))[[0, -1]]
    level = decibels(voice.power[first : last + 1])
    gaps = (np.diff(np.flatnonzero(level >= np.percentile(level, 99) - PAUSE_DB)) - 1) * STEP / RATE
    return gaps[gaps >= PAUSE_SECONDS]


def _pieces(sound: Iterable[Array]) -> Iterator[Array]:
    waiting: list[Array] = []
    samples = 0
    for part in sound:
        waiting.append(part)
        samples += part.shape[1]
        while samples >= PIECE_SECONDS * RATE:
            piece, rest = np.hsplit(np.hstack(waiting), [PIECE_SECONDS * RATE])
            waiting, samples = [rest], rest.shape[1]
            yield piece.astype(float)
    if samples:
        yield np.hstack(waiting).astype(float)


def _peak(piece: Array) -> float:
    return float(np.abs(piece - piece.mean(axis=1, keepdims=True)).max())


def _pitch(piece: Array, peak: float, steps: int) -> Array:
    import parselmouth

    pitch = np.full(steps, np.nan)
    if piece.shape[1] >= MIN_SECONDS * RATE and _peak(piece) > SILENCE * peak:
        # Praat's threshold is a share of the peak of what it is given.
        found = parselmouth.Sound(piece, RATE).to_pitch_ac(
            STEP / RATE, PITCH_RANGE[0], silence_threshold=SILENCE * peak / _peak(piece), pitch_ceiling=PITCH_RANGE[1]
        )
        hertz = found.selected_array["frequency"]
        pitch[int(found.x1 * RATE / STEP) :][: len(hertz)] = np.where(hertz > 0, hertz, np.nan)
    return pitch
