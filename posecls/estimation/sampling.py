"""Choosing the frames worth a pose: few in a rest, many in a fast repetition."""

from collections.abc import Callable, Iterable, Iterator

from posecls.media.video import Frame

LONGEST_STEP = 0.25  # seconds; a half-second repetition that starts from rest is still seen twice
LONGEST_LIVE_STEP = 0.11
SHORTEST_STEP = 0.08  # seconds; six poses in the fastest repetitions
TRAVEL_PER_STEP = 0.03  # of a region's side, about a third of the travel in a push-up
EARLY_SHARE = 0.85  # a frame this far into a step is nearer to it than the next is likely to be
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


def step_for(speed: float) -> float:
    """Seconds to the next pose, for a body that moves `speed` region sides a second."""
    return EARLY_SHARE * min(max(TRAVEL_PER_STEP / max(speed, 1e-6), SHORTEST_STEP), LONGEST_STEP)


def live_step_for(speed: float) -> float:
    """A live count must notice the end of a repetition soon, however slow it was."""
    return min(step_for(speed), EARLY_SHARE * LONGEST_LIVE_STEP)
