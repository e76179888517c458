"""One person's poses, scored against one sample set."""

from __future__ import annotations

from posecls.classification.sample_index import SampleIndex
from posecls.core.poses import Array, Poses


class ScoredPoses:
    """`votes` and `distances` are (n, classes). Every row of `poses` must hold a pose."""

    def __init__(self, poses: Poses, index: SampleIndex) -> None:
        self.poses = poses
        self.index = index
        self.features = index.embedding(poses.points, poses.visibility)
        self.votes, self.distances = index.neighbours.read(self.features)
        self.nearest: Array = self.distances.min(axis=1)

    def distance_to(self, label: str) -> Array:
        return self.distances[:, self.index.classes.index(label)]
