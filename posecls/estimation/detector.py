"""The two single-shot detectors, which share a design: where in a view are people, or faces?"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.estimation.network import Network, sigmoid
from posecls.estimation.region import Region
from posecls.media.picture import Picture

MIN_SCORE = 0.5  # MediaPipe's own
SAME_FACE_OVERLAP = 0.3  # intersection over union; MediaPipe's own


class Box(NamedTuple):
    """A face's centre and side, and the detector's keypoints, in the picture's pixels."""

    centre: Array
    side: float
    keypoints: Array
    score: float


class Detector:
    def __init__(self, name: str, side: int, grids: Sequence[tuple[int, int]]) -> None:
        """`grids` are the cells across, and the anchors in each cell, of each layer."""
        self._network = Network(name)
        self._side = side
        self._anchors = np.concatenate(
            [
                np.repeat((np.mgrid[:cells, :cells][::-1].reshape(2, -1).T + 0.5) * side / cells, per_cell, axis=0)
                for cells, per_cell in grids
            ]
        )

    def boxes(self, picture: Picture, view: Region, min_score: float = MIN_SCORE) -> Iterator[Box]:
        """Surest first."""
        side = self._side
        outputs = self._network.run(picture.crop(view.to_picture(side), (side, side), black_border=True))
        scores = sigmoid(outputs[1][:, 0])
        kept = np.flatnonzero(scores >= min_score)
        boxes = outputs[0].reshape(len(scores), -1, 2)[kept].astype(float)
        scores = scores[kept]
        boxes[:, np.arange(boxes.shape[1]) != 1] += self._anchors[kept, None]  # all but the size are places
        while len(scores):
            best = int(scores.argmax())
            same = _overlap(boxes, best) > SAME_FACE_OVERLAP
            same[best] = True
            mean = np.average(boxes[same], axis=0, weights=scores[same])
            places = view.project(mean, side)
            yield Box(places[0], float(mean[1].max()) * view.side / side, places[2:], float(scores[best]))
            boxes, scores = boxes[~same], scores[~same]


class Detection(NamedTuple):
    region: Region
    face: Array
    score: float


_BODIES = Detector("pose_detection", 224, ((28, 2), (14, 2), (7, 6)))


def detect(picture: Picture, view: Region, min_score: float = MIN_SCORE) -> list[Detection]:
    """The people in one view of a picture, surest first."""
    boxes = _BODIES.boxes(picture, view, min_score)
    return [Detection(Region.around(box.keypoints[:2]), box.centre, box.score) for box in boxes]


def _overlap(boxes: Array, index: int) -> Array:
    low, high = boxes[:, 0] - boxes[:, 1] / 2, boxes[:, 0] + boxes[:, 1] / 2
    shared = np.clip(np.minimum(high, high[index]) - np.maximum(low, low[index]), 0, None).prod(axis=1)
    areas = boxes[:, 1].prod(axis=1)
    return shared / np.maximum(areas + areas[index] - shared, 1e-6)
