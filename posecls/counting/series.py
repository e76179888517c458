"""One person's poses on an even clock, and the plain signals in which a repetition shows as a hump."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import HIP_PLACES, MOVING_JOINTS, body_size
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import HIPS, INDEX, SHOULDERS
from posecls.counting.counter import MAX_GAP_SECONDS
from posecls.counting.smoothing import moving_mean
from posecls.counting.steadying import steadied

RATE = 20  # rows a second
LEVEL_SECONDS = 4.0  # over which the body's size and what shows of it are taken
CUT_LEAP = 0.25  # body sizes, beyond three times the steps before and after
_VECTORS = [("shoulder", "wrist"), ("shoulder", "elbow"), ("hip", "shoulder"), ("hip", "knee"), ("hip", "ankle")]


class Series(NamedTuple):
    """time: (n,). points, trust: (n, 13, 3) of `MOVING_JOINTS`. size: (n,) of the body, in pixels."""

    time: Array
    points: Array
    trust: Array
    size: Array

    def shape(self) -> Array:
        """(n, 14, 2) in pixels: the joints about the hips, and then twice the hips' height, which the joints hide."""
        flat = self.points[:, :, :2]
        hips = flat[:, HIP_PLACES].mean(axis=1, keepdims=True)
        return np.concatenate([flat - hips, hips * (0, 2)], axis=1).astype(np.float32)


def even_series(poses: Poses) -> list[Series]:
    """A series for each stretch with no long loss of the person. Every row of `poses` must hold a pose."""
    stretches = np.split(np.arange(len(poses)), np.flatnonzero(np.diff(poses.time) > MAX_GAP_SECONDS) + 1)
    return [_resampled(poses[rows]) for rows in stretches if len(rows) > 2 and np.ptp(poses.time[rows]) * RATE > 4]


def cuts_in(poses: Poses) -> Array:
    """(n, 2) the times before and after each leap of the whole trunk, which no body makes between two frames."""
    trunk = poses.points[:, SHOULDERS + HIPS, :2]
    size = np.median(body_size(np.nan_to_num(poses.points[:, MOVING_JOINTS, :2] - trunk.mean(axis=1, keepdims=True))))
    leaps = np.pad(np.nan_to_num(np.linalg.norm(np.diff(trunk, axis=0), axis=2).mean(axis=1) / size), 1)
    rows = np.flatnonzero(leaps[1:-1] > CUT_LEAP + 3 * np.maximum(leaps[:-2], leaps[2:]))
    return np.column_stack([poses.time[rows], poses.time[rows + 1]])


def _resampled(poses: Poses) -> Series:
    time = np.arange(np.ceil(poses.time[0] * RATE), poses.time[-1] * RATE + 1) / RATE
    points = np.ascontiguousarray(poses.points[:, MOVING_JOINTS], float)
    known = np.isfinite(points)
    trust = known * np.nan_to_num(poses.visibility[:, MOVING_JOINTS, None]).clip(0, 1)
    columns = points.reshape(len(poses), -1)
    for index in np.flatnonzero(~known.all(axis=0)):
        seen = np.isfinite(columns[:, index])
        # A joint that is never seen is put amid the others, where it does least to the body's size.
        others = points[:, :, index % 3]
        middle = np.nansum(others, axis=1) / np.maximum(np.isfinite(others).sum(axis=1), 1)
        columns[:, index] = np.interp(poses.time, poses.time[seen], columns[seen, index]) if seen.any() else middle
    # The mean over each row's own interval, so that a fast camera's jitter is averaged and not sampled.
    points, trust = (
        np.mean([_interpolated(time + shift / RATE, poses.time, values) for shift in (-1 / 3, 0, 1 / 3)], axis=0)
        for values in (points, trust)
    )
    size = moving_mean(body_size(points), LEVEL_SECONDS * RATE)
    return Series(np.minimum(time, poses.time[-1]), steadied(points, size, RATE), trust, size)


def _interpolated(time: Array, known_time: Array, values: Array) -> Array:
    place = np.interp(time, known_time, np.arange(len(known_time)))
    earlier = np.minimum(place.astype(int), len(known_time) - 2)
    return values[earlier] + (place - earlier)[:, None, None] * (values[earlier + 1] - values[earlier])


def signals(series: Series) -> Array:
    """(n, s) in body sizes: how limbs lie, for both sides together and for one against the other, and heights."""

    def sides(part: str) -> list[int]:
        return [MOVING_JOINTS.index(INDEX[f"{side}_{part}"]) for side in ("left", "right")]

    flat = series.points[:, :, :2]
    starts, ends = (np.array([sides(pair[end]) for pair in _VECTORS]) for end in (0, 1))
    vectors = (flat[:, ends] - flat[:, starts]) / series.size[:, None, None, None]
    limbs = np.concatenate([vectors, np.linalg.norm(vectors, axis=3, keepdims=True)], axis=3)  # x, y and length
    seen = moving_mean(series.trust[:, ends, 0], LEVEL_SECONDS * RATE)[..., None]
    together = (limbs * seen).sum(axis=2) / np.maximum(seen.sum(axis=2), 1)
    apart = (limbs[:, :, 0] - limbs[:, :, 1]) / 2 * np.sqrt(seen.min(axis=2))
    shoulders, hips = (flat[:, sides(part), 1].mean(axis=1) for part in ("shoulder", "hip"))
    steps = np.diff(np.column_stack([shoulders, hips, shoulders - flat[:, 0, 1]]), axis=0) / series.size[1:, None]
    heights = np.concatenate([np.zeros((1, 3)), np.cumsum(steps, axis=0)])
    return np.column_stack([together.reshape(len(flat), -1), apart.reshape(len(flat), -1), heights])
