"""A body in motion: a timeline of key poses, eased from one to the next."""

from __future__ import annotations

from typing import Self

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import ANKLES, HIPS, LIMB_JOINTS, WRISTS, both
from posecls.figure.body import build_body
from posecls.figure.camera import photograph
from posecls.figure.key_poses import KeyPoses, typical_angles

Angles = dict[str, float]
STANDING: Angles = typical_angles({})
SOLE = 0.1  # torso lengths from an ankle or wrist down to the floor
FLOOR = 0.87  # of the frame's height


def torso_pixels(size: tuple[int, int]) -> float:
    """A length at which a body fits the frame, lying or with its arms up."""
    return min(size[1] / 4.6, size[0] / 4.0)


def between(first: Angles, second: Angles, share: float) -> Angles:
    return {name: value + share * (second[name] - value) for name, value in first.items()}


def _plant_feet(joints: Array) -> None:
    """The body model has no ankle angle, so feet that are stood on are laid flat on the floor."""
    ankles, knees = joints[:, ANKLES], joints[:, both("knee")]
    standing = (ankles[:, :, 1] < 2 * SOLE) & ((knees - ankles)[:, :, 1] > np.abs(knees - ankles)[:, :, 2])
    flat = build_body({name: np.array([angle]) for name, angle in STANDING.items()})
    for part in map(both, ("heel", "foot_index")):
        joints[:, part] = np.where(standing[:, :, None], ankles + flat[:, part] - flat[:, ANKLES], joints[:, part])


class Motion:
    """Each step returns the motion, so that steps chain. A pose may also have a "rise" in torso lengths."""

    def __init__(self, angles: Angles = STANDING) -> None:
        self._times = [0.0]
        self._keys = [angles]

    @property
    def seconds(self) -> float:
        return self._times[-1]

    def move(self, angles: Angles, seconds: float) -> Self:
        self._times.append(self.seconds + seconds)
        self._keys.append(angles)
        return self

    def wait(self, seconds: float) -> Self:
        return self.move(self._keys[-1], seconds)

    def repeat(self, poses: KeyPoses, count: int, seconds: float = 2.0, variant: str = "plain") -> Self:
        """Get into the exercise's start, and do `count` repetitions of `seconds` each."""
        start, turn = poses.ends(variant)
        via = [typical_angles(pose) for pose in poses.manners[variant].via]
        rise = sum(poses.manners[variant].rise) / 2
        way = [angles | {"rise": rise * number / (len(via) + 1)} for number, angles in enumerate([*via, turn], 1)]
        way += [*way[-2::-1], start]
        if self._keys[-1] != start:
            self.move(start, 1.2).wait(0.5)
        for _ in range(count):
            for angles in way:
                self.move(angles, seconds / len(way))
        return self

    def joints(self, time: Array) -> Array:
        """(n, 33, 3) in the body's axes, with its hips at the origin."""
        return build_body({name: self._eased(name, time) for name in STANDING})

    def _eased(self, name: str, time: Array) -> Array:
        position = np.interp(time, self._times, np.arange(len(self._times)))
        eased = np.floor(position) + (1 - np.cos(np.pi * (position % 1))) / 2
        return np.interp(eased, range(len(self._keys)), [key.get(name, 0) for key in self._keys])

    def film(
        self, time: Array, size: tuple[int, int] = (640, 480), around: float = 65, *, hanging: bool = False
    ) -> Poses:
        """The landmarks that a fixed camera would give, with the body on the floor or hanging from its hands."""
        joints = self.joints(time)
        if hanging:
            joints += (0, 3.5, 0) - joints[:, WRISTS].mean(axis=1, keepdims=True)
        else:
            joints[:, :, 1] -= joints[:, LIMB_JOINTS, 1].min(axis=1, keepdims=True) - SOLE
            _plant_feet(joints)
            joints[:, :, 2] -= (joints[:, ANKLES, 2] + joints[:, HIPS, 2]).mean(axis=1, keepdims=True) / 2
        joints[:, :, 1] += self._eased("rise", time)[:, None]
        points = photograph(joints, around, above=6, distance=12) * torso_pixels(size)
        return Poses.from_array(points + np.array([size[0] / 2, FLOOR * size[1], 0]), time, size)
