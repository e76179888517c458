"""A video's sound, on its pictures' clock."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
from av.stream import Disposition

from posecls.core.poses import Array
from posecls.media.clock import RESTART_SECONDS
from posecls.media.container import open_file

MAX_DRIFT_SECONDS = 0.05  # a longer hole in the sound's timestamps is filled with silence


def has_sound(path: Path) -> bool:
    with open_file(path) as container:
        return any(track.codec_context for track in container.streams.audio)


def sound_frames(path: Path, first_time: float, rate: int, layout: str | None) -> Iterator[av.AudioFrame]:
    """The first sound track as planar floats, from the moment of the first picture on. No two pieces overlap."""
    with open_file(path) as container:
        track = next(track for track in container.streams.audio if track.codec_context)
        resampler = av.AudioResampler("fltp", layout, rate)
        origin, end = round(first_time * rate), 0
        try:
            for frame in container.decode(track):
                for piece in resampler.resample(frame):
                    start = end if piece.time is None else round(piece.time * rate) - origin
                    if end and start < end - RESTART_SECONDS * rate:
                        origin, start = origin + start - end, end
                    # Where two recordings were joined, the padding of one lies over the start of the other.
                    if start + piece.samples / 2 >= end:
                        piece.pts, piece.time_base = max(start, end), Fraction(1, rate)
                        end = max(start, end) + piece.samples
                        yield piece
        except (av.FFmpegError, ValueError):
            return  # a recording that is cut off keeps the sound that it has


def continuous_sound(path: Path, first_time: float, rate: int, seconds: float) -> Iterator[Array]:
    """(channels, samples) in order, with silence in the holes, for about `seconds` at most."""
    given = 0
    for frame in sound_frames(path, first_time, rate, None):
        if (frame.pts or 0) > (seconds + 1) * rate:
            break
        samples = frame.to_ndarray()
        while (hole := (frame.pts or 0) - given) > MAX_DRIFT_SECONDS * rate:
            given += min(hole, rate)
            yield np.zeros((len(samples), min(hole, rate)), np.float32)
        given += samples.shape[1]
        yield samples


def sound_only_seconds(path: Path) -> float | None:
    """The length of a recording that has sound and no pictures; None for any other."""
    with open_file(path) as container:
        pictures = [one for one in container.streams.video if not one.disposition & Disposition.attached_pic]
        return None if pictures or not container.streams.audio else (container.duration or 0) / av.time_base
