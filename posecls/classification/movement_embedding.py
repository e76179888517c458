"""A movement as a unit vector that hardly changes with the camera's place, the build or the pose model's errors."""

import math

import numpy as np

from posecls.classification.fitted import Weights, run_layers
from posecls.classification.movement import MOVING_JOINTS, Movements
from posecls.core.poses import Array
from posecls.core.skeleton import CROSS_BONES, LEFT_BONES, RIGHT_BONES

_AXIS_WEIGHTS = np.array([1, 1, 0.2], np.float32)  # BlazePose's z is exaggerated, and its least sure axis
_BONES = [bone for bone in (*LEFT_BONES, *RIGHT_BONES, *CROSS_BONES) if set(bone) <= set(MOVING_JOINTS)]
_ROOTS, _TIPS = np.vectorize(MOVING_JOINTS.index)(_BONES).T
SHORT_BONE = 0.15  # body sizes; a bone that looks shorter points at the camera, and its direction means little
SMALL_MOVEMENT = 0.03  # body sizes, about the pose model's jitter


def embed(movements: Movements, weights: Weights) -> Array:
    vectors = run_layers(weights, "embedding", movement_features(movements))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def movement_features(movements: Movements) -> Array:
    """Describe the pose, and the change scaled by its own size, so that a shrug shows as plainly as a burpee."""
    weight = np.sqrt(movements.trust) * _AXIS_WEIGHTS
    size = movements.size[:, None] + SMALL_MOVEMENT
    middle = (movements.start + movements.turn) / 2
    bone_weight = np.minimum(weight[:, _ROOTS, :1], weight[:, _TIPS, :1])

    def directions(pose: Array) -> Array:
        bones = pose[:, _TIPS, :2] - pose[:, _ROOTS, :2]
        return bones * bone_weight / np.hypot(np.hypot(bones[:, :, :1], bones[:, :, 1:]), SHORT_BONE)

    parts = [
        middle * weight,
        (movements.change * weight / size[:, None] / 2).clip(-3, 3),
        ((movements.half - middle) * weight / size[:, None] / 2)[:, :, :2].clip(-3, 3),
        directions(movements.start),
        directions(movements.turn),
        np.tanh(movements.travel / size / 2),
        np.log(size / 0.2),
        np.log(movements.seconds.clip(0.3, 10) / 2),
    ]
    return np.column_stack([part.reshape(len(size), math.prod(part.shape[1:])) for part in parts])
