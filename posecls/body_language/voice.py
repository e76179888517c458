"""Pitch and intensity, second by second, by Praat."""

from collections.abc import Iterable

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import Array

RATE = 16_000  # samples a second, ample for a voice's pitch
PITCH_RANGE = (60, 600)  # Hz: from a deep man's voice to a child's
MIN_SECONDS = 0.2  # Praat needs a few periods of the lowest pitch
MIN_VOICED_SHARE = 0.1  # of a second; fewer frames are a click or a breath
SILENCE_DB = 0.0


def require_praat() -> None:
    try:
        import parselmouth  # noqa: F401
    except ImportError as error:
        raise InputError("--voice needs Praat: install posecls with its extra, as in pip install '.[voice]'") from error


def voice_by_second(seconds: Iterable[Array]) -> Array:
    """(seconds, 2): the median pitch in Hz, NaN if unvoiced, and the mean intensity in dB."""
    import parselmouth

    rows = []
    for samples in seconds:
        if len(samples) < MIN_SECONDS * RATE:
            rows.append((np.nan, np.nan))
            continue
        sound = parselmouth.Sound(samples.astype(float), RATE)
        pitch = sound.to_pitch(pitch_floor=PITCH_RANGE[0], pitch_ceiling=PITCH_RANGE[1]).selected_array["frequency"]
        voiced = pitch[pitch > 0]
        heard = float(np.median(voiced)) if len(voiced) >= MIN_VOICED_SHARE * len(pitch) else np.nan
        rows.append((heard, max(SILENCE_DB, np.nan_to_num(sound.get_intensity()))))
    return np.reshape(rows, (-1, 2))
