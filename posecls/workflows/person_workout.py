"""One person's poses, through every stage: repetitions, sets, holds, form and scores."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import Library
from posecls.classification.movement_index import MovementIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Poses
from posecls.core.results import ANY, UNKNOWN, ExerciseSet, FrameScores, Hold
from posecls.counting.advice import advise
from posecls.counting.frame_scores import frame_scores
from posecls.counting.holds import find_holds, is_part_of_a_hold
from posecls.counting.library_samples import nearest_samples
from posecls.counting.pipeline import Stream, count_repetitions, count_with
from posecls.counting.series import Series
from posecls.counting.upright import turned_upright
from posecls.form.faults import check_hold
from posecls.form.repetitions import measure_set
from posecls.form.tempo import time_repetitions

SURELY_TURNED = 0.9  # the confidence asked of a set that is found only in turned poses
POSE_LABELS_PER_SECOND = 4  # enough to time a hold
REST_SECONDS = 10.0  # a longer pause ends a set


@dataclass(frozen=True, eq=False)
class PersonWorkout:
    sets: list[ExerciseSet]
    holds: list[Hold]
    scores: FrameScores
    advice: str | None

    @property
    def merit(self) -> float:
        """Grows with the exercise done. Holding earns less than one repetition, since a bystander may sit still."""
        held = sum(hold.end - hold.start for hold in self.holds)
        return sum(one.count * (0.5 if one.exercise == UNKNOWN else 1) for one in self.sets) + held / (held + 10)


class Counting(NamedTuple):
    """Cleaned poses, and the streams of all that was counted in them, whether the user asked for it or not."""

    poses: Poses
    series: Series
    streams: list[Stream]

    @classmethod
    def of(cls, poses: Poses, library: Library, exercise: str | None) -> Counting:
        series, index = Series.from_poses(poses), _index_for(poses, library, exercise)
        streams = count_repetitions(series, index, exercise) if index or exercise == ANY else []
        return cls(poses, series, [stream for stream in streams if stream.reps])

    @property
    def sureness(self) -> float:
        namings = [stream.naming for stream in self.streams if len(stream.reps) > 1]
        return max((1 if naming.confidence is None else naming.confidence for naming in namings), default=0)

    def measure_sets(self, stream: Stream, library: Library) -> list[ExerciseSet]:
        """Split a stream's repetitions at the long rests, and measure each set."""
        reps, name = time_repetitions(self.series, stream.reps), stream.naming.name
        firsts = [row for row, rep in enumerate(reps) if not row or rep.start - reps[row - 1].end > REST_SECONDS]
        described = library.exercises.get(name), library.checks.get(name, ())
        return [
            measure_set(reps[first:last], stream.naming, self.series, self.poses, *described)
            for first, last in zip(firsts, [*firsts[1:], len(reps)], strict=True)
        ]


def person_workout(poses: Poses, library: Library, exercise: str | None, *, every_frame: bool = False) -> PersonWorkout:
    """`poses` has one row a frame. `exercise` is a name from the library, "any", or None for whatever it knows."""
    counting = _count_upright(clean(poses[poses.found]), library, exercise)
    seen, index = counting.poses, _index_for(counting.poses, library, exercise)
    probes = seen if every_frame else probes_of(seen)
    scored = [ScoredPoses(probes, samples) for samples in library.poses if exercise != ANY]

    def holds_outside(sets: list[ExerciseSet]) -> list[Hold]:
        holds = find_holds(scored, sets, int(seen.person[0])) if scored else []
        wanted = [hold for hold in holds if exercise in (None, hold.pose)]
        return [check_hold(hold, seen, library.checks.get(hold.pose, ())) for hold in wanted]

    streams = [stream for stream in counting.streams if exercise in (None, stream.naming.name)]
    others = dict.fromkeys(stream.naming.name for stream in counting.streams if not streams)
    nearest = None
    if index and not streams:
        nearest = count_with(
            nearest_samples(counting.series, index, None if exercise == ANY else exercise), counting.series
        )
        if nearest.naming.name == exercise and nearest.reps and not others:
            streams = [nearest]
    counted = [(stream, counting.measure_sets(stream, library)) for stream in streams]
    holds = holds_outside([])
    counted = [(stream, sets) for stream, sets in counted if not is_part_of_a_hold(sets, holds, scored)]
    sets = [one for _, own_sets in counted for one in own_sets]
    holds = holds_outside(sets) if holds and sets else holds
    shown = [stream for stream, _ in counted] or ([nearest] if nearest and not holds else [])
    advice = None if sets or holds else advise(poses, exercise, nearest, list(others))
    return PersonWorkout(sets, holds, frame_scores(poses, scored, shown, sets), advice)


def probes_of(poses: Poses) -> Poses:
    """The few rows that get a label."""
    return poses[np.unique(np.floor(poses.time * POSE_LABELS_PER_SECOND), return_index=True)[1]]


def _index_for(poses: Poses, library: Library, exercise: str | None) -> MovementIndex | None:
    """The library's movements, unless only a hold is asked for, or the body's proportions are lost."""
    return library.movements if exercise in (None, ANY, *library.exercises) and not poses.unit_coordinates else None


def _count_upright(poses: Poses, library: Library, exercise: str | None) -> Counting:
    counting = Counting.of(poses, library, exercise)
    if exercise != ANY and (turned := turned_upright(poses, library)):
        other = Counting.of(turned, library, exercise)
        if other.sureness > max(counting.sureness, SURELY_TURNED):
            return other
    return counting
