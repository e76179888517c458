"""What every picture of a workout shares: its colours, and the score that is worth showing."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.results import FrameScores, Workout

PALETTE = ["#2f7ed8", "#e8710a", "#1e9e6a", "#b04fc4", "#d6455d", "#8a7a1d", "#0e9aa7", "#6f6fd0"]
LEAD_SECONDS = 1.0  # a set's score is shown from this long before it until this long after


def colours(workout: Workout) -> dict[str, str]:
    names = dict.fromkeys([*(one.exercise for one in workout.sets), *(hold.pose for hold in workout.holds)])
    return {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}


def set_trace(workout: Workout, scores: FrameScores) -> Array:
    """For each row, the score of the set that is under way, from 0 to 1 over that set's range; else NaN."""
    time = scores.poses.time
    trace = np.full(len(time), np.nan)
    for lead in (LEAD_SECONDS, 0.0):  # a set's own time wins over its neighbour's lead
        for one in (one for one in workout.sets if one.person == scores.person):
            values = scores.smoothed[one.exercise]
            inside = values[(one.start <= time) & (time <= one.end)]
            shown = (one.start - lead <= time) & (time <= one.end + lead)
            low, high = np.nanmin(inside), np.nanmax(inside)
            trace[shown] = np.clip((values[shown] - low) / max(high - low, 1e-9), 0, 1)
    return trace
