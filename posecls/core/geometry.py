"""Lengths and angles of a body, from landmarks in pixels."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import DEPTH_EXAGGERATION, HIPS, SHOULDERS


def trunk_vectors(points: Array) -> Array:
    """From the middle of the hips to that of the shoulders, with depth true to scale."""
    trunk = points[..., SHOULDERS, :].mean(axis=-2) - points[..., HIPS, :].mean(axis=-2)
    return np.nan_to_num(trunk) / (1, 1, DEPTH_EXAGGERATION)
