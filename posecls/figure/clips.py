"""Drawn video frames of a moving body."""

from collections.abc import Iterator

from posecls.figure.drawing import backdrop, draw_figure
from posecls.figure.motion import torso_pixels
from posecls.files import PathLike
from posecls.media.writer import video_writer
from posecls.poses import Array, Poses


def draw_frames(poses: Poses) -> Iterator[tuple[float, Array]]:
    """The time and RGB pixels of each row of a filmed motion."""
    assert poses.size
    empty = backdrop(poses.size)
    for time, points, found in zip(poses.time.tolist(), poses.points, poses.found, strict=True):
        yield time, draw_figure(empty.copy(), points, torso_pixels(poses.size)) if found else empty


def write_clip(path: PathLike, poses: Poses, fps: float) -> None:
    assert poses.size
    with video_writer(path, poses.size, fps) as add:
        for time, pixels in draw_frames(poses):
            add(time, pixels)
