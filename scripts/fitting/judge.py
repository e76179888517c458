"""Fitting the judge, so that the best choice of swings is the repetitions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from fitting.examples import Example
from fitting.networks import Layers, minimise, tensor
from posecls.classification.fitted import Weights
from posecls.classification.movement_index import MovementIndex
from posecls.counting.evidence import look_up, pair_evidence
from posecls.counting.judge import MIN_LOG_ODDS, NEIGHBOURS, ROUNDS, Verdicts, finished_before, first_look

RELATIONS, WIDTH, DROPOUT = 16, 96, 0.1
STEPS, BATCH, RATE, DECAY = 4500, 24, 6e-3, 0.05
NOISE = 0.1  # added to the evidence, so that no one value decides
EACH_WEIGHT, SIDES_WEIGHT = 0.15, 0.3  # of the losses on single swings, beside that on the choice
FIRST_LOOK_STEPS, FIRST_LOOK_BATCH = 1500, 1024
CERTAIN = 30.0  # in log-odds
MARGIN = 0.5  # in log-odds, by which the right choice should win for each repetition
QUICK_CYCLE_SECONDS = 3.5
OFFSETS = np.setdiff1d(np.arange(-NEIGHBOURS, NEIGHBOURS + 1), 0)


class Table(NamedTuple):
    """An example's likely swings. `pairs` is (n, neighbours, k). `known` marks those whose truth is known."""

    evidence: np.ndarray
    pairs: np.ndarray
    repetitions: np.ndarray
    known: np.ndarray
    gain: np.ndarray
    finished_before: list[int]
    source: str
    folder: str


class Judge(nn.Module):
    """The twin of `posecls.counting.judge`."""

    def __init__(self, own_width: int, pair_width: int) -> None:
        super().__init__()
        self.relations = Layers(pair_width, 2 * RELATIONS, RELATIONS)
        self.judge = Layers(own_width + RELATIONS + 1, WIDTH, WIDTH, len(Verdicts._fields), dropout=DROPOUT)

    def first_look(self, evidence: torch.Tensor) -> Verdicts:
        return Verdicts(*self.judge(nn.functional.pad(evidence, (0, RELATIONS + 1))).T)

    def forward(self, evidence: torch.Tensor, pairs: torch.Tensor, neighbours: torch.Tensor) -> list[Verdicts]:
        """`neighbours` is (n, neighbours) of rows, and n where there is none."""
        relations, rounds = self.relations(pairs).sigmoid(), [self.first_look(evidence)]
        for _ in range(ROUNDS):
            belief = nn.functional.pad(rounds[-1].repetition.sigmoid(), (0, 1))[neighbours]
            support = (belief[:, :, None] * relations).sum(dim=1)
            rounds.append(
                Verdicts(*self.judge(torch.cat([evidence, support.log1p(), torch.ones(len(evidence), 1)], 1)).T)
            )
        return rounds


def tabulate(examples: Sequence[Example], indexes: Sequence[MovementIndex]) -> list[Table]:
    """Look each example up in its index, and keep the swings that a quick first fit finds likely."""
    found = [
        look_up(example.candidates, index if example.proportions else None, anything=example.anything)
        for example, index in zip(examples, indexes, strict=True)
    ]
    known = np.concatenate([_known(example) for example in examples])
    evidence = tensor(np.concatenate([looked_up.evidence for looked_up in found])[known])
    targets = tensor(np.concatenate([example.repetitions > 0 for example in examples])[known])
    torch.manual_seed(0)
    judge = Judge(evidence.shape[1], 1)

    def loss() -> torch.Tensor:
        rows = torch.randint(len(targets), (FIRST_LOOK_BATCH,))
        return cross_entropy(judge.first_look(evidence[rows]).repetition, targets[rows])

    weights = minimise(judge, loss, FIRST_LOOK_STEPS, RATE, DECAY)
    tables = []
    for example, looked_up in zip(examples, found, strict=True):
        likely = first_look(weights, looked_up.evidence).repetition >= MIN_LOG_ODDS
        if count := likely.sum():
            likely_ones = looked_up.take(likely)
            neighbours = (np.arange(count)[:, None] + OFFSETS).clip(0, count - 1)
            pairs = pair_evidence(likely_ones)[np.arange(count)[:, None], neighbours].astype(np.float16)
            truth = example.repetitions[likely], _known(example)[likely], _gain(example)[likely]
            earlier = finished_before(likely_ones.swings).tolist()
            tables.append(Table(likely_ones.evidence, pairs, *truth, earlier, example.source, example.folder))
    return tables


def _known(example: Example) -> np.ndarray:
    """Where only some repetitions are labelled, nothing is known of the swings that overlap none."""
    swings = example.candidates.swings
    true = swings.take(example.repetitions > 0)
    overlapping = (swings.leaving[:, None] < true.returning) & (true.leaving < swings.returning[:, None])
    return overlapping.any(axis=1) | example.complete


def _gain(example: Example) -> np.ndarray:
    """What choosing each swing gains. A quick alternating move is best read from side to side, a slow one by side."""
    swings = example.candidates.swings
    two = np.where(swings.end - swings.start < QUICK_CYCLE_SECONDS, 2.3, 1.7)
    return np.choose(example.repetitions, [-1.0 * _known(example), 1, two])


def fit_judge(tables: Sequence[Table]) -> Weights:
    torch.manual_seed(0)
    rng = np.random.default_rng(0)
    judge = Judge(tables[0].evidence.shape[1], tables[0].pairs.shape[2])

    def loss() -> torch.Tensor:
        batch = [tables[number] for number in rng.integers(len(tables), size=BATCH)]
        counts = [len(table.known) for table in batch]
        ends = np.cumsum(counts)
        neighbours = np.arange(ends[-1])[:, None] + OFFSETS
        firsts, lasts = (np.repeat(edges, counts)[:, None] for edges in (ends - counts, ends))
        neighbours[(neighbours < firsts) | (neighbours >= lasts)] = ends[-1]
        evidence, pairs, repetitions, known = (np.concatenate(column) for column in list(zip(*batch, strict=True))[:4])
        evidence = tensor(evidence)
        evidence = evidence + NOISE * torch.randn_like(evidence)
        rounds = judge(evidence, torch.from_numpy(pairs).float(), torch.from_numpy(neighbours))
        is_one, final = tensor(repetitions > 0), rounds[-1]
        each = sum(cross_entropy(verdicts.repetition, is_one, tensor(known), reduction="sum") for verdicts in rounds)
        sides = cross_entropy(final.both_sides, tensor(repetitions == 2), is_one, reduction="sum")
        worths = np.split(final.worth.detach().numpy(), ends[:-1])
        gradient = np.concatenate([_choice_gradient(*pair) for pair in zip(batch, worths, strict=True)])
        return (final.worth @ tensor(gradient) + EACH_WEIGHT * each + SIDES_WEIGHT * sides) / BATCH

    return minimise(judge, loss, STEPS, RATE, DECAY)


def _choice_gradient(table: Table, worth: np.ndarray) -> np.ndarray:
    """The gradient of the negative log-likelihood of the right choices, as in a conditional random field."""
    ours, right = (_chances(table.finished_before, worth + bonus * table.gain) for bonus in (-MARGIN, CERTAIN))
    return (ours - right) / max(right.sum() / 3, 1) ** 0.5


def _chances(earlier: list[int], worth: np.ndarray) -> np.ndarray:
    """Each swing's chance of being chosen, if a choice is as likely as the exponential of its worth."""
    totals, taken = [0.0], []
    for before, value in zip(earlier, worth.tolist(), strict=True):
        without, including = totals[-1], totals[before] + value
        totals.append(max(without, including) + math.log1p(math.exp(-abs(without - including))))
        taken.append(math.exp(including - totals[-1]))
    reached, chances = [0.0] * len(earlier) + [1.0], np.zeros(len(earlier))
    for swing in reversed(range(len(earlier))):
        chances[swing] = share = reached[swing + 1] * taken[swing]
        reached[earlier[swing]] += share
        reached[swing] += reached[swing + 1] - share
    return chances
