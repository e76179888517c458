"""Small pictures from a video, for a page."""

from __future__ import annotations

import base64
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.results import Workout
from posecls.media.picture import Picture, scaling
from posecls.media.tone_mapping import tone_mapped
from posecls.media.video import Video

SIDE = 160  # pixels
MARGIN = 1.25  # times the room that the joints take


@dataclass(frozen=True)
class Stills:
    """JPEGs as data addresses: of each `turn`, by person and time, and of `people`. `fps` is the video's."""

    turns: dict[tuple[int, float], str] = field(default_factory=dict)
    people: dict[int, str] = field(default_factory=dict)
    fps: float = 30.0


def take_stills(source: Path, workout: Workout, cores: int, others: Sequence[Poses] = ()) -> Stills:
    """`others` are the poses of each person who was not counted, and is to have a portrait too."""
    tracks = [*others, *(scores.poses for scores in workout.frames)]
    seen = {int(poses.person[0]): poses[poses.found] for poses in tracks if poses.found.any()}
    wanted = [
        ((rep.turn + rep.departure) / 2, one.person, round(rep.turn, 3))
        for one in workout.sets
        for rep in one.reps
        if one.person in seen
    ]
    wanted += [(float(np.median(poses.time)), person, -1) for person, poses in seen.items() if len(seen) > 1]
    wanted = sorted({one[1:]: one for one in wanted}.values())
    with Video.open(source, cores) as video:
        stills = Stills(fps=video.fps)
        pictures = video.pictures_at((time for time, *_ in wanted), seek=video.has_true_timestamps(workout.seconds))
        for (time, person, turn), picture in zip(wanted, pictures, strict=True):
            still = _around(picture, seen[person], time, video.transfer)
            if turn < 0:
                stills.people[person] = still
            else:
                stills.turns[person, turn] = still
    return stills


def _around(picture: Picture, poses: Poses, time: float, transfer: int) -> str:
    scale = picture.size[0] / (poses.size or picture.size)[0]  # the video may be a smaller copy
    points = (scale * poses.points[np.abs(poses.time - time).argmin(), :, :2]).clip(0, picture.size)
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    side = MARGIN * max((high - low).max(), 16)
    # Cut at three times the size and reduced, since a plain warp would skip pixels.
    to_picture = scaling(side / (3 * SIDE), side / (3 * SIDE))
    to_picture[:2, 2] += (low + high - side) / 2
    large = picture.crop(to_picture, (3 * SIDE, 3 * SIDE), black_border=True)
    pixels = tone_mapped(cv2.resize(large, (SIDE, SIDE), interpolation=cv2.INTER_AREA), transfer)
    return jpeg_address(pixels, quality=80)


def jpeg_address(pixels: Array, quality: int) -> str:
    """Encode RGB pixels as a data address."""
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg_bytes(pixels, quality)).decode()}"


def jpeg_bytes(pixels: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels[:, :, ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
