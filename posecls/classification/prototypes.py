"""Each exercise as a few dozen typical movements, one for each variant and view."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from posecls.classification.movement import MOVING_JOINTS, Movements
from posecls.core.poses import Array
from posecls.figure.repetitions import Repetitions


class Origin(IntEnum):
    BUILT_IN = 0
    EVERYDAY = 1  # such as walking: told from exercises, and never counted
    OWN = 2  # the user's photos, lessons and pose files


class Prototypes(NamedTuple):
    """Beside the movements, each field is (n,). `side` and `starts_up` are as in `Repetitions`."""

    movements: Movements
    names: Array
    side: Array
    starts_up: Array
    origin: Array

    @classmethod
    def concatenate(cls, parts: Sequence[Prototypes]) -> Prototypes:
        movements, *columns = zip(*parts, strict=True)
        return cls(Movements.concatenate(movements), *map(np.concatenate, columns))

    def take(self, rows: Array) -> Prototypes:
        _, *columns = self
        return Prototypes(self.movements.take(rows), *(column[rows] for column in columns))


def prototypes_of(name: str, groups: Iterable[Repetitions], origin: Origin) -> Prototypes:
    """Average each group of like repetitions into one prototype."""
    groups = list(groups)
    means = []
    for group in groups:
        points = group.points[:, :, MOVING_JOINTS]
        movements = Movements.from_points(points, np.ones_like(points[:, 0]), group.seconds)
        means.append(Movements(*(column.mean(axis=0, keepdims=True) for column in movements)))
    # The brackets keep an everyday movement apart from a user's class of the same name.
    name = f"({name})" if origin == Origin.EVERYDAY else name
    return Prototypes(
        Movements.concatenate(means),
        np.full(len(groups), name),
        np.array([group.side for group in groups]),
        np.array([group.starts_up for group in groups]),
        np.full(len(groups), origin),
    )
