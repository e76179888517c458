"""Finding the gestures in a long recording: each excursion of the hands, from rest to rest."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from posecls.body_language.movement import shots, shoulder_scale
from posecls.body_language.trajectories import GestureSet, trajectory
from posecls.core.measures import Gesture
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import SHOULDERS, WRISTS
from posecls.core.types import Span

# Lengths are in shoulder widths.
MOVING_SPEED = 0.7  # a second
MIN_SIZE = 0.6  # a smaller movement is a fidget, or a beat within a gesture
HELD_HEIGHT = 0.4  # a hand that stops this far above where it began has not come to rest
MIN_HOLD_SECONDS, MAX_HOLD_SECONDS = 0.25, 2.0  # a shorter stop is a change of direction, and a longer one a new rest
BOTH_HANDS = 0.5  # the least share of the larger hand's path that the other's has
STROKE_SPEED = 1.5  # a second: a slower peak is a drift
STROKE_DIP = 0.6  # between two strokes, the speed falls below this share of the slower one's peak
MAX_CLASS_SECONDS = 8.0  # a longer stretch of gesturing is not one learnt gesture


def find_gestures(poses: Poses, speeds: Array, known: GestureSet | None, hidden_below: float) -> list[Gesture]:
    """`speeds` is (n, 2): each wrist's, from the neck, in shoulder widths a second."""
    scale, speeds = shoulder_scale(poses), np.nan_to_num(speeds)
    places = poses.points[:, WRISTS, :2] - poses.points[:, SHOULDERS, :2].mean(axis=1, keepdims=True)
    places = np.where(poses.visibility[:, WRISTS, None] >= hidden_below, places / scale[:, None, None], np.nan)
    gestures = []
    for shot in shots(poses):
        for runs in _grouped(shot[speeds[shot].max(axis=1) >= MOVING_SPEED], poses.time, places):
            rows = np.arange(runs[0][0], runs[-1][-1] + 1)
            sizes = [_size(places[rows, side]) for side in range(2)]
            if max(sizes) < MIN_SIZE:
                continue
            hand = "both" if min(sizes) >= BOTH_HANDS * max(sizes) else ("left", "right")[np.argmax(sizes)]
            holds = tuple((float(poses.time[a[-1]]), float(poses.time[b[0]])) for a, b in pairwise(runs))
            start, end = poses.time[rows[[0, -1]]].tolist()
            strokes = tuple(stroke for run in runs for stroke in _strokes(poses.time[run], speeds[run].max(axis=1)))
            gesture = Gesture(start, end, hand, float(speeds[rows].max()), max(sizes), holds, strokes=strokes)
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
    """The rows of each gesture's runs of movement, between which are its holds."""
    runs: list[Array] = []
    for run in np.split(moving, np.flatnonzero(np.diff(time[moving]) > MIN_HOLD_SECONDS) + 1) if len(moving) else []:
        if runs:
            first, last = runs[0][0], runs[-1][-1]
            aloft = (places[first, :, 1] - places[last, :, 1] >= HELD_HEIGHT).any()
            if not aloft or time[run[0]] - time[last] > MAX_HOLD_SECONDS:
                yield runs
                runs = []
        runs.append(run)
    if runs:
        yield runs


def _strokes(time: Array, speed: Array) -> list[Span]:
    """Cut a run of movement at its deepest dip in speed, and its parts again, until each has one peak."""
    strokes, uncut = [], [(0, len(time) - 1)]
    while uncut:
        first, last = uncut.pop()
        part = speed[first : last + 1]
        slower_peak = np.minimum(np.maximum.accumulate(part), np.maximum.accumulate(part[::-1])[::-1])
        dips = np.where(slower_peak >= STROKE_SPEED, part / np.maximum(slower_peak, STROKE_SPEED), 1)
        if dips.min() < STROKE_DIP:
            cut = first + int(dips.argmin())
            uncut += [(cut, last), (first, cut)]
        elif last > first and part.max() >= STROKE_SPEED:
            strokes.append((float(time[first]), float(time[last])))
    return strokes


def _size(places: Array) -> float:
    """The greatest width of a path, tried every 15°."""
    angles = np.radians(np.arange(0, 180, 15))
    seen = places[np.isfinite(places[:, 0])]
    return float(np.ptp(seen @ [np.cos(angles), np.sin(angles)], axis=0).max()) if len(seen) else 0.0
