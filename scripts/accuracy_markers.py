"""Range, speed loss and the difference between the sides, against UI-PRMD's markers seen through a camera."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from accuracy_form import Rows, read_table
from labelled import TORSO_METRES

import posecls
from posecls.core.geometry import degrees_between
from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES, OTHER_SIDE, both
from posecls.counting.smoothing import moving_mean
from posecls.figure.camera import DEPTH_EXAGGERATION, photograph
from posecls.form.ranges import LIKE_SIDES

# UI-PRMD's movements that are ours.
MOVEMENTS = {
    "deep_squat": "squat",
    "inline_lunge": "lunge",
    "shoulder_abduction": "lateral_raise",
    "shoulder_scaption": "front_raise",
}
VIEWS = (0, 30, 60, 90)  # degrees from the front
# In torso lengths. Together they come to about what separates our landmarks from MediaPipe's.
OFFSET, DRIFT, JITTER = 0.03, 0.03, 0.012
DRIFT_SECONDS, FRAME_STEP = 0.8, 3
MIN_SETS = 10  # for a correlation
HIDDEN_BEHIND = 0.6  # torso lengths behind its twin, at which a joint is least visible


class Seen(NamedTuple):
    """A set as it was counted from one view. `angles` is (frames, 2): the markers' own, on the left and the right."""

    label: dict[str, str]
    around: int
    counted: posecls.ExerciseSet
    angles: Array

    def during(self, rep: posecls.Rep) -> Array:
        """(n, 2) how far each side's angle is from the start."""
        fps = float(self.label["fps"])
        angles = self.angles[round(rep.start * fps) : round(rep.end * fps) + 1]
        return np.abs(angles - (angles[0] + angles[-1]) / 2)


def as_blazepose_sees(joints: Array, fps: float, around: float, random: np.random.Generator) -> posecls.Poses:
    """Each joint is misplaced, drifts and jitters, and twice as much on the far side."""
    joints = joints / TORSO_METRES
    points = photograph(joints - joints.mean(axis=(0, 1)), around, random.uniform(-10, 25), 0, random.uniform(4.5, 9))
    depth = (points[..., 2] - points[:, OTHER_SIDE, 2]).mean(axis=0) / DEPTH_EXAGGERATION
    hidden = np.clip(depth / HIDDEN_BEHIND, 0, 1) ** 3
    offset, drift, jitter = random.normal(size=(3, *points.shape[:2], 2))
    drift = moving_mean(np.arange(len(drift)) / fps, drift, DRIFT_SECONDS)
    noise = OFFSET * offset[0] + DRIFT * drift / drift.std() + JITTER * jitter
    pixels = (points[..., :2] + noise * (1 + hidden[:, None])) * 150 + 400
    visibility = np.tile(1 - 0.6 * hidden, (len(points), 1))
    return posecls.Poses.from_array(np.dstack([pixels, visibility * np.nan, visibility]), fps=fps)[::FRAME_STEP]


def seen_sets(data: Path) -> Iterator[Seen]:
    random = np.random.default_rng(0)
    for label in read_table(data / "ui_prmd" / "labels.csv"):
        if label["exercise"] not in MOVEMENTS:
            continue
        joints = np.load(data / "ui_prmd" / label["file"]).astype(float)
        for around in VIEWS:
            poses = as_blazepose_sees(joints, float(label["fps"]), around, random)
            workout = posecls.count(poses, samples="exercises", exercise=MOVEMENTS[label["exercise"]], rough=True)
            for counted in workout.sets:
                first, vertex, last = (joints[:, both(part)] for part in ANGLES[counted.joint])
                yield Seen(label, around, counted, degrees_between(first - vertex, last - vertex))


def range_errors(seen: Seen) -> Iterator[float]:
    for rep in seen.counted.reps:
        ranges = seen.during(rep).max(axis=0)
        true = ranges.mean() if ranges.min() > LIKE_SIDES * ranges.max() else ranges.max()
        yield np.nan if rep.range_degrees is None else abs(rep.range_degrees - true)


def true_speed_loss(seen: Seen) -> float:
    """By the mean speed of the joint's angle over the middle four fifths of each lift."""
    speeds = []
    for rep in seen.counted.reps:
        moved = seen.during(rep)
        moved = moved[:, moved.max(axis=0).argmax()]
        turn = moved.argmax()
        lift = moved[: turn + 1] if seen.counted.words[0] == "lift" else moved[turn:][::-1]
        begins, ends = np.interp([0.1, 0.9], np.maximum.accumulate(lift) / lift.max(), np.arange(len(lift)))
        speeds.append(lift.max() / max(ends - begins, 1))
    return 1 - speeds[-1] / max(speeds)


def true_left_minus_right(seen: Seen) -> float:
    return float(np.median([np.subtract(*seen.during(rep).max(axis=0)) for rep in seen.counted.reps]))


def agreement(pairs: list[tuple[float, float]]) -> dict[str, float]:
    """`guess` is the error of always giving the true values' median."""
    if len(pairs) < MIN_SETS:
        return {"sets": len(pairs)}
    given, true = np.array(pairs).T
    errors = {"error": np.median(abs(given - true)), "guess": np.median(abs(true - np.median(true)))}
    return {"sets": len(pairs), **errors, "correlation": np.corrcoef(given, true)[0, 1]}


def captured(data: Path) -> Rows:
    """The constants were chosen on the people with even numbers, so ranges are scored on the others."""
    sets, errors = list(seen_sets(data)), defaultdict(list)
    for seen in sets:
        if int(seen.label["person"][1:]) % 2:
            errors[f"from {seen.around}°"] += range_errors(seen)
            errors["from all four"] += range_errors(seen)
    for name, values in sorted(errors.items()):
        given = np.array(values)[np.isfinite(values)]
        figures = {"given": len(given) / len(values), "error": np.median(given), "within_15": np.mean(given <= 15)}
        yield f"ui_prmd ranges {name}", {"repetitions": len(values), **figures}
    for name, truth in (("speed_loss", true_speed_loss), ("left_minus_right_degrees", true_left_minus_right)):
        pairs = [(given, truth(seen)) for seen in sets if (given := getattr(seen.counted, name)) is not None]
        yield f"ui_prmd {name}", agreement(pairs)
    for form in ("correct", "incorrect"):
        knees_in = [
            any(fault.name == "knees_in" for fault in rep.faults)
            for seen in sets
            if seen.label["form"] == form and seen.counted.joint == "knee" and "knees_in" not in seen.counted.unchecked
            for rep in seen.counted.reps
        ]
        yield f"ui_prmd knees_in in {form} repetitions", {"repetitions": len(knees_in), "given": np.mean(knees_in)}


PARTS = {"captured": captured}
