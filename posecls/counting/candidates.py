"""Movements that might be repetitions of an exercise, and how well each fits it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.embedding import Features
from posecls.classification.neighbours import distances_between, neighbours_for, unit
from posecls.core.geometry import trunk_vectors
from posecls.core.poses import Array
from posecls.core.samples import SHOULDER_TRAVEL, Exercise
from posecls.core.skeleton import SHOULDERS
from posecls.counting.counter import Swing, find_swings
from posecls.counting.phase import PhasedPoses

MAX_REP_SECONDS = 30.0  # anything slower is two changes of posture
HOPELESS_DISTANCE = 0.75  # no movement with its ends this far from the samples is worth judging
TURN_SHARE = 0.3  # of a swing: this near its peak, the body is at the turn
DIRECTION_WEIGHT = 0.6  # cost of a movement at right angles to the exercise's
FULL_ENOUGH = 0.65  # of the exercise's usual movement; less than this begins to cost
SMALLNESS_WEIGHT = 0.8
# By how many torso lengths the shoulders went the right way, or moved when they should stay.
# This is all that tells a pull-up from a press, and a long way is evidence that no walk or gesture gives.
TRAVEL_COST = ((-0.25, 0.25, 0.9), (0.3, 0, -0.18))
WHOLE_BODY_TRAVEL = (0.35, 0.7)
STAY_COST = ((0.25, 0.75), (0, 0.3))
# By the share of the exercise's movement that is on visible joints: with no legs in view, a raise is no jack.
UNSEEN_COST = ((0, 0.4, 0.9), (0.35, 0.06, 0))
RHYTHM_BONUS = 0.3  # in fit: a poorly seen movement that repeats steadily is likelier an exercise
ALIKE_COSINES = (0.7, 0.95)  # between two movements, from unlike to the same
CLEAN_COST = 0.25  # of a clearly filmed repetition
UPRIGHT_LIMIT = 0.63  # the cost from which an upright movement is something else
LYING_LIMIT = 0.95  # BlazePose is far less exact on lying bodies, and little in daily life resembles their exercises
LYING_TILT = (25, 50)  # degrees of the trunk from upright, over which the one limit becomes the other


class Candidate(NamedTuple):
    """fit: 1 for a clean repetition, below 0 for something else. amount: 1 is the exercise's usual movement.

    rise: torso lengths by which the shoulders are higher at the turn.
    whole_body: 1 if the body lies, or rises or sinks far; 0 if it stands where it is, as in a gesture.
    """

    scene: PhasedPoses
    exercise: Exercise
    swing: Swing
    fit: float
    amount: float
    rise: float
    whole_body: float

    @property
    def start(self) -> float:
        return float(self.scene.poses.time[self.swing.start])

    @property
    def end(self) -> float:
        return float(self.scene.poses.time[self.swing.end])

    @property
    def seconds_at_turn(self) -> float:
        rows = _rows_at_turn(self.swing, self.scene.phase_of(self.exercise))
        return float(np.ptp(self.scene.poses.time[rows]))

    @property
    def swing_sizes(self) -> tuple[float, float]:
        """How far the phase went out, and how far it came back."""
        before, turn, after = self.scene.phase_of(self.exercise)[[self.swing.before, self.swing.turn, self.swing.after]]
        return turn - before, turn - after


def find_candidates(scene: PhasedPoses, exercise: Exercise) -> list[Candidate]:
    if exercise.start is None:
        return [found for start in ("up", "down") for found in find_candidates(scene, exercise._replace(start=start))]
    time = scene.poses.time
    to_ends = [scene.distance_to(label) for label in exercise.labels]
    if to_ends[0].min() + to_ends[1].min() > 2 * HOPELESS_DISTANCE:
        return []
    phase = scene.phase_of(exercise)
    swings = [
        swing
        for swing in find_swings(time, phase)
        if time[swing.end] - time[swing.start] <= MAX_REP_SECONDS
        and to_ends[0][swing.before] + to_ends[1][swing.turn] <= 2 * HOPELESS_DISTANCE
    ]
    if not swings:
        return []
    _, turn, _, before, after = np.array(swings).T
    # A repetition is judged by its clearest moments, since the model slips most at the extremes.
    clearer_end = np.choose(to_ends[0][after] < to_ends[0][before], [before, after])
    clearest_turn = np.array([_clearest_turn(swing, phase, to_ends[1]) for swing in swings])
    start, peak = scene.features.take(clearer_end), scene.features.take(clearest_turn)
    trust = np.minimum(start.trust, peak.trust)
    start, peak = Features(start.vectors, trust), Features(peak.vectors, trust)
    to_start, to_turn, expected = _nearest_pairs(scene, exercise, start, peak)
    moved = unit(peak.vectors, trust) - unit(start.vectors, trust)
    along, moved_squared, expected_squared = (
        np.maximum((a * b * trust).sum(axis=(1, 2)), 1e-9)
        for a, b in ((moved, expected), (moved, moved), (expected, expected))
    )
    amount = along / expected_squared
    back = np.maximum(to_ends[0][before], to_ends[0][after])
    cost = (to_start + back) / 4 + to_turn / 2
    cost += DIRECTION_WEIGHT * (1 - along / np.sqrt(moved_squared * expected_squared))
    cost += SMALLNESS_WEIGHT * np.maximum(FULL_ENOUGH - amount, 0)
    seen = expected_squared / np.maximum((expected**2 * trust.any(axis=1, keepdims=True)).sum(axis=(1, 2)), 1e-9)
    cost += np.interp(seen, *UNSEEN_COST)
    points = scene.poses.points[np.stack([before, turn, after])]
    shoulders = points[:, :, SHOULDERS].mean(axis=2)
    trunk = trunk_vectors(points)
    rise, way = _rise(shoulders, trunk), SHOULDER_TRAVEL.get(exercise.shoulders or "")
    if way is None:  # samples do not say which way, so any long way is the same evidence
        cost += np.minimum(np.interp(np.abs(rise), *TRAVEL_COST), 0)
    else:
        cost += np.interp(way * rise, *TRAVEL_COST) if way else np.interp(np.abs(rise), *STAY_COST)
    tilt = np.degrees(np.arctan2(np.hypot(trunk[:2, :, 0], trunk[:2, :, 2]), -trunk[:2, :, 1])).mean(axis=0)
    lying = np.interp(tilt, LYING_TILT, (0, 1))
    limit = UPRIGHT_LIMIT + lying * (LYING_LIMIT - UPRIGHT_LIMIT)
    fit = (limit - cost) / (limit - CLEAN_COST)
    fit += RHYTHM_BONUS * np.clip(1 - fit, 0, 1) * _rhythm(time, swings, moved, trust, rise * (way or 0))
    rows = zip(
        swings,
        fit.tolist(),
        amount.tolist(),
        rise.tolist(),
        np.maximum(lying, np.interp(np.abs(rise), WHOLE_BODY_TRAVEL, (0, 1))).tolist(),
        strict=True,
    )
    return [Candidate(scene, exercise, *row) for row in rows]


def _rows_at_turn(swing: Swing, phase: Array) -> Array:
    rows = np.arange(swing.start, swing.end + 1)
    return rows[phase[rows] >= phase[swing.turn] - TURN_SHARE * (phase[swing.turn] - phase[swing.start])]


def _clearest_turn(swing: Swing, phase: Array, to_turn: Array) -> int:
    rows = _rows_at_turn(swing, phase)
    return int(rows[to_turn[rows].argmin()])


def _nearest_pairs(
    scene: PhasedPoses, exercise: Exercise, start: Features, peak: Features
) -> tuple[Array, Array, Array]:
    """The distances to the nearest start and turn samples, and the movement between those samples."""
    samples = [scene.samples_index.neighbours.members(label) for label in exercise.labels]
    distances = [distances_between(seen, known) for seen, known in zip((start, peak), samples, strict=True)]
    # Generated samples come in pairs that share a build, a style and a camera, as a real repetition's ends do.
    ranks = [distances[0] + distances[1]] * 2 if exercise.name in scene.samples_index.described else distances
    means, ends = [], []
    for known, distance, rank in zip(samples, distances, ranks, strict=True):
        count = neighbours_for(len(known) // len(scene.samples_index.neighbours.vectors))
        nearest = np.argpartition(rank, count - 1, axis=1)[:, :count]
        means.append(np.take_along_axis(distance, nearest, axis=1).mean(axis=1))
        ends.append(unit(known[nearest], start.trust[:, None]).mean(axis=1))
    return means[0], means[1], ends[1] - ends[0]


def _rhythm(time: Array, swings: list[Swing], moved: Array, trust: Array, travel: Array) -> Array:
    """0 to 1: how closely each movement repeats those beside it, in its limbs or in how far the body went."""
    start, _, end, _, _ = time[np.array(swings).T]
    lasts = end - start
    shared = np.minimum(trust[1:], trust[:-1])
    cosine = (unit(moved[1:], shared) * unit(moved[:-1], shared) * shared).sum(axis=(1, 2))
    same_travel = np.interp(np.minimum(travel[1:], travel[:-1]), WHOLE_BODY_TRAVEL, (0, 1))
    brisk = start[1:] - end[:-1] <= lasts[1:] + lasts[:-1]
    alike = np.pad(np.maximum(np.interp(cosine, ALIKE_COSINES, (0, 1)), same_travel) * brisk, 1)
    return (alike[1:] + alike[:-1] + np.maximum(alike[1:], alike[:-1])) / 3


def _rise(shoulders: Array, trunk: Array) -> Array:
    """Torso lengths by which the shoulders are higher at the turn. Both arrays are (3, n, 3): before, turn, after."""
    height = -shoulders[:, :, 1]
    torso = np.maximum(np.linalg.norm(trunk, axis=2).mean(axis=0), 1e-9)
    return np.nan_to_num((height[1] - (height[0] + height[2]) / 2) / torso)
