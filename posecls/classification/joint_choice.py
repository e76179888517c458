"""Choosing an exercise's joint from its samples, so that every recording of it reports the same."""

from collections.abc import Sequence

import numpy as np

from posecls.core.geometry import degrees_between
from posecls.core.poses import Array
from posecls.core.samples import Samples
from posecls.core.skeleton import ANGLES, DEPTH_EXAGGERATION, both

MIN_DEGREES = 15  # if no joint differs by this much, the movement is elsewhere, as in a shrug
_UPPER_BODY_JOINTS = ("elbow", "shoulder")


def joint_that_differs_most(samples: Samples, labels: Sequence[str]) -> str | None:
    def spread(joint: str) -> float:
        angles = _angles(samples.points, joint)
        return float(np.ptp([np.median(angles[samples.labels == label], axis=0) for label in labels], axis=0).max())

    joint = max(_UPPER_BODY_JOINTS if samples.upper_body else ANGLES, key=spread)
    return joint if spread(joint) >= MIN_DEGREES else None


def _angles(points: Array, joint: str) -> Array:
    """(n, 2) degrees on the more bent side and on the straighter, since samples may work either side."""
    first, vertex, last = (np.nan_to_num(points[:, both(part)]) / (1, 1, DEPTH_EXAGGERATION) for part in ANGLES[joint])
    return np.sort(degrees_between(first - vertex, last - vertex), axis=1)
