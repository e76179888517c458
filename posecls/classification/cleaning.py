"""Undoing a pose model's known slips before anything is measured."""

from dataclasses import replace

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import HIPS, LIMB_JOINTS, OTHER_SIDE

SWAP_GAIN = 0.5  # exchanging left and right must at least halve the jump from the frame before
MAX_SWAP_SECONDS = 1.0  # an exchange that lasts longer is the person turning round
FRAME_MARGIN = 0.02  # of the frame; a joint this far outside it is invented, whatever its visibility says
OUTSIDE_TRUST = 0.25
STRAY_LEAP = 2.5  # times the steps around it: a frame that leaps this far off the body's path and back is wrong
EASY_ACCELERATION = 8.0  # body sizes a second squared; between sparse frames, a real movement may leap that much


def clean(poses: Poses) -> Poses:
    """One person's poses, with sides made consistent, stray frames mended and invented joints marked."""
    swapped = _swapped_rows(poses)[:, None]
    points = np.where(swapped[:, :, None], poses.points[:, OTHER_SIDE], poses.points)
    visibility = np.where(swapped, poses.visibility[:, OTHER_SIDE], poses.visibility)
    return distrust_outside(replace(poses, points=_mend_strays(poses.time, points), visibility=visibility))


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


def _mend_strays(time: Array, points: Array) -> Array:
    """Put each stray frame back on the line between its neighbours."""
    steps = np.diff(time)
    if len(points) < 5 or not (steps > 0).all():
        return points

    def length(moves: Array) -> Array:
        return np.sqrt(np.nansum(moves[:, LIMB_JOINTS, :2] ** 2, axis=(1, 2)) / len(LIMB_JOINTS))

    across, seconds = points[2:] - points[:-2], time[2:] - time[:-2]
    expected = points[:-2] + across * (steps[:-1] / seconds)[:, None, None]
    # A quick turn also leaves that line, but no faster than the body moves just before and after it.
    speeds = np.pad(length(np.diff(points, axis=0)) / steps, 1, "reflect")
    usual_step = np.maximum((speeds[:-3] + speeds[3:]) / 2 * seconds, length(across)) / 2
    size = length(points - points[:, HIPS].mean(axis=1, keepdims=True))[1:-1]
    allowed = np.maximum(STRAY_LEAP * usual_step, EASY_ACCELERATION / 2 * size * steps[:-1] * steps[1:])
    strays = np.flatnonzero(length(points[1:-1] - expected) > allowed)
    mended = points.copy()
    mended[strays + 1] = expected[strays]
    return mended
