"""How a set was done: each repetition's tempo, range and faults."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from posecls.classification.movement import Movements
from posecls.core.checks import Check
from posecls.core.poses import Array, Poses
from posecls.core.results import ANY, UNKNOWN, ExerciseSet, Rep
from posecls.core.samples import Exercise
from posecls.counting.naming import Naming
from posecls.counting.series import Series
from posecls.form.faults import check_reps
from posecls.form.filmed import Filmed
from posecls.form.ranges import joint_that_moves_most, measure_ranges

SHORTEST_LIFT = 0.05  # seconds
MIN_COMPARED = 2  # repetitions in which both sides show
_ANGLE_FIELDS = ("start_degrees", "turn_degrees", "left_range_degrees", "right_range_degrees")


def measure_set(
    reps: Sequence[Rep],
    naming: Naming,
    series: Series,
    poses: Poses,
    exercise: Exercise | None,
    checks: Sequence[Check],
    joint: str | None,
) -> ExerciseSet:
    """Add the angles and faults to timed repetitions. A set with no name takes whichever joint moves most."""
    filmed = [Filmed(poses, rep) for rep in reps]
    if not joint and naming.name in (UNKNOWN, ANY):
        joint = joint_that_moves_most(filmed)
    ends, by_side = measure_ranges(filmed, joint)
    sizes = _sizes(series, reps)
    # Either measure alone is misled by a change of view, so a repetition must be small by both.
    depths = np.fmax(_share_of_full(sizes), _share_of_full(np.abs(ends[:, 1] - ends[:, 0])))
    faults, unchecked = check_reps(filmed, depths, checks, up_first=naming.starts_up)
    measured = []
    for rep, angles, own_faults in zip(reps, np.hstack([ends, by_side]).tolist(), faults, strict=True):
        degrees: dict[str, Any] = {
            name: None if np.isnan(angle) else angle for name, angle in zip(_ANGLE_FIELDS, angles, strict=True)
        }
        measured.append(replace(rep, faults=own_faults, **degrees))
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
        _left_minus_right(by_side),
    )


def _sizes(series: Series, reps: Sequence[Rep]) -> Array:
    """(n,) how far the body moves in each repetition, in body sizes."""
    ways = np.array([[(rep.start, rep.end), (rep.turn, rep.departure)] for rep in reps])
    start, turn = series.points_at(ways).mean(axis=2).swapaxes(0, 1)
    trust = series.trust_at(ways).min(axis=(1, 2))
    return Movements.from_points(np.stack([start, start, turn], axis=1), trust, np.ones(len(reps))).size


def _left_minus_right(by_side: Array) -> float | None:
    differences = (by_side[:, 0] - by_side[:, 1])[np.isfinite(by_side).all(axis=1)]
    return float(np.median(differences)) if len(differences) >= MIN_COMPARED else None


def _share_of_full(sizes: Array) -> Array:
    return sizes / (np.percentile(np.nan_to_num(sizes), 80) + 1e-6)


def _words(exercise: Exercise | None, up_first: bool) -> tuple[str, str]:
    if not exercise:
        return "out", "back"
    if up_first:
        return "down", "up"
    return ("lift", "lower") if exercise.effort == "up" else ("up", "down")


def _view_advice(joint: str | None, hidden: bool, unchecked: Sequence[Check]) -> str | None:
    side = [f"the {joint}'s angle"] if joint and hidden else []
    side += [check.fault for check in unchecked if check.measure != "knee_inward"]
    front = [check.fault for check in unchecked if check.measure == "knee_inward"]
    views = (("side-on to the movement", side), ("from the front", front))
    return " ".join(f"For {', '.join(what)}, film the whole body {where}." for where, what in views if what) or None
