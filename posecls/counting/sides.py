"""Counting each side of a movement that swings from one side's turn straight to the other's."""

from __future__ import annotations

import numpy as np

from posecls.classification.movement import REVERSAL, Movements, likeness_on_either_side
from posecls.core.poses import Array
from posecls.counting.phase import own_phase
from posecls.counting.series import Series
from posecls.counting.swings import AFTER, BEFORE, TURN

MIN_SYMMETRY = 0.45  # the likeness of a movement to its other side's, played backwards
MIN_REACH = 0.5  # of the usual way from the middle to a side; less is the rest before or after the set


def goes_side_to_side(movements: Movements) -> bool:
    """As in marching. No library is needed to see it."""
    some = movements.take(slice(0, None, len(movements.values) // 16 + 1))
    returning = some._replace(values=some.values * REVERSAL)
    return bool(np.median(np.diagonal(likeness_on_either_side(some, returning))) >= MIN_SYMMETRY)


def each_side(series: Series, rows: Array, free: tuple[int, int]) -> tuple[Array, Array]:
    """The rows of a repetition at each extreme of these swings, and 1 or -1 for the swings' own side or the other.

    `free` are the first and last row that no other set takes.
    """
    lengths = rows[:, AFTER] - rows[:, BEFORE]
    cycles = rows[lengths >= 0.7 * np.percentile(lengths, 75)]  # some swings may hold one side alone
    half_cycle = np.median(cycles[:, AFTER] - cycles[:, BEFORE]) / 2
    first, last = max(rows[0, BEFORE] - 1.8 * half_cycle, free[0]), min(rows[-1, AFTER] + 1.8 * half_cycle, free[1] - 1)
    span = np.arange(round(first), round(last) + 1)
    if len(span) < 3:
        return rows[:0], np.zeros(0)
    reach = 2 * own_phase(series, cycles, span, one_way=True) - 1
    found: list[list[int]] = []
    # A visit to one side lasts from one crossing of the middle to the next.
    for visit in np.split(np.arange(len(span)), np.flatnonzero(np.diff(reach > 0)) + 1):
        size = np.abs(reach[visit])
        turn = visit[size.argmax()]
        came, went = (
            visit[0] > 0 or size[0] < 0.7 * size.max(),
            visit[-1] < len(span) - 1 or size[-1] < 0.5 * size.max(),
        )
        if not (
            size.max() >= (MIN_REACH / 3 if rows[0, TURN] <= span[turn] <= rows[-1, TURN] else MIN_REACH)
            and came
            and went
        ):
            continue
        side = 1 if reach[turn] > 0 else -1
        if found and found[-1][-1] == side and span[turn] - found[-1][TURN] < half_cycle:
            continue  # a waver about the middle
        start, end = span[max(visit[0] - 1, 0)], span[visit[-1]]
        found.append([start, start, *[span[turn]] * 3, end, end, side])
    table = np.array(found, int).reshape(-1, 8)
    return table[:, :7], table[:, 7]
