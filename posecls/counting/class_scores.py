"""How far each pose is of each class, from 0 to 1, on the scale of the recording's own extremes."""

import numpy as np

from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array
from posecls.counting.phase import phase
from posecls.counting.series import Series, shape_of, shape_trust
from posecls.counting.smoothing import moving_mean
from posecls.counting.swings import extremes

STEADY_SECONDS = 0.2  # so that one odd frame is no extreme
SAMPLE_SECONDS = 0.3  # over which an extreme pose is averaged
NEAREST = 0.5  # above this score, a class is nearer than any other
LEEWAY = 0.05  # by which a peak or a trough may fall short of that, if the score crosses it elsewhere
MIN_SWING, SWING_SHARE = 0.14, 0.4  # a peak must stand out by this much, and by this share of the score's range
NO_CLASS = 1.5  # times a class's reach: the distance of "none of them", so that the class is entered at its reach
HEIGHT_SHARE = 1 / 3  # of its usual weight, since a moving camera changes the body's height too
NEIGHBOURS = 2  # with one, every extreme would vouch for itself
MOST_OWN_SAMPLES = 200


def class_scores(scored: ScoredPoses, series: Series) -> Array:
    """(n, classes). The user's samples pick the recording's own extreme poses, which then serve as the samples.

    People are built, filmed and bend differently, so the votes alone may never get past a threshold.
    """
    time, scores = scored.poses.time, _closeness(scored.distances, scored.index.reach)
    weights = shape_trust(series.trust).mean(axis=0)
    weights[-1] *= HEIGHT_SHARE
    shapes = (shape_of(series.points_at(time)) * weights).reshape(len(time), -1).astype(float)
    samples = moving_mean(time, shapes, SAMPLE_SECONDS)
    for score in scores.T:
        peaks, troughs = _peaks_and_troughs(moving_mean(time, score, STEADY_SECONDS))
        if len(peaks) and len(troughs) and score.min() < NEAREST <= score.max():
            score[:] = phase(_distance(shapes, samples[troughs]), _distance(shapes, samples[peaks]))
    return scores


def _peaks_and_troughs(score: Array) -> tuple[Array, Array]:
    """Find the rows at which the body is most in a class, and those at which it is most out of it."""
    size = max(MIN_SWING, SWING_SHARE * np.ptp(score))
    rows = np.array(extremes(score.tolist(), list(range(len(score))), size))
    if len(rows) < 2:
        return rows[:0], rows[:0]
    first, second = rows[::2], rows[1::2]
    peaks, troughs = (first, second) if score[first[0]] > score[second[0]] else (second, first)
    return peaks[score[peaks] >= NEAREST - LEEWAY], troughs[score[troughs] <= NEAREST + LEEWAY]


def _distance(shapes: Array, samples: Array) -> Array:
    samples = samples[:: len(samples) // MOST_OWN_SAMPLES + 1]
    squares = (shapes**2).sum(axis=1, keepdims=True) - 2 * shapes @ samples.T + (samples**2).sum(axis=1)
    return np.sqrt(np.sort(squares, axis=1)[:, :NEIGHBOURS].clip(0)).mean(axis=1)


def _closeness(distances: Array, reach: Array) -> Array:
    """Compare each class's distance with that of its nearest rival."""
    padded = np.column_stack([distances, np.full(len(distances), np.inf)])
    nearest, second = np.sort(padded, axis=1)[:, :2].T[:, :, None]
    rival = np.minimum(np.where(distances == nearest, second, nearest), NO_CLASS * reach)
    return phase(rival, distances)
