"""How long one cycle takes around each moment, how clearly it repeats, and the joints' motion that repeats most."""

from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.counting.series import RATE, Series
from posecls.counting.smoothing import moving_mean

PERIODS = RATE * 0.4 * 1.09 ** np.arange(40)  # in rows, up to about twelve seconds
STEP = 3  # rows between the moments that are compared
MIN_WINDOW = 3 * RATE  # noise repeats by chance over less
BLOCK_CELLS = 400_000


class Rhythm(NamedTuple):
    """For each row. period: in rows. clarity: from 0 to 1. motion: in body sizes, along the way that repeats most."""

    period: Array
    clarity: Array
    motion: Array


def rhythm_of(series: Series) -> Rhythm:
    # Places in the picture, not vectors between joints: a body that moves as a whole repeats too.
    flat = series.points[:, :, :2].reshape(len(series.time), -1)
    places = (flat - flat.mean(axis=0)) / np.median(series.size)
    moments = np.arange(0, len(places), STEP)
    sums = np.concatenate([places[:1] * 0, np.cumsum(places, axis=0)])
    groups = np.array_split(PERIODS, min(len(PERIODS) * places.size // STEP // BLOCK_CELLS + 1, len(PERIODS)))
    clarity = np.concatenate([_clarity(sums, moments, periods) for periods in groups]).T
    path = _steadiest_path(clarity)
    rows = np.arange(len(places))
    period = np.interp(rows, moments, PERIODS[path])
    return Rhythm(period, np.interp(rows, moments, clarity[np.arange(len(path)), path]), _motion(places, period))


def _clarity(sums: Array, moments: Array, periods: Array) -> Array:
    """(periods, moments): how much more a pose differs from the one half a period on than from a whole period on."""
    count = len(sums) - 1
    blur = np.maximum(periods / 10, 0.5).round().astype(int)[:, None]  # removes noise, and little of the movement
    centres = (moments + np.multiply.outer([-0.5, 0, 0.5], periods)[:, :, None]).round().astype(int)
    inside = ((centres[0] >= 0) & (centres[2] < count))[:, :, None]
    low, high = np.clip(centres - blur, 0, count - 1), np.clip(centres + blur + 1, 1, count)
    first, middle, last = (sums[high] - sums[low]).astype(np.float32) / np.maximum(high - low, 1).astype(np.float32)[
        ..., None
    ]
    reach = (np.maximum(periods, MIN_WINDOW) / STEP / 2).round().astype(int)[:, None]
    steps, each = np.arange(len(moments)), np.arange(len(periods))[:, None]

    def windowed(values: Array) -> Array:
        totals = np.cumsum(np.concatenate([values[:, :1] * 0, values * inside], axis=1), axis=1)
        return totals[each, np.minimum(steps + reach + 1, len(steps))] - totals[each, np.maximum(steps - reach, 0)]

    compared = windowed(inside.astype(np.float32))
    jitter = 0.018 * compared + 1e-6  # in body sizes: smaller differences are the pose model's
    around, across = windowed(np.abs(last - first)), windowed(np.abs(middle - first) + np.abs(last - middle)) / 2
    clarity = np.maximum(1 - (around + jitter) / (across + jitter), 0) * (compared * STEP >= periods[:, None, None] / 4)
    # Half a body's coordinates may be still, or wrong, while the rest repeat.
    return np.sort(clarity, axis=2)[:, :, clarity.shape[2] // 2 :].mean(axis=2)


def _steadiest_path(clarity: Array) -> Array:
    """A period for each moment. Three cycles repeat as well as one, so length has a price, and so has change."""
    octaves = np.log2(PERIODS / PERIODS[0])
    gains = np.add.reduceat(clarity - 0.02 * octaves, np.arange(0, len(clarity), STEP)) * STEP / RATE
    change = 0.6 * np.abs(octaves[:, None] - octaves)
    total, came_from = np.zeros(len(PERIODS)), []
    for gain in gains:
        options = total - change
        came_from.append(options.argmax(axis=1))
        total = options.max(axis=1) + gain
    path = [total.argmax()]
    for choices in came_from[:0:-1]:
        path.append(choices[path[-1]])
    return np.repeat(path[::-1], STEP)[: len(clarity)]


def _motion(places: Array, period: Array) -> Array:
    """The direction is found anew over every few cycles, so that a change of view does no harm."""
    motion, weight = np.zeros((2, len(places)))
    centre = 0
    while centre < len(places) + period[-1] / 2:
        cycle = round(period[min(centre, len(places) - 1)])
        reach = max(2 * cycle, MIN_WINDOW)
        rows = np.arange(max(centre - reach, 0), min(centre + reach + 1, len(places)))
        swaying = moving_mean(places[rows], cycle / 6) - moving_mean(places[rows], cycle)
        # Poses agree most a cycle apart, and least half a cycle apart.
        agreement = swaying[cycle:].T @ swaying[:-cycle] - swaying[cycle // 2 :].T @ swaying[: -(cycle // 2)]
        axis = np.linalg.eigh(agreement + agreement.T)[1][:, -1]
        along = places[rows] @ axis
        along = (along - along.mean()) * (-1 if (swaying @ axis) @ motion[rows] < 0 else 1)
        taper = np.cos(np.pi / 2 * (rows - centre) / (reach + 1)) ** 2
        motion[rows] += taper * along
        weight[rows] += taper
        centre += reach // 2
    return motion / np.maximum(weight, 1e-9)
