"""How each repetition was done: its range of motion, and whether it was shallow."""

from collections.abc import Sequence

import numpy as np

from posecls.core.geometry import joint_angles
from posecls.core.poses import Array, Poses
from posecls.core.results import ExerciseSet, Rep
from posecls.core.skeleton import ANGLES, both
from posecls.counting.counter import Swing

FULL_PERCENTILE = 75  # a set's full repetition, unmoved by a few shallow ones or one wild one
SHALLOW_SHARE = 0.68  # of a full repetition
FAR_SIDE_SHARE = 0.6  # a side less visible than this share of the other is guessed, so it is not measured


def measure_set(
    name: str, poses: Poses, swings: Sequence[Swing], amounts: Sequence[float], joint: str | None = None
) -> ExerciseSet:
    """`amounts` are the repetitions' sizes in any unit. Without a `joint`, the one that moves most is measured."""
    ranges = {one: _ranges(poses, swings, one) for one in ([joint] if joint else ANGLES)}
    joint = max(ranges, key=lambda one: float(np.median(np.nan_to_num(ranges[one]))))
    degrees = ranges[joint]
    # Either measure alone is misled by a change of view, so a repetition must be small by both.
    shallow = np.array(amounts) < SHALLOW_SHARE * np.percentile(amounts, FULL_PERCENTILE)
    shallow &= ~(degrees > (1 + SHALLOW_SHARE) / 2 * np.percentile(np.nan_to_num(degrees), FULL_PERCENTILE))
    time = poses.time.tolist()
    reps = [
        Rep(time[swing.start], time[swing.turn], time[swing.end], None if np.isnan(moved) else moved, small)
        for swing, moved, small in zip(swings, degrees.tolist(), shallow.tolist(), strict=True)
    ]
    return ExerciseSet(name, int(poses.person[0]), tuple(reps), joint)


def _ranges(poses: Poses, swings: Sequence[Swing], joint: str) -> Array:
    """On the side that moved more, of those well seen: an exercise may work one side at a time."""
    _, turn, _, before, after = np.array(swings).T
    angles = joint_angles(poses.points[np.stack([before, turn, after])], joint)
    moved = np.abs(angles[1] - (angles[0] + angles[2]) / 2)
    seen = np.min([np.nan_to_num(poses.visibility[turn][:, both(part)]) for part in ANGLES[joint]], axis=0)
    return np.fmax.reduce(np.where(seen >= FAR_SIDE_SHARE * seen.max(axis=1, keepdims=True), moved, np.nan), axis=1)
