"""Blinks: the lids meet, or nearly, and part again at once."""

import numpy as np

from posecls.core.poses import Array

SHUT = 0.65  # of the opening just before and after; the mesh's lids never quite meet
AROUND_SECONDS = 0.3  # a longer closing is looking down
MIN_FPS = 15  # a blink falls between sparser frames


def blinks(opening: Array, time: Array) -> Array:
    """1 in the row where each blink is deepest, else 0; NaN where the eyes are not seen."""
    if len(time) < 2 or np.median(np.diff(time)) > 1 / MIN_FPS:
        return np.full(len(time), np.nan)
    found = np.where(np.isnan(opening), np.nan, 0)
    firsts, lasts = np.searchsorted(time, time - AROUND_SECONDS), np.searchsorted(time, time + AROUND_SECONDS)
    for row, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        if first + opening[first:last].argmin() == row:
            found[row] += opening[row] < SHUT * min(opening[first : row + 1].max(), opening[row:last].max())
    return found
