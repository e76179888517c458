"""Gestures as paths of the hands, compared once aligned in time. Direction is kept: nothing is mirrored."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from posecls.body_language.movement import shoulder_scale
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import SHOULDERS, WRISTS

STEPS = 24
PLACE_WEIGHT = 0.2  # where a gesture is made matters less than its shape
HEADING_WEIGHT = 3.0  # a step is short, but its direction is what tells a swipe from the way back
MIN_SPREAD = 0.1  # shoulder widths; a smaller path is not enlarged, since it is mostly jitter
MAX_WARP = 8  # steps by which one path may run ahead of another
VOTERS = 3
MIN_FRAMES = 4
UNKNOWN_RATIO = 2.0  # times the usual distance between a class's own examples
MIN_REACH = 0.55  # one person's examples are closer together than the next attempt will be


def trajectory(poses: Poses) -> Array | None:
    """(STEPS, 4): both wrists from the neck in shoulder widths, at even times. None if too little is seen."""
    wrists = poses.points[:, WRISTS, :2] - poses.points[:, SHOULDERS, :2].mean(axis=1, keepdims=True)
    columns = (wrists / shoulder_scale(poses)[:, None, None]).reshape(len(poses), 4).T
    clock = poses.time if poses.timed else poses.frame
    seen = np.isfinite(columns)
    if seen.sum(axis=1).max() < MIN_FRAMES:
        return None
    first, last = clock[seen.any(axis=0)][[0, -1]]
    even = np.linspace(first, last, STEPS)
    # A hand that is never seen hangs at the side.
    resting = (0.5, 1.5, -0.5, 1.5)
    return np.column_stack(
        [
            np.interp(even, clock[ok], x[ok]) if ok.any() else np.full(STEPS, rest)
            for x, ok, rest in zip(columns, seen, resting, strict=True)
        ]
    )


def distances(paths: Array, known: Array) -> Array:
    """(k, m) dynamic-time-warping distances between two stacks of `features`."""
    squares, known_squares = (paths**2).sum(axis=2), (known**2).sum(axis=2)
    totals = np.full((STEPS + 1, len(paths), len(known)), np.inf)
    totals[0] = 0
    for i in range(STEPS):
        last, totals = totals, np.full_like(totals, np.inf)
        for j in range(max(i - MAX_WARP, 0), min(i + MAX_WARP + 1, STEPS)):
            step = squares[:, i, None] + known_squares[:, j] - 2 * paths[:, i] @ known[:, j].T
            totals[j + 1] = step + np.minimum(last[j], np.minimum(last[j + 1], totals[j]))
    return np.maximum(totals[-1], 0) / STEPS


def features(paths: Array) -> Array:
    """Shape, place and heading. Steps are spread between even times and even lengths, so waiting takes few of them."""
    along = np.cumsum(np.sqrt(np.linalg.norm(np.diff(paths, axis=1, prepend=paths[:, :1]), axis=2)) + 1e-4, axis=1)
    paths = np.array(
        [
            np.column_stack([np.interp(np.linspace(way[0], way[-1], STEPS), way, axis) for axis in path.T])
            for path, way in zip(paths, along, strict=True)
        ]
    )
    centre = paths.mean(axis=1, keepdims=True)
    shape = (paths - centre) / np.maximum(np.sqrt(paths.var(axis=1).sum(axis=1)), MIN_SPREAD)[:, None, None]
    heading = np.gradient(shape, axis=1)
    heading /= np.sqrt(np.linalg.norm(heading, axis=2, keepdims=True) + 0.1)
    return np.concatenate([shape + PLACE_WEIGHT * centre, HEADING_WEIGHT * heading], axis=2)


@dataclass(frozen=True, eq=False)
class GestureSet:
    """paths: (n, STEPS, 4).

    `unit_coordinates` marks paths from 0..1 coordinates, which compare only with others from the same camera.
    """

    labels: Array
    paths: Array
    unit_coordinates: bool = False

    @cached_property
    def _features(self) -> Array:
        return features(self.paths)

    @cached_property
    def _between(self) -> Array:
        between = distances(self._features, self._features)
        np.fill_diagonal(between, np.inf)
        return between

    @property
    def agreeing(self) -> Array:
        """Whether each example's nearest fellow is of its class."""
        return self.labels[self._between.argmin(axis=1)] == self.labels

    @cached_property
    def reaches(self) -> Array:
        """The distance past which a gesture is not of each class. A lone example goes by its nearest rival."""
        classes, own = np.unique(self.labels, return_inverse=True)
        usual = self._to_classes(self._between)[np.arange(len(own)), own]
        reach = np.where(np.isfinite(usual), UNKNOWN_RATIO * usual, self._between.min(axis=1) / 2)
        return np.maximum([np.median(reach[own == number]) for number in range(len(classes))], MIN_REACH)

    def label(self, paths: Array) -> tuple[str, float]:
        """The class that fits any one of the (k, STEPS, 4) `paths` best, and its share of the vote."""
        apart = self._to_classes(distances(features(paths), self._features)).min(axis=0)
        nearest = int(apart.argmin())
        if apart[nearest] > self.reaches[nearest]:
            return UNKNOWN, 0.0
        say = 1 / (apart + 1e-6) ** 4
        return str(np.unique(self.labels)[nearest]), float(say[nearest] / say.sum())

    def _to_classes(self, apart: Array) -> Array:
        """The mean distance to each class's nearest few examples."""
        nearest = [np.sort(apart[:, self.labels == label], axis=1)[:, :VOTERS] for label in np.unique(self.labels)]
        return np.column_stack([np.ma.masked_invalid(one).mean(axis=1).filled(np.inf) for one in nearest])
