"""An exponential moving average whose memory is in seconds, so that the frame rate does not matter."""

import math

import numpy as np
from numpy.typing import ArrayLike

from posecls.core.poses import Array

PHASE_SECONDS = 0.06  # keeps four fifths of the swing of a half-second repetition
VOTE_SECONDS = 0.3  # outlasts a few mislabelled frames


class Smoother:
    """Smooths a number or an array of them. `seconds` is the time constant of its memory."""

    def __init__(self, seconds: float = PHASE_SECONDS) -> None:
        if not 0 < seconds < math.inf:
            raise ValueError("seconds must be above 0")
        self.seconds = seconds
        self._average: Array = np.zeros(())
        self._time: Array = np.array(-np.inf)

    def update(self, time: float, value: ArrayLike) -> Array:
        """The average at `time` seconds, in the shape of `value`. A NaN comes back as NaN, and changes nothing."""
        values = np.asarray(value, float)
        smooth = values + (self._average - values) * np.exp((self._time - time) / self.seconds)
        missing = np.isnan(values)
        self._average = np.where(missing, self._average, smooth)
        self._time = np.where(missing, self._time, time)
        return smooth


def smooth(time: Array, values: Array, seconds: float | Array) -> Array:
    """A whole series, whose first axis is time. `seconds` may differ from row to row."""
    smoother = Smoother()
    smoothed = np.empty(values.shape)
    for row, (moment, memory) in enumerate(np.broadcast(time, seconds)):
        smoother.seconds = memory
        smoothed[row] = smoother.update(moment, values[row])
    return smoothed


def moving_mean(values: Array, width: float) -> Array:
    """Centred means over `width` rows, or over as many of them as there are near the ends."""
    rows = np.arange(len(values))
    half = round(width / 2)
    low, high = np.maximum(rows - half, 0), np.minimum(rows + half + 1, len(values))
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0, dtype=float)])
    return ((sums[high] - sums[low]).T / (high - low)).T
