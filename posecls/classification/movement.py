"""A repetition as a vector: where the body is, and how it moves from the start to the turn."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import HIPS, LIMB_JOINTS, NOSE, OTHER_SIDE

MOVING_JOINTS = [NOSE, *LIMB_JOINTS]
_COUNT = len(MOVING_JOINTS)
HIP_PLACES = [MOVING_JOINTS.index(joint) for joint in HIPS]
# The vector's parts: the mean of the two poses, their difference, how the way between them curves, the hips' travel in
# the picture, and the logarithm of the seconds. Lengths are in body sizes.
POSE, CHANGE, CURVE = (slice(3 * _COUNT * part, 3 * _COUNT * (part + 1)) for part in range(3))
TRAVEL = slice(CURVE.stop, CURVE.stop + 2)
RISE = TRAVEL.stop - 1  # y runs down
SECONDS = TRAVEL.stop
SIZE = SECONDS + 1

_PARTNER = np.array([MOVING_JOINTS.index(OTHER_SIDE[joint]) for joint in MOVING_JOINTS])
_EXCHANGED = np.concatenate(
    [np.arange(TRAVEL.start).reshape(3, _COUNT, 3)[:, _PARTNER].ravel(), np.arange(TRAVEL.start, SIZE)]
)
_MIRROR_SIGNS = np.array([-1, 1, 1] * 3 * _COUNT + [-1, 1, 1], np.float32)
REVERSAL = np.ones(SIZE, np.float32)  # times a vector, exchanges its start and its turn
REVERSAL[CHANGE] = REVERSAL[TRAVEL] = -1


class Movements(NamedTuple):
    """values, trust: (n, SIZE). Trust runs from 0 (not known) to 1."""

    values: Array
    trust: Array

    def take(self, rows: slice | Array) -> Movements:
        return Movements(self.values[rows], self.trust[rows])

    def mirrored(self) -> Movements:
        return Movements(self.values[:, _EXCHANGED] * _MIRROR_SIGNS, self.trust[:, _EXCHANGED])

    def exchanged(self) -> Movements:
        """With left and right exchanged, and no mirror: the other side's turn, as seen from beside."""
        return Movements(self.values[:, _EXCHANGED], self.trust[:, _EXCHANGED])

    @property
    def size(self) -> Array:
        """(n,) how far the trusted joints move in the picture, as a root mean square."""
        change = (self.values[:, CHANGE] ** 2 * self.trust[:, CHANGE]).reshape(-1, _COUNT, 3)[:, :, :2]
        return np.sqrt(change.sum(axis=(1, 2)) / _COUNT + self.values[:, RISE] ** 2 / 4)


def body_size(points: Array) -> Array:
    """The joints' spread in the picture, for (..., 13, 2 or 3): about a torso's length in someone standing."""
    flat = points[..., :2]
    return np.maximum(np.sqrt(flat.var(axis=-2).sum(axis=-1)), 1e-6)


def describe(points: Array, trust: Array, seconds: Array) -> Movements:
    """points: (n, 3, 13, 3) of `MOVING_JOINTS` at the start, half way and at the turn. trust: (n, 13, 3)."""
    hips = points[:, :, HIP_PLACES].mean(axis=2, keepdims=True)
    size = body_size(points[:, ::2]).mean(axis=1)[:, None, None]
    start, half, turn = np.moveaxis(points - hips, 1, 0) / size
    middle = (start + turn) / 2
    travel = (hips[:, 2] - hips[:, 0]) / size
    parts = [middle, turn - start, half - middle, travel[:, :, :2], np.log(seconds)]
    trusted = [trust, trust, trust, np.ones((len(points), 3))]
    return Movements(
        *(
            np.column_stack([part.reshape(len(points), -1) for part in one]).astype(np.float32)
            for one in (parts, trusted)
        )
    )


def likeness(first: Movements, second: Movements) -> Array:
    """(n, m) from 0 to 1: whether two movements go the same way, as far, from the same pose."""

    def squared_distances(part: slice) -> tuple[Array, Array]:
        weights = np.resize(np.array([1, 1, 0.02], np.float32), part.stop - part.start)
        a, b = (one.values[:, part] for one in (first, second))
        wa, wb = (np.sqrt(one.trust[:, part] * weights) for one in (first, second))
        lengths = (wa * a**2) @ wb.T + wa @ (wb * b**2).T
        return lengths - 2 * (wa * a) @ (wb * b).T, lengths

    change, extent = squared_distances(CHANGE)
    rises = first.values[:, RISE, None] * 2, second.values[:, RISE] * 2
    change, extent = change + (rises[0] - rises[1]) ** 2, extent + rises[0] ** 2 + rises[1] ** 2
    return np.exp(-2 * change / (extent + 1e-4) - squared_distances(POSE)[0] / 2)


def likeness_on_either_side(first: Movements, second: Movements) -> Array:
    """(n, m) the likeness of one movement to the other as done with the other side."""
    return np.maximum(likeness(first, second.mirrored()), likeness(first, second.exchanged()))
