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
        self._average: Array | float = 0.0
        self._time: Array | float = -math.inf

    def update(self, time: float, value: ArrayLike) -> Array:
        """Return the average at `time` seconds, in the shape of `value`.

        A value that is NaN or infinite comes back as NaN, and changes nothing. So does any value at such a time.
        """
        values = np.asarray(value, float)
        usable = np.isfinite(values) & math.isfinite(time)
        if usable.all():
            self._average, self._time = self._blend(time, values), time
            return self._average.copy()
        average = self._blend(time if math.isfinite(time) else math.nan, np.where(usable, values, np.nan))
        self._average, self._time = np.where(usable, average, self._average), np.where(usable, time, self._time)
        return average

    def _blend(self, time: float, values: Array) -> Array:
        return values + (self._average - values) * np.exp((self._time - time) / self.seconds)


def smooth(time: Array, values: Array, seconds: float) -> Array:
    """Smooth a whole series, whose first axis is time."""
    smoother = Smoother(seconds)
    return np.reshape([smoother.update(*row) for row in zip(time.tolist(), values, strict=True)], values.shape)


def moving_mean(time: Array, values: Array, seconds: float) -> Array:
    """Average each row of `values` with those within a centred window of `seconds`."""
    first, last = np.searchsorted(time, time - seconds / 2), np.searchsorted(time, time + seconds / 2, "right")
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0, dtype=float)])
    return ((sums[last] - sums[first]).T / (last - first)).T
