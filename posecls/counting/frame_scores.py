"""A label, the votes and the phase for every frame, to show and to export."""

from collections.abc import Sequence

import numpy as np

from posecls.classification.labels import label_rows
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN, FrameScores
from posecls.counting.phase import own_phase
from posecls.counting.series import RATE, Series
from posecls.counting.sets import FoundSet
from posecls.counting.smoothing import PHASE_SECONDS, VOTE_SECONDS, smooth
from posecls.counting.swings import AFTER, BEFORE


def frame_scores(
    poses: Poses, scored: Sequence[ScoredPoses], series: Series | None, sets: Sequence[FoundSet]
) -> FrameScores:
    """`poses` has a row a frame. Each takes the votes of the nearest pose that was `scored`."""
    labels = np.full(len(poses), UNKNOWN, object)
    raw: dict[str, Array] = {}
    smoothed: dict[str, Array] = {}
    if scored:
        time = scored[0].poses.time
        nearest = np.interp(poses.time, time, np.arange(len(time))).round().astype(int)
        votes = [smooth(time, one.votes, VOTE_SECONDS) for one in scored]
        labels = label_rows(scored, votes)[0][nearest]
        # The user's samples come first, so going backwards lets their names win.
        for one, steady in zip(scored[::-1], votes[::-1], strict=True):
            raw |= zip(one.index.classes, one.votes[nearest].T.astype(float), strict=True)
            smoothed |= zip(one.index.classes, steady[nearest].T, strict=True)
    for found in sets if series else []:
        assert series
        first, last = found.rows[0, BEFORE], found.rows[-1, AFTER]
        span = np.arange(max(first - RATE, 0), min(last + RATE + 1, len(series.time)))
        rows = slice(*np.searchsorted(poses.time, series.time[span[[0, -1]]] + (0, 1e-6)))
        time, phases = poses.time[rows], own_phase(series, found.rows, span)
        raw.setdefault(found.name, np.full(len(poses), np.nan))[rows] = phases = np.interp(
            time, series.time[span], phases
        )
        smoothed.setdefault(found.name, np.full(len(poses), np.nan))[rows] = smooth(time, phases, PHASE_SECONDS)
        # Many exercises share a pose, so within a set it is the set that names it.
        within = (series.time[first] <= time) & (time <= series.time[last])
        ends = np.where((phases < 0.5) == found.up_first, f"{found.name}_up", f"{found.name}_down")
        labels[rows][within] = ends[within] if found.name == found.nearest else UNKNOWN
    labels[~poses.found] = UNKNOWN
    for values in (*raw.values(), *smoothed.values()):
        values[~poses.found] = np.nan
    return FrameScores(poses, labels, raw, smoothed)
