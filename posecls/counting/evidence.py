"""What the shape of a swing says for or against its being a repetition."""

from __future__ import annotations

import numpy as np

from posecls.classification.movement import CHANGE, HIP_PLACES, POSE, RISE, Movements, body_size, describe
from posecls.core.poses import Array
from posecls.counting.scorer import Evidence
from posecls.counting.series import RATE, Series
from posecls.counting.swings import AFTER, ARRIVAL, BEFORE, DEPARTURE, END, START, TURN, Swings


def movements_of(series: Series, rows: Array) -> Movements:
    """For the `rows` of swings."""

    def between(first: int, second: int) -> Array:
        return (
            series.points[(rows[:, first] + rows[:, second]) // 2]
            + series.points[(rows[:, first] + rows[:, second] + 1) // 2]
        ) / 2

    start = series.points[rows[:, [BEFORE, AFTER]]].mean(axis=1)
    turn = (series.points[rows[:, [ARRIVAL, DEPARTURE]]].sum(axis=1) + 2 * series.points[rows[:, TURN]]) / 4
    half = (between(START, ARRIVAL) + between(DEPARTURE, END)) / 2
    trust = np.minimum(series.trust[rows[:, [BEFORE, AFTER]]].mean(axis=1), series.trust[rows[:, TURN]])
    return describe(np.stack([start, half, turn], axis=1), trust**0.7, (rows[:, AFTER] - rows[:, BEFORE]) / RATE)


def own_evidence(series: Series, swings: Swings, movements: Movements) -> Evidence:
    """Lengths are in body sizes, or shares of the swing's own size. "Beside" is the time just before and just after."""
    rows, last = swings.rows, len(series.time) - 1
    length = rows[:, END] - rows[:, START]
    shape, hips = series.shape(), series.points[:, HIP_PLACES, :2].mean(axis=1)
    trust = movements.trust[:, POSE][:, ::3]
    weights = np.sqrt(np.column_stack([trust, np.ones(len(rows), np.float32)]))[:, None, :, None] / series.size[
        rows[:, TURN], None, None, None
    ].astype(np.float32)

    def poses_at(places: Array) -> Array:
        return (shape[np.clip(places, 0, last)] * weights).reshape(*places.shape, -1)

    before, turn, after = np.moveaxis(poses_at(rows[:, [BEFORE, TURN, AFTER]]), 1, 0)
    start = (before + after) / 2
    size = np.maximum(np.linalg.norm(turn - start, axis=1), 1e-6)
    way = (turn - start) / size[:, None]

    def along(first: Array, final: Array, count: int) -> tuple[Array, Array]:
        """How far along the way, and how far off it, the body is at even moments, as shares of the way."""
        moved = (poses_at(np.linspace(first, final, count, axis=1).round().astype(int)) - start[:, None]) / size[
            :, None, None
        ]
        progress = np.einsum("nkd,nd->nk", moved, way)
        return progress, np.sqrt(np.maximum((moved**2).sum(axis=2) - progress**2, 0))

    progress, detour = along(rows[:, BEFORE], rows[:, AFTER], 13)
    earlier, earlier_detour = along(rows[:, BEFORE] - length, rows[:, BEFORE], 6)
    later, later_detour = along(rows[:, AFTER], rows[:, AFTER] + length, 6)
    steps = np.linalg.norm(np.diff(shape, axis=0, prepend=shape[:1]), axis=2).mean(axis=1) / series.size
    bends = (
        np.linalg.norm(np.diff(shape, 2, axis=0, prepend=shape[:1], append=shape[-1:]), axis=2).mean(axis=1)
        / series.size
    )
    bounds = np.column_stack([rows[:, BEFORE], rows[:, AFTER]]).ravel()
    change = np.linalg.norm(movements.values[:, CHANGE].reshape(len(rows), -1, 3)[:, :, :2], axis=2)
    trunk = movements.values[:, POSE].reshape(len(rows), -1, 3)[:, 1:3].mean(axis=1)
    sizes = body_size(series.points[rows[:, [BEFORE, AFTER]]])
    return {
        "seconds": length / RATE,
        "skew": np.abs(np.log((rows[:, ARRIVAL] - rows[:, START] + 1) / (rows[:, END] - rows[:, DEPARTURE] + 1))),
        "at_the_turn": (rows[:, DEPARTURE] - rows[:, ARRIVAL]) / length,
        "signal": np.minimum(swings.out, swings.back),
        "back_over_out": swings.back / swings.out,
        "votes": swings.votes,
        "weight": swings.weight,
        "clarity": swings.clarity,
        "share_of_clarity": swings.clarity / (np.quantile(swings.clarity, 0.9) + 0.01),
        "share_of_period": np.log((rows[:, AFTER] - rows[:, BEFORE]) / swings.period),
        "rhythm_once": swings.rhythm[:, 0],
        "rhythm_twice": swings.rhythm[:, 1],
        "rhythm_long": swings.rhythm[:, 2],
        "size": size,
        "largest_joint": (change * trust).max(axis=1),
        "rise": np.abs(movements.values[:, RISE]),
        "seen_share": (change**2 * trust).sum(axis=1) / np.maximum((change**2).sum(axis=1), 1e-9),
        "lying": np.abs(np.arctan2(trunk[:, 0], -trunk[:, 1])),
        "legs_seen": trust[:, 9:].mean(axis=1),
        "ends_elsewhere": np.linalg.norm(after - before, axis=1) / size,
        "walked": np.linalg.norm(hips[rows[:, AFTER]] - hips[rows[:, BEFORE]], axis=1) / sizes.mean(axis=1),
        "zoomed": np.abs(np.log(sizes[:, 0] / sizes[:, 1])),
        "detour": detour.mean(axis=1),
        "wavering": np.abs(np.diff(progress, axis=1)).sum(axis=1),
        "overshoot": np.maximum(-np.minimum(earlier.min(axis=1), later.min(axis=1)), 0),
        "least_detour_beside": np.minimum(earlier_detour.mean(axis=1), later_detour.mean(axis=1)),
        "most_detour_beside": np.maximum(earlier_detour.mean(axis=1), later_detour.mean(axis=1)),
        "repeats_beside": np.minimum(earlier.max(axis=1), later.max(axis=1)),
        "jump": np.maximum.reduceat(steps, bounds)[::2] / size,
        "jitter": np.add.reduceat(bends, bounds)[::2] / (rows[:, AFTER] - rows[:, BEFORE]) / size,
        "seconds_before": np.minimum(rows[:, START] / RATE, 1),
    }
