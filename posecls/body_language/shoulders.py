"""Shoulders against their resting angle, and the cue that they make with the hands (Singh, Bhall and Sharma)."""

import numpy as np

from posecls.body_language.hand_shape import FIST, FLAT
from posecls.body_language.movement import shoulder_scale
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import DEPTH_EXAGGERATION, SHOULDERS, WRISTS, both

RAISED, LEVEL, DROPPED = "raised", "level", "dropped"
CLEAR_DEGREES = 10.0  # about three centimetres of shrug; nodding moves the angle by less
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
    return np.where(seen_width >= MIN_FACING * width, angle, np.nan)


def shoulder_states(angle: Array, resting: float) -> Array:
    """None where the angle, or the resting angle, is not known."""
    change = angle - resting
    states = np.select([change > CLEAR_DEGREES, change < -CLEAR_DEGREES], [RAISED, DROPPED], LEVEL).astype(object)
    states[np.isnan(change)] = None
    return states


def arms_raised(poses: Poses, scale: Array) -> Array:
    """(n, 2), left and right."""
    y = poses.points[:, :, 1]
    return (y[:, SHOULDERS] - y[:, WRISTS] >= RAISED_WRIST * scale[:, None]) & (y[:, WRISTS] < y[:, both("elbow")])


def cues(states: Array, shapes: Array, raised: Array) -> Array:
    """`shapes` and `raised` are (n, 2). None where the shoulders' state is not known."""
    level = states == LEVEL
    fist, flat = (((shapes == shape) & raised).any(axis=1) for shape in (FIST, FLAT))
    normal = np.array([state and f"normal_gesture_{state}" for state in states], object)
    return np.where(level & fist, "anger_or_fight", np.where(level & flat, "hitting_or_tapping", normal))
