"""A video's sound, on its pictures' clock."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from posecls.media.container import open_file
from posecls.poses import Array

MAX_DRIFT_SECONDS = 0.05  # a longer hole in the sound's timestamps is filled with silence


def has_sound(path: Path) -> bool:
    with open_file(path) as container:
        return any(track.codec_context for track in container.streams.audio)


def sound_frames(path: Path, first_time: float, rate: int, layout: str) -> Iterator[av.AudioFrame]:
    """The first sound track as planar floats, from the moment of the first picture on."""
    with open_file(path) as container:
        track = next(track for track in container.streams.audio if track.codec_context)
        resampler = av.AudioResampler("fltp", layout, rate)
        try:
            for frame in container.decode(track):
                for piece in resampler.resample(frame):
                    piece.pts = round(((piece.time or 0) - first_time) * rate)
                    piece.time_base = Fraction(1, rate)
                    if piece.pts >= 0:
                        yield piece
        except (av.FFmpegError, ValueError):
            return  # a recording that is cut off keeps the sound that it has


def sound_by_second(path: Path, first_time: float, rate: int, seconds: float) -> Iterator[Array]:
    """Mono samples, one second at a time, for about as long as the pictures last."""
    waiting, given = np.zeros(0, np.float32), 0
    for frame in sound_frames(path, first_time, rate, "mono"):
        if (frame.pts or 0) > (seconds + 1) * rate:
            break
        hole = (frame.pts or 0) - given - len(waiting)
        silence = np.zeros(hole if hole > MAX_DRIFT_SECONDS * rate else 0, np.float32)
        waiting = np.concatenate([waiting, silence, frame.to_ndarray()[0]])
        while len(waiting) >= rate:
            yield waiting[:rate]
            waiting, given = waiting[rate:], given + rate
    yield waiting
