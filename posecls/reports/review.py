"""What the review page shows of a workout, for a report and for the app."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from posecls.classification.cleaning import clean
from posecls.core.poses import Array, Poses
from posecls.core.results import ExerciseSet, FrameScores, Rep, Workout
from posecls.core.skeleton import CROSS_BONES, LEFT_BONES, NOSE, RIGHT_BONES
from posecls.core.words import spaced
from posecls.media.skeleton_drawing import LEFT, MIDDLE, MIN_VISIBILITY, RIGHT
from posecls.reports.stills import Stills
from posecls.reports.traces import class_shares, colours, plain_stretches, unbroken_runs, whole_stream
from posecls.reports.workout_text import MIN_PAUSE_SECONDS, headline

ROW_SECONDS = 360  # the most in one row of the timeline, so that names stay readable
MAX_ROWS = 40  # four hours; beyond that the rows get longer
MIN_RANGE_DIFFERENCE = 5  # degrees; angles are no more exact than this
_BONES = [*CROSS_BONES, *RIGHT_BONES, *LEFT_BONES]
_DRAWN = [NOSE, *sorted({joint for bone in _BONES for joint in bone})]
# Two places in a row of `drawn_points`, and a colour.
SKELETON = [
    [_DRAWN.index(first), _DRAWN.index(second), f"rgb{colour}"]
    for bones, colour in ((CROSS_BONES, MIDDLE), (RIGHT_BONES, RIGHT), (LEFT_BONES, LEFT))
    for first, second in bones
]


def review_values(workout: Workout, stills: Stills) -> dict[str, Any]:
    """The values of `review.html`."""
    parts = workout.parts()
    streamed = [scores for scores in workout.frames if scores.streams]
    people = sorted({part.person for part in [*parts, *streamed, *workout.timeline]})
    stretches = {person: plain_stretches(workout, person) for person in people}
    rows = min(math.ceil(max(workout.seconds, 1) / ROW_SECONDS), MAX_ROWS)
    row_seconds = max(workout.seconds, 1) / rows
    sets = [
        {"person": one.person, "name": spaced(one.exercise), "reps": list(map(_times, one.reps))}
        for one in workout.sets
    ]
    return {
        "workout": workout,
        "headline": headline(workout),
        "parts": parts,
        "totals": {person: sum(one.count for one in workout.sets if one.person == person) for person in people},
        "rests": {(person, end): end - start for person, start, end in workout.rests()},
        "colours": colours(workout),
        "stills": stills,
        "slowest": [rep for one in workout.sets if (rep := _slowest(one))],
        "shallowest": [rep for exercise_set in workout.sets if (rep := _shallowest(exercise_set))],
        "rows": rows,
        "row_seconds": row_seconds,
        "streams": {scores.person: _drawn_stream(scores, rows, row_seconds) for scores in streamed},
        "stretches": stretches,
        "shares": {person: class_shares(workout, person) for person in people},
        "data": {
            "stretches": [
                [part.person, spaced(part.pose), part.start, part.end] for own in stretches.values() for part in own
            ],
            "fps": stills.fps,
            "skeleton": SKELETON,
            "sets": sets,
            "holds": [[hold.person, spaced(hold.pose), hold.start, hold.end] for hold in workout.holds],
            "people": [_track(one.poses) for one in workout.frames if one.poses.size and one.poses.found.any()],
        },
    }


def drawn_points(poses: Poses) -> list[Any]:
    """For each row, the drawn joints' x and y in thousandths of the picture, or None for one that is hidden."""
    points: Array = np.nan_to_num(poses.points[:, _DRAWN, :2] / poses.size * 1000).round().astype(int)
    shown = poses.visibility[:, _DRAWN] >= MIN_VISIBILITY
    return [
        [point if visible else None for point, visible in zip(*row, strict=True)]
        for row in zip(points.tolist(), shown.tolist(), strict=True)
    ]


def _drawn_stream(scores: FrameScores, rows: int, row_seconds: float) -> dict[str, Any]:
    """Draw the counter's stream as an SVG path for each row of the timeline, with x in seconds and y in phase."""
    time, values = scores.poses.time, whole_stream(scores)
    paths = []
    for row in range(rows):
        runs = unbroken_runs(np.where(time // row_seconds == row, values, np.nan))
        paths.append("".join("M" + " ".join(f"{time[at]:.2f},{values[at]:.2f}" for at in run) for run in runs))
    return {"paths": paths, "thresholds": scores.thresholds, "names": [spaced(name) for name in scores.streams]}


def _track(poses: Poses) -> dict[str, Any]:
    seen = clean(poses[poses.found])
    return {"person": int(seen.person[0]), "time": seen.time.round(3).tolist(), "points": drawn_points(seen)}


def _times(rep: Rep) -> list[Any]:
    return [round(rep.start, 3), round(rep.end, 3), ", ".join(spaced(fault.name) for fault in rep.faults)]


def _slowest(exercise_set: ExerciseSet) -> Rep | None:
    timed = {rep: rep.out_seconds + rep.back_seconds for rep in exercise_set.reps if rep.end > rep.start}
    return _standing_out(timed, MIN_PAUSE_SECONDS)


def _shallowest(exercise_set: ExerciseSet) -> Rep | None:
    """Measure each turn from the set's usual start, so that a clip which begins half way does not matter."""
    if (start := exercise_set.mean("start_degrees")) is None:
        return None
    measured = {rep: -abs(rep.turn_degrees - start) for rep in exercise_set.reps if rep.turn_degrees is not None}
    return _standing_out(measured, MIN_RANGE_DIFFERENCE)


def _standing_out(values: dict[Rep, float], margin: float) -> Rep | None:
    """Pick the repetition with the highest value, if that is measurably above the set's usual."""
    highest = max(values, key=values.__getitem__, default=None)
    return highest if highest and values[highest] - np.median(list(values.values())) >= margin else None
