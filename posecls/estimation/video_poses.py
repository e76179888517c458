"""The poses in a video file, with decoding and the networks running side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import cv2

from posecls.core.people import without_fleeting_people
from posecls.core.poses import ROWS_PER_BLOCK, Poses
from posecls.estimation.sampling import CANDIDATE_STEP, thin
from posecls.estimation.tracker import NetworkCall, Runner, Tracker, run_in_turn
from posecls.media.prefetch import prefetch
from posecls.media.video import Frame, Video

# Frames are cropped ahead in batches. Their size shapes the result, so it goes by time and never by the cores.
BATCH_SECONDS = 0.2
MAX_BATCH_PAIRS = 3
PREFETCH_PIXELS = 42_000_000  # decoded ahead: twenty frames of 1080p, five of 4K
MAX_PREFETCH_FRAMES = 48
SKIM_FROM_FPS = 20  # slower video has no frames to spare

Item = TypeVar("Item")


def estimate_video(
    path: Path, *, every_frame: bool, cores: int, progress: Callable[[float, float], None] | None = None
) -> Poses:
    """Everyone's poses. `progress` is told the seconds done and the seconds in all."""
    cv2.setNumThreads(1)  # crops are too small to share out, and the cores are taken
    with Video.open(path, cores) as video, ExitStack() as stack:
        frames: Iterable[Frame] = video.frames(skim=not every_frame and video.fps >= SKIM_FROM_FPS)
        if not every_frame:
            frames = thin(frames, lambda: CANDIDATE_STEP)
        run: Runner = run_in_turn
        if cores > 1:
            depth = PREFETCH_PIXELS // video.frame_pixels
            frames = stack.enter_context(closing(prefetch(frames, min(depth, MAX_PREFETCH_FRAMES))))
            run = _side_by_side(stack.enter_context(ThreadPoolExecutor(cores - 1)))
        tracker = Tracker(run)
        if not every_frame:
            frames = thin(frames, tracker.next_step)

        def rows() -> Iterator[Poses]:
            at_once = 2 * min(max(round(video.fps * BATCH_SECONDS / 2), 1), MAX_BATCH_PAIRS) if every_frame else 2
            for batch in _batches(frames, at_once):
                yield from tracker.follow(batch)
                if progress:
                    progress(batch[-1].time, video.stated_seconds)

        poses = Poses.concatenate([Poses.concatenate(block) for block in _batches(rows(), ROWS_PER_BLOCK)])
        poses = replace(without_fleeting_people(poses), seconds=video.seconds, slowdown=video.slowdown)
        return replace(poses, cut_off=video.cut_off, damaged=video.damaged)


def _side_by_side(pool: ThreadPoolExecutor) -> Runner:
    def run(calls: Sequence[NetworkCall]) -> list[Any]:
        futures = [pool.submit(call) for call in calls[1:]]
        results = run_in_turn(calls[:1])
        # This thread is one of the cores: it takes back, from the far end, what the pool has not begun.
        own = {future: call() for future, call in zip(futures[::-1], calls[:0:-1], strict=True) if future.cancel()}
        return results + [own[future] if future in own else future.result() for future in futures]

    return run


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
