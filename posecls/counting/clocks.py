"""The clocks on which discovery looks: the recording's own, and one on which long rests are short.

A rest may fall half way through a swing, as between the sides of an alternating move. But a small exercise beside a
large one also looks like a rest, so neither clock serves alone.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.counting.series import Series, shape_of, shape_trust
from posecls.counting.smoothing import moving_mean

SPEED_SECONDS = 0.3  # over which a speed is taken, so that jitter is no movement
STILL_SHARE = 0.2  # of the body's top speed
LONG_STILL_SECONDS = 2.0
KEPT_SECONDS = 0.15  # at each end of a long still


class Clock(NamedTuple):
    """`series` is on this clock, and `recorded` has the times of its rows in the recording."""

    series: Series
    recorded: Array

    def real_time(self, seconds: Sequence[float]) -> Array:
        return np.interp(seconds, self.series.time, self.recorded)


def clocks_of(series: Series) -> Iterator[Clock]:
    time = series.time
    yield Clock(series, time)
    moving = time[_is_moving(series)]
    long_stills = np.flatnonzero(np.diff(moving) > LONG_STILL_SECONDS)
    if len(long_stills):
        firsts, lasts = moving[long_stills] + KEPT_SECONDS, moving[long_stills + 1] - KEPT_SECONDS
        passed = np.searchsorted(lasts, time)
        kept = np.searchsorted(firsts, time, "right") == passed
        shortened = time - np.append(0, np.cumsum(lasts - firsts))[passed]
        yield Clock(Series(shortened[kept], series.points[kept], series.trust[kept], series.size), time[kept])


def _is_moving(series: Series) -> Array:
    smoothed = series._replace(points=moving_mean(series.time, series.points, SPEED_SECONDS))
    before, after = shape_of(smoothed.points_at(series.time + np.array([[-0.5], [0.5]]) * SPEED_SECONDS))
    speed = np.linalg.norm((after - before) * shape_trust(series.trust), axis=(1, 2))
    top_speed = np.average(speed, weights=speed**3 + 1e-9)  # unlike a percentile, it does not sink in a long rest
    return np.asarray(speed > STILL_SHARE * top_speed)
