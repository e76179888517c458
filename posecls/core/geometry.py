"""Lengths and angles of a body, from landmarks in pixels."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import DEPTH_EXAGGERATION, HIPS, SHOULDERS


def trunk_vectors(points: Array) -> Array:
    """From the middle of the hips to that of the shoulders, with depth true to scale."""
    trunk = points[..., SHOULDERS, :].mean(axis=-2) - points[..., HIPS, :].mean(axis=-2)
    return np.nan_to_num(trunk) / (1, 1, DEPTH_EXAGGERATION)


def degrees_between(first: Array, second: Array) -> Array:
    """The angles between 3-D vectors, which lie along the last axis."""
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(first, second), axis=-1), (first * second).sum(axis=-1)))
