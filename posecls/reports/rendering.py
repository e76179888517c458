"""Writing a video again: drawn on, or as a browser plays it."""

from collections.abc import Callable
from itertools import chain
from pathlib import Path

from posecls.core.poses import Array
from posecls.core.types import Progress
from posecls.io.outputs import Output
from posecls.io.writing import written_whole
from posecls.media.tone_mapping import tone_mapped
from posecls.media.video import Video
from posecls.media.writer import copy_if_playable, video_writer

FULL_SIDE = 1920  # pixels on the longer side, at most: phones play this everywhere
MIN_SIDE = 480  # a smaller video is enlarged, or the lettering could not be read
PAGE_SIDE, LONG_PAGE_SIDE = 960, 480  # the second keeps an hour within what a browser will load
LONG_SECONDS = 300

Painter = Callable[[Array, float, float], None]


def render(
    source: Path, target: Path, side: int, paint: Painter | None, cores: int, progress: Progress | None = None
) -> None:
    """`side` is the most pixels on the longer side. `paint` gets RGB pixels, the time, and their scale."""
    with Video.open(source, cores) as video, written_whole(target) as scratch:
        frames = video.frames()
        first = next(frames)
        size = _fitted(first.picture.size, side)
        with video_writer(scratch, Output.VIDEO, size, video.fps, (source, video.first_time)) as add:
            for frame in chain([first], frames):
                pixels = tone_mapped(frame.picture.resized(size), video.transfer)
                if paint:
                    paint(pixels, frame.time, size[0] / first.picture.size[0])
                add(frame.time, pixels)
                if progress:
                    progress(frame.time, video.stated_seconds)


def page_side(seconds: float) -> int:
    return LONG_PAGE_SIDE if seconds > LONG_SECONDS else PAGE_SIDE


def make_playable(
    source: Path, target: Path, seconds: float, max_bytes: int, cores: int, progress: Progress | None = None
) -> None:
    """A copy for a browser. It is encoded again only if it must be, or is larger than `max_bytes`."""
    if source.stat().st_size > max_bytes or not copy_if_playable(source, target, seconds):
        render(source, target, page_side(seconds), None, cores, progress)


def _fitted(size: tuple[int, int], longest: int) -> tuple[int, int]:
    scale = min(max(max(size), MIN_SIDE), longest) / max(size)
    width, height = (2 * max(round(side * scale / 2), 1) for side in size)
    return width, height
