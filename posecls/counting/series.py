"""One person's moving joints over time, with no gaps, ready to be compared from moment to moment."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import HIP_PLACES, MOVING_JOINTS, body_size
from posecls.core.poses import Array, Poses
from posecls.counting.counter import MAX_GAP_SECONDS
from posecls.counting.smoothing import moving_mean

LONGEST_STEP = 0.06  # seconds; the fastest alternating moves pass their start pose between two sparser frames
JITTER_SECONDS = 0.07  # a fast camera's jitter is averaged over this long, so that the frame rate matters less
HEIGHT_WEIGHT = 2  # a hop or a calf raise shows in the body's height alone


class Series(NamedTuple):
    """A row for each frame with a pose, and more between sparse frames.

    Attributes:
        time: (n,) seconds.
        points: (n, 13, 3) pixels, of `MOVING_JOINTS`.
        trust: (n, 13, 3) from 0 (not known) to 1.
        size: The body's usual size in pixels.
    """

    time: Array
    points: Array
    trust: Array
    size: float

    @classmethod
    def from_poses(cls, poses: Poses) -> Series:
        """Every row of `poses` must hold a pose."""
        points = poses.points[:, MOVING_JOINTS].astype(float)
        trust = np.isfinite(points) * np.nan_to_num(poses.visibility[:, MOVING_JOINTS, None]).clip(0, 1)
        points = _fill_missing(poses.time, points)
        time = _subdivide(poses.time)
        points = moving_mean(time, interpolate(time, poses.time, points), JITTER_SECONDS)
        trust = interpolate(time, poses.time, trust)
        return cls(time, points.astype(np.float32), trust.astype(np.float32), float(np.median(body_size(points))))

    def points_at(self, time: Array) -> Array:
        return interpolate(time, self.time, self.points)

    def trust_at(self, time: Array) -> Array:
        return interpolate(time, self.time, self.trust)


def shape_of(points: Array) -> Array:
    """Turn (..., 13, 2 or 3) joints into (..., 14, 2): the joints about the hips, and then the hips' height."""
    flat = points[..., :2]
    hips = flat[..., HIP_PLACES, :].mean(axis=-2, keepdims=True)
    return np.concatenate([flat - hips, hips * np.array([0, HEIGHT_WEIGHT], np.float32)], axis=-2)


def shape_trust(trust: Array) -> Array:
    """Turn (..., 13, 3) trust in joints into (..., 14, 1) trust in the rows of a shape."""
    return np.concatenate([trust[..., :1], np.ones_like(trust[..., :1, :1])], axis=-2)


def interpolate(time: Array, known_time: Array, values: Array) -> Array:
    """Interpolate the rows of `values` linearly, at times of any shape."""
    place = np.interp(time, known_time, np.arange(len(known_time)))
    earlier = place.astype(int)
    share = (place - earlier).reshape(place.shape + (1,) * (values.ndim - 1)).astype(values.dtype)
    first = values[earlier]
    return first + share * (values[np.minimum(earlier + 1, len(values) - 1)] - first)


def _subdivide(time: Array) -> Array:
    """Add times between sparse frames, but not where the person was lost."""
    steps = np.diff(time)
    parts = np.where(steps > MAX_GAP_SECONDS, 1, np.ceil(steps / LONGEST_STEP)).clip(1)
    places = np.append(0, np.cumsum(parts))
    return np.interp(np.arange(places[-1] + 1), places, time)


def _fill_missing(time: Array, points: Array) -> Array:
    """Interpolate unknown coordinates. One that is never known is put amid the others, where it does least harm."""
    known, filled = np.isfinite(points), points.copy()
    middle = np.nansum(points, axis=1) / np.maximum(known.sum(axis=1), 1)
    for joint, axis in np.argwhere(~known.all(axis=0)):
        seen = known[:, joint, axis]
        filled[:, joint, axis] = (
            np.interp(time, time[seen], points[seen, joint, axis]) if seen.any() else middle[:, axis]
        )
    return filled
