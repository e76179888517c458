"""BlazePose's first network: where in a view are people?"""

from typing import NamedTuple

import numpy as np

from posecls.estimation.network import Network, sigmoid
from posecls.estimation.region import Region
from posecls.media.picture import Picture
from posecls.poses import Array

SIDE = 224
MIN_SCORE = 0.5  # MediaPipe's own
SAME_FACE_OVERLAP = 0.3  # intersection over union; MediaPipe's own

_NETWORK = Network("pose_detection", (-1, 1))
_ANCHORS = np.concatenate(
    [
        np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * SIDE / cells, per_cell, axis=0)
        for cells, per_cell in ((28, 2), (14, 2), (7, 6))
    ]
)


class Detection(NamedTuple):
    region: Region
    face: Array
    score: float


def detect(picture: Picture, view: Region, min_score: float = MIN_SCORE) -> list[Detection]:
    """The people in one view of a picture, surest first."""
    with _NETWORK.run(picture.crop(view.to_picture(SIDE), (SIDE, SIDE), black_border=True)) as outputs:
        scores = sigmoid(outputs[1][:, 0])
        kept = np.flatnonzero(scores >= min_score)
        boxes = outputs[0][kept].reshape(-1, 6, 2).astype(float)
    scores = scores[kept]
    boxes[:, [0, 2, 3]] += _ANCHORS[kept, None]
    detections = []
    while len(scores):
        best = int(scores.argmax())
        same = _overlap(boxes, best) > SAME_FACE_OVERLAP
        same[best] = True
        face, *anchors = view.project(np.average(boxes[same], axis=0, weights=scores[same])[[0, 2, 3]], SIDE)
        detections.append(Detection(Region.around(np.array(anchors)), face, float(scores[best])))
        boxes, scores = boxes[~same], scores[~same]
    return detections


def _overlap(boxes: Array, index: int) -> Array:
    low, high = boxes[:, 0] - boxes[:, 1] / 2, boxes[:, 0] + boxes[:, 1] / 2
    shared = np.clip(np.minimum(high, high[index]) - np.maximum(low, low[index]), 0, None).prod(axis=1)
    areas = boxes[:, 1].prod(axis=1)
    return shared / np.maximum(areas + areas[index] - shared, 1e-6)
