"""Choosing the frames that the decoder may skip, if no other frame is predicted from them."""

import math

SURE_FRAMES_PER_SECOND = 4  # decoded even if nothing refers to them, so that skipping leaves no long hole
MAX_SKIPPED_SECONDS = 0.15  # unless the frames that others refer to are this close anyway


class Skimmer:
    """Feed it each packet in decoding order: first a frame ahead, then the B-frames that lead up to it."""

    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._stride = max(1, round(fps / SURE_FRAMES_PER_SECOND))
        self._earliest, self._latest, self._leap = math.inf, -math.inf, math.inf

    def may_skip(self, time: float, *, shown: bool) -> bool:
        """`time` is the packet's display time. A trimmed clip begins with packets that are not `shown`."""
        bridged = time < self._latest and self._leap <= MAX_SKIPPED_SECONDS
        if time > self._latest:
            self._latest, self._leap = time, time - self._latest
        if time < self._earliest and shown:  # the clock starts at the first frame shown, so that one must be decoded
            self._earliest = time
        return time > self._earliest and (bridged or round(time * self._fps) % self._stride > 0)
