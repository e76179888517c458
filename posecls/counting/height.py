"""How high the shoulders are in the picture, which the embedding cannot see."""

import numpy as np

from posecls.core.geometry import trunk_vectors
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import SHOULDERS
from posecls.counting.smoothing import smooth

SETTLE_SECONDS = 8.0  # after this long at a height, that height is the new level: the camera or the person moved
MAX_HEIGHT = 1.0  # torso lengths from the level


def shoulder_height(poses: Poses) -> Array:
    """In torso lengths above their recent level."""
    torso = np.linalg.norm(trunk_vectors(poses.points), axis=1)
    height = -poses.points[:, SHOULDERS, 1].mean(axis=1)
    level, usual_torso = smooth(poses.time, np.column_stack([height, torso]), SETTLE_SECONDS).T
    return np.clip(np.nan_to_num((height - level) / np.maximum(usual_torso, 1e-9)), -MAX_HEIGHT, MAX_HEIGHT)
