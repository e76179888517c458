"""What every picture of a workout shares: its colours, and the counter's stream."""

from collections import defaultdict

import numpy as np

from posecls.core.poses import Array
from posecls.core.results import FrameScores, Stretch, Workout

PALETTE = ["#2f7ed8", "#e8710a", "#1e9e6a", "#b04fc4", "#d6455d", "#8a7a1d", "#0e9aa7", "#6f6fd0"]
UNCOUNTED = "#888888"  # for the nearest exercise, where nothing was counted


def colours(workout: Workout) -> dict[str, str]:
    poses = [*(hold.pose for hold in workout.holds), *(stretch.pose for stretch in workout.timeline)]
    names = dict.fromkeys([*(exercise_set.exercise for exercise_set in workout.sets), *poses])
    counted = {name: PALETTE[index % len(PALETTE)] for index, name in enumerate(names)}
    return {name: UNCOUNTED for scores in workout.frames for name in scores.streams} | counted


def plain_stretches(workout: Workout, person: int) -> list[Stretch]:
    """That person's timeline, without an exercise's two poses, which its stream shows better."""
    own = [stretch for stretch in workout.timeline if stretch.person == person]
    return [stretch for stretch in own if not stretch.pose.endswith(("_up", "_down"))]


def class_shares(workout: Workout, person: int) -> list[tuple[str, float, int]]:
    """Each class, its share of the recording's time, and how often it was entered; the longest first."""
    lengths = defaultdict(list)
    for stretch in plain_stretches(workout, person):
        lengths[stretch.pose].append(stretch.end - stretch.start)
    shares = [(pose, sum(seconds) / workout.seconds, len(seconds)) for pose, seconds in lengths.items()]
    return sorted(shares, key=lambda row: -row[1])


def whole_stream(scores: FrameScores) -> Array:
    """Join the exercises' smoothed streams, of which each has its own part of the recording."""
    return np.fmax.reduce([np.full(len(scores.poses), np.nan), *(scores.smoothed[name] for name in scores.streams)])


def unbroken_runs(values: Array) -> list[Array]:
    """Split the rows of a stream at its NaNs."""
    known = np.flatnonzero(np.isfinite(values))
    return np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(known) else []
