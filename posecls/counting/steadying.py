"""Taking a moving camera's share out of the body's travel."""

import numpy as np

from posecls.classification.movement import HIP_PLACES
from posecls.core.poses import Array
from posecls.counting.smoothing import moving_mean

# Body sizes a second, of the stillest joint, from a camera that stands to one that surely moves.
CAMERA_SPEEDS = (0.3, 0.5)
WAYS = 3  # in which the limbs move, that may explain the travel


def steadied(points: Array, size: Array, rate: float) -> Array:
    """(n, 13, 3) at `rate` rows a second.

    Before a fixed camera some joint is nearly always still. Where none is, we keep only the travel that goes
    with what the limbs do, as the hips rise with the bending of the arms in a pull-up.
    """
    steps = np.diff(points[:, :, :2], axis=0, prepend=points[:1, :, :2])
    stillest = np.linalg.norm(moving_mean(steps, rate / 2), axis=2).min(axis=1) * rate / size
    # The geometric mean, since a cut or a jump is brief.
    moving = np.interp(np.exp(moving_mean(np.log(stillest + 0.01), 4 * rate)), CAMERA_SPEEDS, (0, 1))[:, None]
    if not moving.any():
        return points
    travel = steps[:, HIP_PLACES].mean(axis=1)
    limbs = moving_mean(steps - travel[:, None], rate / 4).reshape(len(steps), -1) * moving
    ways = limbs @ np.linalg.eigh(limbs.T @ limbs)[1][:, -WAYS:]
    camera = np.cumsum(travel * moving - ways @ np.linalg.lstsq(ways, travel * moving, rcond=None)[0], axis=0)
    return points - np.pad(camera, ((0, 0), (0, 1)))[:, None]
