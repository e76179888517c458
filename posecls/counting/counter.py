"""Counting start → turn → start in a score that rises towards the turn."""

from __future__ import annotations

import math

from posecls.core.results import Rep

MAX_GAP_SECONDS = 1.5  # a longer loss of the person may hide anything, so the movement under way is dropped
# Without fixed thresholds, these shares of a repetition's range place them.
OUT_SHARE = 0.45  # a smaller excursion is a fidget, not a shallow repetition
BACK_SHARE = 0.65  # of the way back, in score; with the smoother's lag that is about three quarters in pose
REST_SHARE = 0.15  # within this share of the lowest score, the body is at the start


class RepCounter:
    """A counter with hysteresis, fed one score at a time. It has no notion of rhythm, so rests cost it nothing.

    Args:
        score_range: How far the score moves in a typical repetition. The thresholds then hang on the last extreme,
            so a score that drifts still counts.
        thresholds: Fixed ones instead, as (enter, exit). A repetition begins at or below `exit`, rises to `enter`,
            and is counted when it is back at `exit`.
    """

    def __init__(self, score_range: float = 0.6, *, thresholds: tuple[float, float] | None = None) -> None:
        if thresholds and not thresholds[1] < thresholds[0]:
            raise ValueError("the threshold to enter must be above the one to exit")
        self.score_range = score_range
        self.thresholds = thresholds
        self.count = 0
        self._time = -math.inf
        self._low = math.inf
        self._start: float | None = None  # when the body was last at the start
        self._turn = 0.0
        self._high: float | None = None  # None until the turn is entered

    def update(self, time: float, score: float) -> Rep | None:
        """Return the repetition that `score` completes at `time` seconds, if any. NaN means that no one was seen."""
        if math.isnan(score):
            return None
        if time - self._time > MAX_GAP_SECONDS:
            self._low, self._start, self._high = math.inf, None, None
        self._time = time
        if self._high is None:
            self._wait_for_turn(time, score)
        elif score > self._high:
            self._high, self._turn = score, time
        elif self._start is not None and score <= self._exit_level(self._high):
            rep = Rep(self._start, self._turn, time)
            self.count += 1
            self._low, self._start, self._high = score, time, None
            return rep
        return None

    def _wait_for_turn(self, time: float, score: float) -> None:
        self._low = min(self._low, score)
        floating = self._low + OUT_SHARE * self.score_range, self._low + REST_SHARE * self.score_range
        enter, at_start = self.thresholds or floating
        if score <= at_start:
            self._start = time
        elif score >= enter and self._start is not None:
            self._high, self._turn = score, time

    def _exit_level(self, high: float) -> float:
        return self.thresholds[1] if self.thresholds else high - BACK_SHARE * min(high - self._low, self.score_range)
