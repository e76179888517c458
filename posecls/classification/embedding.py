"""A pose as vectors between its joints: free of where the body is and how large it looks."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import INDEX, JOINTS, OTHER_SIDE, both

AXIS_WEIGHTS = np.array([1, 1, 0.2], np.float32)  # BlazePose's z is exaggerated and its least sure axis
MIN_TRUST = 0.03  # what an invented joint still counts for

Pair = tuple[str, str, float]


class Features(NamedTuple):
    """vectors: (n, v, 3), of unit length as a whole. trust: (n, v, 3), from 0 (not known) to 1."""

    vectors: Array
    trust: Array

    def take(self, rows: slice | Array | list[int]) -> Features:
        return Features(self.vectors[rows], self.trust[rows])


class Embedding:
    """Weighted vectors between joints. A name without a side is the midpoint of the left and right joint."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.names = [f"{first}_to_{second}" for first, second, _ in pairs]
        self._matrix = np.zeros((len(pairs), len(JOINTS)), np.float32)
        self._joints = np.zeros((len(pairs), 4), int)
        for row, (first, second, weight) in enumerate(pairs):
            ends = [[INDEX[name]] * 2 if name in INDEX else both(name) for name in (first, second)]
            self._joints[row] = ends[0] + ends[1]
            np.add.at(self._matrix[row], self._joints[row], np.array([-1, -1, 1, 1]) * weight / 2)
        # Exchanging left and right turns each vector into another, or into itself reversed.
        exchanged = self._matrix[:, OTHER_SIDE]
        match = np.stack([np.isclose(exchanged[:, None], sign * self._matrix).all(axis=2) for sign in (1, -1)])
        self._partner = match.any(axis=0).argmax(axis=1)
        self._mirror_signs = (np.where(match[0].any(axis=1), 1, -1)[:, None] * (-1, 1, 1)).astype(np.float32)

    def __call__(self, points: Array, visibility: Array | None = None) -> Features:
        known = np.isfinite(points)
        vectors = (self._matrix @ np.where(known, points, 0).astype(np.float32)) * AXIS_WEIGHTS
        sure = np.ones(points.shape[:2]) if visibility is None else np.clip(np.nan_to_num(visibility), MIN_TRUST, 1)
        by_joint = (known * sure[:, :, None]).astype(np.float32)
        trust = reduce(np.minimum, (by_joint.take(end, axis=1) for end in self._joints.T))
        vectors *= trust > 0
        length = np.sqrt(np.einsum("nva,nva->n", vectors, vectors))
        return Features(vectors / np.maximum(length, 1e-12)[:, None, None], trust)

    def mirror(self, features: Features) -> Features:
        """The features of the mirror image, in which left and right have changed places."""
        return Features(features.vectors[:, self._partner] * self._mirror_signs, features.trust[:, self._partner])


def _each_side(*pairs: Pair) -> list[Pair]:
    return [(f"{side}_{a}", f"{side}_{b}", weight) for a, b, weight in pairs for side in ("left", "right")]


def _across(**weights: float) -> list[Pair]:
    return [(f"left_{part}", f"right_{part}", weight) for part, weight in weights.items()]


# Long vectors weigh less, or the legs would drown what the arms do.
WHOLE_BODY = Embedding(
    [
        ("hip", "shoulder", 1.5),
        ("shoulder", "nose", 0.5),
        *_each_side(
            ("shoulder", "elbow", 1.0),
            ("elbow", "wrist", 1.0),
            ("shoulder", "wrist", 0.6),
            ("hip", "wrist", 0.4),
            ("hip", "knee", 1.0),
            ("knee", "ankle", 0.7),
            ("hip", "ankle", 0.4),
            ("shoulder", "ankle", 0.2),
        ),
        *_across(shoulder=0.7, elbow=0.4, wrist=0.4, knee=0.6, ankle=0.6),
    ]
)

# For someone seen from the waist up. The line between the shoulders is the heaviest vector, so it sets the scale.
UPPER_BODY = Embedding(
    [
        ("hip", "shoulder", 0.5),
        ("shoulder", "nose", 1.0),
        ("shoulder", "ear", 1.5),
        ("ear", "nose", 1.5),
        *_each_side(
            ("shoulder", "elbow", 0.8), ("elbow", "wrist", 0.8), ("shoulder", "wrist", 0.5), ("shoulder", "ear", 0.7)
        ),
        *_across(shoulder=1.5, ear=1.0, elbow=0.4, wrist=0.7),
    ]
)
