"""Naming a movement by the vote of the library's nearest movements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posecls.classification.movement_index import REACH, SHARPNESS, MovementIndex
from posecls.core.results import ANY, UNKNOWN
from posecls.counting.evidence import Candidates

MIN_CONFIDENCE = 0.7  # a wrong name is worse than none, so a near tie gives none
OWN_HEAD_START = 0.15  # in similarity; a user's few samples cover fewer styles than the built-in ones
DOUBT_VOTES = 15.0  # for "none of them", where the odds are even that this is an exercise at all
MAX_BEHIND = 0.4  # in similarity; the exercise that the user named stands unless another fits better by more


class Naming(NamedTuple):
    """As in `ExerciseSet`. `starts_up` says whether the start is the exercise's `up` pose."""

    name: str
    nearest: str | None = None
    confidence: float | None = None
    starts_up: bool = True


def name_movement(run: Candidates, worth: float, index: MovementIndex | None, wanted: Sequence[str]) -> Naming | None:
    """Return None for an everyday movement. `worth` is the log-odds that the swings are repetitions.

    `wanted` are the exercises that the user named, if any.
    """
    if index is None or ANY in wanted:
        return Naming(ANY)
    vectors = np.concatenate([run.vectors, index.embed(run.movements.mirrored())])
    similarity = index.match(vectors).similarity.mean(axis=0)
    is_users = index.fit_as_users(vectors)
    similarity = similarity + OWN_HEAD_START * is_users
    best = int(np.where(index.is_exercise, similarity, -np.inf).argmax())
    # A user's exercise may be a built-in one by another name, so the two kinds do not split the vote.
    rivals = (is_users == is_users[best]) | ~index.is_exercise
    votes = np.exp(SHARPNESS * (similarity - REACH)) * rivals
    votes /= votes.sum() + 1 + DOUBT_VOTES * np.exp(-worth)
    nearest, confidence = index.names[best], float(votes[best])
    if exercise := max(wanted, key=lambda name: similarity[index.names.index(name)], default=None):
        behind = similarity[best] - similarity[index.names.index(exercise)]
        if confidence < MIN_CONFIDENCE or behind <= MAX_BEHIND:
            return Naming(exercise, exercise)
    if votes[~index.is_exercise].sum() >= MIN_CONFIDENCE:
        return None
    return Naming(nearest if confidence >= MIN_CONFIDENCE else UNKNOWN, nearest, confidence)
