"""One repetition's poses, at even steps on each way and around each end."""

from __future__ import annotations

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.results import Rep
from posecls.form.limbs import Limbs

STEPS = 7  # in each of five parts: around the start, out, around the turn, back, around the end
MEDIAN = STEPS // 2
START, TURN, END = (slice(part * STEPS, (part + 1) * STEPS) for part in (0, 2, 4))
_CATMULL_ROM = np.array([[0, 2, 0, 0], [-1, 0, 1, 0], [2, -5, 4, -1], [-1, 3, -3, 1]]) / 2


class Filmed:
    def __init__(self, poses: Poses, rep: Rep) -> None:
        leaves, arrives, departs, back = rep.start, rep.turn, rep.departure, rep.end
        out, home = 0.12 * (arrives - leaves) + 0.02, 0.12 * (back - departs) + 0.02
        edges = [(leaves - out, leaves + out), (leaves, arrives), (arrives - out, departs + home)]
        edges += [(departs, back), (back - home, back + home)]
        self.time = np.concatenate([np.linspace(*part, STEPS) for part in edges]).clip(poses.time[0], poses.time[-1])
        self.limbs = limbs_at(poses, self.time)


def ranked(values: Array, rank: int = MEDIAN) -> Array:
    """The largest value but `rank`, which is NaN if most of the values are."""
    return np.where(np.isnan(values).mean(axis=0) > 0.5, np.nan, -np.sort(-values, axis=0)[rank])


def limbs_at(poses: Poses, time: Array) -> Limbs:
    """On a Catmull-Rom curve, which reaches the extreme that fell between two sparse frames."""
    place = np.interp(time, poses.time, np.arange(len(poses)))
    rows = np.clip(place.astype(int)[:, None] + np.arange(-1, 3), 0, len(poses) - 1)
    weights = (place % 1)[:, None] ** np.arange(4) @ _CATMULL_ROM
    return Limbs(np.einsum("nk,nkja->nja", weights, poses.points[rows][..., :2]), poses.visibility[rows[:, 1]])
