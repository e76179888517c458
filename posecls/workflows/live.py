"""Counting as the frames come."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from posecls.classification.cleaning import clean
from posecls.classification.scores import ScoredPoses
from posecls.core.cores import one_core_arithmetic
from posecls.core.errors import InputError
from posecls.core.people import Person, checked_person
from posecls.core.poses import ROWS_PER_BLOCK, Array, Poses, span
from posecls.core.results import Rep, Workout
from posecls.core.types import Names, Span
from posecls.counting.holds import MAX_LAPSE_SECONDS, find_holds
from posecls.figure.sample_sets import Sources
from posecls.workflows.counting import REST_SECONDS
from posecls.workflows.live_person import WatchedPerson
from posecls.workflows.live_state import LiveChange, LiveState, changes_between, framing_hint
from posecls.workflows.person_workout import probes_of
from posecls.workflows.request import CountOptions, Request, check_countable

if TYPE_CHECKING:
    from posecls.estimation.tracker import Tracker
    from posecls.media.video import Frame

HOLD_LOOK_SECONDS, HOLD_WINDOW_SECONDS = 0.5, 6.0
EARLY_CHECK = 20  # frames, after which their times are checked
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


class LiveCounter:
    """Counts as the frames come. Feed it the poses of each frame, or the frames themselves, in time order.

    `samples`, `exercise`, `person` and `options` are as for `count`.
    """

    def __init__(
        self, samples: Sources = None, exercise: Names = None, person: Person = None, **options: Unpack[CountOptions]
    ) -> None:
        self._counter = Request.of(exercise, options).counter(samples)
        self._settings = self._counter.settings
        self._person = checked_person(person)
        self._watched: dict[int, WatchedPerson] = {}
        self._counted: int | None = None
        self._blocks: list[Poses] = []
        self._rows: list[Poses] = []
        self._frames = 0
        self._time = -math.inf
        self._tracker: Tracker | None = None
        self._reported = LiveState()

    def update(self, frame: Poses | ArrayLike, seconds: float | None = None) -> list[RepEvent]:
        """Take the next frame, and return the repetitions that it completes.

        Args:
            frame: `Poses` with a row per person, all with the frame's time; an upright height × width × 3 array of
                RGB bytes; or one person's 33 × 2, 3 or 4 landmarks in pixels.
            seconds: The frame's time, which an array needs.
        """
        if isinstance(frame, Poses):
            return self._update(frame)
        values = np.asarray(frame)
        if seconds is None:
            raise ValueError("update needs the time of a picture or of landmarks, in seconds")
        if values.ndim != 3 or values.dtype != np.uint8:
            return self._update(Poses.from_array(values[None], [seconds]))
        from posecls.estimation.tracker import Tracker
        from posecls.media.picture import RgbPicture
        from posecls.media.video import Frame

        self._tracker = self._tracker or Tracker(live=True)
        found = self._tracker.follow([Frame(self._frames, seconds, RgbPicture(np.ascontiguousarray(values)))])
        return [event for poses in found for event in self._update(poses)]

    def expect(self, exercise: str | None) -> None:
        """From now on look for this `exercise` first, as a plan says, and still count any other. None ends that."""
        if not self._counter.settings.is_open:
            raise InputError("this counter was told what to count, so it can expect nothing else")
        names = (self._counter.library.find(exercise),) if exercise else ()
        self._settings = replace(self._counter.settings, exercises=names, others_too=True)
        for watched in self._watched.values():
            watched.settings = self._settings
        all_expected = tuple(dict.fromkeys([*self._counter.settings.exercises, *names]))
        self._counter = replace(self._counter, settings=replace(self._settings, exercises=all_expected))

    def changes(self) -> list[LiveChange]:
        """The sets and holds that have begun or ended since the last call. Call it after each `update`."""
        before, self._reported = self._reported, self.state
        return changes_between(before, self._reported, self._time)

    def _update(self, poses: Poses) -> list[RepEvent]:
        if not len(poses) or not poses.time[0] > self._time or np.ptp(poses.time):
            raise ValueError("update takes the rows of one frame, with a later time than the last")
        check_countable("the stream", Poses.concatenate([*self._rows, poses]) if self._frames == EARLY_CHECK else poses)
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
        watched = self._watched[max(people, key=self._claim_to_the_display)]
        self._look_for_hold(watched)
        state, hold = LiveState(framing=framing_hint(watched.window, self._time)), watched.hold
        if hold and self._time - hold.end <= MAX_LAPSE_SECONDS:
            return replace(state, hold=hold.pose, hold_seconds=self._time - hold.start)
        ends = [part.end for part in (hold, *watched.run[-1:]) if part]
        state = replace(state, rest_seconds=max(self._time - max(ends), 0) if ends else None)
        if not watched.run or watched.run[-1].end < max(*ends, self._time - REST_SECONDS):
            return state
        return replace(state, exercise=watched.exercise, count=len(watched.run), phase=watched.phase)

    def _claim_to_the_display(self, person: int) -> tuple[bool, float]:
        """Whoever was counted last comes first for as long as they are there, and then whoever was seen last."""
        last_seen = self._watched[person].window.time[-1]
        return person == self._counted and self._time - last_seen <= HANDOVER_SECONDS, last_seen

    def _look_for_hold(self, watched: WatchedPerson) -> None:
        if self._time - watched.last_hold_look < HOLD_LOOK_SECONDS or self._counter.settings.anything:
            return
        watched.last_hold_look, window, last = self._time, watched.window, watched.hold
        since = max([self._time - HOLD_WINDOW_SECONDS, *(rep.end for rep in watched.run[-1:])])
        if not len(seen := window[(window.time > since) & window.found]) or not self._counter.library.poses:
            return
        with one_core_arithmetic():
            scored = [ScoredPoses(probes_of(clean(seen)), index) for index in self._counter.library.poses]
            holds = find_holds(scored, [], int(seen.person[0]))
        for hold in (hold for hold in holds[-1:] if self._counter.settings.wants(hold.pose)):
            goes_on = last and last.pose == hold.pose and hold.start - last.end <= MAX_LAPSE_SECONDS
            watched.holds.append(replace(hold, start=watched.holds.pop().start) if goes_on else hold)

    def watch(self, frames: Iterable[Frame]) -> Iterator[RepEvent]:
        """Find the poses in `frames` too, in as few of them as the movement allows."""
        from posecls.estimation.sampling import thin
        from posecls.estimation.tracker import Tracker

        tracker = Tracker(live=True)
        for frame in thin(frames, tracker.next_step):
            for poses in tracker.follow([frame]):
                yield from self.update(poses)
        for person in filter(self._is_counted, self._watched):  # a repetition may end on the last frame
            yield from self._announce(person, final=True)

    def announced(self) -> Workout:
        """The sets and holds as they have been announced so far. Unlike `workout`, this takes no time to work out."""
        for person in filter(self._is_counted, self._watched):
            self._look_for_hold(self._watched[person])
        people = self._watched.values()
        sets = sorted((found for watched in people for found in watched.sets), key=lambda found: found.start)
        holds = sorted((hold for watched in people for hold in watched.holds), key=lambda hold: hold.start)
        return Workout("", max(self._time, 0), tuple(sets), tuple(holds), people=tuple(self._watched))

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
        if person not in self._watched:
            self._watched[person] = WatchedPerson(self._counter.library, self._settings)
        watched = self._watched[person]
        watched.see(row)
        if watched.is_due and self._is_counted(person):
            yield from self._announce(person)

    def _announce(self, person: int, *, final: bool = False) -> Iterator[RepEvent]:
        watched = self._watched[person]
        for rep in watched.look(final=final):
            self._counted = person
            yield RepEvent(watched.exercise, person, watched.counts[watched.exercise], self._time, rep)

    def _is_counted(self, person: int) -> bool:
        if self._person is not None:
            return self._person in ("all", person)
        if self._counted is None or self._counted == person:
            return True
        return bool(self._time - self._watched[self._counted].window.time[-1] > HANDOVER_SECONDS)


def count_stream(
    frames: Iterable[tuple[float, Array]],
    *,
    samples: Sources = None,
    exercise: Names = None,
    person: Person = None,
    **options: Unpack[CountOptions],
) -> Iterator[RepEvent]:
    """Yield each repetition as it ends.

    Args:
        frames: Pairs of a time in seconds and an upright height × width × 3 array of RGB bytes.
        samples: As for `count`.
        exercise: As for `count`.
        person: As for `count`.
        options: As for `count`.
    """
    from posecls.media.picture import RgbPicture
    from posecls.media.video import Frame

    timed = (Frame(number, time, RgbPicture(np.ascontiguousarray(rgb))) for number, (time, rgb) in enumerate(frames))
    return LiveCounter(samples, exercise, person, **options).watch(timed)
