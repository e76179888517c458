"""Each exercise as a few dozen typical movements, one for each variant and direction, and how they vary."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from posecls.classification.movement import MOVING_JOINTS, SIZE, describe
from posecls.core.poses import Array
from posecls.figure.repetitions import Repetitions

FACTORS = 14  # ways in which a prototype varies; the rest is left to the noise
_IMPORTANCE = np.array([1, 1, 0.15] * (SIZE // 3 - 1) + [1, 1, 1], np.float32)  # depth is the least sure axis


class Origin(IntEnum):
    BUILT_IN = 0
    EVERYDAY = 1  # such as walking: told from exercises, and never counted
    TAUGHT = 2
    OWN = 3  # the user's photos and pose files


class Prototypes(NamedTuple):
    """means: (p, SIZE). factors: (p, FACTORS, SIZE), each a standard deviation long. The rest are (p,).

    side, starts_up: as in `Repetitions`. origin: an `Origin`.
    """

    names: Array
    means: Array
    factors: Array
    side: Array
    starts_up: Array
    origin: Array

    @classmethod
    def concatenate(cls, parts: Sequence[Prototypes]) -> Prototypes:
        return cls(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def take(self, rows: Array) -> Prototypes:
        return Prototypes(*(column[rows] for column in self))


def prototypes_of(name: str, groups: Iterable[Repetitions], origin: Origin) -> Prototypes:
    """A prototype for each group: its mean, and its principal components."""
    rows = []
    for group in groups:
        points = group.points[:, :, MOVING_JOINTS]
        values = describe(points, np.ones_like(points[:, 0]), group.seconds).values
        deviations = values - values.mean(axis=0)
        weighted = deviations * _IMPORTANCE
        directions = np.linalg.eigh(weighted @ weighted.T)[1][:, ::-1][:, :FACTORS]
        factors = np.zeros((FACTORS, SIZE), np.float32)
        factors[: directions.shape[1]] = directions.T @ deviations / np.sqrt(len(values))
        # The brackets keep an everyday movement apart from a user's class of the same name.
        rows.append(
            (
                f"({name})" if origin == Origin.EVERYDAY else name,
                values.mean(axis=0),
                factors,
                group.side,
                group.starts_up,
                origin,
            )
        )
    return Prototypes(*map(np.array, zip(*rows, strict=True)))
