"""Gestures as paths of the hands, compared once aligned in time. Direction is kept: nothing is mirrored."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from posecls.body_language.movement import shoulder_scale
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import SHOULDERS, WRISTS

STEPS = 24
PLACE_WEIGHT = 0.5  # where a gesture is made matters less than its shape
HEADING_WEIGHT = 4.0  # a step is short, but its direction is what tells a swipe from the way back
MAX_WARP = 8  # steps by which one path may run ahead of another
VOTERS = 3
MIN_FRAMES = 4
UNKNOWN_RATIO = 2.0  # times the distance at which the farthest example has a fellow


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


def distances(path: Array, known: Array) -> Array:
    """(m,) dynamic-time-warping distances from one path to (m, STEPS, 4)."""
    steps = np.linalg.norm(_features(path[None])[:, :, None] - _features(known)[:, None], axis=3)
    totals = np.full((STEPS + 1, STEPS + 1, len(known)), np.inf)
    totals[0, 0] = 0
    for i in range(STEPS):
        for j in range(max(i - MAX_WARP, 0), min(i + MAX_WARP + 1, STEPS)):
            totals[i + 1, j + 1] = steps[:, i, j] + np.minimum(
                totals[i, j], np.minimum(totals[i, j + 1], totals[i + 1, j])
            )
    return totals[-1, -1] / STEPS


def _features(paths: Array) -> Array:
    centre = paths.mean(axis=1, keepdims=True)
    return np.concatenate([paths - (1 - PLACE_WEIGHT) * centre, HEADING_WEIGHT * np.gradient(paths, axis=1)], axis=2)


@dataclass(frozen=True, eq=False)
class GestureSet:
    """paths: (n, STEPS, 4). `reach` is the distance past which a gesture is unknown.

    `unit_coordinates` marks paths from 0..1 coordinates, which compare only with others from the same camera.
    """

    labels: Array
    paths: Array
    reach: float
    unit_coordinates: bool = False

    @classmethod
    def learn(cls, labels: Array, paths: Array, *, unit_coordinates: bool) -> tuple[GestureSet, Array]:
        """Also says of each example whether its nearest fellow is of its class."""
        between = np.array([distances(path, paths) for path in paths])
        np.fill_diagonal(between, np.inf)
        reach = UNKNOWN_RATIO * float(between.min(axis=1).max())
        return cls(labels, paths, reach, unit_coordinates), labels[between.argmin(axis=1)] == labels

    def label(self, path: Array) -> tuple[str, float]:
        """The class, and its share of the vote."""
        apart = distances(path, self.paths)
        voters = np.argsort(apart, kind="stable")[:VOTERS]
        if apart[voters[0]] > self.reach:
            return UNKNOWN, 0.0
        say = 1 / (apart[voters] + 1e-6) ** 4
        shares = {
            str(label): float(say[self.labels[voters] == label].sum() / say.sum()) for label in self.labels[voters]
        }
        return max(shares.items(), key=lambda share: share[1])
