"""One person's poses, scored against one sample set."""

from __future__ import annotations

import numpy as np

from posecls.classification.neighbours import unit
from posecls.classification.sample_index import MIN_REACH, SampleIndex
from posecls.core.poses import Array, Poses


class ScoredPoses:
    """`votes` and `distances` are (n, classes). Every row of `poses` must hold a pose.

    `known` is (n,) whether a pose is of any class at all. `photos` are taken to show some class, so they need only be
    within its reach. Much of a video shows none, so its poses must also be like one of the samples.
    """

    def __init__(self, poses: Poses, index: SampleIndex, *, photos: bool = False) -> None:
        self.poses = poses
        self.index = index
        self.features = index.embedding(poses.points, poses.visibility)
        self.votes, self.distances, to_any_sample = index.neighbours.read(self.features, index.voters)
        self.nearest: Array = self.distances.min(axis=1)
        self.known: Array = (self.distances <= index.reach).any(axis=1) & ((to_any_sample <= MIN_REACH) | photos)

    def nearest_samples(self, count: int) -> tuple[Array, Array]:
        """(n, count) rows of the index's samples, the nearest first, and their distances."""
        rows, distances = [], []
        for _, block in self.index.neighbours.distances(self.features):
            rows.append(np.argsort(block, axis=1)[:, :count])
            distances.append(np.take_along_axis(block, rows[-1], axis=1))
        return np.concatenate(rows), np.concatenate(distances)

    def change(self, earlier: Array, later: Array, trust: Array) -> Array:
        """Measure how far the pose moves from each of some rows to each of others, over what is trusted."""
        moved = unit(self.features.vectors[later], trust) - unit(self.features.vectors[earlier], trust)
        return np.sqrt((moved**2 * trust).sum(axis=(1, 2)))

    def distance_to(self, label: str) -> Array:
        return self.distances[:, self.index.classes.index(label)]
