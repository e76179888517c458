"""One person's poses as one sample set sees them."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from posecls.poses import Array, Poses
from posecls.recognition.height import shoulder_height
from posecls.recognition.recogniser import Recogniser
from posecls.recognition.smoothing import PHASE_SECONDS, smooth
from posecls.samples import SHOULDER_TRAVEL, Exercise

HEIGHT_WEIGHT = 0.15  # phase per torso length: behind a barbell plate the limbs are wrong, but not the height
OFF_PHASE_DISTANCE = 0.8  # a pose this far from both ends of an exercise is nowhere on the way between them


class Scene:
    """`poses` are cleaned, and every row holds a pose."""

    def __init__(self, poses: Poses, recogniser: Recogniser, earlier: Scene | None = None) -> None:
        """Rows that an `earlier` scene of the same stream has read are not read again."""
        self.poses = poses
        self.recogniser = recogniser
        self.features = recogniser.embedding(poses.points, poses.visibility)
        self.votes: Array = np.zeros((len(poses), len(recogniser.classes)), np.float32)
        self.distances: Array = np.zeros_like(self.votes)
        new = np.ones(len(poses), bool)
        if earlier:
            rows = np.minimum(np.searchsorted(earlier.poses.time, poses.time), len(earlier.poses) - 1)
            new = (np.abs(earlier.features.vectors[rows] - self.features.vectors) > 1e-6).any(axis=(1, 2))
            self.votes, self.distances = earlier.votes[rows], earlier.distances[rows]
        self.votes[new], self.distances[new] = recogniser.neighbours.read(self.features.take(new))
        self.nearest: Array = self.distances.min(axis=1)

    def distance_to(self, label: str) -> Array:
        return self.distances[:, self.recogniser.classes.index(label)]

    @cached_property
    def raw_phases(self) -> Array:
        """(n, exercises): 0 at each one's start pose and 1 at its turn. With no start given, up is the start."""
        phases = np.empty((len(self.poses), len(self.recogniser.exercises)))
        height = shoulder_height(self.poses)
        for column, exercise in enumerate(self.recogniser.exercises):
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
        column = [known.name for known in self.recogniser.exercises].index(exercise.name)
        as_known = exercise.labels == self.recogniser.exercises[column].labels
        phases = (self.raw_phases if raw else self.phases)[:, column]
        return phases if as_known else 1 - phases


def smooth_phase(time: Array, phases: Array, seconds: float | Array = PHASE_SECONDS) -> Array:
    smoothed = smooth(time, phases, seconds)
    smoothed[-1:] = phases[-1:]  # no later frame will let the average catch up with the last
    return smoothed


def phase(to_start: Array, to_turn: Array) -> Array:
    """Unlike a vote, this does not saturate: a shallow repetition still moves it."""
    return to_start / np.maximum(to_start + to_turn, 1e-9)
