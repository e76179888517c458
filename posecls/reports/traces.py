"""What every picture of a workout shares: its colours, and the counter's stream."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.results import FrameScores, Workout

PALETTE = ["#2f7ed8", "#e8710a", "#1e9e6a", "#b04fc4", "#d6455d", "#8a7a1d", "#0e9aa7", "#6f6fd0"]
UNCOUNTED = "#888888"  # for the nearest exercise, where nothing was counted


def colours(workout: Workout) -> dict[str, str]:
    names = dict.fromkeys([*(one.exercise for one in workout.sets), *(hold.pose for hold in workout.holds)])
    counted = {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}
    return {name: UNCOUNTED for scores in workout.frames for name in scores.streams} | counted


def whole_stream(scores: FrameScores) -> Array:
    """Join the exercises' smoothed streams, of which each has its own part of the recording."""
    return np.fmax.reduce([np.full(len(scores.poses), np.nan), *(scores.smoothed[name] for name in scores.streams)])


def unbroken_runs(values: Array) -> list[Array]:
    """Split the rows of a stream at its NaNs."""
    known = np.flatnonzero(np.isfinite(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []
