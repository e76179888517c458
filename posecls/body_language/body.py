"""Everything that is measured from the body's landmarks alone."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from posecls.body_language import movement
from posecls.body_language.gesture_finding import find_gestures
from posecls.body_language.shoulders import DROPPED, LEVEL, RAISED, shoulder_angle, shoulder_states, shrugging
from posecls.body_language.trajectories import GestureSet
from posecls.classification.cleaning import clean
from posecls.classification.labels import label_rows
from posecls.classification.sample_index import SampleIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.geometry import trunk_vectors
from posecls.core.measures import PersonMeasures, mean_of
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import IN_VIEW, SHOULDERS, WRISTS, both
from posecls.counting.smoothing import VOTE_SECONDS, smooth

MIN_FILE_CONFIDENCE = 0.15  # other models' confidence runs lower than BlazePose's visibility
WRIST_GUESSED = 0.1  # visibility: behind a lectern a wrist is still well placed, but below this it is invented
USUAL_WIDTH = 0.62  # of shoulders, in torso lengths
MIN_ELBOW_VISIBILITY = 0.2  # with neither elbow seen, the arms' pose is invented


def measure_body(
    poses: Poses, sets: Mapping[str, SampleIndex], resting_angle: float, known: GestureSet | None, *, as_given: bool
) -> PersonMeasures:
    """For one row a frame. If `as_given`, the two published measures use the landmarks unfiltered."""
    measured = PersonMeasures(poses)
    unknown = np.full(len(poses), np.nan)
    longer_side = max(poses.size) if poses.size else np.nan
    shoulder_widths = movement.shoulder_scale(poses)
    scale = unknown if poses.unit_coordinates else shoulder_widths
    hidden_below = MIN_FILE_CONFIDENCE if as_given else IN_VIEW
    moving = poses.timed and not poses.unit_coordinates and len(poses) > 1

    # BlazePose's jitter would count as gesture, so a video's steps are taken from the steadied speed.
    steps = movement.wrist_steps(poses)
    if not as_given:
        unit = np.where(np.isnan(scale), USUAL_WIDTH * _median_torso(poses), scale)
        steps = np.column_stack([unknown, unknown])
        if moving:
            speed = movement.wrist_speed(poses, unit, from_the_neck=False, hidden_below=hidden_below)
            steps = speed * (unit * np.diff(poses.time, prepend=np.nan))[:, None]
    height = movement.wrist_height(poses)
    if not as_given:
        height[~(clean(poses).visibility[:, WRISTS].max(axis=1) >= WRIST_GUESSED)] = np.nan
        height[~movement.in_picture(poses, SHOULDERS).any(axis=1)] = np.nan
    speeds = np.column_stack([unknown, unknown])
    if poses.timed and len(poses) > 1:
        from_neck = movement.wrist_speed(poses, shoulder_widths, from_the_neck=True, hidden_below=hidden_below)
        # Without the frame's shape, speeds are good enough to find gestures by, and not to report.
        speeds = speeds if poses.unit_coordinates else from_neck
        if _shows_hands(poses):
            measured.gestures = find_gestures(poses, from_neck, known, hidden_below)
    each_hand = np.where(
        movement.in_picture(poses, WRISTS) & (poses.visibility[:, WRISTS] >= hidden_below), speeds, np.nan
    )
    for name, values in {
        "gesticulation": steps / longer_side,
        "posture": height / longer_side,
        "gesticulation_shoulders_per_second": speeds,
        "left_hand_speed": each_hand[:, 0],
        "right_hand_speed": each_hand[:, 1],
        "posture_shoulders": height / scale,
    }.items():
        rows = values if values.ndim == 1 else np.where(np.isnan(values), values[:, ::-1], values).mean(axis=1)
        measured.add_numbers(name, rows, mean_of(values))
    for name, samples_index in sets.items():
        measured.add_labels(name, _pose_labels(poses, samples_index), [*samples_index.classes, UNKNOWN])
    angle = unknown if poses.unit_coordinates else _steadied(poses, shoulder_angle(poses))
    measured.add_numbers("shoulder_angle", angle)
    measured.summary["resting_shoulder_angle"] = None if np.isnan(resting_angle) else resting_angle
    # With no resting angle, only the movement of a shrug can be told.
    states = shoulder_states(angle, resting_angle if np.isfinite(resting_angle) or not moving else angle)
    if moving:
        states[shrugging(poses) & np.isfinite(angle)] = RAISED
    measured.add_labels("shoulders", states, [LEVEL, RAISED, DROPPED])
    return measured


def _shows_hands(poses: Poses) -> bool:
    return (movement.in_picture(poses, WRISTS) | poses.unit_coordinates)[poses.found].any(axis=1).sum() > 1


def _median_torso(poses: Poses) -> float:
    lengths = np.linalg.norm(trunk_vectors(poses.points[poses.found]), axis=1)
    return float(np.median(lengths)) if len(lengths) else np.nan


def _steadied(poses: Poses, values: Array) -> Array:
    return smooth(poses.time, values, VOTE_SECONDS) if poses.timed else values


def _pose_labels(poses: Poses, samples_index: SampleIndex) -> Array:
    labels = np.full(len(poses), None)
    elbows = movement.in_picture(poses, both("elbow"))
    arms = (elbows & (poses.visibility[:, both("elbow")] >= MIN_ELBOW_VISIBILITY)).any(axis=1)
    rows = np.flatnonzero(arms & np.isfinite(poses.points[:, SHOULDERS, 0]).all(axis=1))
    if len(rows) and not poses.unit_coordinates:
        scored = ScoredPoses(clean(poses[rows]), samples_index)
        labels[rows] = label_rows([scored], [_steadied(scored.poses, scored.votes)])[0]
    return labels
