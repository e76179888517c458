"""How a camera, and BlazePose behind it, would see a body."""

import numpy as np
from numpy.typing import ArrayLike

from posecls.core.poses import Array
from posecls.core.skeleton import DEPTH_EXAGGERATION, HIPS
from posecls.figure.body import rotation


def photograph(
    joints: Array, around: ArrayLike, above: ArrayLike = 0.0, roll: ArrayLike = 0.0, distance: ArrayLike = 7.0
) -> Array:
    """Landmarks (x right, y down, z away from the hips) in torso lengths, for bodies in their own axes.

    `around` is 0 from the front and 90 from the side, `above` looks down, both in degrees.
    `distance` is in torso lengths.
    """
    around, above, roll, distance = (np.broadcast_to(value, len(joints)) for value in (around, above, roll, distance))
    view = rotation(2, roll) @ rotation(0, above) @ rotation(1, around)
    seen = joints @ view.transpose(0, 2, 1) * (1, -1, -1)
    seen[:, :, :2] *= (distance[:, None] / (distance[:, None] + seen[:, :, 2]))[:, :, None]
    seen[:, :, 2] = (seen[:, :, 2] - seen[:, HIPS, 2].mean(axis=1, keepdims=True)) * DEPTH_EXAGGERATION
    return seen
