"""The turned square of a picture that a network looks at."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array

SIDE_PER_REACH = 2.5  # BlazePose was trained on squares of this many times the hip-to-crown distance


class Region(NamedTuple):
    """Centre and side in pixels; `angle` in radians, clockwise on the screen."""

    x: float
    y: float
    side: float
    angle: float = 0.0

    @classmethod
    def around(cls, anchors: Array) -> Region:
        """From a body's centre and the point that gives its size and direction."""
        (x, y), (top_x, top_y) = anchors.tolist()
        return cls(x, y, SIDE_PER_REACH * math.hypot(top_x - x, top_y - y), math.atan2(top_x - x, y - top_y))

    @classmethod
    def enclosing(cls, points: Array, angle: float, margin: float) -> Region:
        """The square at `angle` round some points, `margin` times their extent."""
        axes = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
        along = points[:, :2] @ axes.T
        x, y = (along.min(axis=0) + along.max(axis=0)) / 2 @ axes
        return cls(x, y, margin * float(np.ptp(along, axis=0).max()), angle)

    def to_picture(self, crop_side: int) -> Array:
        """The 3 × 3 map from the pixels of a square crop to the picture's."""
        cos, sin = (self.side / crop_side * turn(self.angle) for turn in (math.cos, math.sin))
        half = crop_side / 2
        return np.array([[cos, -sin, self.x - half * (cos - sin)], [sin, cos, self.y - half * (sin + cos)], [0, 0, 1]])

    def project(self, points: Array, crop_side: int) -> Array:
        """Crop (x, y) to picture (x, y)."""
        matrix = self.to_picture(crop_side)
        return points @ matrix[:2, :2].T + matrix[:2, 2]

    def project_with_depth(self, points: Array, crop_side: int) -> Array:
        """Crop (x, y, z) to the picture's, with z scaled like x."""
        return np.column_stack([self.project(points[:, :2], crop_side), points[:, 2] * self.side / crop_side])

    def offset(self, other: Region) -> float:
        """How differently two regions frame a body: about the share of a side that their corners move."""
        side = max(self.side, other.side, 1e-6)
        turn = abs(math.remainder(self.angle - other.angle, math.tau))
        shift = math.hypot(self.x - other.x, self.y - other.y)
        return max(shift / side, abs(self.side - other.side) / side / 2, turn / 4)
