"""Counting start → turn → start in a score that rises towards the turn."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.results import Rep

OUT_SHARE = 0.45  # of the set's range: a smaller excursion is a fidget, not a shallow repetition
BACK_SHARE = 0.65  # of the way back, in score; with the smoother's lag that is about three quarters in pose
CUT_OFF_SHARE = 0.75  # the same for the last frame of a recording, whose score has no lag
REST_SHARE = 0.12  # within this share of an extreme, the body is at it
DRIFT_SHARE = 0.35  # of a swing: the most by which a start is taken to have drifted
MAX_GAP_SECONDS = 1.5  # a longer loss of the person may hide anything, so the movement under way is dropped
MIN_RANGE = 0.1  # phase; a poorly seen sit-up moves it this much, someone keeping still far less
NEARBY_SWINGS = 6  # on each side, from which a set's range is taken


class RepCounter:
    """A counter with hysteresis, fed one score at a time.

    Its thresholds hang on the last extreme, not on fixed levels, so a score that drifts still counts.
    `score_range` is how far the score moves in a typical repetition.
    """

    def __init__(self, score_range: float = 0.6) -> None:
        self.score_range = score_range
        self.count = 0
        self._time = -math.inf
        self._low, self._start, self._turn = math.inf, 0.0, 0.0
        self._high: float | None = None  # None while at the start

    def update(self, time: float, score: float) -> Rep | None:
        """The repetition that `score` completes at `time` seconds, if any. NaN means that no one was seen."""
        if math.isnan(score):
            return None
        if time - self._time > MAX_GAP_SECONDS:
            self._rest(time, score)
        self._time = time
        if self._high is None:
            self._low = min(self._low, score)
            if score - self._low <= REST_SHARE * self.score_range:
                self._start = time
            elif score - self._low >= OUT_SHARE * self.score_range:
                self._high, self._turn = score, time
        elif score > self._high:
            self._high, self._turn = score, time
        elif self._high - score >= BACK_SHARE * min(self._high - self._low, self.score_range):
            rep = Rep(self._start, self._turn, time)
            self.count += 1
            self._rest(time, score)
            return rep
        return None

    def _rest(self, time: float, score: float) -> None:
        self._low, self._start, self._high = score, time, None


class Swing(NamedTuple):
    """Rows of a series: where a repetition starts, turns and ends, and where it is most fully at each end."""

    start: int
    turn: int
    end: int
    before: int
    after: int


def find_swings(time: Array, score: Array, min_range: float = MIN_RANGE) -> list[Swing]:
    """Run the counter over a series, scaled at each moment by the range of the set around it."""
    rows = np.flatnonzero(np.isfinite(score))
    swings = []
    for stretch in np.split(rows, np.flatnonzero(np.diff(time[rows]) > MAX_GAP_SECONDS) + 1):
        if len(stretch) > 2 and np.ptp(score[stretch]) >= OUT_SHARE * min_range:
            found = _count_stretch(time[stretch], score[stretch], min_range)
            swings += [Swing(*stretch[list(swing)].tolist()) for swing in found]
    return swings


def _count_stretch(time: Array, score: Array, min_range: float) -> list[Swing]:
    counter = RepCounter()
    reps = []
    ranges = _set_range(score, min_range)
    for moment, value, counter.score_range in zip(time.tolist(), score.tolist(), ranges.tolist(), strict=True):
        if rep := counter.update(moment, value):
            reps.append(np.searchsorted(time, (rep.start, rep.turn, rep.end)).tolist())
    swings: list[Swing] = []
    for index, (start, turn, counted) in enumerate(reps):
        # The counter speaks before the body is fully back; with the rest of the series, the true end is known.
        limit = reps[index + 1][0] if index + 1 < len(reps) else len(score)
        limit = min(limit, int(np.searchsorted(time, time[counted] + max(time[turn] - time[start], 0.5))))
        after = counted + int(score[counted : limit + 1].argmin())
        swing_size = min(score[turn] - score[start], ranges[counted])
        if after == len(score) - 1 and score[turn] - score[after] < CUT_OFF_SHARE * swing_size:
            break
        settled = score[after] + REST_SHARE * (score[turn] - score[after])
        end = counted + int((score[counted : after + 1] <= settled).argmax())
        # Shifting about before a set also moves the score a little; the descent proper begins later.
        level = min(settled, score[start] + DRIFT_SHARE * (score[turn] - score[start]))
        start += int(np.flatnonzero(score[start:turn] <= max(level, score[start]))[-1])
        earliest = max(int(np.searchsorted(time, time[start] - 0.5)), swings[-1].end if swings else 0)
        start = max(start, earliest)
        before = earliest + int(score[earliest : start + 1].argmin())
        swings.append(Swing(start, turn, end, before, after))
    return swings


def _set_range(score: Array, min_range: float) -> Array:
    """For each row, the typical size of the swings around it, large ones having the greater say."""
    extremes = _extremes(score.tolist(), OUT_SHARE * min_range)
    sizes = np.abs(np.diff(score[extremes]))
    if not len(sizes):
        return np.full(len(score), min_range)
    padded = np.pad(sizes, NEARBY_SWINGS)
    nearby = np.sort(np.lib.stride_tricks.sliding_window_view(padded, 2 * NEARBY_SWINGS + 1), axis=1)
    say = np.cumsum(nearby**1.5, axis=1)
    typical = nearby[np.arange(len(sizes)), (say >= say[:, -1:] / 2).argmax(axis=1)]
    swing_of_row = np.clip(np.searchsorted(extremes, np.arange(len(score))) - 1, 0, len(sizes) - 1)
    return np.maximum(typical[swing_of_row], min_range)


def _extremes(score: list[float], min_swing: float) -> list[int]:
    """The rows of alternating lows and highs that are at least `min_swing` apart."""
    extremes = []
    low = high = 0
    rising: bool | None = None
    for row, value in enumerate(score):
        if value > score[high]:
            high = row
        if value < score[low]:
            low = row
        if rising is not True and value - score[low] >= min_swing:
            extremes.append(low)
            rising, high = True, row
        elif rising is not False and score[high] - value >= min_swing:
            extremes.append(high)
            rising, low = False, row
    return [*extremes, high if rising else low]
