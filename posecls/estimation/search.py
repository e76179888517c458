"""Finding people from nothing: the whole picture first, then turned, padded and tiled views of it."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from posecls.core.skeleton import NOSE
from posecls.estimation.detector import MIN_SCORE, Detection, detect
from posecls.estimation.landmarks import Sighting, find_landmarks
from posecls.estimation.region import Region
from posecls.media.picture import Picture

PADDING = 1.7  # times the picture's side, which brings a cropped close-up down to a size the detector knows
TILE_STEP = 0.65  # of a tile's side, so that a body on a seam is whole in a neighbour
MAX_TILES_ACROSS = 8  # a sliver of a picture must not cost thousands of views
FAIR_CLARITY = 0.5  # furniture and murals stay below it, people rarely do
SURE_CLARITY = 0.6  # asked of a retry, since many tries give chance many openings
BEYOND_DOUBT, WELL_FRAMED = 0.8, 0.1  # in clarity, and in a region's side: a second look would change nothing
FAINT_SCORE = 0.2  # a face this faint is still worth showing to the landmark network, in a photo
FAINT_CLARITY = 0.7  # asked of the body under a faint face, since buildings have such faces too
KNOWN_FACE_DISTANCE = 0.12  # of a region's side, from a known nose


def whole(size: tuple[int, int]) -> Region:
    return Region(size[0] / 2, size[1] / 2, max(size))


def tiles(size: tuple[int, int], share: float = 1.0) -> list[Region]:
    """Overlapping squares that cover the picture, each `share` of its shorter side."""
    side = max(min(size) * share, max(size) / (1 + TILE_STEP * (MAX_TILES_ACROSS - 1)))

    def centres(length: int) -> list[float]:
        count = math.ceil((length - side) / (TILE_STEP * side) - 1e-6) + 1
        return np.linspace(side / 2, length - side / 2, count).tolist() if count > 1 else [length / 2]

    return [Region(x, y, side) for y in centres(size[1]) for x in centres(size[0])]


def retry_views(size: tuple[int, int]) -> list[Region]:
    """Views for someone lying down, upside down, cropped or small, the likeliest first."""
    view = whole(size)
    turned = [view._replace(angle=quarter * math.pi / 2) for quarter in (1, -1, 2)]
    halves = [tile for tile in tiles(size) if tile != view]
    return [*turned, view._replace(side=view.side * PADDING), *halves, *tiles(size, 0.5)]


def confirm(picture: Picture, region: Region, min_clarity: float) -> Sighting | None:
    """Look twice: a detector's framing is rough, and what is no person rarely survives its own framing."""
    first = find_landmarks(picture, region)
    if first and first.clarity >= BEYOND_DOUBT and region.offset(first.region) <= WELL_FRAMED:
        return first
    second = first and find_landmarks(picture, first.region)
    return second if second and second.clarity >= min_clarity else None


def newcomers(
    picture: Picture, detections: Iterable[Detection], known: Sequence[Sighting], min_clarity: float
) -> Iterator[Sighting]:
    """The detected people who are not among `known`."""
    seen = list(known)
    for detection in detections:
        if any(_is_face_of(detection, other) for other in seen):
            continue
        sighting = confirm(picture, detection.region, min_clarity if detection.score >= MIN_SCORE else FAINT_CLARITY)
        if sighting and not any(sighting.is_same_body(other) for other in seen):
            seen.append(sighting)
            yield sighting


def _is_face_of(detection: Detection, sighting: Sighting) -> bool:
    distance = np.linalg.norm(detection.face - sighting.points[NOSE, :2])
    return bool(distance < KNOWN_FACE_DISTANCE * sighting.region.side)


def retry(picture: Picture, views: Iterable[Region], min_score: float = MIN_SCORE) -> Sighting | None:
    """The first person that one of these views shows for sure."""
    detections = (detection for view in views for detection in detect(picture, view, min_score)[:1])
    return next(newcomers(picture, detections, [], SURE_CLARITY), None)


def find_person(picture: Picture) -> Sighting | None:
    """The most evident person in a photo."""
    detections = detect(picture, whole(picture.size), FAINT_SCORE)[:2]
    found = next(newcomers(picture, detections, [], SURE_CLARITY), None)
    found = found or retry(picture, retry_views(picture.size), FAINT_SCORE)
    clear = (detection for detection in detections if detection.score >= MIN_SCORE)
    return found or next(filter(None, (find_landmarks(picture, detection.region) for detection in clear)), None)
