"""What speaks for or against a swing being a repetition."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import HIP_PLACES, Movements, body_size, likeness, likeness_on_other_side
from posecls.classification.movement_index import Matches, MovementIndex
from posecls.core.poses import Array
from posecls.counting.series import Series, shape_of, shape_trust
from posecls.counting.swings import Swings, find_swings, movements_of

STEPS = 7  # poses that are looked at on each way, and at the turn
EDGE_SECONDS = 0.5  # a swing this near an end of the recording may be cut short
MAX_ELSEWHERE = 1.7  # times its way to the turn: a swing that ends farther from where it began is no repetition
FLOOR = 0.01  # added before a logarithm is taken


class Candidates(NamedTuple):
    """Swings, with what is known of each.

    Attributes:
        evidence: (n, k) for the judge.
        activity: (n,) the summed strength of all swings so far: a clock that stands still during a rest.
        vectors: (n, d) the embedded movements, once they are looked up in a library.
        fit: (n,) the similarity to that library's nearest exercise.
    """

    swings: Swings
    movements: Movements
    evidence: Array
    activity: Array
    vectors: Array
    fit: Array

    @classmethod
    def from_series(cls, series: Series) -> Candidates:
        swings = find_swings(series)
        activity, returning = np.cumsum(swings.strength**2), _returns(series, swings)
        swings, count = swings.take(returning), returning.sum()
        movements = movements_of(series, swings)
        evidence = _path_evidence(series, swings, movements)
        return cls(swings, movements, evidence, activity[returning], np.zeros((count, 0)), np.zeros(count))

    def take(self, rows: slice | Array) -> Candidates:
        _, _, *columns = self
        return Candidates(self.swings.take(rows), self.movements.take(rows), *(column[rows] for column in columns))


def look_up(candidates: Candidates, index: MovementIndex | None, *, anything: bool) -> Candidates:
    """Add how well each swing fits an exercise, and an everyday movement unless `anything` that repeats counts."""
    count = len(candidates.fit)
    fits = np.zeros((count, len(Matches._fields) + 2))
    if index:
        vectors = index.embed(candidates.movements)
        matches = index.match(vectors)
        similarities = [reading[:, index.is_exercise] for reading in matches]
        similarities.append(matches.similarity[:, index.is_exercise & index.alternates])
        similarities.append(matches.similarity[:, ~index.is_exercise & (not anything)])
        fits = 3 * np.column_stack([part.max(axis=1, initial=0) for part in similarities]) ** 2
        candidates = candidates._replace(vectors=vectors, fit=fits[:, :-1].max(axis=1))
    asked = np.tile([index is not None, anything], (count, 1))
    return candidates._replace(evidence=np.column_stack([candidates.evidence, fits, asked]).astype(np.float32))


def pair_evidence(candidates: Candidates) -> Array:
    """(n, n, k): how the swing of each column relates to that of each row."""
    swings, movements, vectors = candidates.swings, candidates.movements, candidates.vectors

    def difference(values: Array) -> Array:
        return values - values[:, None]

    length = (swings.returning - swings.leaving)[:, None]
    shared = np.minimum.outer(swings.returning, swings.returning) - np.maximum.outer(swings.leaving, swings.leaving)
    evidence = {
        "alike": 3 * likeness(movements, movements),
        "alike on the other side": 3 * likeness_on_other_side(movements, movements),
        "alike backwards": 3 * likeness(movements, movements.reversed()),
        "same exercise": 3 * (vectors @ vectors.T).clip(0) ** 2,
        "covers ours": 2 * (shared / length).clip(0),
        "lies within ours": 2 * (shared / length.T).clip(0),
        "later": np.sign(difference(swings.turn)),
        "activity between": np.log1p(np.abs(difference(candidates.activity)) / swings.strength[:, None] ** 2) - 1,
        "follows at once": 2 * np.exp(shared.clip(max=0) / swings.seconds[:, None]),
        "larger": 2 * difference(np.log(movements.size + FLOOR)),
        "stronger": difference(np.log(swings.strength)),
        "steadier": 4 * difference(swings.rhythm),
        "slower": 2 * difference(np.log(swings.seconds + 0.2)),
        "fits better": difference(candidates.fit),
    }
    return np.stack(list(evidence.values()), axis=2, dtype=np.float32).clip(-4, 4)


def _returns(series: Series, swings: Swings) -> Array:
    """Mark the swings in which the whole body comes back, and not one signal alone."""
    start, turn, end = shape_of(series.points_at(np.array([swings.start, swings.turn, swings.end])))
    weights = np.sqrt(shape_trust(series.trust_at(swings.turn)))
    apart, way = (np.linalg.norm(move * weights, axis=(1, 2)) for move in (end - start, turn - (start + end) / 2))
    return np.asarray(apart < MAX_ELSEWHERE * way)


def _path_evidence(series: Series, swings: Swings, movements: Movements) -> Array:
    """Lengths are shares of the swing's own way, or of the body's size."""
    moments = [swings.start, swings.arriving, swings.departing, swings.end]
    times = np.linspace(moments[:-1], moments[1:], STEPS, axis=2).transpose(1, 0, 2).reshape(-1, 3 * STEPS)
    points = series.points_at(np.column_stack([times, swings.turn]))[..., :2]
    first_and_last = shape_of(series.points[[0, -1]])
    weights = np.sqrt(shape_trust(movements.trust))[:, None]
    shapes = (shape_of(points) * weights).reshape(*points.shape[:2], 2 * weights.shape[2])
    path, start, end, turn = shapes[:, :-1], shapes[:, 0], shapes[:, -2], shapes[:, -1]
    way = turn - (start + end) / 2
    length = np.linalg.norm(way, axis=1) + 1e-6
    moved = (path - (start + end)[:, None] / 2) / length[:, None, None]
    progress = np.einsum("nkd,nd->nk", moved, way / length[:, None])
    detour = np.sqrt(((moved**2).sum(axis=2) - progress**2).clip(0))
    steps = np.linalg.norm(np.diff(moved, axis=1), axis=2)

    around = (first_and_last * weights).reshape(len(way), 2, way.shape[1]) - (start + end)[:, None] / 2
    at_first, at_last = np.einsum("nkd,nd->kn", around, way / length[:, None] ** 2).clip(-0.5, 1.5)

    ends = points[:, [0, -2]]
    sizes, hips = body_size(ends), ends[:, :, HIP_PLACES].mean(axis=2)
    reach, seen = np.linalg.norm(movements.change[:, :, :2], axis=2), movements.trust[:, :, 0]
    trunk = (movements.start + movements.turn)[:, 1:3].mean(axis=1)
    ratios = {
        "size": movements.size / 0.2,
        "largest joint": (reach * seen).max(axis=1),
        "rise": np.abs(movements.rise),
        "seconds": swings.seconds / 2,
        "strength": swings.strength / 2,
        "agreement": swings.agreement / 10,
        "skew": (swings.arriving - swings.leaving + 0.05) / (swings.returning - swings.departing + 0.05),
        "at the turn": np.minimum((swings.departing - swings.arriving) / swings.seconds, 1.5),
        "ends elsewhere": np.linalg.norm(end - start, axis=1) / length,
        "detour": detour.mean(axis=1),
        "wavering": np.abs(np.diff(progress, axis=1)).sum(axis=1) / 2,
        "path": steps.sum(axis=1) / 2,
        "roughness": np.linalg.norm(np.diff(moved, 2, axis=1), axis=2).mean(axis=1),
        "walked": np.linalg.norm(hips[:, 1] - hips[:, 0], axis=1) / sizes.mean(axis=1),
        "zoomed": np.abs(np.log(sizes[:, 1] / sizes[:, 0])),
    }
    others = {
        "balance": swings.balance,
        "rhythm": 4 * swings.rhythm,
        "overshoot": np.tanh(progress.max(axis=1) - 1),
        "sags at the turn": np.tanh(1 - progress[:, STEPS : 2 * STEPS].min(axis=1)),
        "seen share": (reach**2 * seen).sum(axis=1) / ((reach**2).sum(axis=1) + 1e-9),
        "legs seen": seen[:, -4:].mean(axis=1),
        "lying": np.abs(np.arctan2(trunk[:, 0], -trunk[:, 1])),
        "side to side": 3 * _symmetry(movements),
        "recording begins at the turn": at_first,
        "recording ends at the turn": at_last,
        "cut at the start": np.exp((series.time[0] - swings.start) / EDGE_SECONDS),
        "cut at the end": np.exp((swings.end - series.time[-1]) / EDGE_SECONDS),
    }
    logarithms = np.log(np.column_stack(list(ratios.values())) + FLOOR)
    return np.column_stack([logarithms, *others.values()]).clip(-5, 5).astype(np.float32)


def _symmetry(movements: Movements) -> Array:
    """(n,) near 1 where the turn is the start with the other side, as in marching."""
    weight = movements.trust[:, :, :2]
    apart = [
        ((movements.turn - other.start)[:, :, :2] ** 2 * weight).sum(axis=(1, 2))
        for other in (movements.mirrored(), movements.exchanged(), movements)
    ]
    return np.exp(-2 * np.minimum(apart[0], apart[1]) / (apart[2] + 1e-6))
