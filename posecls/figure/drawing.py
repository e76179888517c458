"""A cartoon of the body model that is lifelike enough for BlazePose to track."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import HIPS, INDEX, NOSE, SHOULDERS, both
from posecls.figure.motion import torso_pixels

Colour = tuple[int, int, int]
WALL, GROUND = (226, 232, 238), (186, 176, 160)
SKIN, HAIR, SHOE, FEATURE = (224, 172, 138), (66, 44, 32), (40, 40, 46), (60, 36, 34)
SHIRT, TROUSERS = (206, 72, 62), (48, 70, 122)
HORIZON = 0.76  # of the height
HEAD_RADIUS = 0.22  # torso lengths
_FRACTION_BITS = 4  # OpenCV draws between pixels when given fixed-point coordinates


def backdrop(size: tuple[int, int]) -> Array:
    pixels = np.full((size[1], size[0], 3), WALL, np.uint8)
    pixels[int(HORIZON * size[1]) :] = GROUND
    return pixels


def draw_figure(pixels: Array, points: Array, torso: float, shirt: Colour = SHIRT) -> Array:
    """Paint (33, 3) landmarks onto RGB pixels, far parts first. `torso` is its length in pixels."""

    def fixed(point: Array) -> tuple[int, int]:
        return round(point[0] * 2**_FRACTION_BITS), round(point[1] * 2**_FRACTION_BITS)

    def stroke(a: Array, b: Array, width: float, colour: Colour, shade: float = 1.0) -> None:
        shaded = [shade * channel for channel in colour]
        cv2.line(pixels, fixed(a), fixed(b), shaded, max(1, round(width * torso)), cv2.LINE_AA, _FRACTION_BITS)

    def limb(side: str, parts: list[tuple[str, str, float, Colour]], shade: float) -> None:
        for first, second, width, colour in parts:
            stroke(points[INDEX[f"{side}_{first}"]], points[INDEX[f"{side}_{second}"]], width, colour, shade)

    def trunk() -> None:
        corners = points[[*SHOULDERS, *HIPS[::-1]]]
        corners = corners.mean(axis=0) + 0.85 * (corners - corners.mean(axis=0))
        stroke(points[SHOULDERS].mean(axis=0), points[both("ear")].mean(axis=0), 0.17, SKIN)
        cv2.fillConvexPoly(pixels, np.array([fixed(corner) for corner in corners]), shirt, cv2.LINE_AA, _FRACTION_BITS)
        for index in range(4):
            stroke(corners[index - 1], corners[index], 0.32, shirt)

    def head() -> None:
        centre = points[both("ear")].mean(axis=0)
        eyes, mouth = points[both("eye")], points[[INDEX["mouth_left"], INDEX["mouth_right"]]]
        crown = centre + 0.35 * (eyes.mean(axis=0) - mouth.mean(axis=0)) - 0.15 * (points[NOSE] - centre)
        stroke(crown, crown, 2 * HEAD_RADIUS, HAIR)
        stroke(centre + 0.2 * (points[NOSE] - centre), (centre + mouth.mean(axis=0)) / 2, 1.6 * HEAD_RADIUS, SKIN)
        if points[NOSE, 2] <= centre[2] + 0.2 * torso:
            stroke(points[NOSE], points[NOSE], 0.07, SKIN, 0.85)
            for eye in eyes:
                stroke(eye, eye, 0.045, FEATURE)
            stroke(mouth[0], mouth[1], 0.025, (160, 64, 64))

    arm = [("elbow", "wrist", 0.14, SKIN), ("wrist", "index", 0.12, SKIN), ("shoulder", "elbow", 0.18, SKIN)]
    leg = [
        ("heel", "foot_index", 0.14, SHOE),
        ("knee", "ankle", 0.2, TROUSERS),
        ("hip", "knee", 0.29, TROUSERS),
    ]
    middle = points[SHOULDERS + HIPS, 2].mean()
    layers: list[tuple[float, Callable[[], None]]] = [(middle, trunk), (middle - 1e-3, head)]
    for side in ("left", "right"):
        for parts, joint in ((arm, "elbow"), (leg, "hip")):
            depth = points[INDEX[f"{side}_{joint}"], 2]
            behind = depth > points[both(joint), 2].mean() + 0.1 * torso
            order = middle + 1 + depth * 1e-6 if parts is leg else middle + (2 if behind else -1)
            layers.append((order, partial(limb, side, parts, 0.8 if behind else 0.93)))
    for _, paint in sorted(layers, key=lambda layer: -layer[0]):
        paint()
    return pixels


def draw_frames(poses: Poses) -> Iterator[tuple[float, Array]]:
    """The time and RGB pixels of each row of a filmed motion."""
    assert poses.size
    empty = backdrop(poses.size)
    for time, points, found in zip(poses.time.tolist(), poses.points, poses.found, strict=True):
        yield time, draw_figure(empty.copy(), points, torso_pixels(poses.size)) if found else empty
