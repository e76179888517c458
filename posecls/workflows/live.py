"""Counting as the frames come: the counter for files, run again and again over the last half minute."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import load_library
from posecls.core.cores import one_core_arithmetic
from posecls.core.people import Person, checked_person
from posecls.core.poses import ROWS_PER_BLOCK, Array, Poses, span
from posecls.core.results import ANY, ExerciseSet, Rep, Workout
from posecls.core.types import Span
from posecls.counting.phase import PhasedPoses
from posecls.counting.sets import choose_sets
from posecls.figure.sample_sets import Sources
from posecls.workflows.person_workout import all_candidates, find_any, measure_group
from posecls.workflows.workout_counter import WorkoutCounter

if TYPE_CHECKING:
    from posecls.media.video import Frame

WINDOW_SECONDS = 30.0  # three of the slowest repetitions
LOOK_SECONDS = 0.06  # between two looks at the window; a faster source gains nothing from more
HANDOVER_SECONDS = 1.5  # by default, someone else is counted only once the first person has been gone this long
STEADY_NAME_BONUS = 0.08  # in fit, so that a close call does not rename a set in mid-run
SETTLE_SECONDS = 0.25


@dataclass(frozen=True)
class RepEvent:
    """A repetition that has just ended. `count` is this person's total of this exercise; `time` is now."""

    exercise: str
    person: int
    count: int
    time: float
    rep: Rep

    def to_dict(self) -> dict[str, Any]:
        head = {"event": "rep", "exercise": self.exercise, "person": self.person, "count": self.count}
        return head | {"time": round(self.time, 3)} | self.rep.to_dict()


@dataclass
class _Watched:
    window: Poses
    scenes: list[PhasedPoses] = field(default_factory=list)
    last_look: float = -math.inf
    exercise: str = ""
    in_a_row: int = 0
    proposed: tuple[str, float, int] = ("", 0.0, 0)  # a name, when it was first proposed, and at which look last
    looks: int = 0
    last_rep: Rep = field(default_factory=lambda: Rep(-math.inf, -math.inf, -math.inf))
    counts: Counter[str] = field(default_factory=Counter)

    def is_settled(self, exercise: str, time: float) -> bool:
        """A new name waits a moment: a like exercise's counter may only have been the first to fire."""
        name, since, last = self.proposed
        self.proposed = exercise, since if name == exercise and last == self.looks - 1 else time, self.looks
        return exercise == self.exercise or time - self.proposed[1] >= SETTLE_SECONDS

    def add(self, one: ExerciseSet, rep: Rep) -> None:
        """A set that turns out to be another exercise takes its count along."""
        self.in_a_row *= one.start < self.last_rep.turn
        self.counts[self.exercise] -= self.in_a_row
        self.in_a_row += 1
        self.counts[one.exercise] += self.in_a_row
        self.exercise, self.last_rep = one.exercise, rep


class LiveCounter:
    """Counts as the frames come. Feed it the poses of each frame, or the frames themselves, in time order.

    `samples`, `exercise` and `person` are as for `count`.
    """

    def __init__(self, samples: Sources = None, exercise: str | None = None, person: Person = None) -> None:
        self._analyser = WorkoutCounter.for_exercise(load_library(samples), exercise)
        self._person = checked_person(person)
        self._watched: dict[int, _Watched] = {}
        self._counted: int | None = None
        self._blocks: list[Poses] = []
        self._rows: list[Poses] = []
        self._frames = 0
        self._time = -math.inf

    def update(self, poses: Poses) -> list[RepEvent]:
        """The repetitions that this frame completes. `poses` has a row per person, all with the frame's time."""
        if not len(poses) or not poses.time[0] > self._time or np.ptp(poses.time):
            raise ValueError("update takes the rows of one frame, with a later time than the last")
        self._time = float(poses.time[0])
        poses = replace(poses, frame=np.full(len(poses), self._frames))
        self._frames += 1
        self._rows.append(poses)
        if len(self._rows) == ROWS_PER_BLOCK:
            self._blocks.append(Poses.concatenate(self._rows))
            self._rows = []
        with one_core_arithmetic():
            return [event for person in poses.people for event in self._update_person(person, poses.of_person(person))]

    def watch(self, frames: Iterable[Frame]) -> Iterator[RepEvent]:
        """Find the poses in `frames` too, in as few of them as the movement allows."""
        from posecls.estimation.sampling import live_step_for, thin
        from posecls.estimation.tracker import Tracker

        tracker = Tracker(live=True)
        for frame in thin(frames, lambda: live_step_for(tracker.speed)):
            for poses in tracker.follow([frame]):
                yield from self.update(poses)

    def workout(self, name: str = "live", *, dropouts: Sequence[Span] = (), stopped: bool = False) -> Workout:
        """Everything so far, judged as a file would be: with hindsight, which can correct an event.

        Args:
            name: The result's `input`.
            dropouts: From and to which second the source was away, for the result's `warnings`.
            stopped: Whether the source ended unexpectedly.
        """
        poses = Poses.concatenate([*self._blocks, *self._rows])
        with one_core_arithmetic():
            return self._analyser.workout(
                name, replace(poses, seconds=span(poses.time), damaged=tuple(dropouts), cut_off=stopped), self._person
            )

    def _update_person(self, person: int, row: Poses) -> Iterator[RepEvent]:
        watched = self._watched.setdefault(person, _Watched(row[:0]))
        window = watched.window
        watched.window = Poses.concatenate([window[window.time > self._time - WINDOW_SECONDS], row])
        if self._time - watched.last_look < LOOK_SECONDS or not self._is_counted(person):
            return
        watched.last_look = self._time
        watched.looks += 1
        for one in self._sets(watched):
            for rep in one.reps:
                # Read as another exercise, the same movement starts at the turn that was just counted.
                if rep.turn > watched.last_rep.end and rep.start > (watched.last_rep.turn + watched.last_rep.end) / 2:
                    if not watched.is_settled(one.exercise, self._time):
                        return
                    self._counted = person
                    watched.add(one, rep)
                    yield RepEvent(one.exercise, person, watched.counts[one.exercise], self._time, rep)

    def _is_counted(self, person: int) -> bool:
        if self._person is not None:
            return self._person in ("all", person)
        if self._counted is None or self._counted == person:
            return True
        return bool(self._time - self._watched[self._counted].window.time[-1] > HANDOVER_SECONDS)

    def _sets(self, watched: _Watched) -> list[ExerciseSet]:
        if self._analyser.exercise == ANY:
            return find_any(watched.window).sets
        seen, library = clean(watched.window), self._analyser.library
        watched.scenes = [
            PhasedPoses(seen, samples_index, last) for samples_index, last in zip_longest(library, watched.scenes)
        ]
        candidates = [
            one._replace(fit=one.fit + STEADY_NAME_BONUS) if one.exercise.name == watched.exercise else one
            for one in all_candidates(watched.scenes, self._analyser.exercise)
        ]
        groups = choose_sets(candidates, ongoing=True)
        return [measure_group(group) for group in groups if group[-1].start >= watched.last_rep.turn]


def count_stream(
    frames: Iterable[tuple[float, Array]],
    *,
    samples: Sources = None,
    exercise: str | None = None,
    person: Person = None,
) -> Iterator[RepEvent]:
    """Yield each repetition as it ends.

    Args:
        frames: Pairs of a time in seconds and an upright height × width × 3 array of RGB bytes.
        samples: As for `count`.
        exercise: As for `count`.
        person: As for `count`.
    """
    from posecls.media.picture import RgbPicture
    from posecls.media.video import Frame

    timed = (Frame(number, time, RgbPicture(np.ascontiguousarray(rgb))) for number, (time, rgb) in enumerate(frames))
    return LiveCounter(samples, exercise, person).watch(timed)
