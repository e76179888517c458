"""MediaPipe's 21 hand landmarks, cropped from the body's pose."""

import math

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import INDEX, SHOULDERS
from posecls.estimation.network import Network
from posecls.estimation.region import Region
from posecls.media.picture import Picture

SIDE = 224
MIN_PRESENCE = 0.5  # MediaPipe's own
MIN_WRIST_VISIBILITY = 0.1
FIRST_MARGINS = (5.0, 3.3, 7.0)  # times the pose's wrist-to-knuckles distance, which is rough
MIN_REACH = 0.2  # shoulder widths: a hand that points at the camera is no smaller for it
MARGIN = 2.0  # of the hand's extent
MAX_WRIST_DRIFT = 0.35  # of the region's side: a hand farther from the pose's wrist is another hand
WRIST, MIDDLE_KNUCKLE = 0, 9

_NETWORK = Network("hand_landmark_lite")


def find_hand(picture: Picture, body: Array, visibility: Array, side: str) -> Array | None:
    """(21, 3) in pixels for the "left" or "right" hand of a body's (33, 3) landmarks."""
    wrist, index, pinky = (body[INDEX[f"{side}_{part}"], :2] for part in ("wrist", "index", "pinky"))
    if not visibility[INDEX[f"{side}_wrist"]] >= MIN_WRIST_VISIBILITY:
        return None
    knuckles = (2 * index + pinky) / 3
    reach = max(
        float(np.linalg.norm(knuckles - wrist)), MIN_REACH * float(np.linalg.norm(np.diff(body[SHOULDERS, :2], axis=0)))
    )
    for margin in FIRST_MARGINS:
        region = Region(knuckles[0], knuckles[1], margin * reach, _pointing(wrist, knuckles))
        first = _landmarks(picture, region)
        if first is not None and np.linalg.norm(first[WRIST, :2] - wrist) <= MAX_WRIST_DRIFT * region.side:
            second = _landmarks(
                picture, Region.enclosing(first, _pointing(first[WRIST], first[MIDDLE_KNUCKLE]), MARGIN)
            )
            if second is not None:
                return second
    return None


def _pointing(wrist: Array, knuckles: Array) -> float:
    return math.atan2(knuckles[0] - wrist[0], wrist[1] - knuckles[1])


def _landmarks(picture: Picture, region: Region) -> Array | None:
    outputs = _NETWORK.run(picture.crop(region.to_picture(SIDE), (SIDE, SIDE)))
    if outputs[1].item() < MIN_PRESENCE:
        return None
    return region.project_with_depth(outputs[0].reshape(-1, 3).astype(float), SIDE)
