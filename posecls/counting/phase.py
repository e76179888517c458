"""How far each pose is along the way from an exercise's start to its turn."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array
from posecls.core.samples import SHOULDER_TRAVEL, Exercise
from posecls.counting.height import shoulder_height
from posecls.counting.smoothing import PHASE_SECONDS, smooth

HEIGHT_WEIGHT = 0.15  # phase per torso length: behind a barbell plate the limbs are wrong, but not the height
OFF_PHASE_DISTANCE = 0.8  # a pose this far from both ends of an exercise is nowhere on the way between them


class PhasedPoses(ScoredPoses):
    """Scored poses, with the phase of each exercise."""

    @cached_property
    def raw_phases(self) -> Array:
        """(n, exercises): 0 at each one's start pose and 1 at its turn. With no start given, up is the start."""
        phases = np.empty((len(self.poses), len(self.samples_index.exercises)))
        height = shoulder_height(self.poses)
        for column, exercise in enumerate(self.samples_index.exercises):
            to_start, to_turn = map(self.distance_to, exercise.labels)
            phases[:, column] = phase(to_start, to_turn)
            if exercise.shoulders:
                phases[:, column] += HEIGHT_WEIGHT * SHOULDER_TRAVEL[exercise.shoulders] * height
            phases[np.minimum(to_start, to_turn) > OFF_PHASE_DISTANCE, column] = np.nan
        return phases

    @cached_property
    def phases(self) -> Array:
        return smooth_phase(self.poses.time, self.raw_phases)

    def phase_of(self, exercise: Exercise, *, raw: bool = False) -> Array:
        """The phase, running from the start that `exercise` names."""
        column = [known.name for known in self.samples_index.exercises].index(exercise.name)
        as_known = exercise.labels == self.samples_index.exercises[column].labels
        phases = (self.raw_phases if raw else self.phases)[:, column]
        return phases if as_known else 1 - phases


def smooth_phase(time: Array, phases: Array, seconds: float | Array = PHASE_SECONDS) -> Array:
    smoothed = smooth(time, phases, seconds)
    smoothed[-1:] = phases[-1:]  # no later frame will let the average catch up with the last
    return smoothed


def phase(to_start: Array, to_turn: Array) -> Array:
    """How far poses are along an exercise: near 0 at its start, and near 1 at its turn.

    Unlike a vote, this does not saturate, so a shallow repetition still moves it.

    Args:
        to_start: (n,) distances to the start pose's samples, as from `PoseClassifier.distance_to`.
        to_turn: (n,) distances to the turn pose's samples.

    Returns:
        (n,) from 0 to 1; NaN where a distance is.
    """
    return to_start / np.maximum(to_start + to_turn, 1e-9)
