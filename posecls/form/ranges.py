"""A joint's angle at the start and at the turn of each repetition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES
from posecls.form.filmed import END, MEDIAN, START, TURN, Filmed, ranked

NEAR_EXTREME = MEDIAN - 1  # the extreme itself is partly noise
SQUARENESS_POWER = 4  # a side whose bones look a sixth shorter counts half as much
LIKE_SIDES = 0.6  # the least share of one side's range that the other has when both work


class Ranges(NamedTuple):
    """`ends` is (n, 2): degrees at the start and at the turn, NaN where the view does not show them."""

    joint: str
    ends: Array
    left_minus_right: float | None


def ranges_of(filmed: Sequence[Filmed], sides: Array, joint: str | None) -> Ranges:
    """Without a `joint`, of the one that moves most. `sides` are 1 for left, -1 for right and 0 for both."""
    ends = {name: np.array([_ends(one, name) for one in filmed]) for name in ([joint] if joint else ANGLES)}
    ranges = {name: np.abs(one[:, 1] - one[:, 0]) for name, one in ends.items()}
    joint = max(ranges, key=lambda name: float(np.nan_to_num(ranges[name]).max(axis=1).mean()))
    weights = [np.nan_to_num(rep.limbs.squareness(joint)) ** SQUARENESS_POWER + 1e-6 for rep in filmed]
    working = np.array(list(map(_working_side, ends[joint], ranges[joint], sides, weights)))
    return Ranges(joint, working, _left_minus_right(ranges[joint], sides))


def _ends(filmed: Filmed, joint: str) -> Array:
    """(2, 2) degrees at the start and at the turn, on the left and on the right."""
    angles = filmed.limbs.angles(joint)
    way = np.where(ranked(angles[TURN]) > np.fmin(ranked(angles[START]), ranked(angles[END])), 1, -1)
    starts = np.stack([-way * ranked(-way * angles[part], NEAR_EXTREME) for part in (START, END)])
    start = np.where(np.isnan(starts), starts[::-1], starts).mean(axis=0)
    return np.stack([start, way * ranked(way * angles[TURN], NEAR_EXTREME)])


def _working_side(ends: Array, ranges: Array, side: int, weights: Array) -> Array:
    """The side that is known to work; else the mean of both, unless one moves far more or alone shows."""
    if side and np.isfinite(ranges[int(side < 0)]):
        return ends[:, int(side < 0)]
    ranges = np.nan_to_num(ranges, nan=-1)
    both_work = ranges.min() > LIKE_SIDES * ranges.max() >= 0
    return np.average(ends, axis=1, weights=weights) if both_work else ends[:, ranges.argmax()]


def _left_minus_right(ranges: Array, sides: Array) -> float | None:
    """From one camera, the far side's angle is less sure, so it takes two repetitions of each."""
    left, right = (
        ranges[(sides != other) & np.isfinite(ranges[:, column]), column] for column, other in enumerate((-1, 1))
    )
    return float(np.median(left) - np.median(right)) if min(len(left), len(right)) >= 2 else None
