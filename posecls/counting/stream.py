"""The k-NN over a set's samples: how far each pose is along the way from the start to the turn."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.counting.naming import Naming
from posecls.counting.phase import phase

BLOCK = 2048  # poses at a time, which bounds the memory


class SetSamples(NamedTuple):
    """A few poses of one exercise, each as a (14, 2) shape in pixels.

    Attributes:
        starts: (k, 14, 2) of the start pose.
        turns: (m, 14, 2) of the turn.
        along: (j, 14, 2) of all the way from one to the other, and of both.
        sides: (m,) of the turns: 1 left, -1 right, 0 both or not known.
        weights: (14, 1) how much each row of a shape counts.
        metric: (28, 28) maps a flattened shape to the space in which the phase is measured.
        reach: The distance from all of `along`, in weighted pixels, past which a pose is not of this exercise.
        seconds: Of a typical repetition.
    """

    naming: Naming
    starts: Array
    turns: Array
    along: Array
    sides: Array
    weights: Array
    metric: Array
    reach: float
    seconds: float

    def turned_round(self, resting: Array) -> SetSamples:
        """Exchange the start and the turn, and take the `resting` poses as starts too."""
        naming = self.naming._replace(starts_up=not self.naming.starts_up)
        starts = np.concatenate([self.turns, resting])
        return self._replace(naming=naming, starts=starts, turns=self.starts, sides=np.zeros(len(self.starts)))


class Reading(NamedTuple):
    """Each field is (n,). `side` is that of the nearest turn."""

    phase: Array
    within_reach: Array
    side: Array


def plain_metric(weights: Array) -> Array:
    return np.diag(np.repeat(weights, 2))


def read_poses(shapes: Array, samples: SetSamples) -> Reading:
    """Find each of the (n, 14, 2) `shapes`' nearest start and nearest turn."""
    measured = [part.reshape(len(part), -1) @ samples.metric for part in (shapes, samples.starts, samples.turns)]
    (to_start, _), (to_turn, turn) = (nearest(measured[0], known) for known in measured[1:])
    away, _ = nearest(shapes * samples.weights, samples.along * samples.weights)
    # Off the exercise's way, as when bending to pick up a bar, being nearer to one end says less and less.
    say = (1 - (away / max(samples.reach, 1e-9)) ** 2).clip(0)
    return Reading(0.5 + say * (phase(to_start, to_turn) - 0.5), say > 0, samples.sides[turn])


def nearest(shapes: Array, known: Array) -> tuple[Array, Array]:
    """Return each shape's distance to the nearest of `known`, and that one's number."""
    ours, theirs = (part.reshape(len(part), -1).astype(float) for part in (shapes, known))
    lengths = (theirs**2).sum(axis=1)
    blocks = np.split(ours, range(BLOCK, len(ours), BLOCK))
    numbers = np.concatenate([(lengths - 2 * block @ theirs.T).argmin(axis=1) for block in blocks])
    return np.linalg.norm(ours - theirs[numbers], axis=1), numbers
