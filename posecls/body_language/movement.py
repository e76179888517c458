"""Gesticulation and posture, after Oliver Rittmann's measures of parliamentary speech."""

from __future__ import annotations

import numpy as np

from posecls.core.geometry import trunk_vectors
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import IN_VIEW, SHOULDERS, WRISTS

STEADY_SECONDS = 0.07  # the spread of the smoothing: removes jitter, and keeps beats of up to three a second
JITTER_SPEED = 0.25  # shoulder widths a second, at which a smoothed wrist that is at rest still wanders
SPEED_STEP = 0.16  # seconds over which speed is taken, whatever the frame rate
CUT_JUMP = 0.35  # shoulder widths between two frames, beyond what a body could move
CUT_ZOOM = 1.3
FASTEST_BODY = 2.5  # shoulder widths a second
SIDE_ON = 0.3  # torso lengths; shoulders that face the camera are about twice as wide
MAX_GAP_SECONDS = 0.5


def wrist_steps(poses: Poses) -> Array:
    """(n, 2) pixels that each wrist moved since the frame before, as they are given. NaN for the first."""
    steps = np.linalg.norm(np.diff(poses.points[:, WRISTS, :2].astype(float), axis=0), axis=2)
    steps[np.diff(poses.frame) != 1] = np.nan
    return np.concatenate([np.full((1, 2), np.nan), steps])


def wrist_height(poses: Poses) -> Array:
    """(n,) pixels by which the higher wrist is above its own shoulder."""
    points = poses.points.astype(float)
    return np.fmax.reduce(points[:, SHOULDERS, 1] - points[:, WRISTS, 1], axis=1)


def shots(poses: Poses) -> list[Array]:
    """The rows of each stretch with no cut or absence, in which the shoulders are seen."""
    rows = np.flatnonzero(_shoulder_width(poses) > 0)
    width, neck = _shoulder_width(poses)[rows], poses.points[rows][:, SHOULDERS, :2].mean(axis=1)
    step = np.nan_to_num(np.diff(poses.time[rows]))
    jump = np.linalg.norm(np.diff(neck, axis=0), axis=1) / np.maximum(width[1:], width[:-1])
    zoom = np.abs(np.diff(np.log(width)))
    cuts = (jump > CUT_JUMP + FASTEST_BODY * step) | (zoom > np.log(CUT_ZOOM) + step) | (step > MAX_GAP_SECONDS)
    cuts |= np.diff(np.searchsorted(poses.cuts, poses.time[rows], side="right")) > 0
    return np.split(rows, np.flatnonzero(cuts) + 1) if len(rows) else []


def shoulder_scale(poses: Poses) -> Array:
    """(n,) the shoulders' width in each row's shot. A high percentile, since turning only narrows them.

    NaN for someone side-on, whose shoulders are no measure.
    """
    torso = np.linalg.norm(trunk_vectors(poses.points)[:, :2], axis=1)
    scale, width = np.full(len(poses), np.nan), _shoulder_width(poses)
    for rows in shots(poses):
        widest = np.percentile(width[rows], 75)
        scale[rows] = widest if widest >= SIDE_ON * np.median(torso[rows]) else np.nan
    return scale


def wrist_speed(poses: Poses, scale: Array, *, from_the_neck: bool, hidden_below: float = IN_VIEW) -> Array:
    """(n, 2) in `scale` a second, free of jitter and cuts. A hidden wrist is taken to be at rest.

    NaN for a shot that shows neither.
    """
    speeds = np.full((len(poses), 2), np.nan)
    for rows in (rows for rows in shots(poses) if len(rows) > 1 and scale[rows[0]] > 0):
        time, points = poses.time[rows], poses.points[rows, :, :2].astype(float)
        wrists = (points[:, WRISTS] - from_the_neck * points[:, SHOULDERS].mean(axis=1, keepdims=True)) / np.median(
            scale[rows]
        )
        seen = hidden_below <= poses.visibility[rows][:, WRISTS].T
        for side in range(2 if seen.sum(axis=1).max() > 1 else 0):
            speeds[rows, side] = _speed(time, wrists[:, side], seen[side]) if seen[side].sum() > 1 else 0.0
    return speeds


def _speed(time: Array, places: Array, seen: Array) -> Array:
    """Smoothed on a fine, even clock, so that the frame rate drops out."""
    tick = STEADY_SECONDS / 4
    reach = 12
    fine = np.arange(time[0] - reach * tick, time[-1] + (reach + 1) * tick, tick)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * tick / STEADY_SECONDS) ** 2)
    path = [np.convolve(np.interp(fine, time[seen], axis[seen]), kernel / kernel.sum(), "valid") for axis in places.T]
    first, last = np.maximum(time - SPEED_STEP / 2, time[0]), np.minimum(time + SPEED_STEP / 2, time[-1])
    moved = np.hypot(
        *(np.interp(last, fine[reach:-reach], axis) - np.interp(first, fine[reach:-reach], axis) for axis in path)
    )
    return np.sqrt(np.maximum((moved / (last - first)) ** 2 - JITTER_SPEED**2, 0))


def _shoulder_width(poses: Poses) -> Array:
    return np.linalg.norm(np.diff(poses.points[:, SHOULDERS, :2].astype(float), axis=1)[:, 0], axis=1)


def in_picture(poses: Poses, joints: list[int]) -> Array:
    """(n, joints) whether each lies inside the frame. The network also places those that do not."""
    points = poses.points[:, joints, :2]
    return np.asarray(((points >= 0) & (points <= poses.size) if poses.size else np.isfinite(points)).all(axis=2))
