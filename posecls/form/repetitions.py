"""How a set was done: each repetition's tempo, range and faults."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posecls.classification.movement import Movements
from posecls.core.checks import Check
from posecls.core.poses import Array, Poses
from posecls.core.results import ExerciseSet, Rep
from posecls.core.samples import Exercise
from posecls.counting.naming import Naming
from posecls.counting.series import Series
from posecls.form.faults import check_reps
from posecls.form.filmed import Filmed
from posecls.form.ranges import ranges_of

SHORTEST_LIFT = 0.05  # seconds


def measure_set(
    reps: Sequence[Rep],
    naming: Naming,
    series: Series,
    poses: Poses,
    exercise: Exercise | None,
    checks: Sequence[Check],
) -> ExerciseSet:
    """Add the angles and faults to timed repetitions. `exercise` is None where the set has no name."""
    filmed = [Filmed(poses, rep) for rep in reps]
    sides = np.array([(rep.side == "left") - (rep.side == "right") for rep in reps])
    joint, ends, left_minus_right = ranges_of(filmed, sides, exercise.joint if exercise else None)
    sizes = _sizes(series, reps)
    # Either measure alone is misled by a change of view, so a repetition must be small by both.
    depths = np.fmax(_share_of_full(sizes), _share_of_full(np.abs(ends[:, 1] - ends[:, 0])))
    faults, unchecked = check_reps(filmed, depths, checks, up_first=naming.starts_up)
    measured = []
    for rep, angles, own_faults in zip(reps, ends.tolist(), faults, strict=True):
        start, turn = (None if np.isnan(angle) else angle for angle in angles)
        measured.append(replace(rep, start_degrees=start, turn_degrees=turn, faults=own_faults))
    lifts_out = not exercise or naming.starts_up != (exercise.effort == "up")
    speeds = sizes / np.maximum([rep.out_seconds if lifts_out else rep.back_seconds for rep in reps], SHORTEST_LIFT)
    return ExerciseSet(
        naming.name,
        int(poses.person[0]),
        tuple(measured),
        joint,
        naming.confidence,
        naming.nearest,
        tuple(check.fault for check in unchecked),
        _view_advice(joint, np.isnan(ends).any(axis=1).mean() > 0.5, unchecked),
        _words(exercise, naming.starts_up),
        float(1 - speeds[-1] / speeds.max()) if exercise and len(reps) > 2 else None,
        left_minus_right,
    )


def _sizes(series: Series, reps: Sequence[Rep]) -> Array:
    """(n,) how far the body moves in each repetition, in body sizes."""
    ways = np.array([[(rep.start, rep.end), (rep.turn, rep.turn + rep.turn_seconds)] for rep in reps])
    start, turn = series.points_at(ways).mean(axis=2).swapaxes(0, 1)
    trust = series.trust_at(ways).min(axis=(1, 2))
    return Movements.from_points(np.stack([start, start, turn], axis=1), trust, np.ones(len(reps))).size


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
