"""Lengths and angles of a body, from landmarks in pixels."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES, DEPTH_EXAGGERATION, HIPS, SHOULDERS, both


def trunk_vectors(points: Array) -> Array:
    """From the middle of the hips to that of the shoulders, with depth true to scale."""
    trunk = points[..., SHOULDERS, :].mean(axis=-2) - points[..., HIPS, :].mean(axis=-2)
    return np.nan_to_num(trunk) / (1, 1, DEPTH_EXAGGERATION)


def joint_angles(points: Array, joint: str) -> Array:
    """(..., 2) degrees at the left and the right joint; 180 is straight."""
    true_to_scale = np.concatenate([points[..., :2], np.nan_to_num(points[..., 2:]) / DEPTH_EXAGGERATION], axis=-1)
    first, vertex, last = (true_to_scale[..., both(part), :] for part in ANGLES[joint])
    a, b = first - vertex, last - vertex
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=-1), (a * b).sum(axis=-1)))
