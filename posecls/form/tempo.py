"""When each repetition leaves its start, reaches the turn, leaves that, and is back."""

import numpy as np

from posecls.core.poses import Array
from posecls.counting.phase import own_phase
from posecls.counting.series import Series
from posecls.counting.swings import AFTER, ARRIVAL, BEFORE, DEPARTURE, END, START

EDGE = 0.12  # the share of a way, at each end, that is too slow to time
SLOW_END = 0.3  # what a smooth movement spends on each edge, as a share of its time between them


def moments_of(series: Series, rows: Array) -> Array:
    """(n, 4) seconds, for the `rows` of swings.

    A slow start is lost in the noise, so the brisk middle of each way is timed, and its ends are added.
    """
    moments = np.array([_moments(series, swing) for swing in rows])
    # Where two ways overlap, the body turned round without a pause.
    flat = moments.reshape(-1)
    meeting = (flat[1:-1:2] + flat[2::2]) / 2
    flat[1:-1:2], flat[2::2] = np.minimum(flat[1:-1:2], meeting), np.maximum(flat[2::2], meeting)
    return np.maximum.accumulate(np.clip(flat, series.time[0], series.time[-1])).reshape(-1, 4)


def _moments(series: Series, swing: Array) -> list[float]:
    margin = (swing[ARRIVAL] - swing[START] + swing[END] - swing[DEPARTURE]) // 8
    span = np.arange(max(swing[BEFORE] - margin, 0), min(swing[AFTER] + margin + 1, len(series.time)))
    time, phase = series.time[span], own_phase(series, swing[None], span)
    at_turn = slice(swing[ARRIVAL] - span[0], swing[DEPARTURE] - span[0] + 1)
    top, first, last = np.percentile(phase[at_turn], 75), at_turn.start, at_turn.stop - 1
    middle = (first + last) // 2
    leaves, arrives = _way(time[: middle + 1], phase[: middle + 1], top)
    back, departs = _way(time[middle:][::-1], phase[middle:][::-1], top)
    return [leaves, arrives, departs, back]


def _way(time: Array, phase: Array, top: float) -> tuple[float, float]:
    """When a way from the start to the turn begins and ends. Time may run backwards."""
    lowest = int(phase.argmin())
    share = (phase[lowest:] - phase[lowest]) / max(top - phase[lowest], 1e-6)
    time = time[lowest:]
    if len(time) < 2:
        return float(time[0]), float(time[0])
    risen = np.maximum.accumulate(share)
    staying = np.minimum.accumulate(share[::-1])[::-1]
    first, last = np.interp(EDGE, staying, time), np.interp(1 - EDGE, risen, time)
    return float(first - SLOW_END * (last - first)), float(last + SLOW_END * (last - first))
