"""Recordings with their swings, and which of those are the repetitions."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cache

import numpy as np
from labelled import Clip, poses_of

import posecls
from posecls.classification.cleaning import clean
from posecls.classification.library import load_library
from posecls.classification.movement import REVERSAL, Movements
from posecls.classification.movement_index import Matches, MovementIndex
from posecls.core.people import choose_people
from posecls.counting.context import Candidates
from posecls.counting.evidence import movements_of, own_evidence
from posecls.counting.proposals import propose
from posecls.counting.scorer import Evidence
from posecls.counting.sequence import Sequences
from posecls.counting.series import Series
from posecls.counting.swings import ARRIVAL, DEPARTURE, END, START, Swings

LIBRARY = load_library("exercises")
MAX_RESTING_SECONDS = 1.3  # a repetition of an alternating move that is quicker leaves no rest between the sides


@dataclass(eq=False)
class Example:
    """`true` are the swings that are repetitions. `invented` marks an excerpt or generated motion."""

    clip: Clip
    series: Series
    swings: Swings
    movements: Movements
    evidence: Evidence
    true: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    in_pairs: bool = False
    invented: bool = False
    first_look: np.ndarray | None = None
    kept: np.ndarray | None = None
    matches: Matches | None = None

    @classmethod
    def of(cls, clip: Clip, poses: posecls.Poses) -> Example | None:
        if not (proposed := propose(poses)):
            return None
        movements = movements_of(proposed[0], proposed[1].rows)
        return cls(clip, *proposed, movements, own_evidence(*proposed, movements))

    @property
    def names(self) -> list[str]:
        return [name for name, _ in self.clip.noted_sets] if self.clip.kind == "mixed" else [self.clip.exercise]

    @property
    def times(self) -> np.ndarray:
        """(n, 3) seconds of each swing's start, turn and end."""
        rows = self.swings.rows
        return self.series.time[np.column_stack([rows[:, START], self.swings.middle.astype(int), rows[:, END]])]

    def unlabelled(self) -> np.ndarray:
        """RepCount's labellers marked each repetition, but skipped some stretches."""
        bounds = np.array(self.clip.label("bounds").split(), float).reshape(-1, 2) / float(self.clip.label("fps") or 30)
        turn = self.times[:, 1:2]
        return ~((bounds[:, 0] - 0.2 <= turn) & (turn <= bounds[:, 1] + 0.2)).any(axis=1) & bool(len(bounds))

    def targets(self) -> tuple[np.ndarray, np.ndarray]:
        """1 for a repetition, and a weight, which is 0 for another fair reading of the same movement."""
        rows, middle = self.swings.rows, self.swings.middle
        length = rows[:, END] - rows[:, START]
        fair = np.zeros(len(rows), bool)
        for one in self.true:
            fair |= (np.abs(middle - middle[one]) <= length[one] / 4) & (np.abs(np.log(length / length[one])) < 0.45)
        for one, later in zip(self.true, self.true[1:], strict=False):
            if rows[later, START] - rows[one, END] < 2 * length[one]:  # from turn to turn
                from_one = np.abs(rows[:, START] - rows[one, DEPARTURE]) < 0.3 * length[one]
                fair |= from_one & (np.abs(rows[:, END] - rows[later, ARRIVAL]) < 0.3 * length[later])
        if self.in_pairs and len(self.true):
            fair |= (
                (length < 0.7 * np.median(length[self.true]))
                | (middle < middle[self.true[0]])
                | (middle > middle[self.true[-1]])
            )
        targets = np.isin(np.arange(len(rows)), self.true)
        return targets, np.where(targets, 1.5, ~fair * np.where(self.unlabelled(), 0.4, 1))


def main_person(clip: Clip) -> posecls.Poses:
    poses = choose_people(clip.path, poses_of(clip), None)
    return clean(poses[poses.found])


def label(example: Example, prior: np.ndarray | float = 0.0) -> Example:
    """The labels give only a count, so the repetitions are taken to be that many swings that best resemble each other
    and the exercise. `prior` is in log-odds, from an earlier fit that did not see this recording's source.
    """
    counts, evidence = example.clip.counts, example.evidence
    if not max(counts):
        return example
    exercise = LIBRARY.exercises.get(example.clip.exercise)
    example.in_pairs = bool(
        exercise and exercise.alternates and np.ptp(example.series.time) / counts[0] < MAX_RESTING_SECONDS
    )
    if example.in_pairs:
        counts = counts[0] // 2, (counts[0] - 1) // 2
    scores = np.log(evidence["weight"] + 0.02) + 1.1 * np.log(evidence["size"] + 0.03) + 2 * evidence["rhythm_twice"]
    scores += 3 * evidence["clarity"] * np.exp(-4 * (evidence["share_of_period"] + 0.15) ** 2)
    scores -= 1.5 * evidence["ends_elsewhere"].clip(max=1.5) + 2 * evidence["detour"].clip(max=1)
    scores += prior - 0.4 * np.abs(evidence["wavering"] - 2) - 20 * example.unlabelled()
    kept = np.flatnonzero(scores >= np.quantile(scores, 0.4 * (len(scores) > 60)))
    movements, scores = example.movements.take(kept), scores[kept]
    sequences = Sequences(Candidates(example.swings.take(kept), movements, {}, scores, None))
    readings = [scores]
    if set(example.names) <= set(LIBRARY.exercises) and example.clip.folder != "repcount":
        index = _index_of(tuple(example.names))
        costs = [
            index.match(movements._replace(values=movements.values * way)).cost.min(axis=1) for way in (1, REVERSAL)
        ]
        forwards, backwards = costs / np.maximum(movements.trust.mean(axis=1), 0.1)
        readings = [
            scores
            - 0.04 * (ours - np.quantile(np.minimum(ours, theirs), 0.1))
            - 0.05 * (ours - theirs).clip(0, 30)
            - price
            for ours, theirs, price in ((forwards, backwards, 0), (backwards, forwards, 0.5))
        ]
        readings = [np.maximum(*readings)] if example.clip.kind == "mixed" else readings
    options = [(_exactly(sequences, reading, counts), reading) for reading in readings]
    chosen, _ = max(options, key=lambda one: (one[1][one[0]].sum() - 5 * _miss(one[0], counts)) / max(len(one[0]), 1))
    example.true = kept[chosen]
    return example


@cache
def _index_of(names: tuple[str, ...]) -> MovementIndex:
    prototypes = LIBRARY.movements.prototypes
    return MovementIndex(prototypes.take(np.isin(prototypes.names, names)), either_way=False)


def _miss(chosen: np.ndarray, counts: tuple[int, ...]) -> int:
    return min(abs(len(chosen) - count) for count in counts)


def _exactly(sequences: Sequences, scores: np.ndarray, counts: tuple[int, ...]) -> np.ndarray:
    """The best sequence of that length, found by bisection on a bonus for each swing."""
    low, high, tried = -10.0, 12.0, []
    while len(tried) < 11 and not (tried and len(tried[-1][1]) == counts[0]):
        bonus = (low + high) / 2
        tried.append((abs(bonus), sequences.best(scores + bonus, 4)))
        low, high = (bonus, high) if len(tried[-1][1]) < counts[0] else (low, bonus)
    return min(tried, key=lambda one: (_miss(one[1], counts), one[0]))[1]
