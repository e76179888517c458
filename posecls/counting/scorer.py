"""The one scorer: boosted trees that weigh the evidence. `scripts/fit_scorer.py` fits them."""

from __future__ import annotations

import json
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from posecls.core.poses import Array

SCORER_FILE = Path(__file__).with_name("scorer.json")
BLOCK = 512

Evidence = dict[str, Array]


class Trees:
    """Full binary trees of one depth, each node after its parent, as in a heap."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        self.evidence: list[str] = stored["evidence"]
        self._bias = stored["bias"]
        self._columns = np.array(stored["columns"], np.int32)
        self._limits, self._leaves = (np.array(stored[part], np.float32) for part in ("limits", "leaves"))

    def log_odds(self, evidence: Mapping[str, Array]) -> Array:
        table = np.array([evidence[name] for name in self.evidence], np.float32)
        total = np.empty(table.shape[1])
        for first in range(0, len(total), BLOCK):
            right = table[:, first : first + BLOCK][self._columns] > self._limits[:, :, None]
            # From the leaves up, each node takes the value of the child that it chooses.
            values = self._leaves[:, :, None]
            while (width := values.shape[1] // 2) >= 1:
                values = values[:, ::2] + right[:, width - 1 : 2 * width - 1] * (values[:, 1::2] - values[:, ::2])
            total[first : first + BLOCK] = values.sum(axis=(0, 1))
        return total + self._bias


def chance(log_odds: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


class Scorer(NamedTuple):
    """The log-odds that a swing is a repetition, by its `shape` alone and by all that is known of the `swing`;
    that a `run` of them is a set; and that the `name` that fits it best is right.
    """

    shape: Trees
    swing: Trees
    run: Trees
    name: Trees


@cache
def fitted_scorer() -> Scorer:
    stored = json.loads(SCORER_FILE.read_bytes())
    return Scorer(*(Trees(stored[name]) for name in Scorer._fields))
