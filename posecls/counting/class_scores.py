"""How far each pose is of each class, from 0 to 1, on the scale of the recording's own extremes."""

import numpy as np

from posecls.classification.neighbours import distances_between
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array
from posecls.counting.phase import phase
from posecls.counting.smoothing import moving_mean
from posecls.counting.swings import extremes

STEADY_SECONDS = 0.2  # so that one odd frame is no extreme
VISITED = 0.5  # at a peak this high, the class is nearer than any other
MIN_SWING, SWING_SHARE = 0.14, 0.4  # a peak must stand out by this much, and by this share of the score's range
NO_CLASS = 1.5  # times a class's reach: the distance of "none of them", so that the class is entered at its reach
MOST_OWN_SAMPLES = 200


def class_scores(scored: ScoredPoses) -> Array:
    """(n, classes). The user's samples pick the recording's own extreme poses, which then serve as samples too.

    People are built, filmed and bend differently, so the votes alone may never get past a threshold.
    """
    distances = scored.distances.copy()
    first = moving_mean(scored.poses.time, _closeness(distances, scored.index.reach), STEADY_SECONDS)
    for column, score in enumerate(first.T):
        if len(rows := _visits(score)):
            own = scored.features.vectors[rows[:: len(rows) // MOST_OWN_SAMPLES + 1]]
            distances[:, column] = np.minimum(distances[:, column], distances_between(scored.features, own).min(axis=1))
    return _closeness(distances, scored.index.reach)


def _visits(score: Array) -> Array:
    """The rows at which a class's score peaks."""
    size = max(MIN_SWING, SWING_SHARE * np.ptp(score))
    rows = np.array(extremes(score.tolist(), list(range(len(score))), size))
    peaks = rows[int(score[rows[0]] < score[rows[1]]) :: 2] if len(rows) > 1 else rows[:0]
    return peaks[score[peaks] >= VISITED]


def _closeness(distances: Array, reach: Array) -> Array:
    """Compare each class's distance with that of its nearest rival."""
    padded = np.column_stack([distances, np.full(len(distances), np.inf)])
    nearest, second = np.sort(padded, axis=1)[:, :2].T[:, :, None]
    rival = np.minimum(np.where(distances == nearest, second, nearest), NO_CLASS * reach)
    return phase(rival, distances)
