"""A set's samples, taken from the recording at the starts and turns of its surest swings."""

from __future__ import annotations

import numpy as np

from posecls.classification.movement import PARTNERS, likeness, likeness_from_any_camera, likeness_on_other_side
from posecls.classification.movement_index import MovementIndex
from posecls.core.poses import Array
from posecls.counting.discovery import Run
from posecls.counting.series import Series, shape_of, shape_trust
from posecls.counting.stream import SetSamples, plain_metric
from posecls.counting.swings import Swings

MIN_WORTH_SHARE = 0.4  # of the run's median worth
FORWARDS_SAY = 2  # in which way round a run is read, for a swing that starts where the exercise's file says
BLEND_SHARPNESS = 1.5  # the power of their likeness by which crossing swings are averaged
OFF_THE_WAY_WEIGHT = 0.03  # of a squared distance at right angles to a crossing movement


def own_samples(run: Run, series: Series, index: MovementIndex | None) -> SetSamples:
    rows, crossing = _typical_swings(run, index)
    sure, naming = run.sure.take(rows), run.naming
    swings, sides, alternates = sure.swings, np.zeros(len(rows)), False
    if index and naming.name in index.names:
        nearest = index.nearest(sure.vectors, naming.name)
        naming = naming._replace(starts_up=bool(nearest.starts_up.mean() >= 0.5))
        sides, alternates = np.sign(nearest.side), index.alternates[index.names.index(naming.name)]

    # Moves that cross from side to side are quick, and so each of their poses is unsure.
    blend = likeness(sure.movements, sure.movements) ** BLEND_SHARPNESS if crossing else np.eye(len(rows))
    poses = shape_of(series.points_at(_moments(swings)))
    poses = np.einsum("ab,mbjk->majk", blend / blend.sum(axis=1, keepdims=True), poses)
    start, going, turn, coming, end = poses[:5]
    weights = shape_trust(series.trust_at(swings.turn)).mean(axis=0)
    # A moving camera changes the height too, so the more that the limbs show, the less it counts.
    weights[-1] /= 1 + np.median(np.linalg.norm(((turn - start) * weights)[:, :-1], axis=(1, 2))) / series.size
    if crossing:  # the swing's ends are the other side's turn, and the exercise's start is half way
        starts, turns, sides = [going, coming, (start + turn) / 2], [turn, start, end], np.r_[sides, -sides, -sides]
        metric = _along_the_way(np.concatenate([turn - start, turn - end]), weights)
    else:
        starts, turns, metric = [start, end], [turn], plain_metric(weights)
        if alternates:  # the sure swings may all be of one side
            other_way = (turn - start)[:, [*PARTNERS, -1]]
            turns, sides = [turn, start + other_way, start + other_way * (-1, 1)], np.r_[sides, -sides, -sides]
    reach = float(np.median(np.linalg.norm((turn - starts[0]) * weights, axis=(1, 2))))
    seconds = float(np.median(swings.seconds)) / (2 if crossing else 1)
    along = np.concatenate([*poses, *starts, *turns])
    return SetSamples(
        naming, np.concatenate(starts), np.concatenate(turns), along, sides, weights, metric, reach, seconds
    )


def _typical_swings(run: Run, index: MovementIndex | None) -> tuple[Array, bool]:
    """Keep the surer swings that are read as most of the run is. Also say whether they cross from side to side."""
    movements, worth = run.sure.movements, run.verdicts.worth
    forwards, backwards = (likeness_from_any_camera(movements, way) for way in (movements, movements.reversed()))
    crossing = np.maximum(forwards, backwards) ** 2 @ np.tanh(run.verdicts.both_sides / 4) > 0
    most_cross = bool(2 * crossing.sum() >= (~crossing).sum())  # each of those is two repetitions
    say = worth
    if index and run.naming.name in index.names:
        matches, column = index.match(run.sure.vectors), index.names.index(run.naming.name)
        say = worth * np.where(matches.forwards[:, column] > matches.backwards[:, column], FORWARDS_SAY, 1)
    same_way_round = np.maximum(forwards, likeness_on_other_side(movements, movements)) @ say > backwards @ say
    alike = crossing == most_cross
    typical = alike & ((run.verdicts.both_sides > 0) if most_cross else same_way_round)
    rows = np.flatnonzero(typical if typical.any() else alike)
    return rows[worth[rows] >= MIN_WORTH_SHARE * np.median(worth[rows])], most_cross


def _moments(swings: Swings) -> Array:
    """(9, n) seconds: the start, half way out, the turn, half way back and the end, and then the quarters."""
    quarters = swings.leaving, swings.arriving, swings.departing, swings.returning
    return np.array([swings.start, swings.going, swings.turn, swings.coming, swings.end, *quarters])


def _along_the_way(ways: Array, weights: Array) -> Array:
    """A metric that stresses the directions in which the body moves, by their principal components."""
    flat = (ways * weights).reshape(len(ways), -1)
    spread, directions = np.linalg.eigh(flat.T @ flat)
    stress = OFF_THE_WAY_WEIGHT + (1 - OFF_THE_WAY_WEIGHT) * (spread / spread.max()).clip(0)
    return plain_metric(weights) @ directions * np.sqrt(stress)
