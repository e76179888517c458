"""The body in the picture during one repetition or hold, and how far its limbs point at the camera.

BlazePose's depth is too poor for angles. But a bone keeps its length, so where it looks short it is tilted.
"""

from __future__ import annotations

from functools import cached_property

import numpy as np

from posecls.core.geometry import degrees_between
from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES, both
from posecls.figure.body import LENGTHS

BONES = {
    ("shoulder", "elbow"): LENGTHS["upper_arm"],
    ("elbow", "wrist"): LENGTHS["forearm"],
    ("shoulder", "hip"): 1.0,
    ("hip", "knee"): LENGTHS["thigh"],
    ("knee", "ankle"): LENGTHS["shin"],
}
MIN_VISIBILITY = 0.35
NOISY_ROWS = 2  # a bone may look shortest in these by chance
# By how much an angle may change if its bones are a tenth longer or shorter than we take them: when bent, and when
# nearly straight, where the least shortening looks like a tilt.
DOUBT_BY_DEGREES = ((120, 150), (20, 30))
MIN_USUAL_LENGTH = 0.85  # of the usual one for this body; a bone that never looks longer is tilted all through
# Shares of a bone's length. Landmarks slide along a bending limb, so a little shortening is no sign of a tilt,
TILTED_TO_LEVEL = (0.55, 0.8)
# unless the bone gets so short at some moment that it must be moving towards the camera.
ENDWISE_TO_ACROSS = (0.5, 0.7)
# From the side most movements lie in the picture, and a short bone is more often a hidden one.
SIDE_ENDWISE = (0.3, 0.5)
SIDE_ON_WIDTH, FACING_WIDTH = 0.25, 0.5  # of the shoulders, in torso lengths; square on it is about 0.62
BOTH_SIDES = np.array([True, True])


class Limbs:
    """points: (n, 33, 2) in pixels. visibility: (n, 33). Results have a last axis for the left and the right side."""

    def __init__(self, points: Array, visibility: Array) -> None:
        self.points = points
        self.visibility = np.nan_to_num(visibility)

    def at(self, part: str) -> Array:
        """(n, 2, 2): that joint on each side."""
        return self.points[:, both(part)]

    def clarity(self, *parts: str) -> Array:
        """(2,) how well each side's least visible one of these joints shows."""
        return np.min([self.visibility[:, both(part)].mean(axis=0) for part in parts], axis=0)

    def where_seen(self, values: Array, *parts: str, working: Array = BOTH_SIDES) -> Array:
        """NaN on a side whose joints are guessed: hidden, or far less visible than the other `working` side's."""
        clarity = self.clarity(*parts) * working
        return np.where(clarity >= max(MIN_VISIBILITY, 0.7 * clarity.max()), values, np.nan)

    @cached_property
    def _longest(self) -> dict[tuple[str, str], Array]:
        """Each bone at its longest, but for a few rows that may be noise."""
        lengths = np.array([np.linalg.norm(self.at(b) - self.at(a), axis=2) for a, b in BONES])
        return dict(zip(BONES, np.sort(lengths, axis=1)[:, (len(self.points) - 1) * 11 // 12], strict=True))

    @cached_property
    def torso(self) -> float:
        """In pixels, going by the bones that look longest."""
        ratios = np.concatenate([self._longest[bone] / usual for bone, usual in BONES.items()])
        return float(np.sort(np.nan_to_num(ratios))[-4]) + 1e-6

    def length(self, first: str, second: str) -> Array:
        """(2,) a bone's true length in pixels. One that never shows at full length is taken from the others."""
        bone = next(bone for bone in BONES if set(bone) == {first, second})
        return np.fmax(self._longest[bone], MIN_USUAL_LENGTH * BONES[bone] * self.torso)

    def squareness(self, joint: str) -> Array:
        """(2,) near 1 where both of the joint's bones stay square to the camera, and less as either points at it."""
        first, vertex, last = ANGLES[joint]
        shares = [
            np.linalg.norm(self.at(end) - self.at(vertex), axis=2) / self.length(vertex, end) for end in (first, last)
        ]
        return np.sort(np.minimum(*shares), axis=0)[NOISY_ROWS]

    @cached_property
    def width(self) -> float:
        """Between the shoulders in the picture, in torso lengths."""
        return float(np.median(np.linalg.norm(np.diff(self.at("shoulder"), axis=1), axis=2)) / self.torso)

    @property
    def is_side_on(self) -> bool:
        return self.width <= SIDE_ON_WIDTH

    @property
    def is_facing(self) -> bool:
        """Whether the camera is in front or behind."""
        return self.width >= FACING_WIDTH

    def angles(self, joint: str, working: Array = BOTH_SIDES) -> Array:
        """(n, 2) inner angles in degrees; NaN where the view leaves them in doubt, or the side is not `working`."""
        first, vertex, last = ANGLES[joint]
        bones = [(self.at(end) - self.at(vertex), self.length(vertex, end)) for end in (first, last)]

        def angle(stretch: float) -> Array:
            # A joint that bends towards or away from the camera has both of its bones on one side of it.
            a, b = (np.dstack([bone, self._depth(bone, length * stretch)]) for bone, length in bones)
            return degrees_between(a, b)

        best = angle(1)
        sure = np.abs(angle(1.1) - angle(0.9)) <= np.interp(best, *DOUBT_BY_DEGREES)
        return self.where_seen(np.where(sure, best, np.nan), first, vertex, last, working=working)

    def _depth(self, bone: Array, length: Array) -> Array:
        """How far a bone reaches along the line of sight."""
        share = np.linalg.norm(bone, axis=2) / length
        shortest = np.sort(share, axis=0)[NOISY_ROWS]
        trust = np.interp(shortest, SIDE_ENDWISE if self.is_side_on else ENDWISE_TO_ACROSS, (1, 0))
        if not self.is_side_on:
            trust = np.maximum(trust, np.interp(share, TILTED_TO_LEVEL, (1, 0)))
        return length * np.sqrt(np.maximum(1 - share**2, 0)) * trust
