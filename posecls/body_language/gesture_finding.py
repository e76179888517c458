"""Finding the gestures in a long recording: each excursion of the hands, from rest to rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from posecls.body_language.movement import shots, shoulder_scale, wrist_speed
from posecls.body_language.trajectories import GestureSet, trajectory
from posecls.core.measures import Gesture
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import SHOULDERS, WRISTS

# Lengths are in shoulder widths.
MOVING_SPEED = 0.7  # a second
MIN_SIZE = 0.6  # a smaller movement is a fidget, or a beat within a gesture
HELD_HEIGHT = 0.4  # a hand that stops this far above where it began has not come to rest
MIN_HOLD_SECONDS, MAX_HOLD_SECONDS = 0.25, 2.0  # a shorter stop is a change of direction, and a longer one a new rest
BOTH_HANDS = 0.5  # the least share of the larger hand's path that the other's has
MAX_CLASS_SECONDS = 8.0  # a longer stretch of gesturing is not one learnt gesture


def find_gestures(poses: Poses, known: GestureSet | None, hidden_below: float) -> list[Gesture]:
    scale = shoulder_scale(poses)
    speeds = np.nan_to_num(wrist_speed(poses, scale, from_the_neck=True, hidden_below=hidden_below))
    places = poses.points[:, WRISTS, :2] - poses.points[:, SHOULDERS, :2].mean(axis=1, keepdims=True)
    places = np.where(poses.visibility[:, WRISTS, None] >= hidden_below, places / scale[:, None, None], np.nan)
    gestures = []
    for shot in shots(poses):
        for strokes in _grouped(shot[speeds[shot].max(axis=1) >= MOVING_SPEED], poses.time, places):
            rows = np.arange(strokes[0][0], strokes[-1][-1] + 1)
            sizes = [_size(places[rows, side]) for side in range(2)]
            if max(sizes) < MIN_SIZE:
                continue
            hand = "both" if min(sizes) >= BOTH_HANDS * max(sizes) else ("left", "right")[np.argmax(sizes)]
            holds = tuple((float(poses.time[a[-1]]), float(poses.time[b[0]])) for a, b in pairwise(strokes))
            start, end = poses.time[rows[[0, -1]]].tolist()
            gesture = Gesture(start, end, hand, float(speeds[rows].max()), max(sizes), holds)
            gestures.append(replace(gesture, gesture=class_of(poses[rows], known)[0]) if known else gesture)
    return gestures


def class_of(poses: Poses, known: GestureSet) -> tuple[str, float]:
    """Examples are often cut to the stroke, so the gesture is also tried without its lifting and lowering."""
    if np.ptp(poses.time) > MAX_CLASS_SECONDS:
        return UNKNOWN, 0.0
    edges = np.linspace(0, len(poses), 9).astype(int)
    parts = [poses[edges[a] : edges[b]] for a, b in combinations(range(9), 2) if b - a >= 3]
    paths = [path for part in parts if (path := trajectory(part)) is not None]
    return known.label(np.array(paths)) if paths else (UNKNOWN, 0.0)


def _grouped(moving: Array, time: Array, places: Array) -> Iterator[list[Array]]:
    """The rows of each gesture's strokes, between which are its holds."""
    strokes: list[Array] = []
    for stroke in np.split(moving, np.flatnonzero(np.diff(time[moving]) > MIN_HOLD_SECONDS) + 1) if len(moving) else []:
        if strokes:
            first, last = strokes[0][0], strokes[-1][-1]
            aloft = (places[first, :, 1] - places[last, :, 1] >= HELD_HEIGHT).any()
            if not aloft or time[stroke[0]] - time[last] > MAX_HOLD_SECONDS:
                yield strokes
                strokes = []
        strokes.append(stroke)
    if strokes:
        yield strokes


def _size(places: Array) -> float:
    """The greatest width of a path, tried every 15°."""
    angles = np.radians(np.arange(0, 180, 15))
    seen = places[np.isfinite(places[:, 0])]
    return float(np.ptp(seen @ [np.cos(angles), np.sin(angles)], axis=0).max()) if len(seen) else 0.0
