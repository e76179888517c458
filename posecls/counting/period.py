"""How long one cycle of a movement takes around each moment, and how clearly it repeats."""

import numpy as np

from posecls.core.poses import Array

RATE = 15.0  # rows a second of the evenly spaced series that this module works on
PERIODS = 0.4 * 1.07 ** np.arange(51)  # seconds, up to about twelve
MIN_WINDOW_SECONDS = 3.0  # noise repeats by chance over less
LONG_PERIOD_PRICE = 0.02  # in clarity per doubling: three cycles repeat as well as one does
CHANGE_PRICE = 0.6  # per doubling of the period, in seconds of perfect repetition
BLUR_SHARE = 0.2  # of a period: averaging over this much removes noise and little of the movement
CLEAREST_COLUMNS = 12  # half a body's coordinates may be still, or wrong, while the rest repeat
NOISE_FLOOR = 0.005  # in body sizes: smaller differences are the pose model's jitter


def moving_mean(values: Array, width: float) -> Array:
    """Centred means over `width` rows, or over as many of them as there are near the ends."""
    rows = np.arange(len(values))
    half = round(width / 2)
    low, high = np.maximum(rows - half, 0), np.minimum(rows + half + 1, len(values))
    sums = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, axis=0, dtype=float)])
    return ((sums[high] - sums[low]).T / (high - low)).T


def local_period(series: Array) -> tuple[Array, Array]:
    """For each row of an (n, d) series: the period in seconds, and its clarity from 0 to 1."""
    clarity = np.stack([_clarity(series, period) for period in PERIODS], axis=1)
    octaves = np.log2(PERIODS / PERIODS[0])
    gains = (clarity - LONG_PERIOD_PRICE * octaves) / RATE
    change = CHANGE_PRICE * np.abs(octaves[:, None] - octaves)
    came_from = np.zeros(gains.shape, np.int8)
    total = np.zeros(len(PERIODS))
    for row, gain in enumerate(gains):
        options = total - change
        came_from[row] = options.argmax(axis=1)
        total = options.max(axis=1) + gain
    path = np.zeros(len(series), int)
    path[-1] = total.argmax()
    for row in range(len(series) - 1, 0, -1):
        path[row - 1] = came_from[row, path[row]]
    return PERIODS[path], clarity[np.arange(len(series)), path]


def _clarity(series: Array, period: float) -> Array:
    """How much more a pose differs from the one half a period on than from the one a whole period on."""
    lag = period * RATE
    starts = np.arange(len(series) - int(lag) - 1)
    if len(starts) < lag / 4:
        return np.zeros(len(series))

    series = moving_mean(series, lag * BLUR_SHARE)

    def later(rows: float) -> Array:
        whole, part = int(rows), rows % 1
        return series[starts + whole] * (1 - part) + series[starts + whole + 1] * part

    first, middle, last = series[starts], later(lag / 2), later(lag)
    width = max(period, MIN_WINDOW_SECONDS) * RATE
    around = moving_mean(np.abs(last - first), width)
    across = moving_mean(np.abs(middle - first) + np.abs(last - middle), width) / 2
    clarity = np.maximum(1 - (around + NOISE_FLOOR) / (across + NOISE_FLOOR), 0)
    clearest = np.sort(clarity, axis=1)[:, -CLEAREST_COLUMNS:].mean(axis=1)
    return np.interp(np.arange(len(series)), starts + lag / 2, clearest)
