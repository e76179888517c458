"""Noticing a recording that lies on its side, with no note of that in the file."""

from dataclasses import replace

import numpy as np

from posecls.classification.library import Library
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Poses

PROBE_ROWS = 12
AT_HOME_DISTANCE = 0.3  # poses this near the library are the right way up
TURNED_NEARER = 0.6  # turned poses must be this much nearer to it


def turned_upright(poses: Poses, library: Library) -> Poses | None:
    """The poses by quarter turns, if that makes them far more like the built-in ones."""
    if not library.poses or not library.poses[-1].needs_legs:  # only those have enough poses to judge by
        return None

    def turned(poses: Poses, quarters: int) -> Poses:
        flat = (poses.points[:, :, 0] + 1j * poses.points[:, :, 1]) * 1j**quarters
        return replace(poses, points=np.stack([flat.real, flat.imag, poses.points[:, :, 2]], axis=2), size=None)

    def distance(quarters: int) -> float:
        return float(ScoredPoses(turned(probes, quarters), library.poses[-1]).nearest.mean())

    probes = poses[np.linspace(0, len(poses) - 1, min(PROBE_ROWS, len(poses))).astype(int)]
    if (upright := distance(0)) < AT_HOME_DISTANCE:
        return None
    nearest, quarters = min((distance(quarters), quarters) for quarters in (1, 2, 3))
    return turned(poses, quarters) if nearest < TURNED_NEARER * upright else None
