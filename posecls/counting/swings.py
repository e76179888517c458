"""Every movement out and back that some signal shows, at any size. Few of them are repetitions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.counting.counter import REST_SHARE
from posecls.counting.period import rhythm_of
from posecls.counting.series import RATE, Series, signals

THRESHOLDS = 0.035 * 2.0 ** np.arange(6)  # body sizes by which a signal must turn back, from a shrug to a burpee
CUT_OFF_SHARE = 0.7  # of the way back, from which a repetition that the recording cuts off counts
MAX_SECONDS = 24.0  # anything slower is two changes of posture
OVERLAP_SHARE = 0.35  # of the time spent moving, by which two repetitions may seem to overlap
SAME_SHARE = 0.17  # of a swing's length: one that starts, turns and ends this near is the same swing

# A swing's moments: fully at the start, leaving it, reaching the turn, the turn, leaving that, back, fully back.
BEFORE, START, ARRIVAL, TURN, DEPARTURE, END, AFTER = range(7)


class Swings(NamedTuple):
    """rows: (n, 7) of a series, one for each moment. out, back: (n,) how far the signal went, and came back.

    votes, weight: (n,) how many signals show the swing, and their summed sizes.
    rhythm: (n, 3) how closely a signal repeats it once, twice, and three times on either side.
    period, clarity: (n,) at its turn, as in `Rhythm`.
    """

    rows: Array
    out: Array
    back: Array
    votes: Array
    weight: Array
    rhythm: Array
    period: Array
    clarity: Array

    @property
    def middle(self) -> Array:
        """(n,) the row half way through the stay at the turn."""
        return self.rows[:, [ARRIVAL, DEPARTURE]].mean(axis=1)

    @property
    def core(self) -> Array:
        """(2, n) the rows between which no other repetition can be, though its ends may be timed otherwise."""
        return ((1 - OVERLAP_SHARE) * self.rows[:, [START, END]] + OVERLAP_SHARE * self.rows[:, [ARRIVAL, DEPARTURE]]).T

    def take(self, chosen: slice | Array) -> Swings:
        return Swings(*(column[chosen] for column in self))


def find_swings(series: Series) -> Swings:
    """In the order of their turns."""
    cycles = rhythm_of(series)
    scores = np.vstack([signals(series).T, cycles.motion])
    signal, before, turn, after, rhythm = _triples(scores)
    out, back = scores[signal, turn] - scores[signal, before], scores[signal, turn] - scores[signal, after]
    sign, out, back = np.sign(out), np.abs(out), np.abs(back)
    size = np.minimum(out, back)
    kept = size >= THRESHOLDS[0]
    # A way back that the end of the recording cuts short, or that freezes until then, must be nearly whole.
    highest, lowest = (extreme.accumulate(scores[:, ::-1], axis=1)[:, ::-1] for extreme in (np.maximum, np.minimum))
    kept &= ((highest - lowest)[signal, after] > REST_SHARE * out) | (back >= CUT_OFF_SHARE * out)
    signal, before, turn, after, rhythm, sign, out, back, size = (
        one[kept] for one in (signal, before, turn, after, rhythm, sign, out, back, size)
    )

    def reached(limit: Array, drop: Array) -> Array:
        """Between the turn and `limit`, the row at which the signal has fallen by `drop`, by bisection."""
        near, far = turn.copy(), limit.copy()
        for _ in range(int(np.abs(far - near).max(initial=1)).bit_length()):
            middle = (near + far) // 2
            fallen = sign * (scores[signal, turn] - scores[signal, middle]) >= drop
            near, far = np.where(fallen, near, middle), np.where(fallen, middle, far)
        return far

    # Getting into position makes the way out of a first repetition longer than the repetition is.
    way_out, way_back = np.minimum(out, size / CUT_OFF_SHARE), np.minimum(back, size / CUT_OFF_SHARE)
    start, end = reached(before, (1 - REST_SHARE) * way_out), reached(after, (1 - REST_SHARE) * way_back)
    arrival, departure = reached(start, REST_SHARE * size) + 1, reached(end, REST_SHARE * size) - 1
    settling = np.maximum((end - start) // 4, 1)
    rows = np.column_stack(
        [
            np.maximum(reached(before, way_out), start - settling),
            start,
            np.minimum(arrival, turn),
            turn,
            np.maximum(departure, turn),
            end,
            np.minimum(reached(after, way_back), end + settling),
        ]
    )
    swings = Swings(
        rows,
        out,
        back,
        np.ones(len(rows)),
        size * np.sqrt(size / np.maximum(out, back)) * (0.5 + rhythm[:, 1]),
        rhythm,
        cycles.period[turn],
        cycles.clarity[turn],
    )
    return _merged(swings.take(np.flatnonzero(end - start <= MAX_SECONDS * RATE)))


def _triples(scores: Array) -> tuple[Array, ...]:
    """The signal and rows of any three extremes in turn, as a counter with hysteresis finds them at each threshold.

    Last comes their rhythm.
    """
    runs: list[int] = []  # of extremes, as places in all the scores, with -1 between the runs
    length = scores.shape[1]
    rising = np.diff(scores) > 0
    for signal, values in enumerate(scores.tolist()):
        extremes = [0, *(np.flatnonzero(rising[signal, 1:] != rising[signal, :-1]) + 1).tolist(), length - 1]
        for level, threshold in enumerate(THRESHOLDS.tolist()):
            finer, extremes = extremes, _extremes(values, extremes, threshold)
            if len(extremes) < 3:
                break
            if not level or extremes != finer:
                runs += [*(signal * length + row for row in extremes), -1]
    places = np.array([-1] * 10 + runs + [-1] * 10)
    time, value = (np.where(places < 0, np.nan, one) for one in (places, scores.ravel()[places]))
    # Each way from one extreme to the next, against the same way a cycle later.
    seconds, size = np.diff(time) + 1, np.abs(np.diff(value))
    unlike = np.abs(np.log(size[2:] / size[:-2])) + np.abs(
        np.log((seconds[2:] + seconds[1:-1]) / (seconds[1:-1] + seconds[:-2]))
    )
    alike = np.nan_to_num(np.exp(-unlike))
    turns = np.flatnonzero(np.isfinite(time[:-2] + time[1:-1] + time[2:])) + 1
    around = alike[turns[:, None] + np.arange(-7, 5)]
    earlier, later = (np.minimum.accumulate(part, axis=1) for part in (around[:, 5::-1], around[:, 6:]))
    rhythm = np.column_stack(
        [
            np.maximum(earlier[:, 1], later[:, 1]),
            (earlier[:, :2].mean(axis=1) + later[:, :2].mean(axis=1)) / 2,
            (earlier + later).mean(axis=1) / 2,
        ]
    )
    order = np.argsort(-rhythm[:, 1], kind="stable")
    keys = (places[turns] * length + places[turns - 1] % length) * length + places[turns + 1] % length
    chosen = order[np.unique(keys[order], return_index=True)[1]]
    turns = turns[chosen]
    return places[turns] // length, *(places[turns + step] % length for step in (-1, 0, 1)), rhythm[chosen]


def _extremes(values: list[float], rows: list[int], threshold: float) -> list[int]:
    """Of `rows`, the alternating lows and highs that are at least `threshold` apart."""
    extremes = []
    low = high = rows[0]
    rising: bool | None = None
    for row in rows:
        value = values[row]
        if value > values[high]:
            high = row
        if value < values[low]:
            low = row
        if rising is not True and value - values[low] >= threshold:
            extremes.append(low)
            rising, high = True, row
        elif rising is not False and values[high] - value >= threshold:
            extremes.append(high)
            rising, low = False, row
    return [*extremes, high if rising else low]


def _merged(swings: Swings) -> Swings:
    """Each swing once, timed by the signal that shows it best."""
    middle = swings.middle
    order = np.argsort(middle, kind="stable")
    swings, middle = swings.take(order), middle[order]
    start, end = swings.rows[:, START], swings.rows[:, END]
    slack = SAME_SHARE * (end - start) + 0.5
    firsts, lasts = (
        np.searchsorted(middle, middle - slack).tolist(),
        np.searchsorted(middle, middle + slack, "right").tolist(),
    )
    starts, ends, slacks = start.tolist(), end.tolist(), (1.5 * slack).tolist()
    leader = [-1] * len(order)
    for best in np.argsort(-swings.weight, kind="stable").tolist():
        if leader[best] < 0:
            for other in range(firsts[best], lasts[best]):
                if (
                    leader[other] < 0
                    and abs(starts[other] - starts[best]) + abs(ends[other] - ends[best]) <= 1.5 * slacks[best]
                ):
                    leader[other] = best
    leaders, group = np.unique(np.array(leader, int), return_inverse=True)
    weight = np.bincount(group, swings.weight)
    rhythm = np.zeros((len(leaders), swings.rhythm.shape[1]))
    np.maximum.at(rhythm, group, swings.rhythm)
    return swings.take(leaders)._replace(votes=np.bincount(group), weight=weight, rhythm=rhythm)
