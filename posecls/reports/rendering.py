"""Writing a video again, drawn on, at one or more sizes in a single pass."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import cv2

from posecls.core.poses import Array
from posecls.core.types import Progress
from posecls.io.outputs import Output
from posecls.io.writing import written_whole
from posecls.media.video import Video
from posecls.media.writer import video_writer

FULL_SIDE = 1920  # pixels on the longer side, at most: phones play this everywhere
MIN_SIDE = 480  # a smaller video is enlarged, or the lettering could not be read

Painter = Callable[[Array, float, float], None]


def render(
    source: Path, outputs: Mapping[Path, int], paint: Painter, cores: int, progress: Progress | None = None
) -> None:
    """`outputs` maps each file to its longest side. `paint` gets RGB pixels, the time, and their scale."""
    with Video.open(source, cores) as video, ExitStack() as stack:
        frames = video.frames()
        first = next(frames)
        sizes = {path: _fitted(first.picture.size, side) for path, side in outputs.items()}
        largest = max(sizes.values())
        scratch = {path: stack.enter_context(written_whole(path)) for path in sizes}
        writers = [
            (
                stack.enter_context(
                    video_writer(scratch[path], Output.VIDEO, size, video.fps, (source, video.first_time))
                ),
                size,
            )
            for path, size in sizes.items()
        ]
        for frame in chain([first], frames):
            pixels = frame.picture.resized(largest)
            paint(pixels, frame.time, largest[0] / first.picture.size[0])
            for add, size in writers:
                add(
                    frame.time,
                    pixels if size == largest else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA),
                )
            if progress:
                progress(frame.time, video.stated_seconds)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    scale = min(max(max(size), MIN_SIDE), longest) / max(size)
    width, height = (2 * max(round(side * scale / 2), 1) for side in size)
    return width, height
