"""Where a plan's sets began, and which were started over. Hindsight alone would know neither."""

from __future__ import annotations

from bisect import bisect
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

from posecls.core.results import ExerciseSet, Hold, Workout, with_repetitions
from posecls.core.types import Span
from posecls.counting.holds import MIN_HOLD_SECONDS


@dataclass
class PlannedSets:
    beginnings: list[float] = field(default_factory=list)
    discarded: list[Span] = field(default_factory=list)

    def apply_to(self, workout: Workout) -> Workout:
        sets = tuple(piece for counted in workout.sets for piece in self._pieces_of_set(counted))
        holds = tuple(piece for hold in workout.holds for piece in self._pieces_of_hold(hold))
        return replace(workout, sets=sets, holds=holds)

    def _pieces_of_set(self, counted: ExerciseSet) -> list[ExerciseSet]:
        reps = [rep for rep in counted.reps if not self._is_discarded(rep.turn)]
        pieces = [tuple(group) for _, group in groupby(reps, lambda rep: bisect(sorted(self.beginnings), rep.turn))]
        if pieces == [counted.reps]:
            return [counted]
        return [with_repetitions(counted, piece) for piece in pieces]

    def _pieces_of_hold(self, hold: Hold) -> list[Hold]:
        borders = [*self.beginnings, *(end for _, end in self.discarded)]
        cuts = sorted({hold.start, hold.end, *(time for time in borders if hold.start < time < hold.end)})
        return [
            replace(hold, start=start, end=end)
            for start, end in pairwise(cuts)
            if end - start >= MIN_HOLD_SECONDS and not self._is_discarded((start + end) / 2)
        ]

    def _is_discarded(self, time: float) -> bool:
        return any(start <= time <= end for start, end in self.discarded)
