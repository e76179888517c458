"""How a set was done: each repetition's tempo, range and faults."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from posecls.core.checks import Check
from posecls.core.poses import Array, Poses
from posecls.core.results import ExerciseSet, Rep
from posecls.core.samples import Exercise
from posecls.counting.evidence import movements_of
from posecls.counting.series import Series
from posecls.counting.sets import FoundSet
from posecls.form.faults import check_reps
from posecls.form.filmed import Filmed
from posecls.form.ranges import ranges_of
from posecls.form.tempo import moments_of

_SIDES = {1: "left", -1: "right"}


def measure_set(
    found: FoundSet, series: Series, poses: Poses, exercise: Exercise | None, checks: Sequence[Check]
) -> ExerciseSet:
    """`exercise` is None where the set has no name."""
    moments = moments_of(series, found.rows)
    filmed = [Filmed(poses, one) for one in moments]
    joint, ends, left_minus_right = ranges_of(filmed, found.sides, exercise.joint if exercise else None)
    sizes = movements_of(series, found.rows).size
    # Either measure alone is misled by a change of view, so a repetition must be small by both.
    depths = np.fmax(_share_of_full(sizes), _share_of_full(np.abs(ends[:, 1] - ends[:, 0])))
    faults, unchecked = check_reps(filmed, depths, checks, up_first=found.up_first)
    reps = []
    for number, (leaves, arrives, departs, back) in enumerate(moments.tolist()):
        start, turn = (None if np.isnan(angle) else angle for angle in ends[number].tolist())
        side = _SIDES.get(found.sides[number])
        reps.append(Rep(leaves, arrives, back, departs - arrives, start, turn, side, faults[number]))
    lifts_out = not exercise or found.up_first != (exercise.effort == "up")
    speeds = sizes / np.maximum(np.diff(moments, axis=1)[:, 0 if lifts_out else 2], 0.05)
    return ExerciseSet(
        found.name,
        int(poses.person[0]),
        tuple(reps),
        joint,
        found.confidence,
        found.nearest,
        tuple(check.fault for check in unchecked),
        _view_advice(joint, np.isnan(ends).any(axis=1).mean() > 0.5, unchecked),
        _words(exercise, found.up_first),
        float(1 - speeds[-1] / speeds.max()) if exercise and len(reps) > 2 else None,
        left_minus_right,
    )


def _share_of_full(sizes: Array) -> Array:
    return sizes / (np.percentile(np.nan_to_num(sizes), 80) + 1e-6)


def _words(exercise: Exercise | None, up_first: bool) -> tuple[str, str]:
    if not exercise:
        return "out", "back"
    if up_first:
        return "down", "up"
    return ("lift", "lower") if exercise.effort == "up" else ("up", "down")


def _view_advice(joint: str, hidden: bool, unchecked: Sequence[Check]) -> str | None:
    side = [f"the {joint}'s angle"] * bool(hidden) + [
        check.fault for check in unchecked if check.measure != "knee_inward"
    ]
    front = [check.fault for check in unchecked if check.measure == "knee_inward"]
    views = (("side-on to the movement", side), ("from the front", front))
    return " ".join(f"For {', '.join(what)}, film the whole body {where}." for where, what in views if what) or None
