"""MediaPipe's 468-point face mesh."""

import math

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import NOSE, SHOULDERS, both
from posecls.estimation.detector import Detector
from posecls.estimation.network import Network
from posecls.estimation.region import Region
from posecls.estimation.search import tiles, whole
from posecls.media.picture import Picture

SIDE = 192
POINTS = 468
MARGIN = 1.5  # of a face's extent; MediaPipe's own
OUTER_EYE_CORNERS = [33, 263]  # the person's right, then left
HEAD_VIEW = 3.5  # head sizes across the view in which a known person's face is sought

_DETECTOR = Detector("face_detection_short_range", 128, ((16, 2), (8, 6)))
_NETWORK = Network("face_landmark")


def find_face(picture: Picture, body: Array | None = None) -> Array | None:
    """(468, 3) in pixels. With a body's (33, 3) landmarks, that person's face; else the most evident one."""
    views = (
        [whole(picture.size), *tiles(picture.size), *tiles(picture.size, 0.5)] if body is None else [_head_view(body)]
    )
    for view in views:
        boxes = list(_DETECTOR.boxes(picture, view))
        if body is not None:
            boxes = [box for box in boxes if np.linalg.norm(box.centre - body[NOSE, :2]) < box.side]
        for box in boxes[:1]:
            first = _mesh(picture, Region(box.centre[0], box.centre[1], MARGIN * box.side, _slant(box.keypoints[:2])))
            # A second look, framed by the mesh itself, makes it independent of the detector's framing.
            if first is not None and (second := follow_face(picture, first)) is not None:
                return second
    return None


def follow_face(picture: Picture, last: Array) -> Array | None:
    return _mesh(picture, Region.enclosing(last, _slant(last[OUTER_EYE_CORNERS]), MARGIN))


def _head_view(body: Array) -> Region:
    head = max(np.ptp(body[[NOSE, *both("ear")], :2], axis=0).max(), np.ptp(body[SHOULDERS, 0]) / 2.5)
    return Region(body[NOSE, 0], body[NOSE, 1], HEAD_VIEW * float(head))


def _slant(eyes: Array) -> float:
    return math.atan2(eyes[1, 1] - eyes[0, 1], eyes[1, 0] - eyes[0, 0])


def _mesh(picture: Picture, region: Region) -> Array | None:
    outputs = _NETWORK.run(picture.crop(region.to_picture(SIDE), (SIDE, SIDE)))
    if outputs[1].item() < 0:  # a logit
        return None
    return region.project_with_depth(outputs[0].reshape(POINTS, 3).astype(float), SIDE)
