"""Shrugs, shoulders against their resting angle, and raised hands."""

import numpy as np

from posecls.body_language.hand_shape import FIST, FLAT
from posecls.body_language.movement import in_picture, shots, shoulder_scale
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import DEPTH_EXAGGERATION, SHOULDERS, WRISTS, both
from posecls.counting.smoothing import moving_mean

RAISED, LEVEL, DROPPED = "raised", "level", "dropped"
CUES = ["raised_fist", "raised_flat_hand", "none"]
CLEAR_DEGREES = 10.0  # about three centimetres of shrug; nodding moves the angle by less
# In shoulder widths. A nod also shortens the neck, and standing up also lifts the shoulders; only a shrug does both.
SHRUG_NECK, SHRUG_LIFT = 0.036, 0.045
RISE_SECONDS = (0.4, 0.7, 1.0, 1.3, 1.6)  # they must rise by that much in one of these
STEADY_SECONDS = 0.3  # centred, since an average that lags flattens a quick shrug
MIN_FACING = 0.6  # of the shoulders' true width must show: side-on, the angle cannot be seen
RAISED_WRIST = -0.35  # shoulder widths above its shoulder: a hand at the upper chest or higher


def shoulder_angle(poses: Poses) -> Array:
    """(n,) degrees between the lines from the top of the neck, between the ears, to each shoulder."""
    points = poses.points.astype(float)
    across = np.diff(points[:, SHOULDERS], axis=1)[:, 0]
    seen_width = np.linalg.norm(across[:, :2], axis=1)
    width = np.hypot(seen_width, np.nan_to_num(across[:, 2]) / DEPTH_EXAGGERATION)
    # Side-on keypoint files lack the far ear, and the near one is as high.
    ears = points[:, both("ear"), :2]
    neck = np.where(np.isnan(ears), ears[:, ::-1], ears).mean(axis=1) - points[:, SHOULDERS, :2].mean(axis=1)
    height = np.abs(across[:, 0] * neck[:, 1] - across[:, 1] * neck[:, 0]) / np.maximum(seen_width, 1e-9)
    # Turning narrows the shoulders, which is no drop, so their width is the shot's and not the frame's.
    angle = 2 * np.degrees(np.arctan2(shoulder_scale(poses) / 2, height))
    return np.where((seen_width >= MIN_FACING * width) & in_picture(poses, SHOULDERS).all(axis=1), angle, np.nan)


def shrugging(poses: Poses) -> Array:
    """(n,) from when both shoulders rise towards the ears until they are half way down again."""
    raised = np.zeros(len(poses), bool)
    heights = -poses.points[:, :, 1] / shoulder_scale(poses)[:, None]
    neck = np.fmax.reduce(heights[:, both("ear")], axis=1) - heights[:, SHOULDERS].mean(axis=1)
    signs = np.column_stack([-neck / SHRUG_NECK, heights[:, SHOULDERS] / SHRUG_LIFT])
    for shot in shots(poses):
        rows = shot[np.isfinite(signs[shot]).all(axis=1)]
        if not len(rows):
            continue
        time = poses.time[rows]
        steady = moving_mean(time, signs[rows], STEADY_SECONDS)
        candidates = steady[np.searchsorted(time, time[:, None] - RISE_SECONDS)]
        rises = np.nan_to_num((steady[:, None] - candidates).min(axis=2))
        before = candidates[np.arange(len(rows)), rises.argmax(axis=1)]
        rest, peak = None, before[0]
        for row, now, earlier in zip(rows, steady, before, strict=True):
            if rest is None and (now - earlier >= 1).all():
                rest = peak = earlier
            if rest is not None:
                peak = np.fmax(peak, now)
                rest = rest if (now >= (rest + peak) / 2).all() else None
            raised[row] = rest is not None
    return raised


def shoulder_states(angle: Array, resting: Array | float) -> Array:
    """None where the angle, or the resting angle, is not known."""
    change = angle - resting
    states = np.select([change > CLEAR_DEGREES, change < -CLEAR_DEGREES], [RAISED, DROPPED], LEVEL).astype(object)
    states[np.isnan(change)] = None
    return states


def arms_raised(poses: Poses, scale: Array) -> Array:
    """(n, 2), left and right."""
    y = poses.points[:, :, 1]
    return (y[:, SHOULDERS] - y[:, WRISTS] >= RAISED_WRIST * scale[:, None]) & (y[:, WRISTS] < y[:, both("elbow")])


def cues(shapes: Array, raised: Array) -> Array:
    """`shapes` and `raised` are (n, 2). None where no hand's shape is known."""
    fist, flat = (((shapes == shape) & raised).any(axis=1) for shape in (FIST, FLAT))
    names = np.select([fist, flat], CUES[:2], CUES[2]).astype(object)
    names[~shapes.astype(bool).any(axis=1)] = None
    return names
