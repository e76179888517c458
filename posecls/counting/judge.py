"""Picking the swings that are surely repetitions, by a small fitted network."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.fitted import Weights, run_layers
from posecls.core.poses import Array
from posecls.counting.evidence import Candidates, pair_evidence
from posecls.counting.swings import Swings

MIN_LOG_ODDS = -5.0  # a swing that is less likely by itself is not compared with others
NEIGHBOURS = 20  # likely swings on either side that have a say
ROUNDS = 2  # of hearing the neighbours
BLOCK = 64  # swings at a time, so that the work grows only with the recording's length


class Verdicts(NamedTuple):
    """Each field is (n,) in log-odds.

    Attributes:
        repetition: That the swing is one.
        both_sides: That it is two, going from one side's turn to the other's and back.
        worth: What it adds to a choice of swings that do not overlap.
    """

    repetition: Array
    both_sides: Array
    worth: Array

    def take(self, rows: Array) -> Verdicts:
        return Verdicts(*(column[rows] for column in self))


def first_look(weights: Weights, evidence: Array) -> Verdicts:
    """Judge each swing by its own (n, k) evidence alone."""
    silence = np.zeros((len(evidence), weights["judge.0.weight"].shape[1] - evidence.shape[1]), np.float32)
    return Verdicts(*run_layers(weights, "judge", np.column_stack([evidence, silence])).T)


def judge(weights: Weights, candidates: Candidates) -> Verdicts:
    """Judge each swing again by its neighbours too: those like it speak for it, and rivals against it."""
    evidence, count = candidates.evidence, len(candidates.evidence)
    blocks = []
    for first in range(0, count, BLOCK):
        ours = np.arange(first, min(first + BLOCK, count))
        near = np.arange(max(first - NEIGHBOURS, 0), min(first + BLOCK + NEIGHBOURS, count))
        pairs = pair_evidence(candidates.take(near))[ours - near[0]]
        relations = chance(run_layers(weights, "relations", pairs)) * are_neighbours(ours, near)[:, :, None]
        blocks.append((near, relations))
    verdicts = first_look(weights, evidence)
    for _ in range(ROUNDS):
        belief = chance(verdicts.repetition)
        support = np.concatenate([belief[near] @ relations for near, relations in blocks])
        heard = np.column_stack([evidence, np.log1p(support), np.ones(count, np.float32)])
        verdicts = Verdicts(*run_layers(weights, "judge", heard).T)
    return verdicts


def are_neighbours(ours: Array, theirs: Array) -> Array:
    apart = np.abs(ours[:, None] - theirs)
    return (apart > 0) & (apart <= NEIGHBOURS)


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def finished_before(swings: Swings) -> Array:
    """Count, for each swing, those that have returned by the time that it leaves."""
    return np.searchsorted(swings.returning, swings.leaving, "right")


def best_choice(swings: Swings, worth: Array) -> Array:
    """Choose the swings that are worth most together and do not overlap, by weighted interval scheduling."""
    earlier = finished_before(swings).tolist()
    best = [0.0]  # among the first so many swings
    for before, value in zip(earlier, worth.tolist(), strict=True):
        best.append(max(best[-1], best[before] + value))
    chosen, count = [], len(earlier)
    while count:
        if best[count] > best[count - 1]:
            chosen.append(count - 1)
            count = earlier[count - 1]
        else:
            count -= 1
    return np.array(chosen[::-1], int)
