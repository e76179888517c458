"""How each repetition was done: its range of motion, and whether it was shallow."""

import numpy as np

from posecls.core.geometry import joint_angles
from posecls.core.poses import Array, Poses
from posecls.core.results import ExerciseSet, Rep
from posecls.core.skeleton import ANGLES, both
from posecls.counting.evidence import movements_of
from posecls.counting.series import Series
from posecls.counting.sets import FoundSet
from posecls.counting.swings import AFTER, BEFORE, END, START, TURN

FULL_PERCENTILE = 75  # a set's full repetition, unmoved by a few shallow ones or one wild one
SHALLOW_SHARE = 0.68  # of a full repetition
FAR_SIDE_SHARE = 0.6  # a side less visible than this share of the other is guessed, so it is not measured


def measure_set(found: FoundSet, series: Series, poses: Poses, joint: str | None) -> ExerciseSet:
    """Without a `joint`, the one that moves most is measured."""
    times = series.time[found.rows]
    rows = np.minimum(np.searchsorted(poses.time, times[:, [BEFORE, TURN, AFTER]].T - 1e-6), len(poses) - 1)
    ranges = {one: _ranges(poses, rows, one) for one in ([joint] if joint else ANGLES)}
    joint = max(ranges, key=lambda one: float(np.median(np.nan_to_num(ranges[one]))))
    degrees, amounts = ranges[joint], movements_of(series, found.rows).size
    # Either measure alone is misled by a change of view, so a repetition must be small by both.
    shallow = amounts < SHALLOW_SHARE * np.percentile(amounts, FULL_PERCENTILE)
    shallow &= ~(degrees > (1 + SHALLOW_SHARE) / 2 * np.percentile(np.nan_to_num(degrees), FULL_PERCENTILE))
    reps = [
        Rep(start, turn, end, None if np.isnan(moved) else moved, small, {1: "left", -1: "right"}.get(side))
        for (start, turn, end), moved, small, side in zip(
            times[:, [START, TURN, END]].tolist(), degrees.tolist(), shallow.tolist(), found.sides.tolist(), strict=True
        )
    ]
    return ExerciseSet(found.name, int(poses.person[0]), tuple(reps), joint, found.confidence, found.nearest)


def _ranges(poses: Poses, rows: Array, joint: str) -> Array:
    """On the side that moved more, of those well seen: an exercise may work one side at a time."""
    angles = joint_angles(poses.points[rows], joint)
    moved = np.abs(angles[1] - (angles[0] + angles[2]) / 2)
    seen = np.min([np.nan_to_num(poses.visibility[rows[1]][:, both(part)]) for part in ANGLES[joint]], axis=0)
    return np.fmax.reduce(np.where(seen >= FAR_SIDE_SHARE * seen.max(axis=1, keepdims=True), moved, np.nan), axis=1)
