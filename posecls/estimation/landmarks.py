"""BlazePose's second network: the joints of the person in a region."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import HIPS, JOINTS, LIMB_JOINTS, NOSE, SHOULDERS, both
from posecls.estimation.network import Network, sigmoid
from posecls.estimation.region import Region
from posecls.media.picture import Picture

SIDE = 256
HEATMAP_SIDE = 64
MIN_PRESENCE = 0.5  # MediaPipe's own
MIN_HEAT = 0.5  # MediaPipe's own
MIN_REGION_PIXELS = 16  # a smaller region has collapsed: no joint can be told in it
CLEAREST_JOINTS = 5  # enough for a head and arms alone to be clear
SAME_BODY_OFFSET = 0.1  # of a region's side, between the trunks of two sightings

_NETWORK = Network("pose_landmark_full")
_WINDOW = np.arange(-3, 4)
_BODY = len(JOINTS)
_USED = _BODY + 2  # the two after the body frame the next region
_MAIN_JOINTS = [NOSE, *LIMB_JOINTS]
_TRUNK = SHOULDERS + HIPS


def _clothing_spots() -> Array:
    """Weights over the joints for spots on the trunk and the thighs: (2, spots, joints)."""
    spots = np.zeros((2, 9, _USED))
    for part, (upper, lower) in enumerate([(SHOULDERS, HIPS), (HIPS, both("knee"))]):
        for spot, (down, across) in enumerate(np.ndindex(3, 3)):
            along, left = 0.2 + 0.2 * down, 0.25 + 0.25 * across if part == 0 else (down + across) % 2
            spots[part, spot, upper] = (1 - along) * left, (1 - along) * (1 - left)
            spots[part, spot, lower] = along * left, along * (1 - left)
    return spots


_CLOTHING_SPOTS = _clothing_spots()


class Sighting(NamedTuple):
    """One body in one picture.

    anchors: (2, 2), the points that frame it. look: the RGB of its top and its trousers, 0 to 1.
    clarity: the heat at its clearest joints. Unlike the network's own score, it stays low on a chair or a mural.
    """

    points: Array
    visibility: Array
    anchors: Array
    clarity: float
    look: Array

    @property
    def region(self) -> Region:
        return Region.around(self.anchors)

    def is_same_body(self, other: Sighting) -> bool:
        # Midpoints, because two sightings of one body may disagree on left and right.
        apart = (self.points[_TRUNK, :2] - other.points[_TRUNK, :2]).reshape(2, 2, 2).mean(axis=1)
        side = max(self.region.side, other.region.side)
        return bool(np.linalg.norm(apart, axis=1).min() < SAME_BODY_OFFSET * side)


def find_landmarks(picture: Picture, region: Region) -> Sighting | None:
    crop = picture.crop(region.to_picture(SIDE), (SIDE, SIDE))
    outputs = _NETWORK.run(crop)
    if outputs[1][0] < MIN_PRESENCE:
        return None
    values = outputs[0].reshape(-1, 5)[:_USED].astype(float)
    in_crop, heat = refine(values[:, :2], outputs[2])
    in_picture = region.project(in_crop, SIDE)
    points = np.column_stack([in_picture[:_BODY], values[:_BODY, 2] * region.side / SIDE])
    spots = np.clip(_CLOTHING_SPOTS @ in_crop, 0, SIDE - 1).astype(int)
    look = crop[spots[..., 1], spots[..., 0]].mean(axis=1) / 255
    clarity = float(np.sort(heat[_MAIN_JOINTS])[-CLEAREST_JOINTS:].mean())
    sighting = Sighting(points, sigmoid(values[:_BODY, 3]), in_picture[_BODY:], clarity, look)
    return sighting if sighting.region.side >= MIN_REGION_PIXELS else None


def refine(points: Array, heatmap: Array) -> tuple[Array, Array]:
    """Move each crop point to the centre of the heat around it, where there is enough. Also gives the peaks."""
    cells = (points * (HEATMAP_SIDE / SIDE)).astype(int)
    around = cells[:, :, None] + _WINDOW
    inside = (around >= 0) & (around < HEATMAP_SIDE)
    columns, rows = np.clip(around, 0, HEATMAP_SIDE - 1).transpose(1, 0, 2)
    heat = sigmoid(heatmap[rows[:, :, None], columns[:, None, :], np.arange(len(points))[:, None, None]])
    heat *= inside[:, 1, :, None] & inside[:, 0, None, :]
    sums = np.column_stack([(heat.sum(axis=1) * columns).sum(axis=1), (heat.sum(axis=2) * rows).sum(axis=1)])
    centres = sums / np.maximum(heat.sum(axis=(1, 2)), 1e-9)[:, None] * (SIDE / HEATMAP_SIDE)
    peaks = heat.max(axis=(1, 2)) * inside[:, :, len(_WINDOW) // 2].all(axis=1)
    return np.where(peaks[:, None] >= MIN_HEAT, centres, points), peaks
