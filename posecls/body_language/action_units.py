"""Action Units of the Facial Action Coding System, as changes of distances on the face mesh."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array

UNITS = (1, 2, 4, 5, 6, 7, 9, 12, 14, 15, 16, 20, 23, 26)
ONE_SIDED = (12, 14)
SIDES = ("right", "left")
NAMES = [*(f"au{unit}" for unit in UNITS), *(f"au{unit}_{side}" for unit in ONE_SIDED for side in SIDES)]
# Those that agreed with trained coders clearly better than chance.
CHECKED = [f"au{unit}" for unit in (1, 2, 4, 6, 7, 9, 12, 20, 26)]

# Mesh points: the person's right, then left.
_INNER_EYE, _OUTER_EYE, _UPPER_LID, _LOWER_LID = [133, 362], [33, 263], [159, 386], [145, 374]
_INNER_BROW, _OUTER_BROW, _CHEEK, _NOSE_WING = [107, 336], [70, 300], [50, 280], [129, 358]
_LIP_CORNER, _TEMPLE = [61, 291], [234, 454]
_FOREHEAD, _NOSE_BASE, _CHIN = 10, 2, 152
_UPPER_LIP, _UPPER_INNER_LIP, _LOWER_INNER_LIP, _LOWER_LIP = 0, 13, 14, 17
_RIGID = [
    *_INNER_EYE,
    *_OUTER_EYE,
    *_TEMPLE,
    _FOREHEAD,
    151,
    168,
    6,
    197,
    195,
    127,
    356,
    21,
    251,
]  # and the nose's ridge
USED_POINTS = sorted(
    {*_RIGID, *_UPPER_LID, *_LOWER_LID, *_INNER_BROW, *_OUTER_BROW, *_CHEEK, *_NOSE_WING, *_LIP_CORNER}
    | {_NOSE_BASE, _CHIN, _UPPER_LIP, _UPPER_INNER_LIP, _LOWER_INNER_LIP, _LOWER_LIP}
)

# Each distance's change at which a unit begins to show, and at which it is full, in widths between the outer
# eye corners. They are fixed, not taken from the clip, so that a still face is not stretched into expressions.
_SPANS = {
    "inner_brow": (0.015, 0.09),
    "outer_brow": (0.015, 0.09),
    "brow_gap": (0.008, 0.05),
    "upper_lid": (0.007, 0.035),
    "lower_lid": (0.004, 0.03),
    "cheek": (0.003, 0.05),
    "nose_wing": (0.012, 0.06),
    "corner_pull": (0.004, 0.08),
    "corner_out": (0.008, 0.08),
    "corner_lift": (0.012, 0.06),
    "lip_to_chin": (0.015, 0.08),
    "lip_thickness": (0.015, 0.07),
    "jaw": (0.04, 0.25),
    "lip_gap": (0.02, 0.08),
}
# The mesh is less exact on a small face, or one that is turned otherwise than the neutral one, so a change
# must then be larger to show: by these shares of its span.
BLUR_BY_EYE_WIDTH = ((25, 45, 80), (0.45, 0.2, 0))  # pixels
BLUR_BY_TURN = ((6, 30), (0, 0.5))  # degrees
CALM_SHARE = 0.2  # of a clip's frames, the least smiling and open-mouthed, make its neutral face


class Neutral(NamedTuple):
    """shape: (used points, 3), facing forward. view: the camera's direction in the head's own axes."""

    shape: Array
    view: Array


def face_forward(faces: Array) -> tuple[Array, Array, Array]:
    """Faces turned to the camera (x to the person's left, y up) and scaled by head size; their views and sizes."""
    at = _named(faces)
    across = _unit(np.diff(at(_OUTER_EYE) + at(_INNER_EYE) + at(_TEMPLE), axis=1)[:, 0])
    up = at([_FOREHEAD]).mean(axis=1) - at(_NOSE_WING).mean(axis=1)
    up = _unit(up - (up * across).sum(axis=1, keepdims=True) * across)
    axes = np.stack([across, up, np.cross(across, up)], axis=2)
    size = np.maximum(np.linalg.norm(np.diff(at(_OUTER_EYE), axis=1), axis=2, keepdims=True), 1e-9)
    centred = faces - at(_INNER_EYE + _OUTER_EYE).mean(axis=1, keepdims=True)
    return centred @ axes / size, axes[:, 2], size.ravel()


def neutral_of(faces: Array, *, all_calm: bool) -> Neutral:
    """From (n, used points, 3) of one person. Unless they are `all_calm`, the calmest are picked."""
    forward, views, _ = face_forward(faces)
    distances = _distances(forward)
    activity = (distances["corner_pull"] + distances["lip_gap"]).mean(axis=1)
    # A turned head also narrows the mouth, so calm is sought among those turned as usual.
    turn = _degrees_between(views, _unit(np.median(views, axis=0)))
    usual = turn <= max(BLUR_BY_TURN[0][0] * 2, np.median(turn))
    calm = usual & (all_calm | (activity <= np.quantile(activity[usual], CALM_SHARE)))
    return Neutral(np.median(forward[calm], axis=0), _unit(views[calm].mean(axis=0)))


def action_units(faces: Array, neutral: Neutral) -> dict[str, Array]:
    """`au1` to `au26`, and `au12_left` and the like, each (n,) from 0 to 1."""
    forward, views, sizes = face_forward(faces)
    resting = _distances(neutral.shape[None])
    change = {name: value - resting[name] for name, value in _distances(_aligned(forward, neutral.shape)).items()}
    blur = np.interp(sizes, *BLUR_BY_EYE_WIDTH) + np.interp(_degrees_between(views, neutral.view), *BLUR_BY_TURN)

    def more(name: str, sign: int = 1) -> Array:
        low, high = _SPANS[name]
        # The root, because the first trace of a movement is as plain to the eye as much more of it later.
        return np.sqrt(np.clip((sign * change[name] - low) / (high - low) - blur[:, None], 0, 1))

    def less(name: str) -> Array:
        return more(name, -1)

    sided = {
        1: more("inner_brow"),
        2: more("outer_brow"),
        4: np.maximum(less("inner_brow"), less("brow_gap")),
        5: more("upper_lid"),
        6: more("cheek"),
        7: more("lower_lid"),
        9: more("nose_wing"),
        # A dropping jaw lowers the middle of the lips, which looks like lifted corners, but lifts no cheek.
        12: more("corner_pull") * (1 - np.maximum(more("jaw") - 2 * more("cheek"), 0)),
        14: more("corner_out") * (1 - more("lip_gap")),
        15: less("corner_lift"),
        16: less("lip_to_chin"),
        20: more("corner_out") * (1 - more("corner_lift")),
        23: less("lip_thickness") * (1 - more("corner_out")),
        26: more("jaw"),
    }
    units = {f"au{unit}": sided[unit].mean(axis=1) for unit in UNITS}
    return units | {f"au{unit}_{side}": sided[unit][:, index] for unit in ONE_SIDED for index, side in enumerate(SIDES)}


def eye_opening(faces: Array) -> Array:
    """(n,) the gap between the lids, in widths between the outer eye corners; NaN on a small or turned face."""
    forward, views, sizes = face_forward(faces)
    gap = (_named(forward)(_UPPER_LID) - _named(forward)(_LOWER_LID))[:, :, 1].mean(axis=1)
    return np.where(
        (sizes >= BLUR_BY_EYE_WIDTH[0][1]) & (np.abs(views[:, 2]) >= np.cos(np.radians(BLUR_BY_TURN[0][1]))),
        gap,
        np.nan,
    )


def head_pose(faces: Array) -> dict[str, Array]:
    """Degrees from facing the camera: turned to the person's left, lifted, and tilted to their left shoulder."""
    at = _named(faces)
    across = _unit(np.diff(at(_OUTER_EYE) + at(_INNER_EYE) + at(_TEMPLE), axis=1)[:, 0])
    up = _unit(at([_FOREHEAD])[:, 0] - at([_CHIN])[:, 0])
    angles = np.arcsin(across[:, 2]), np.arcsin(up[:, 2]), np.arctan2(across[:, 1], across[:, 0])
    return dict(zip(("head_yaw", "head_pitch", "head_roll"), np.degrees(angles), strict=True))


def _degrees_between(directions: Array, other: Array) -> Array:
    return np.degrees(np.arccos(np.clip(directions @ other, -1, 1)))


def _aligned(faces: Array, neutral: Array) -> Array:
    """Fitted onto the neutral face by the points that no expression moves (the Kabsch method)."""
    rigid = np.searchsorted(USED_POINTS, _RIGID)
    centres, target_centre = faces[:, rigid].mean(axis=1, keepdims=True), neutral[rigid].mean(axis=0)
    moving = faces[:, rigid] - centres
    left, strengths, right = np.linalg.svd(moving.transpose(0, 2, 1) @ (neutral[rigid] - target_centre))
    scale = strengths.sum(axis=1) / (moving**2).sum(axis=(1, 2))
    return (faces - centres) @ left @ right * scale[:, None, None] + target_centre


def _distances(faces: Array) -> dict[str, Array]:
    """Each is (n, 2) for the two sides, or (n, 1) on the midline."""
    at = _named(faces)

    def height(*points: int) -> Array:
        return at(list(points))[:, :, 1]

    eye_line = (height(*_INNER_EYE) + height(*_OUTER_EYE)) / 2
    lips = height(_UPPER_LIP) - height(_UPPER_INNER_LIP) + height(_LOWER_INNER_LIP) - height(_LOWER_LIP)
    corner_out = np.abs(at(_LIP_CORNER)[:, :, 0] - at([_NOSE_BASE])[:, :, 0])
    corner_lift = height(*_LIP_CORNER) - (height(_UPPER_INNER_LIP) + height(_LOWER_INNER_LIP)) / 2
    return {
        "inner_brow": height(*_INNER_BROW) - height(*_INNER_EYE),
        "outer_brow": height(*_OUTER_BROW) - height(*_OUTER_EYE),
        "brow_gap": np.diff(at(_INNER_BROW)[:, :, 0], axis=1),
        "upper_lid": height(*_UPPER_LID) - eye_line,
        "lower_lid": height(*_LOWER_LID) - eye_line,
        "cheek": height(*_CHEEK) - eye_line,
        "nose_wing": height(*_NOSE_WING) - eye_line,
        "corner_pull": (corner_out + corner_lift) / 2,
        "corner_out": corner_out,
        "corner_lift": corner_lift,
        "lip_to_chin": height(_LOWER_LIP) - height(_CHIN),
        "lip_thickness": lips,
        "jaw": height(_NOSE_BASE) - height(_CHIN),
        "lip_gap": height(_UPPER_INNER_LIP) - height(_LOWER_INNER_LIP),
    }


def _named(faces: Array) -> Callable[[list[int]], Array]:
    """Looks points up by their numbers in the whole mesh."""
    return lambda points: faces[:, np.searchsorted(USED_POINTS, points)]


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
