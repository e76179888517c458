"""Counting as the frames come: the counter for files, run again and again over the last few seconds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import load_library
from posecls.classification.movement import Movements
from posecls.classification.movement_index import Matches, MovementIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.cores import one_core_arithmetic
from posecls.core.people import Person, checked_person
from posecls.core.poses import ROWS_PER_BLOCK, Array, Poses, span
from posecls.core.results import ANY, UNKNOWN, ExerciseSet, Hold, Rep, Workout
from posecls.core.types import Span
from posecls.counting.holds import MAX_LAPSE_SECONDS, find_holds
from posecls.counting.sets import REST_SECONDS
from posecls.counting.swings import TURN
from posecls.figure.sample_sets import Sources
from posecls.workflows.live_state import LiveState, framing_hint, phase_now
from posecls.workflows.person_workout import measured, probes_of, sets_in
from posecls.workflows.workout_counter import WorkoutCounter

if TYPE_CHECKING:
    from posecls.media.video import Frame

WINDOW_SECONDS = (12.0, 26.0)  # the least and the most that is looked back; between them, the last two repetitions
LOOK_SECONDS = 0.08  # between two looks at the window; a faster source gains nothing from more
HOLD_LOOK_SECONDS, HOLD_WINDOW_SECONDS = 0.5, 6.0
# A first repetition is announced at once if a rest was seen before it and its name is this sure; else after the wait.
AT_REST_SECONDS, SURE_AT_ONCE, WAIT_SECONDS = 0.3, 0.9, 3.0
OVERLAP = 0.3  # of a way out, by which it may seem to begin too early
HANDOVER_SECONDS = 1.5  # by default, someone else is counted only once the first person has been gone this long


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
    """`run` has the repetitions announced since the set began. `matches` are the library's, by a swing's times."""

    window: Poses
    last_look: float = -math.inf
    exercise: str = ""
    run: list[Rep] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)
    matches: dict[tuple[float, ...], Array] = field(default_factory=dict)
    hold: Hold | None = None
    last_hold_look: float = -math.inf

    def is_new(self, rep: Rep) -> bool:
        """A later look may read the same movement otherwise, but the next one begins only after it has ended."""
        last = self.run[-1] if self.run else None
        return not last or (rep.turn > last.end and rep.start > last.end - OVERLAP * (rep.turn - rep.start))

    def is_settled(self, one: ExerciseSet, now: float) -> bool:
        """A first repetition may be only getting into position, so one that is in any doubt waits for the second."""
        if one.count > 1 or (self.run and one.exercise == self.exercise):
            return True
        seen_at_rest = one.start - self.window.time[0] >= AT_REST_SECONDS
        return (seen_at_rest and (one.confidence or 1) >= SURE_AT_ONCE) or now - one.end >= WAIT_SECONDS

    def add(self, one: ExerciseSet, rep: Rep) -> None:
        """A set that turns out to be another exercise takes its count along. One that has a name does not lose it."""
        if self.run and one.start >= self.run[-1].turn:
            self.run = []
        self.counts[self.exercise] -= len(self.run)
        self.exercise = self.exercise if self.run and one.exercise == UNKNOWN else one.exercise
        self.run.append(rep)
        self.counts[self.exercise] += len(self.run)

    def match(self, index: MovementIndex, times: Array, movements: Movements) -> Matches:
        """Only swings that are new meet the library, so its size hardly matters."""
        keys = list(map(tuple, times.tolist()))
        new = np.array([place for place, key in enumerate(keys) if key not in self.matches], int)
        if len(new):
            self.matches |= zip(
                [keys[place] for place in new], np.stack(index.match(movements.take(new)), axis=1), strict=True
            )
        self.matches = {key: self.matches[key] for key in keys}
        return Matches(*np.stack([self.matches[key] for key in keys], axis=1))


class LiveCounter:
    """Counts as the frames come. Feed it the poses of each frame, or the frames themselves, in time order.

    `samples`, `exercise` and `person` are as for `count`.
    """

    def __init__(self, samples: Sources = None, exercise: str | None = None, person: Person = None) -> None:
        self._counter = WorkoutCounter.for_exercise(load_library(samples), exercise)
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

    @property
    def state(self) -> LiveState:
        """What the counted person is doing after the last `update`; with "all", whoever last did a repetition."""
        people = [person for person in self._watched if self._is_counted(person)]
        if not people:
            return LiveState()
        watched = self._watched[max(people, key=lambda one: (one == self._counted, self._watched[one].window.time[-1]))]
        self._look_for_hold(watched)
        state, hold = LiveState(framing=framing_hint(watched.window, self._time)), watched.hold
        if hold and self._time - hold.end <= MAX_LAPSE_SECONDS:
            return replace(state, hold=hold.pose, hold_seconds=self._time - hold.start)
        ends = [part.end for part in (hold, *watched.run[-1:]) if part]
        state = replace(state, rest_seconds=max(self._time - max(ends), 0) if ends else None)
        if not watched.run or self._time - watched.run[-1].end > REST_SECONDS:
            return state
        phase = phase_now(watched.window, watched.run[-1])
        return replace(state, exercise=watched.exercise, count=len(watched.run), phase=phase)

    def _look_for_hold(self, watched: _Watched) -> None:
        if self._time - watched.last_hold_look < HOLD_LOOK_SECONDS or self._counter.exercise == ANY:
            return
        watched.last_hold_look, window, last = self._time, watched.window, watched.hold
        since = max([self._time - HOLD_WINDOW_SECONDS, *(rep.end for rep in watched.run[-1:])])
        if not len(seen := window[(window.time > since) & window.found]) or not self._counter.library.poses:
            return
        with one_core_arithmetic():
            scored = [ScoredPoses(probes_of(clean(seen)), index) for index in self._counter.library.poses]
            holds = find_holds(scored, [], int(seen.person[0]))
        for hold in (hold for hold in holds[-1:] if self._counter.exercise in (None, hold.pose)):
            goes_on = last and last.pose == hold.pose and hold.start - last.end <= MAX_LAPSE_SECONDS
            watched.hold = replace(hold, start=last.start) if last and goes_on else hold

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
            return self._counter.workout(
                name, replace(poses, seconds=span(poses.time), damaged=tuple(dropouts), cut_off=stopped), self._person
            )

    def _update_person(self, person: int, row: Poses) -> Iterator[RepEvent]:
        watched = self._watched.setdefault(person, _Watched(row[:0]))
        window = watched.window
        watched.window = Poses.concatenate([window[window.time > self._time - WINDOW_SECONDS[1]], row])
        if self._time - watched.last_look < LOOK_SECONDS or not self._is_counted(person):
            return
        watched.last_look = self._time
        for one in filter(partial(watched.is_settled, now=self._time), self._sets(watched)):
            for rep in filter(watched.is_new, one.reps):
                self._counted = person
                watched.add(one, rep)
                yield RepEvent(watched.exercise, person, watched.counts[watched.exercise], self._time, rep)

    def _is_counted(self, person: int) -> bool:
        if self._person is not None:
            return self._person in ("all", person)
        if self._counted is None or self._counted == person:
            return True
        return bool(self._time - self._watched[self._counted].window.time[-1] > HANDOVER_SECONDS)

    def _sets(self, watched: _Watched) -> list[ExerciseSet]:
        """Those of the window's sets that hold a new repetition."""
        library, window = self._counter.library, watched.window
        since = min(
            [
                self._time - WINDOW_SECONDS[0],
                *(rep.start - 0.5 for rep in watched.run[-2:-1] if rep.end > window.time[0]),
            ]
        )
        poses = clean(window[window.time >= since])
        match = partial(watched.match, library.movements) if library.movements else None
        series, found = sets_in(poses, library, self._counter.exercise, match)
        counted_until = watched.run[-1].end if watched.run else -math.inf
        fresh = [one for one in found if series and series.time[one.rows[-1, TURN]] > counted_until]
        return measured(fresh, series, poses, library)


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
