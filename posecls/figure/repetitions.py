"""Repetitions generated from a pose file, as cameras all round would see them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.samples import SHOULDER_TRAVEL
from posecls.core.skeleton import ANKLES, HIPS, KNEES, OTHER_SIDE, SHOULDERS, WRISTS
from posecls.figure.body import TRUNK_ANGLES, Range, build_body
from posecls.figure.key_poses import Cast, KeyPoses, Manner, every_range

FIXED_PARTS = {"feet": ANKLES, "hands": WRISTS, "hips": HIPS, "shoulders": SHOULDERS, "knees": KNEES}
VIEW_DEGREES = 30  # over this much, a pose changes almost linearly with the camera's place
SIDE_TO_SIDE = 2
PER_VIEW = 48
DEPTH = (0.75, 1.05)  # of the way to the turn: people cut repetitions short, and BlazePose sees less than they do
ANGLE_NOISE = 8.0  # degrees, as a standard deviation


class Repetitions(NamedTuple):
    """One variant from one direction. points: (n, 3, 33, 3) at the start, half way and at the turn. seconds: (n,).

    side: 1 if the left side works or leads, and 0 if both do the same. starts_up: whether the start is the `up` pose.
    """

    points: Array
    seconds: Array
    side: int
    starts_up: bool


def generate_repetitions(poses: KeyPoses) -> Iterator[Repetitions]:
    rng = poses.random_source()
    for variant, manner in poses.manners.items():
        turn = poses.variants[variant]["down" if manner.start == "up" else "up"]
        forms = [poses.variants[variant][manner.start], *manner.via, turn]
        ranges = [every_range(form) for form in forms]
        one_sided = any(
            form[name] != form[name.replace("left_", "right_")]
            or (name in ("side_bend", "twist", "roll") and sum(form[name]))
            for form in ranges
            for name in form
        )
        # A mirror image serves for the other side of a symmetric movement.
        views = max(round((poses.around[1] - poses.around[0]) / VIEW_DEGREES), 1)
        around = np.linspace(*poses.around, views * PER_VIEW)
        around = np.concatenate([around, -around]) if one_sided else around
        cast = Cast(rng, around, poses.above, either_side=False)
        keys = [cast.angles([form]) for form in forms]
        depth = rng.uniform(*DEPTH, cast.count) if not manner.via else np.ones(cast.count)
        joints = np.stack(
            [build_body(_angles_at(keys, share * depth, rng), cast.build) for share in (0, 0.5, 1)], axis=1
        )
        seconds = random_seconds(rng, manner.seconds, cast.count)
        ways = [(joints, seconds, int(one_sided))]
        if poses.exercise and poses.exercise.alternates:
            # At speed there is no rest between the sides: the body swings from one's turn straight to the other's.
            other_turn = joints[:, 2, OTHER_SIDE] * (-1, 1, 1)
            half = (joints[:, 0] + (other_turn + joints[:, 2]) / 2) / 2
            ways.append((np.stack([other_turn, half, joints[:, 2]], axis=1), 2 * seconds, SIDE_TO_SIDE))
        for joints, seconds, side in ways:
            joints = _placed(joints, manner, poses.exercise and poses.exercise.shoulders, rng)
            points = np.stack([cast.photograph(joints[:, moment]) for moment in range(3)], axis=1)
            for first in range(0, cast.count, PER_VIEW):
                rows = slice(first, first + PER_VIEW)
                yield Repetitions(points[rows], seconds[rows], side, manner.start == "up")


def random_seconds(rng: np.random.Generator, limits: Range, count: int) -> Array:
    return limits[0] * (limits[1] / limits[0]) ** rng.random(count)


def _angles_at(keys: list[dict[str, Array]], share: Array, rng: np.random.Generator) -> dict[str, Array]:
    """Each person's angles at their `share` of the way through the key poses."""
    place = share * (len(keys) - 1)
    earlier = np.minimum(place.astype(int), len(keys) - 2)
    angles = np.array([list(key.values()) for key in keys])
    first, second = (angles[earlier + step, :, np.arange(len(share))].T for step in (0, 1))
    values = first + (place - earlier) * (second - first)
    small = np.array([name.removeprefix("left_").removeprefix("right_") in TRUNK_ANGLES for name in keys[0]])
    return dict(
        zip(keys[0], values + rng.normal(0, ANGLE_NOISE, values.shape) * np.where(small, 0.3, 1)[:, None], strict=True)
    )


def _placed(joints: Array, manner: Manner, shoulders: str | None, rng: np.random.Generator) -> Array:
    """The joints with the fixed part kept still, and then moved by the body's own travel."""

    def held_by(part: str) -> Array:
        pair = joints[:, :, FIXED_PARTS[part]]
        anchor = pair.mean(axis=2)
        anchor[..., 1] = pair[..., 1].min(axis=2)  # the lower one bears the weight
        return joints - (anchor - anchor[:, :1])[:, :, None]

    def agrees(part: str) -> bool:
        height = held_by(part)[:, :, SHOULDERS, 1].mean(axis=(0, 2))
        return bool(np.sign(round(height[2] - height[0], 1)) == SHOULDER_TRAVEL[shoulders or "stay"])

    # A file may say only what the shoulders do. The fixed part is then the first that gives that.
    fixed = manner.fixed or next(filter(agrees, ("feet", "hands", "hips") if shoulders else ()), "feet")
    travel = np.column_stack(
        [rng.uniform(low, high, len(joints)) for low, high in ((0, 0), manner.rise, manner.forward)]
    )
    return held_by(fixed) + travel[:, None, None] * np.array([0, 0.5, 1])[:, None, None]
