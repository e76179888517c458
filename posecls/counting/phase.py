"""How far each pose is along the way from an exercise's start to its turn."""

from __future__ import annotations

import numpy as np

from posecls.core.poses import Array


def phase(to_start: Array, to_turn: Array) -> Array:
    """How far poses are along an exercise: near 0 at its start, and near 1 at its turn.

    Unlike a vote, this does not saturate, so a shallow repetition still moves it.

    Args:
        to_start: (n,) distances to the start pose's samples, as from `PoseClassifier.distance_to`.
        to_turn: (n,) distances to the turn pose's samples.

    Returns:
        (n,) from 0 to 1; NaN where a distance is.
    """
    return to_start / np.maximum(to_start + to_turn, 1e-9)
