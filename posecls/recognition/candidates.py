"""Movements that might be repetitions of an exercise, and how well each fits it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.poses import Array
from posecls.recognition.counter import Swing, find_swings
from posecls.recognition.embedding import Features
from posecls.recognition.neighbours import distances_between, neighbours_for, unit
from posecls.recognition.scene import Scene
from posecls.samples import SHOULDER_TRAVEL, Exercise
from posecls.skeleton import DEPTH_EXAGGERATION, HIPS, SHOULDERS

MAX_REP_SECONDS = 30.0  # anything slower is two changes of posture
HOPELESS_DISTANCE = 0.75  # no movement with its ends this far from the samples is worth judging
DIRECTION_WEIGHT = 0.6  # cost of a movement at right angles to the exercise's
FULL_ENOUGH = 0.65  # of the exercise's usual movement; less than this begins to cost
SMALLNESS_WEIGHT = 0.8
CLEAR_TRAVEL = 0.25  # torso lengths: shoulders that move this far in the picture have risen or sunk
TRAVEL_WEIGHT = 0.3  # cost of shoulders that go the wrong way: all that tells a pull-up from a press
# By the share of the exercise's movement that is on visible joints: with no legs in view, a raise is no jack.
UNSEEN_COST = ((0, 0.4, 0.9), (0.35, 0.06, 0))
RHYTHM_BONUS = 0.3  # in fit: a poorly seen movement that repeats steadily is likelier an exercise
ALIKE_COSINES = (0.7, 0.95)  # between two movements, from unlike to the same
CLEAN_COST = 0.25  # of a clearly filmed repetition
UPRIGHT_LIMIT = 0.6  # the cost from which an upright movement is something else
LYING_LIMIT = 0.95  # BlazePose is far less exact on lying bodies, and little in daily life resembles their exercises
LYING_TILT = (25, 50)  # degrees of the trunk from upright, over which the one limit becomes the other


class Candidate(NamedTuple):
    """fit: 1 for a clean repetition, below 0 for something else. amount: 1 is the exercise's usual movement.

    lying: 0 for an upright body, 1 for a lying one.
    """

    scene: Scene
    exercise: Exercise
    swing: Swing
    fit: float
    amount: float
    lying: float

    @property
    def start(self) -> float:
        return float(self.scene.poses.time[self.swing.start])

    @property
    def end(self) -> float:
        return float(self.scene.poses.time[self.swing.end])


def find_candidates(scene: Scene, exercise: Exercise) -> list[Candidate]:
    if exercise.start is None:
        return [found for start in ("up", "down") for found in find_candidates(scene, exercise._replace(start=start))]
    time = scene.poses.time
    to_ends = [scene.distance_to(label) for label in exercise.labels]
    if to_ends[0].min() + to_ends[1].min() > 2 * HOPELESS_DISTANCE:
        return []
    swings = [
        swing
        for swing in find_swings(time, scene.phase_of(exercise))
        if time[swing.end] - time[swing.start] <= MAX_REP_SECONDS
        and to_ends[0][swing.before] + to_ends[1][swing.turn] <= 2 * HOPELESS_DISTANCE
    ]
    if not swings:
        return []
    _, turn, _, before, after = np.array(swings).T
    start, peak = scene.features.take(before), scene.features.take(turn)
    trust = np.minimum(start.trust, peak.trust)
    start, peak = Features(start.vectors, trust), Features(peak.vectors, trust)
    to_start, to_turn, expected = _nearest_pairs(scene, exercise, start, peak)
    moved = unit(peak.vectors, trust) - unit(start.vectors, trust)
    along, moved_squared, expected_squared = (
        np.maximum((a * b * trust).sum(axis=(1, 2)), 1e-9)
        for a, b in ((moved, expected), (moved, moved), (expected, expected))
    )
    amount = along / expected_squared
    back = to_ends[0][after]
    cost = (to_start + back) / 4 + to_turn / 2
    cost += DIRECTION_WEIGHT * (1 - along / np.sqrt(moved_squared * expected_squared))
    cost += SMALLNESS_WEIGHT * np.maximum(FULL_ENOUGH - amount, 0)
    seen = expected_squared / np.maximum((expected**2 * trust.any(axis=1, keepdims=True)).sum(axis=(1, 2)), 1e-9)
    cost += np.interp(seen, *UNSEEN_COST)
    points = scene.poses.points[np.stack([before, turn, after])]
    shoulders = points[:, :, SHOULDERS].mean(axis=2)
    trunk = np.nan_to_num(shoulders - points[:, :, HIPS].mean(axis=2)) / (1, 1, DEPTH_EXAGGERATION)
    if exercise.shoulders:
        cost += TRAVEL_WEIGHT * _wrong_travel(shoulders, trunk, SHOULDER_TRAVEL[exercise.shoulders])
    tilt = np.degrees(np.arctan2(np.hypot(trunk[:2, :, 0], trunk[:2, :, 2]), -trunk[:2, :, 1])).mean(axis=0)
    lying = np.interp(tilt, LYING_TILT, (0, 1))
    limit = UPRIGHT_LIMIT + lying * (LYING_LIMIT - UPRIGHT_LIMIT)
    fit = (limit - cost) / (limit - CLEAN_COST)
    fit += RHYTHM_BONUS * np.clip(1 - fit, 0, 1) * _rhythm(time, swings, moved, trust)
    rows = zip(swings, fit.tolist(), amount.tolist(), lying.tolist(), strict=True)
    return [Candidate(scene, exercise, *row) for row in rows]


def _nearest_pairs(scene: Scene, exercise: Exercise, start: Features, peak: Features) -> tuple[Array, Array, Array]:
    """The distances to the nearest start and turn samples, and the movement between those samples."""
    samples = [scene.recogniser.neighbours.members(label) for label in exercise.labels]
    distances = [distances_between(seen, known) for seen, known in zip((start, peak), samples, strict=True)]
    # Generated samples come in pairs that share a build, a style and a camera, as a real repetition's ends do.
    ranks = [distances[0] + distances[1]] * 2 if exercise.name in scene.recogniser.described else distances
    means, ends = [], []
    for known, distance, rank in zip(samples, distances, ranks, strict=True):
        count = neighbours_for(len(known) // len(scene.recogniser.neighbours.vectors))
        nearest = np.argpartition(rank, count - 1, axis=1)[:, :count]
        means.append(np.take_along_axis(distance, nearest, axis=1).mean(axis=1))
        ends.append(unit(known[nearest], start.trust[:, None]).mean(axis=1))
    return means[0], means[1], ends[1] - ends[0]


def _rhythm(time: Array, swings: list[Swing], moved: Array, trust: Array) -> Array:
    """0 to 1: how closely each movement repeats the ones before and after it, with no long pause between."""
    start, _, end, _, _ = time[np.array(swings).T]
    lasts = end - start
    shared = np.minimum(trust[1:], trust[:-1])
    cosine = (unit(moved[1:], shared) * unit(moved[:-1], shared) * shared).sum(axis=(1, 2))
    brisk = start[1:] - end[:-1] <= np.minimum(lasts[1:], lasts[:-1])
    alike = np.pad(np.interp(cosine, ALIKE_COSINES, (0, 1)) * brisk, 1)
    return (alike[1:] + alike[:-1]) / 2


def _wrong_travel(shoulders: Array, trunk: Array, expected: int) -> Array:
    """0 to 1: how wrongly the shoulders moved in the picture, which the embedding cannot see.

    Both arrays are (3, n, 3): before, at the turn, and after.
    """
    height = -shoulders[:, :, 1]
    torso = np.maximum(np.linalg.norm(trunk, axis=2).mean(axis=0), 1e-9)
    rise = (height[1] - (height[0] + height[2]) / 2) / torso / CLEAR_TRAVEL
    wrong = (1 - expected * rise) / 2 if expected else (np.abs(rise) - 1) / 2
    return np.nan_to_num(np.clip(wrong, 0, 1))
