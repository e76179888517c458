"""A joint's angle at the start and at the turn of each repetition."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES
from posecls.form.filmed import END, START, TURN, Filmed, ranked

SQUARENESS_POWER = 4  # a side whose bones look a sixth shorter counts half as much
LIKE_SIDES = 0.6  # the least share of one side's range that the other has when both work
RESTING_SHARE = 0.3  # a side whose bones travel less than this share of the other's is at rest
SQUARE = 0.8  # in squareness; below it the view, and not the body, may make two sides differ
# Against motion capture, knees and shoulders are 20° to 40° off once a bone points further at the camera than this.
LEAST_SQUARENESS = 0.7


class Ranges(NamedTuple):
    """In degrees, and NaN where the view does not show them.

    Attributes:
        ends: (n, 2) the angle at the start and at the turn.
        by_side: (n, 2) the range on the left and on the right, where both face the camera.
    """

    ends: Array
    by_side: Array


def measure_ranges(filmed: Sequence[Filmed], joint: str | None) -> Ranges:
    if not joint:
        return Ranges(*np.full((2, len(filmed), 2), np.nan))
    return Ranges(*map(np.array, zip(*(_measure(rep, joint) for rep in filmed), strict=True)))


def joint_that_moves_most(filmed: Sequence[Filmed]) -> str:
    def typical_range(joint: str) -> float:
        return float(np.nan_to_num(np.abs(np.diff(measure_ranges(filmed, joint).ends))).mean())

    return max(ANGLES, key=typical_range)


def _measure(filmed: Filmed, joint: str) -> tuple[Array, Array]:
    limbs, travel = filmed.limbs, _travel(filmed, joint)
    ends = _ends(limbs.angles(joint, working=travel >= RESTING_SHARE * travel.max()))
    ranges, squareness = np.abs(ends[1] - ends[0]), np.nan_to_num(limbs.squareness(joint))
    if joint in ("knee", "shoulder") and squareness.max() < LEAST_SQUARENESS:
        return np.full(2, np.nan), np.full(2, np.nan)
    both_show = np.isfinite(ranges).all() and squareness.min() >= SQUARE and limbs.is_facing
    by_side = ranges if both_show else np.full(2, np.nan)
    ranges = np.nan_to_num(ranges, nan=-1)
    if ranges.min() <= LIKE_SIDES * ranges.max():
        return ends[:, ranges.argmax()], by_side
    if limbs.is_side_on:  # the far side is mostly guessed
        return ends[:, limbs.clarity(*ANGLES[joint]).argmax()], by_side
    return np.average(ends, axis=1, weights=squareness**SQUARENESS_POWER + 1e-6), by_side


def _travel(filmed: Filmed, joint: str) -> Array:
    """(2,) how far the joint's two bones move in the picture on each side, which shows even if their angle does not."""
    first, vertex, last = (filmed.limbs.at(part) for part in ANGLES[joint])
    bones = np.nan_to_num(np.concatenate([first - vertex, last - vertex], axis=2))
    start, turn, end = (np.median(bones[part], axis=0) for part in (START, TURN, END))
    return np.linalg.norm(turn - (start + end) / 2, axis=1)


def _ends(angles: Array) -> Array:
    """(2, 2) degrees at the start and at the turn, on the left and on the right."""
    way = np.where(ranked(angles[TURN]) > np.fmin(ranked(angles[START]), ranked(angles[END])), 1, -1)
    starts = np.stack([-way * _extreme(-way * angles[part]) for part in (START, END)])
    start = np.where(np.isnan(starts), starts[::-1], starts).mean(axis=0)
    return np.stack([start, way * _extreme(way * angles[TURN])])


def _extreme(values: Array) -> Array:
    """The mean of the two highest, since the highest alone is partly noise."""
    return (ranked(values, 0) + ranked(values, 1)) / 2
