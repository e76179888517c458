"""Undoing a pose model's known slips before anything is measured."""

from dataclasses import replace

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import LIMB_JOINTS, OTHER_SIDE

SWAP_GAIN = 0.5  # exchanging left and right must at least halve the jump from the frame before
MAX_SWAP_SECONDS = 1.0  # an exchange that lasts longer is the person turning round
FRAME_MARGIN = 0.02  # of the frame; a joint this far outside it is invented, whatever its visibility says
OUTSIDE_TRUST = 0.25


def clean(poses: Poses) -> Poses:
    """One person's poses, with sides made consistent and invented joints marked."""
    swapped = _swapped_rows(poses)[:, None]
    points = np.where(swapped[:, :, None], poses.points[:, OTHER_SIDE], poses.points)
    visibility = np.where(swapped, poses.visibility[:, OTHER_SIDE], poses.visibility)
    return distrust_outside(replace(poses, points=points, visibility=visibility))


def distrust_outside(poses: Poses) -> Poses:
    """Lowers the visibility of joints that lie outside the frame."""
    if poses.size is None:
        return poses
    outside = (np.abs(poses.points[:, :, :2] / poses.size - 0.5) > 0.5 + FRAME_MARGIN).any(axis=2)
    return replace(poses, visibility=np.where(outside, poses.visibility * OUTSIDE_TRUST, poses.visibility))


def _swapped_rows(poses: Poses) -> Array:
    limbs, exchanged = poses.points[:, LIMB_JOINTS, :2], poses.points[:, OTHER_SIDE[LIMB_JOINTS], :2]
    jump = np.nansum(np.abs(limbs[1:] - limbs[:-1]), axis=(1, 2))
    flips = np.nansum(np.abs(exchanged[1:] - limbs[:-1]), axis=(1, 2)) < SWAP_GAIN * jump
    swapped = np.zeros(len(poses), bool)
    rows = (np.flatnonzero(flips) + 1).tolist()
    while len(rows) > 1:
        first = rows.pop(0)
        if poses.time[rows[0]] - poses.time[first] <= MAX_SWAP_SECONDS:
            swapped[first : rows.pop(0)] = True
    return swapped
