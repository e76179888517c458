"""One person's poses, through every stage: repetitions, sets, holds, form and scores."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import Library
from posecls.classification.scores import ScoredPoses
from posecls.core.neighbourhood import Neighbourhood
from posecls.core.poses import Poses
from posecls.core.results import UNKNOWN, ExerciseSet, FrameScores, Hold, Stretch
from posecls.counting.advice import advise, advise_on_classes
from posecls.counting.frame_scores import frame_scores
from posecls.counting.holds import find_holds, is_part_of_a_hold
from posecls.counting.settings import Settings
from posecls.counting.timeline import find_timeline
from posecls.form.faults import check_hold
from posecls.workflows.counting import Counting

SHOWN_SAMPLES = 3
POSE_LABELS_PER_SECOND = 4  # enough to time a hold


@dataclass(frozen=True, eq=False)
class PersonWorkout:
    sets: list[ExerciseSet]
    holds: list[Hold]
    timeline: list[Stretch]
    scores: FrameScores
    advice: str | None

    @property
    def merit(self) -> float:
        """Grows with the exercise done. Holding earns less than one repetition, since a bystander may sit still."""
        held = sum(hold.end - hold.start for hold in self.holds)
        return sum(one.count * (0.5 if one.exercise == UNKNOWN else 1) for one in self.sets) + held / (held + 10)


def person_workout(poses: Poses, library: Library, settings: Settings, *, every_frame: bool = False) -> PersonWorkout:
    """`poses` has one row a frame."""
    counting = Counting.upright(clean(poses[poses.found]), library, settings)
    seen, ordered = counting.poses, {label for order in library.orders for label in order.classes}
    probes = seen if every_frame else probes_of(seen)
    scored = [ScoredPoses(probes, samples) for samples in library.poses if not settings.anything]

    def holds_outside(sets: list[ExerciseSet]) -> list[Hold]:
        holds = find_holds(scored, sets, int(seen.person[0])) if scored else []
        return [hold for hold in holds if settings.wants(hold.pose) and hold.pose not in ordered]

    streams, others = counting.asked_for, counting.not_asked_for
    nearest = None if streams else counting.nearest_stream()
    if nearest and nearest.naming.name in settings.exercises and nearest.reps and not others:
        streams = [nearest]
    counted = [(stream, counting.measure_sets(stream)) for stream in streams]
    holds = holds_outside([])
    counted = [(stream, sets) for stream, sets in counted if not is_part_of_a_hold(sets, holds, scored)]
    sets = [exercise_set for _, own_sets in counted for exercise_set in own_sets]
    holds = holds_outside(sets) if holds and sets else holds
    holds = [check_hold(hold, seen, library.checks.get(hold.pose, ())) for hold in holds]
    shown = [stream for stream, _ in counted] or ([nearest] if nearest and not holds else [])
    timeline = [] if settings.anything else find_timeline(seen, library, settings.smoothing, counting.ordered)
    advice = None
    if not sets and not holds:
        hint = None
        if any(index.own for index in library.poses) and (counting.ordered or settings.is_open):
            hint = advise_on_classes(timeline, np.ptp(seen.time), counted=bool(counting.ordered))
        advice = hint or (None if timeline and not nearest else advise(poses, settings, nearest, others))
    scores = frame_scores(poses, scored, shown, sets, settings)
    return PersonWorkout(sets, holds, timeline, replace(scores, neighbourhood=_neighbourhood(scored, library)), advice)


def _neighbourhood(scored: list[ScoredPoses], library: Library) -> Neighbourhood | None:
    """Among the larger set of the user's samples, where some are of the whole body and some from the waist up."""
    own = max((rival for rival in scored if rival.index.own), key=lambda rival: len(rival.index.samples), default=None)
    if not own:
        return None
    nearest = own.nearest_samples(SHOWN_SAMPLES)
    return Neighbourhood(own.poses.time, own.votes, *nearest, own.index.samples, library.folders)


def probes_of(poses: Poses) -> Poses:
    """The few rows that get a label."""
    return poses[np.unique(np.floor(poses.time * POSE_LABELS_PER_SECOND), return_index=True)[1]]
