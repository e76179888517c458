"""How far each pose is along the way from an exercise's start to its turn."""

from __future__ import annotations

import numpy as np

from posecls.core.poses import Array
from posecls.counting.series import Series
from posecls.counting.swings import AFTER, BEFORE, TURN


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


def own_phase(series: Series, rows: Array, span: Array, *, one_way: bool = False) -> Array:
    """The phase of the rows in `span`, between a set's own two extreme poses.

    `rows` are its swings'. Each moment goes by the swings nearest to it, so a change of view does no harm.
    If `one_way`, a swing that goes against the one before is turned round.
    """

    def shape_at(places: Array) -> Array:
        return Series(*(column[places] for column in series)).shape().reshape(len(places), -1)

    start, turn = (shape_at(rows[:, BEFORE]) + shape_at(rows[:, AFTER])) / 2, shape_at(rows[:, TURN])
    if one_way:
        way = turn - start
        turned = np.cumsum(np.append(False, (way[1:] * way[:-1]).sum(axis=1) < 0))[:, None] % 2
        start, turn = np.where(turned, turn, start), np.where(turned, start, turn)
    way = turn - start
    way[:, :-2] *= np.repeat(series.trust[rows[:, TURN], :, 0], 2, axis=1)
    way /= np.maximum(((turn - start) * way).sum(axis=1, keepdims=True), 1e-6)
    between = np.interp(span, rows[:, TURN], np.arange(len(rows)))
    earlier, shape = between.astype(int), shape_at(span)
    first, second = (
        ((shape - start[one]) * way[one]).sum(axis=1) for one in (earlier, np.minimum(earlier + 1, len(rows) - 1))
    )
    return first + (between - earlier) * (second - first)
