"""When each repetition leaves its start, reaches the turn, leaves that, and is back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posecls.core.poses import Array
from posecls.core.results import Rep
from posecls.counting.series import Series, interpolate, shape_of, shape_trust

EDGE = 0.08  # the share of a way, at each end, that is too slow to time
UNDER_WAY = 0.3  # of a way, from either end
SLOW_END = 0.7  # what a movement spends on an edge, as a share of its time from there until it is under way
NEAR_TURN = 0.75  # of the way from the counter's thresholds
SEARCH_SHARE = 3.0  # of the time from a threshold to near the turn: the start pose is looked for this long beyond it
SHORTEST_SEARCH = 0.15  # seconds
OVERLAP = 0.1  # of a repetition's time, by which that search may reach into the next one
START_PERCENTILE, TURN_PERCENTILE = 10, 75  # of the progress on a way, and near the turn
MAX_LONGER = 0.03  # the share by which one way may be longer than the other; more is leaving the position
HIPS_WEIGHT = 0.5  # of the coordinates about the hips, against those in the picture
MIN_JITTER = 0.002  # body sizes


def time_repetitions(series: Series, counted: Sequence[Rep]) -> list[Rep]:
    """Move the times at which the counter's thresholds were crossed to where each way begins and ends.

    A slow start is lost in the noise, so the brisk part of each way is timed, and its ends are added.
    """
    turns = [-np.inf, *(rep.turn for rep in counted), np.inf]
    moments = np.ravel([_moments(series, *around) for around in zip(counted, turns, turns[2:], strict=False)])
    # Where two ways overlap, the body turned round without a pause.
    ends, next_starts = moments[1:-1:2], moments[2::2]
    meeting = (ends + next_starts) / 2
    ends[:], next_starts[:] = np.minimum(ends, meeting), np.maximum(next_starts, meeting)
    in_order = np.maximum.accumulate(moments.clip(series.time[0], series.time[-1])).reshape(-1, 4).tolist()
    return [
        replace(rep, start=leaves, turn=arrives, end=back, turn_seconds=departs - arrives)
        for rep, (leaves, arrives, departs, back) in zip(counted, in_order, strict=True)
    ]


def _moments(series: Series, rep: Rep, last_turn: float, next_turn: float) -> list[float]:
    length = rep.end - rep.start
    first = max(rep.start - length, (last_turn + rep.start) / 2 - OVERLAP * length)
    last = min(rep.end + length, (next_turn + rep.end) / 2 + OVERLAP * length)
    rows = slice(series.time.searchsorted(first), series.time.searchsorted(last, "right"))
    time, places = series.time[rows], _places(series, rows, rep)

    # The counter's thresholds lie half way, so they give the direction in which to look for the ends.
    half_way, turn = interpolate(np.array([[rep.start, rep.end], [rep.turn] * 2]), time, places).mean(axis=1)
    progress = (places - half_way) @ (turn - half_way)
    counted = (rep.start <= time) & (time <= rep.end)
    highest = progress[counted].max()
    at_turn = np.flatnonzero(counted & (progress >= highest - (1 - NEAR_TURN) * abs(highest)))
    turn = places[at_turn[progress[at_turn] >= np.median(progress[at_turn])]].mean(axis=0)

    def time_way(way: Array) -> tuple[float, float]:
        start = places[way[progress[way] <= np.percentile(progress[way], START_PERCENTILE)]].mean(axis=0)
        along = (places - start) @ (turn - start)
        whole = [
            other for other in (out, back) if series.time[0] < time[other[along[other].argmin()]] < series.time[-1]
        ]
        floor = max((along[other].min() for other in whole), default=-np.inf) - MAX_LONGER * along[at_turn].max()
        return _way(time[way], along[way].clip(floor), np.percentile(along[at_turn], TURN_PERCENTILE))

    middle = (at_turn[0] + at_turn[-1]) // 2
    earliest = rep.start - SEARCH_SHARE * max(time[at_turn[0]] - rep.start, SHORTEST_SEARCH)
    latest = rep.end + SEARCH_SHARE * max(rep.end - time[at_turn[-1]], SHORTEST_SEARCH)
    out = np.arange(time.searchsorted(earliest), middle + 1)
    back = np.arange(middle, time.searchsorted(latest, "right"))[::-1]
    (leaves, arrives), (returns, departs) = time_way(out), time_way(back)
    return [leaves, arrives, departs, returns]


def _places(series: Series, rows: slice, rep: Rep) -> Array:
    """(n, k) the joints' coordinates, in units of their own jitter, so that the steadiest do the timing.

    They are taken both in the picture, since the hips may be hidden, and about the hips, since the camera may move.
    """
    points, weights = series.points[rows], np.sqrt(shape_trust(series.trust_at(np.array(rep.turn))))

    def in_jitters(joints: Array) -> Array:
        flat = joints.reshape(len(joints), -1)
        jitter = np.abs(np.diff(flat, 2, axis=0)).sum(axis=0) / max(len(flat) - 2, 1)
        return flat / (jitter + MIN_JITTER * series.size)

    in_picture, about_hips = in_jitters(points[:, :, :2] * weights[:-1]), in_jitters(shape_of(points) * weights)
    return np.column_stack([in_picture, HIPS_WEIGHT * about_hips])


def _way(time: Array, progress: Array, top: float) -> tuple[float, float]:
    """Find when a way from the start to the turn begins and ends. Time may run backwards."""
    lowest = int(progress.argmin())
    share = (progress[lowest:] - progress[lowest]) / max(top - progress[lowest], 1e-6)
    time = time[lowest:]
    if len(time) < 2:
        return float(time[0]), float(time[0])
    risen = np.maximum.accumulate(share)
    staying = np.minimum.accumulate(share[::-1])[::-1]
    first, under_way = np.interp([EDGE, UNDER_WAY], staying, time)
    last, nearly = np.interp([1 - EDGE, 1 - UNDER_WAY], risen, time)
    return float(first - SLOW_END * (under_way - first)), float(last + SLOW_END * (last - nearly))
