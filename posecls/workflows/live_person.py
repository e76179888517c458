"""One person's live count: the pipeline for files, run again and again over the last few seconds."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import Library
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN, ExerciseSet, Hold, Rep, with_repetitions
from posecls.counting.discovery import CLEAR_LIFT
from posecls.counting.pipeline import THRESHOLDS, Stream
from posecls.counting.series import Series, shape_of
from posecls.counting.settings import Settings
from posecls.counting.stream import read_poses
from posecls.workflows.counting import REST_SECONDS, Counting

RECENT_SECONDS = 14.0  # the most that is looked back, apart from the last repetitions
LEAST_SECONDS = 5.0  # and the least
LONGEST_PASS_SECONDS = 120.0  # through an order of classes
KEPT_REPETITIONS = 3  # these stay in the window through a rest of any length, and supply the samples
MARGIN_SECONDS = 0.3  # kept before and after them
LOOK_SECONDS = 0.2  # between two looks at the window, unless a repetition is just ending
SURE_AT_ONCE = 0.9  # the confidence from which a first repetition is announced as it ends
WAIT_SECONDS = 3.0  # a less sure one may be only getting into position, so it waits this long for a second
QUICK_SECONDS, FLICKER_SECONDS = 0.5, 2.0  # repetitions as quick as the first must go on for the second
OVERLAP = 0.3  # of a way out, by which a repetition may seem to begin before the last has ended


class WatchedPerson:
    """`sets` and `holds` are as announced. `run` has the latest set's repetitions, and `phase` is the newest pose's."""

    def __init__(self, library: Library, settings: Settings) -> None:
        self._library, self.settings = library, settings
        self._stream: Stream | None = None
        self._last_look = -math.inf
        self._returning = False
        self.window = Poses.concatenate([])
        self.exercise = ""
        self.run: list[Rep] = []
        self.counts: Counter[str] = Counter()
        self.phase: float | None = None
        self.sets: list[ExerciseSet] = []
        self.holds: list[Hold] = []
        self.last_hold_look = -math.inf

    @property
    def hold(self) -> Hold | None:
        return self.holds[-1] if self.holds else None

    def see(self, row: Poses) -> None:
        time = self.window.time
        kept = time > row.time[0] - RECENT_SECONDS
        if last_few := self.run[-KEPT_REPETITIONS:]:
            # Beginning at a start pose, the window cannot be read from the turn.
            earliest = last_few[0].start - MARGIN_SECONDS if len(last_few) < len(self.run) else -math.inf
            for rep in last_few:
                kept |= (rep.start - MARGIN_SECONDS <= time) & (time <= rep.end + MARGIN_SECONDS)
            kept &= time >= min(earliest, row.time[0] - LEAST_SECONDS)
        if self.settings.orders or self._library.orders:
            kept |= self._slow_pass(float(row.time[0]))
        self.window = Poses.concatenate([self.window[kept], row])
        if self._stream and self._stream.samples:
            newest = shape_of(Series.from_poses(row).points)
            self.phase = float(read_poses(newest, self._stream.samples).phase[0])

    def _slow_pass(self, now: float) -> Array:
        """Pick a row for each second since the last repetition, since a pass through classes may take minutes."""
        time = self.window.time
        since = max([now - LONGEST_PASS_SECONDS, *(rep.end - MARGIN_SECONDS for rep in self.run[-1:])])
        return (time > since) & (np.diff(np.floor(time), prepend=-np.inf) > 0)

    @property
    def is_due(self) -> bool:
        """Whether it is time for a look, or the body has come back from a turn since the last."""
        _, back = self.settings.thresholds or THRESHOLDS
        was_out = self._returning or (self._stream and self._stream.smoothed[-1] > back)
        returned = was_out and self.phase is not None and self.phase <= back
        return bool(returned or self.window.time[-1] - self._last_look >= LOOK_SECONDS - 1e-6)

    def look(self, *, final: bool = False) -> Iterator[Rep]:
        """Count the window, and yield the repetitions that have not been announced. No frame follows a `final` look."""
        self._last_look, self._returning = self.window.time[-1], False
        counting = Counting.of(clean(self.window), self._library, self.settings)
        for stream in counting.asked_for:
            self._stream, self.phase = stream, self.phase if stream.samples else float(stream.raw[-1])
            if self.run and stream.reps[-1].turn <= self.run[-1].end:
                continue
            for exercise_set in counting.measure_sets(stream):
                if self._may_be_flicker(exercise_set):
                    continue
                if len(stream.reps) > 1 or self._is_settled(exercise_set):
                    for rep in filter(self._is_new, exercise_set.reps):
                        # The counter fires before the body is quite back, which is too soon to measure the way.
                        self._returning = rep.end >= self._last_look and not final
                        if not self._returning:
                            self._add(exercise_set, rep)
                            yield rep

    def _is_new(self, rep: Rep) -> bool:
        """A later look may read the same movement otherwise, but the next one begins only after it has ended."""
        last = self.run[-1] if self.run else None
        return not last or (rep.turn > last.end and rep.start > last.end - OVERLAP * (rep.turn - rep.start))

    def _may_be_flicker(self, found: ExerciseSet) -> bool:
        """The pose model can swap two limbs back and forth for a moment. A quick exercise goes on for longer."""
        quick = found.tension_seconds / found.count < QUICK_SECONDS
        return quick and found.end - found.start < FLICKER_SECONDS and found.exercise != self.exercise

    def _is_settled(self, single: ExerciseSet) -> bool:
        """Another exercise that comes straight after a repetition is more often a slip of the pose model."""
        in_a_set = self.run and single.start - self.run[-1].end <= WAIT_SECONDS
        sure = single.confidence is None or single.confidence >= (CLEAR_LIFT if in_a_set else SURE_AT_ONCE)
        return sure or single.exercise == self.exercise or self._last_look - single.end >= WAIT_SECONDS

    def _add(self, exercise_set: ExerciseSet, rep: Rep) -> None:
        """A set that turns out to be another exercise takes its count along. One that has a name does not lose it."""
        if self.run and exercise_set.start >= self.run[-1].turn:
            goes_on = exercise_set.exercise == self.exercise and rep.start - self.run[-1].end <= REST_SECONDS
            self.run = self.run if goes_on else []
        self.counts[self.exercise] -= len(self.run)
        if not self.run or exercise_set.exercise != UNKNOWN:
            self.exercise = exercise_set.exercise
        if not self.run:
            self.sets.append(exercise_set)
        self.run.append(rep)
        if exercise_set.exercise == self.exercise:
            self.sets[-1] = exercise_set
        self.sets[-1] = with_repetitions(self.sets[-1], tuple(self.run))
        self.counts[self.exercise] += len(self.run)
