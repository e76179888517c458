"""One person's poses, through every stage: sets, holds, form and scores."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import Library
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Poses
from posecls.core.results import ANY, UNKNOWN, ExerciseSet, FrameScores, Hold
from posecls.counting.frame_scores import frame_scores
from posecls.counting.holds import find_holds
from posecls.counting.series import Series
from posecls.counting.sets import FoundSet, Matcher, find_sets
from posecls.counting.upright import turned_upright
from posecls.form.faults import check_hold
from posecls.form.repetitions import measure_set

SURELY_TURNED = 0.9  # the confidence asked of a set that is found only in turned poses
POSE_LABELS_PER_SECOND = 4  # enough to time a hold


@dataclass(frozen=True, eq=False)
class PersonWorkout:
    sets: list[ExerciseSet]
    holds: list[Hold]
    scores: FrameScores

    @property
    def merit(self) -> float:
        """Grows with the exercise done. Holding earns less than one repetition, since a bystander may sit still."""
        held = sum(hold.end - hold.start for hold in self.holds)
        return sum(one.count * (0.5 if one.exercise == UNKNOWN else 1) for one in self.sets) + held / (held + 10)


def person_workout(poses: Poses, library: Library, exercise: str | None, *, every_frame: bool = False) -> PersonWorkout:
    """`poses` has one row a frame. `exercise` is a name from the library, "any", or None for whatever it knows."""
    seen = clean(poses[poses.found])
    series, found = sets_in(seen, library, exercise)
    if exercise != ANY and (turned := turned_upright(seen, library)):
        turned_series, turned_found = sets_in(turned, library, exercise)
        if _sureness(turned_found) > max(_sureness(found), SURELY_TURNED):
            seen, series, found = turned, turned_series, turned_found
    sets = measured(found, series, seen, library)
    probes = seen if every_frame else probes_of(seen)
    scored = [ScoredPoses(probes, index) for index in library.poses if exercise != ANY]

    def holds_beside(sets: list[ExerciseSet]) -> list[Hold]:
        holds = find_holds(scored, sets, int(seen.person[0])) if scored else []
        return [
            check_hold(hold, seen, library.checks.get(hold.pose, ())) for hold in holds if exercise in (None, hold.pose)
        ]

    holds = holds_beside([one for one in sets if one.count > 1])
    # Going into a held pose and out again is no repetition.
    kept = [
        place
        for place, one in enumerate(sets)
        if one.count > 1
        or not any(
            hold.start - 1 <= one.reps[0].turn <= hold.end + 1 and hold.end - hold.start > (one.end - one.start) / 2
            for hold in holds
        )
    ]
    holds = holds_beside([sets[place] for place in kept]) if holds else holds
    return PersonWorkout(
        [sets[place] for place in kept], holds, frame_scores(poses, scored, series, [found[place] for place in kept])
    )


def probes_of(poses: Poses) -> Poses:
    """The few rows that get a label."""
    return poses[np.unique(np.floor(poses.time * POSE_LABELS_PER_SECOND), return_index=True)[1]]


def sets_in(
    poses: Poses, library: Library, exercise: str | None, match: Matcher | None = None
) -> tuple[Series | None, list[FoundSet]]:
    if exercise == ANY:
        return find_sets(poses, None)
    if library.movements is None or exercise not in (None, *library.exercises):
        return None, []  # only holds are asked for
    return find_sets(poses, library.movements, exercise, match=match)


def measured(found: list[FoundSet], series: Series | None, poses: Poses, library: Library) -> list[ExerciseSet]:
    return [
        measure_set(one, series, poses, library.exercises.get(one.name), library.checks.get(one.name, ()))
        for one in found
        if series
    ]


def _sureness(sets: list[FoundSet]) -> float:
    return max((1 if one.confidence is None else one.confidence for one in sets if len(one.rows) > 1), default=0)
