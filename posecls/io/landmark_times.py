"""Making sense of a landmark table's time column, whose name does not tell its unit."""

import numpy as np

from posecls.core.poses import Array

UNITS = (1, 1e3, 1e6, 1e9)  # to a second
PLAUSIBLE_FPS = (0.5, 500)  # a thousandfold, so that one unit at most fits
MAX_FRAME_STRIDE = 7  # whole numbers that rise by no more are frame numbers: as milliseconds, over 140 a second
UNIX_SECONDS = 1e9


def frame_numbers_in(stamps: Array) -> Array | None:
    """The stamps from 0, if they count frames."""
    steps = np.diff(np.unique(stamps))
    counted = len(steps) and (stamps == np.floor(stamps)).all() and np.median(steps) <= MAX_FRAME_STRIDE
    return stamps - stamps.min() if counted and stamps.min() < UNIX_SECONDS else None


def seconds_in(stamps: Array) -> Array:
    """Seconds from the first stamp; NaN if they count frames, or no unit gives a frame rate that a camera has."""
    steps = np.diff(np.unique(stamps))
    if not len(steps):
        return stamps - stamps
    for unit in UNITS if frame_numbers_in(stamps) is None else ():
        if PLAUSIBLE_FPS[0] <= unit / np.median(steps) < PLAUSIBLE_FPS[1]:
            return (stamps - stamps.min()) / unit
    return np.full(len(stamps), np.nan)
