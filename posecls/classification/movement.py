"""A repetition as three poses: the start, half way, and the turn."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import HIPS, LIMB_JOINTS, NOSE, OTHER_SIDE

MOVING_JOINTS = [NOSE, *LIMB_JOINTS]
HIP_PLACES = [MOVING_JOINTS.index(joint) for joint in HIPS]
PARTNERS = np.array([MOVING_JOINTS.index(OTHER_SIDE[joint]) for joint in MOVING_JOINTS])
_MIRROR = np.array([-1, 1, 1], np.float32)


class Movements(NamedTuple):
    """Poses are (n, 13, 3) of `MOVING_JOINTS`, about the hips and in body sizes.

    Attributes:
        travel: (n, 2) how far the hips go in the picture, from the start to the turn. y runs down.
        seconds: (n,) spent moving, out and back.
        trust: (n, 13, 3) from 0 (not known) to 1.
    """

    start: Array
    half: Array
    turn: Array
    travel: Array
    seconds: Array
    trust: Array

    @classmethod
    def from_points(cls, points: Array, trust: Array, seconds: Array) -> Movements:
        """`points` is (n, 3, 13, 3): the joints at the start, half way and at the turn, in any unit."""
        points = points.astype(np.float32)
        hips = points[:, :, HIP_PLACES].mean(axis=2, keepdims=True)
        size = body_size(points[:, ::2]).mean(axis=1)[:, None, None]
        start, half, turn = np.moveaxis(points - hips, 1, 0) / size * (trust > 0)
        travel = ((hips[:, 2] - hips[:, 0]) / size)[:, 0, :2]
        return cls(start, half, turn, travel, seconds.astype(np.float32), trust.astype(np.float32))

    @classmethod
    def concatenate(cls, parts: Sequence[Movements]) -> Movements:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: slice | Array) -> Movements:
        return Movements(*(column[rows] for column in self))

    def reversed(self) -> Movements:
        """Exchange the start and the turn."""
        return self._replace(start=self.turn, turn=self.start, travel=-self.travel)

    def exchanged(self) -> Movements:
        """Exchange left and right, with no mirror: the other side's repetition, as seen from beside."""
        start, half, turn, trust = (part[:, PARTNERS] for part in (self.start, self.half, self.turn, self.trust))
        return self._replace(start=start, half=half, turn=turn, trust=trust)

    def mirrored(self) -> Movements:
        start, half, turn, travel, seconds, trust = self.exchanged()
        return Movements(start * _MIRROR, half * _MIRROR, turn * _MIRROR, travel * _MIRROR[:2], seconds, trust)

    @property
    def change(self) -> Array:
        return self.turn - self.start

    @property
    def rise(self) -> Array:
        return -self.travel[:, 1]

    @property
    def size(self) -> Array:
        """(n,) how far the trusted joints move in the picture, as a root mean square."""
        squared = (self.change**2 * self.trust)[:, :, :2].sum(axis=2).mean(axis=1)
        return np.sqrt(squared + (self.rise / 2) ** 2)


def body_size(points: Array) -> Array:
    """The joints' spread in the picture, for (..., 13, 2 or 3): about a torso's length in someone standing."""
    flat = points[..., :2]
    return np.maximum(np.sqrt(flat.var(axis=-2).sum(axis=-1)), 1e-6)


def likeness(first: Movements, second: Movements) -> Array:
    """Compare each of `first` with each of `second`: 1 if they go the same way, as far, from the same pose."""

    def flattened(movements: Movements) -> tuple[Array, Array, Array]:
        middle = (movements.start + movements.turn) / 2
        parts = middle, movements.change, np.sqrt(movements.trust)
        pose, change, weight = (part[:, :, :2].reshape(-1, 2 * len(MOVING_JOINTS)) for part in parts)
        return pose, change, weight

    (our_pose, our_change, ours), (their_pose, their_change, theirs) = flattened(first), flattened(second)

    def squared_distances(a: Array, b: Array) -> tuple[Array, Array]:
        lengths = (ours * a**2) @ theirs.T + ours @ (theirs * b**2).T
        return lengths - 2 * (ours * a) @ (theirs * b).T, lengths

    apart, extent = squared_distances(our_change, their_change)
    our_rise, their_rise = 2 * first.rise[:, None], 2 * second.rise
    apart, extent = apart + (our_rise - their_rise) ** 2, extent + our_rise**2 + their_rise**2
    return np.exp(-2 * apart / (extent + 1e-4) - squared_distances(our_pose, their_pose)[0] / 2)


def likeness_from_any_camera(first: Movements, second: Movements) -> Array:
    """As `likeness`, but leave out the body's travel where that helps, since a moving camera distorts it."""
    ours, theirs = (part._replace(travel=np.zeros_like(part.travel)) for part in (first, second))
    return np.maximum(likeness(first, second), likeness(ours, theirs))


def likeness_on_other_side(first: Movements, second: Movements) -> Array:
    """Compare each of `first` with each of `second` as if that were done with the other side."""
    return np.maximum(likeness(first, second.mirrored()), likeness(first, second.exchanged()))
