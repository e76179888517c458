"""Counting start → turn → start in a score that rises towards the turn."""

from __future__ import annotations

import math

from posecls.core.results import Rep

OUT_SHARE = 0.45  # of the set's range: a smaller excursion is a fidget, not a shallow repetition
BACK_SHARE = 0.65  # of the way back, in score; with the smoother's lag that is about three quarters in pose
REST_SHARE = 0.15  # within this share of an extreme, the body is at it
MAX_GAP_SECONDS = 1.5  # a longer loss of the person may hide anything, so the movement under way is dropped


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
