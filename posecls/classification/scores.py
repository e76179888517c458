"""One person's poses, scored against one sample set."""

from __future__ import annotations

import numpy as np

from posecls.classification.sample_index import SampleIndex
from posecls.core.poses import Array, Poses


class ScoredPoses:
    """`votes` and `distances` are (n, classes). Every row of `poses` must hold a pose."""

    def __init__(self, poses: Poses, samples_index: SampleIndex, earlier: ScoredPoses | None = None) -> None:
        """Rows that an `earlier` window of the same stream has scored are not scored again."""
        self.poses = poses
        self.samples_index = samples_index
        self.features = samples_index.embedding(poses.points, poses.visibility)
        self.votes: Array = np.zeros((len(poses), len(samples_index.classes)), np.float32)
        self.distances: Array = np.zeros_like(self.votes)
        new = np.ones(len(poses), bool)
        if earlier:
            rows = np.minimum(np.searchsorted(earlier.poses.time, poses.time), len(earlier.poses) - 1)
            new = (np.abs(earlier.features.vectors[rows] - self.features.vectors) > 1e-6).any(axis=(1, 2))
            self.votes, self.distances = earlier.votes[rows], earlier.distances[rows]
        self.votes[new], self.distances[new] = samples_index.neighbours.read(self.features.take(new))
        self.nearest: Array = self.distances.min(axis=1)

    def distance_to(self, label: str) -> Array:
        return self.distances[:, self.samples_index.classes.index(label)]
