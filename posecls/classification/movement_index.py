"""Two-stage nearest neighbours among movements."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import (
    CHANGE,
    CURVE,
    MOVING_JOINTS,
    POSE,
    REVERSAL,
    RISE,
    SECONDS,
    SIZE,
    TRAVEL,
    Movements,
)
from posecls.classification.prototypes import Origin, Prototypes
from posecls.core.poses import Array
from posecls.core.skeleton import HIPS

SHORTLIST, LISTED_CLASSES = 16, 7
BLOCK = 64  # movements at a time, which keeps their shortlists in the processor's cache
# How far BlazePose's x, y and z stray from a generated body's, as standard deviations in body sizes: in the pose,
# in the change, and in the change for each body size of movement. Chosen by how well they name the tuning clips.
NOISE = np.array([(0.11, 0.14, 0.9), (0.055, 0.03, 0.8), (0.28, 0.18, 2.0)], np.float32)
TAIL = 12.0  # degrees of freedom of that noise, which forgive one bad joint
BACKWARDS_COST = 2.0  # people begin and end a set at its start, which tells a curl from a pushdown
OWN_HEAD_START = 12.0  # in cost: the user's photos and files win where both fit, but a lesson must fit better
UNLISTED_COST = 10.0  # above the shortlist's, for a class that is not on it


class Matches(NamedTuple):
    """For n movements and c classes, each (n, c), at that class's nearest prototype.

    cost: the negative log-likelihood, less a constant. backwards: 1 if it fits with its start and turn exchanged.
    side: as in `Repetitions`, and negative for the mirror image. explained: the share of the change that fits.
    pose_misfit, oddness: how far the pose is off, and how far the prototype had to vary. depth: 1 is the usual change.
    """

    cost: Array
    backwards: Array
    side: Array
    starts_up: Array
    explained: Array
    pose_misfit: Array
    oddness: Array
    depth: Array

    def take(self, rows: Array) -> Matches:
        return Matches(*(column[rows] for column in self))


class MovementIndex:
    """Each prototype also stands for its mirror image and, if `either_way`, for itself from the turn to the start."""

    def __init__(self, prototypes: Prototypes, *, either_way: bool = True) -> None:
        self.prototypes = prototypes = prototypes.take(np.argsort(prototypes.names, kind="stable"))
        names, self._class_starts, self._class_of = np.unique(prototypes.names, return_index=True, return_inverse=True)
        self.names: list[str] = names.tolist()
        self.origins: Array = prototypes.origin[self._class_starts]
        self._head_start = np.float32(OWN_HEAD_START) * (prototypes.origin == Origin.OWN)
        self._readings = 4 if either_way else 2
        means = prototypes.means
        # Any movement may also look larger, go farther, or have its hips misplaced, or dragged along by the rest.
        slack = np.zeros((len(means), 6, SIZE), np.float32)
        slack[:, 0, :SECONDS] = 0.2 * means[:, :SECONDS]
        slack[:, 1, : POSE.stop : 3] = slack[:, 2, 1 : POSE.stop : 3] = 0.05
        slack[:, 3, CHANGE.start : SECONDS] = 0.15 * means[:, CHANGE.start : SECONDS]
        for axis in (0, 1):
            slack[:, 4 + axis, CHANGE.start + axis : CHANGE.stop : 3] = 0.05 * ~np.isin(MOVING_JOINTS, HIPS)
            slack[:, 4 + axis, TRAVEL.start + axis] = -0.05
        self._factors = np.concatenate([prototypes.factors, slack], axis=1)
        variance = (self._factors**2).sum(axis=1) + _noise(Movements(means, np.ones_like(means)).size)
        # The first stage takes the coordinates as independent. Multiplied out, that is one matrix product.
        terms = [1 / variance, -2 * means / variance, means**2 / variance + 0.7 * np.log(variance)]
        self._first_stage = np.ascontiguousarray(np.concatenate(terms, axis=1).T)

    def match(self, movements: Movements) -> Matches:
        firsts = range(0, len(movements.values), BLOCK)
        blocks = [self._match(movements.take(slice(first, first + BLOCK))) for first in firsts]
        return Matches(*map(np.concatenate, zip(*blocks, strict=True)))

    def _match(self, movements: Movements) -> Matches:
        ways = [movements, movements.mirrored()]
        values = np.stack([way.values * sign for sign in (1, REVERSAL) for way in ways], axis=1)[:, : self._readings]
        trust = np.stack([way.trust for way in ways] * 2, axis=1)[:, : self._readings]
        reading, prototype = self._shortlist(values, trust)
        rows = np.arange(len(values))[:, None]
        cost, *details = _fit(
            values[rows, reading],
            trust[rows, reading],
            _noise(movements.size)[:, None],
            self.prototypes.means[prototype],
            self._factors[prototype],
        )
        cost -= self._head_start[prototype]
        backwards, side = reading // 2, self.prototypes.side[prototype] * (1 - 2 * (reading % 2))
        found = np.array(
            [cost + BACKWARDS_COST * backwards, backwards, side, self.prototypes.starts_up[prototype], *details]
        )
        order = np.argsort(-found[0], axis=1)  # a class's best is written last
        matches = np.zeros((len(found), len(values), len(self.names)), np.float32)
        matches[0] = (np.minimum(cost.max(axis=1), cost.min(axis=1) + 2 * UNLISTED_COST) + UNLISTED_COST)[:, None]
        matches[:, rows, self._class_of[prototype[rows, order]]] = found[:, rows, order]
        return Matches(*matches)

    def _shortlist(self, values: Array, trust: Array) -> tuple[Array, Array]:
        """For each movement, its nearest readings and prototypes."""
        powers = np.concatenate([trust * values**2, trust * values, trust], axis=2)
        distances = (powers.reshape(-1, 3 * SIZE) @ self._first_stage).reshape(*values.shape[:2], -1)
        # One exercise's many views must not crowd its rivals out.
        nearest = np.minimum.reduceat(distances.min(axis=1), self._class_starts, axis=1)
        nearest[nearest > np.sort(nearest, axis=1)[:, :LISTED_CLASSES][:, -1:]] = np.nan
        distances[distances == nearest[:, None, self._class_of]] = -np.inf
        distances = distances.reshape(len(values), -1)
        listed = min(SHORTLIST, distances.shape[1])
        return np.divmod(np.argpartition(distances, listed - 1, axis=1)[:, :listed], len(self._class_of))


def _noise(size: Array) -> Array:
    """(n, SIZE) variances, for movements of that size."""
    pose, change, growth = np.tile(NOISE**2, POSE.stop // 3)
    noise = np.empty((len(size), SIZE), np.float32)
    noise[:, POSE] = pose
    noise[:, CHANGE] = change + growth * size[:, None] ** 2
    noise[:, CURVE] = 4 * noise[:, CHANGE]
    noise[:, TRAVEL] = np.square([0.4, 0.03]) + (0.1 * size[:, None]) ** 2  # people drift sideways far more than up
    noise[:, SECONDS] = 0.05
    return noise


def _fit(values: Array, trust: Array, noise: Array, means: Array, factors: Array) -> tuple[Array, ...]:
    """Second stage: vary each prototype to fit. Returns the cost, and the last four of `Matches`."""
    offsets, weights = values - means, trust / noise
    residual = offsets / 2
    for _ in range(2):  # reweighted least squares
        weighted = factors * (weights * (TAIL + 1) / (TAIL + residual**2 / noise))[:, :, None]
        gram = weighted @ factors.transpose(0, 1, 3, 2) + np.eye(factors.shape[2], dtype=np.float32)
        amounts = np.linalg.solve(gram, weighted @ offsets[..., None])
        residual = offsets - (amounts.transpose(0, 1, 3, 2) @ factors)[:, :, 0]

    def product_of_changes(first: Array, second: Array) -> Array:
        products = first * second * weights
        return products[:, :, CHANGE].sum(axis=2) + products[:, :, RISE] + 1e-3

    misfit = (TAIL + 1) * (trust * np.log1p(residual**2 / noise / TAIL)).sum(axis=2)
    oddness = (amounts**2).sum(axis=(2, 3))
    breadth = np.log(np.diagonal(gram, axis1=2, axis2=3)).sum(axis=2)  # a prototype that fits anything says less
    return (
        (misfit + oddness + 0.6 * breadth) / 2,
        1 - product_of_changes(residual, residual) / product_of_changes(values, values),
        (residual**2 * weights)[:, :, POSE].sum(axis=2) / (trust[:, :, POSE].sum(axis=2) + 1e-3),
        oddness,
        product_of_changes(values, means) / product_of_changes(means, means),
    )
