"""A label, the votes and the counter's stream for every frame, to show and to export."""

from collections.abc import Sequence

import numpy as np

from posecls.classification.labels import label_rows
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN, ExerciseSet, FrameScores
from posecls.counting.pipeline import THRESHOLDS, Stream
from posecls.counting.settings import Settings
from posecls.counting.smoothing import VOTE_SECONDS, smooth


def frame_scores(
    poses: Poses,
    scored: Sequence[ScoredPoses],
    streams: Sequence[Stream],
    sets: Sequence[ExerciseSet],
    settings: Settings,
) -> FrameScores:
    """`poses` has a row a frame. Each takes the votes of the nearest pose that was `scored`."""
    labels, raw, smoothed = _votes(poses.time, scored, settings.smoothing or VOTE_SECONDS)
    discovered = {stream.naming.name for stream in streams if stream.samples}
    # Many exercises share a pose, so only the stream says which one a frame shows.
    moving = np.isin(labels, [label for one in scored for label in one.index.classes if label not in one.index.holds])
    moving &= bool(discovered)
    for exercise_set in (exercise_set for exercise_set in sets if exercise_set.exercise in discovered):
        moving |= (exercise_set.start <= poses.time) & (poses.time <= exercise_set.end)
    labels[moving] = UNKNOWN
    for stream in streams:
        name = stream.naming.name
        frames = np.flatnonzero((stream.time[0] <= poses.time) & (poses.time <= stream.time[-1]))
        rows = stream.time.searchsorted(poses.time[frames])
        for columns, values in ((raw, stream.raw), (smoothed, stream.smoothed)):
            columns.setdefault(name, np.full(len(poses), np.nan))[frames] = values[rows]
        if name == stream.naming.nearest:
            labelled = frames[moving[frames] & np.isfinite(stream.smoothed[rows])]
            is_up = (smoothed[name][labelled] < np.mean(THRESHOLDS)) == stream.naming.starts_up
            labels[labelled] = np.where(is_up, f"{name}_up", f"{name}_down")
    labels[~poses.found] = UNKNOWN
    for values in (*raw.values(), *smoothed.values()):
        values[~poses.found] = np.nan
    names = tuple(dict.fromkeys(stream.naming.name for stream in streams))
    return FrameScores(poses, labels, raw, smoothed, names, settings.thresholds or THRESHOLDS)


def _votes(
    time: Array, scored: Sequence[ScoredPoses], memory: float
) -> tuple[Array, dict[str, Array], dict[str, Array]]:
    """Return the label at each time, and each class's raw and smoothed share of the vote."""
    raw: dict[str, Array] = {}
    smoothed: dict[str, Array] = {}
    if not scored:
        return np.full(len(time), UNKNOWN, object), raw, smoothed
    scored_time = scored[0].poses.time
    nearest = np.interp(time, scored_time, np.arange(len(scored_time))).round().astype(int)
    votes = [smooth(scored_time, one.votes, memory) for one in scored]
    # The user's samples come first, so going backwards lets their names win.
    for one, steady in zip(scored[::-1], votes[::-1], strict=True):
        raw |= zip(one.index.classes, one.votes[nearest].T.astype(float), strict=True)
        smoothed |= zip(one.index.classes, steady[nearest].T, strict=True)
    return label_rows(scored, votes)[0][nearest], raw, smoothed
