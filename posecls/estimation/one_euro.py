"""The One Euro filter (Casiez, Roussel and Vogel, 2012): smooth when still, prompt when moving."""

import math

import numpy as np

from posecls.core.poses import Array

SPEED_CUTOFF = 1.0  # Hz; MediaPipe's own


class OneEuro:
    def __init__(self, min_cutoff: float, beta: float) -> None:
        self._min_cutoff = min_cutoff
        self._beta = beta
        self._time: float | None = None

    def update(self, time: float, values: Array, object_size: float) -> Array:
        """Speeds are in object sizes a second, so that near and far bodies are smoothed alike."""
        if self._time is None or time <= self._time:
            self._smooth, self._speed = values, np.zeros_like(values)
        else:
            step = time - self._time
            speed = (values - self._raw) / (step * object_size)
            self._speed = self._speed + _share(SPEED_CUTOFF, step) * (speed - self._speed)
            cutoff = self._min_cutoff + self._beta * np.abs(self._speed)
            self._smooth = self._smooth + _share(cutoff, step) * (values - self._smooth)
        self._time = time
        self._raw: Array = values
        return self._smooth


def _share(cutoff: Array | float, step: float) -> Array | float:
    return 1 / (1 + 1 / (math.tau * cutoff * step))
