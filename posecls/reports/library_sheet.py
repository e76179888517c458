"""A picture of every pose in a sample set."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.samples import Samples
from posecls.core.words import spaced
from posecls.figure.drawing import backdrop, draw_figure
from posecls.figure.key_poses import KeyPoses
from posecls.figure.motion import Motion, torso_pixels
from posecls.io.outputs import Output
from posecls.media.picture import RgbPicture
from posecls.media.sheet import Tile, lay_out, skeleton_alone, thumbnail

COLUMNS = 8
DRAWN_SIZE = (400, 400)
AROUND = 50  # degrees: shows both what is in front and what is to the side


def library_sheet(parts: list[KeyPoses | Samples], image_format: str, *, variants: bool) -> bytes:
    """Pose files are drawn as figures, and samples as the skeleton of one from the middle of each class."""
    tiles = []
    for part in parts:
        if isinstance(part, Samples):
            members = [part.points[part.labels == label] for label in part.classes]
            tiles += [
                Tile(skeleton_alone(points[len(points) // 2]), label, f"{len(points)} samples")
                for label, points in zip(part.classes, members, strict=True)
            ]
            continue
        for variant in part.variants if variants else ["plain"]:
            note = "" if variant == "plain" else spaced(variant)
            tiles += [
                Tile(_figure(part.typical_angles(pose, variant)), part.label(pose), note) for pose in part.pose_names
            ]
    return lay_out([tiles], min(COLUMNS, len(tiles)), image_format, Output.LIBRARY_SHEET)


def _figure(angles: dict[str, float]) -> Array:
    points = Motion(angles).film(np.zeros(1), DRAWN_SIZE, AROUND).points[0]
    points[:, 0] += (DRAWN_SIZE[0] - points[:, 0].min() - points[:, 0].max()) / 2
    return thumbnail(RgbPicture(draw_figure(backdrop(DRAWN_SIZE), points, torso_pixels(DRAWN_SIZE))), None)
