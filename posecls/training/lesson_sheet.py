"""A picture of the frames that `teach` picked."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from posecls.core.poses import Poses
from posecls.media.sheet import Tile, lay_out, skeleton_alone, thumbnail
from posecls.media.video import Video

COLUMNS = 8


def lesson_sheet(picks: Sequence[tuple[Path | None, str, Poses]]) -> bytes:
    """Each pick is a video (None for a landmark file), a class, and the rows that show it."""
    blocks: list[str | Sequence[Tile | None]] = []
    for video, label, poses in picks:
        pictures = [skeleton_alone(points) for points in poses.points]
        if video:
            with Video.open(video) as opened:
                for frame in opened.frames():
                    for row in np.flatnonzero(np.isclose(poses.time, frame.time, rtol=0, atol=1e-4)):
                        pictures[row] = thumbnail(frame.picture, poses.points[row])
                    if frame.time >= poses.time[-1]:
                        break
        tiles = [Tile(picture, f"{time:.1f} s") for picture, time in zip(pictures, poses.time, strict=True)]
        blocks += [f"{label}, from {video.name}" if video else label, tiles]
    return lay_out(blocks, min(COLUMNS, max(3, *(len(poses) for _, _, poses in picks))))
