"""Choosing the frames worth a pose: few in a rest, many in a fast repetition."""

import math
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from posecls.core.poses import Array
from posecls.media.video import Frame

LONGEST_STEP = 0.25  # seconds; a half-second repetition that starts from rest is still seen twice
LONGEST_LIVE_STEP = 0.11  # a live count must notice the end of a repetition soon, however slow it was
SHORTEST_STEP = 0.08  # seconds; six poses in the fastest repetitions
TRAVEL_PER_STEP = 0.03  # of a region's side, about a third of the travel in a push-up
EARLY_SHARE = 0.85  # a frame this far into a step is nearer to it than the next is likely to be
SPEED_MEMORY_SECONDS = 1.0  # outlasts the standstill at the turn of a repetition
UNSURE_SPEED = 0.35  # region sides a second, assumed of someone just found or hard to see
# Hops and running steps turn round so often that they need more poses than their speed calls for.
QUICK_STEP = 0.065
QUICK_BOUNCES = 1.8  # a second
BOUNCE_SPEED = 0.05  # region sides a second; the network's jitter gives less
CANDIDATE_STEP = 0.06  # seconds between the frames that are kept at all


def thin(frames: Iterable[Frame], step: Callable[[], float]) -> Iterator[Frame]:
    """Frames at least `step()` seconds apart, and the last one, on which a repetition may end."""
    taken = float("-inf")
    passed = None
    for frame in frames:
        passed = frame
        if frame.time - taken >= step():
            taken, passed = frame.time, None
            yield frame
    if passed:
        yield passed


class Pace:
    """How fast one person moves, and so how soon their next pose is needed. Lengths are in sides of their region."""

    def __init__(self) -> None:
        self._speed = UNSURE_SPEED
        self._rise = 0.0  # the speed at which the body as a whole last went up or down
        self._bounces = 0.0  # a second

    def update(self, moved: Array, seconds: float) -> None:
        """Take how far each of the (n, 2) joints has `moved` since the last pose."""
        kept = math.exp(-seconds / SPEED_MEMORY_SECONDS)
        # The third fastest joint: one or two may be the network's slips.
        self._speed = max(float(np.sort(np.linalg.norm(moved, axis=1))[-3]) / seconds, self._speed * kept)
        self._bounces *= kept
        if abs(rise := float(np.median(moved[:, 1])) / seconds) >= BOUNCE_SPEED:
            if rise * self._rise < 0:
                self._bounces += 0.5 / SPEED_MEMORY_SECONDS
            self._rise = rise

    def doubt(self) -> None:
        """Someone who is hard to see is easily lost between sparse frames."""
        self._speed = max(self._speed, UNSURE_SPEED)

    @property
    def step(self) -> float:
        """Seconds to the next pose."""
        if self._bounces >= QUICK_BOUNCES:
            return QUICK_STEP
        return max(TRAVEL_PER_STEP / max(self._speed, 1e-6), SHORTEST_STEP)
