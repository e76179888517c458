"""A skeleton that moves smoothly between the frames that were sampled."""

import numpy as np

from posecls.classification.cleaning import clean
from posecls.core.poses import Array, Poses

MAX_BRIDGED_SECONDS = 0.6  # a longer gap between two poses is an absence, and nothing is drawn
CUT_JUMP = 0.6  # of the body's size: a larger jump between two poses is a cut, not a movement


class SkeletonPath:
    """One person's pose at any moment, on a smooth curve through the frames that were sampled."""

    def __init__(self, poses: Poses) -> None:
        self._poses = poses = clean(poses[poses.found])
        flat = poses.points[:, :, :2]
        self._slopes = np.zeros_like(flat)
        if len(poses) > 2:
            # The harmonic mean of the slopes on either side, which never overshoots a sampled place.
            slopes = np.diff(flat, axis=0) / np.diff(poses.time)[:, None, None]
            before, after = slopes[:-1], slopes[1:]
            np.divide(2 * before * after, before + after, out=self._slopes[1:-1], where=before * after > 0)

    def at(self, time: float) -> tuple[Array, Array] | None:
        """(33, 2) points and their visibility."""
        poses = self._poses
        row = int(np.searchsorted(poses.time, time + 1e-4)) - 1
        if row < 0:
            return None
        following = min(row + 1, len(poses) - 1)
        elapsed, step = time - poses.time[row], poses.time[following] - poses.time[row]
        first, last = poses.points[row, :, :2], poses.points[following, :, :2]
        if not 0 < step <= MAX_BRIDGED_SECONDS:
            return (first, poses.visibility[row]) if elapsed < 0.1 else None
        share = elapsed / step
        if np.nanmedian(np.abs(last - first)) > CUT_JUMP * np.nanmax(
            np.nanmax(first, axis=0) - np.nanmin(first, axis=0)
        ):
            share = round(share)
        bend = step * share * (1 - share) * ((1 - share) * self._slopes[row] - share * self._slopes[following])
        points = first + share**2 * (3 - 2 * share) * (last - first) + bend
        return points, (1 - share) * poses.visibility[row] + share * poses.visibility[following]
