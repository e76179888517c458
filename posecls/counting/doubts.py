"""Warnings that a count may be short: the person was lost, or someone else was left out."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from posecls.core.poses import Poses
from posecls.core.results import ExerciseSet
from posecls.core.words import clock

MIN_LOST_SECONDS = 1.0  # a whole repetition fits in this


def lost_warnings(poses: Poses, sets: Sequence[ExerciseSet]) -> Iterator[str]:
    """For one person, with a row a frame. A loss can split a set, so the time between two alike sets counts too."""
    working = [(one.start, one.end) for one in sets]
    working += [(one.end, later.start) for one, later in pairwise(sets) if one.exercise == later.exercise]
    rows = np.flatnonzero(poses.found)
    for gap in np.flatnonzero(np.diff(rows) > 1):
        start, end = poses.time[rows[gap : gap + 2]].tolist()
        # A repetition that the loss broke into is in no set, so the set may seem to end just short of it.
        within = any(first - MIN_LOST_SECONDS <= end and start <= last + MIN_LOST_SECONDS for first, last in working)
        if end - start >= MIN_LOST_SECONDS and within:
            yield f"The person was lost from {clock(start)} to {clock(end)}, so repetitions may be missing there."


def left_out_warnings(others: int) -> list[str]:
    return [f"{others} other {'person' if others == 1 else 'people'} also exercised; use --person all"] * bool(others)
