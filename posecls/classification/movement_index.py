"""Nearest neighbours among movements, which name a set."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.fitted import Weights, fitted_weights
from posecls.classification.movement import Movements
from posecls.classification.movement_embedding import embed
from posecls.classification.prototypes import Origin, Prototypes
from posecls.core.poses import Array
from posecls.figure.repetitions import SIDE_TO_SIDE

SHARPNESS = 16.0  # a class that is nearer by 0.1 gets five times the vote
REACH = 0.6  # the similarity at which a class gets as much of the vote as "none of them"
BACKWARDS_COST = 0.05  # people begin and end a set at its start, which tells a curl from a pushdown
BLOCK = 256  # movements at a time, which bounds the memory


class Matches(NamedTuple):
    """Each field is (n, classes): the cosine to the class's nearest prototype, or -1 if it has none of that kind.

    Attributes:
        forwards: As the exercise's file describes it.
        backwards: With the start and the turn exchanged.
        side_to_side: From one side's turn straight to the other's.
    """

    forwards: Array
    backwards: Array
    side_to_side: Array

    @property
    def similarity(self) -> Array:
        return np.maximum.reduce([self.forwards, self.backwards - BACKWARDS_COST, self.side_to_side])


class MovementIndex:
    """Each prototype also stands for its mirror image, and for itself from the turn to the start."""

    def __init__(self, prototypes: Prototypes, weights: Weights | None = None) -> None:
        self.weights = weights or fitted_weights()
        self.prototypes = prototypes
        names, firsts = np.unique(prototypes.names, return_index=True)
        self.names: list[str] = names.tolist()
        self.origins: Array = prototypes.origin[firsts]
        self.alternates: Array = np.isin(names, prototypes.names[prototypes.side == SIDE_TO_SIDE])

        mirrored = prototypes._replace(movements=prototypes.movements.mirrored(), side=-prototypes.side)
        forwards = Prototypes.concatenate([prototypes, mirrored])
        crossing = np.abs(forwards.side) == SIDE_TO_SIDE
        backwards = forwards._replace(movements=forwards.movements.reversed(), starts_up=~forwards.starts_up)
        readings = [forwards.take(~crossing), backwards.take(~crossing), forwards.take(crossing)]
        known = Prototypes.concatenate(readings)
        reading = np.repeat(range(len(readings)), [len(part.names) for part in readings])
        groups = reading * len(names) + np.searchsorted(names, known.names)
        order = np.argsort(groups, kind="stable")
        self._known, self._backwards = known.take(order), reading[order] == 1
        self._groups, self._group_starts = np.unique(groups[order], return_index=True)
        self._vectors = self.embed(self._known.movements)

    def embed(self, movements: Movements) -> Array:
        return embed(movements, self.weights)

    def match(self, vectors: Array) -> Matches:
        nearest = np.full((len(vectors), len(Matches._fields) * len(self.names)), -1, np.float32)
        for first in range(0, len(vectors), BLOCK):
            cosines = vectors[first : first + BLOCK] @ self._vectors.T
            nearest[first : first + BLOCK, self._groups] = np.maximum.reduceat(cosines, self._group_starts, axis=1)
        return Matches(*np.split(nearest, len(Matches._fields), axis=1))

    def nearest(self, vectors: Array, name: str) -> Prototypes:
        """Find each movement's nearest prototype of one class, mirrored and reversed as it fits."""
        rows = np.flatnonzero(self._known.names == name)
        cosines = vectors @ self._vectors[rows].T - BACKWARDS_COST * self._backwards[rows]
        return self._known.take(rows[cosines.argmax(axis=1)])

    def fit_as_users(self, vectors: Array) -> Array:
        """Say of each class whether the user's samples fit these movements best. A built-in class may have some too."""
        is_users = self.origins == Origin.OWN
        for name in set(self.prototypes.names[self.prototypes.origin == Origin.OWN]):
            if not is_users[column := self.names.index(name)]:
                is_users[column] = np.mean(self.nearest(vectors, name).origin == Origin.OWN) >= 0.5
        return is_users

    def goes_either_way(self, name: str) -> bool:
        """Whether it is a user's exercise of which either pose may be the start."""
        own = (self.prototypes.names == name) & (self.prototypes.origin == Origin.OWN)
        return len(set(self.prototypes.starts_up[own])) > 1

    @property
    def is_exercise(self) -> Array:
        return self.origins != Origin.EVERYDAY
