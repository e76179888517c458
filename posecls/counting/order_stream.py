"""Counting passes through an order of classes, with the same counter as any exercise."""

from __future__ import annotations

import numpy as np

from posecls.classification.scores import ScoredPoses
from posecls.core.orders import Order
from posecls.core.poses import Array
from posecls.counting.class_scores import NEAREST, class_scores
from posecls.counting.counter import MAX_GAP_SECONDS
from posecls.counting.naming import Naming
from posecls.counting.pipeline import THRESHOLDS, Stream, count_scores
from posecls.counting.series import Series
from posecls.counting.settings import Settings
from posecls.counting.smoothing import PHASE_SECONDS, smooth


def count_order(order: Order, scored: ScoredPoses, series: Series, settings: Settings) -> Stream:
    """Where the user has set the thresholds, the plain votes are counted."""
    scores = scored.votes * scored.known[:, None] if settings.thresholds else class_scores(scored, series)
    ways = [order, order._replace(classes=order.classes[::-1])] if order.either_way else [order]
    return max((_count_one_way(way, scored, scores, settings) for way in ways), key=lambda stream: len(stream.reps))


def _count_one_way(order: Order, scored: ScoredPoses, scores: Array, settings: Settings) -> Stream:
    time, columns = scored.poses.time, [scored.index.classes.index(label) for label in order.classes]
    raw = scores[:, columns]
    smoothed = smooth(time, raw, settings.smoothing or PHASE_SECONDS)
    thresholds = settings.thresholds or THRESHOLDS
    awaited = _awaited(time, smoothed, thresholds[0])
    labels = np.where(smoothed.max(axis=1) >= NEAREST, np.array(order.classes)[smoothed.argmax(axis=1)], "")
    raw, smoothed = (_progress(values, awaited, thresholds) for values in (raw, smoothed))
    reps = count_scores(time, smoothed, thresholds)
    return Stream(Naming(order.name), None, time, raw, smoothed, reps, order, order.classes[awaited[-1]], labels)


def _awaited(time: Array, scores: Array, enter: float) -> Array:
    """(n,) the place in the order of the class that is to be entered next."""
    places, place = [], 0
    for gap, entered in zip(np.diff(time, prepend=time[0]).tolist(), (scores >= enter).tolist(), strict=True):
        place = 0 if gap > MAX_GAP_SECONDS else place
        places.append(place)
        place = (place + entered[place]) % len(entered)
    return np.array(places)


def _progress(scores: Array, awaited: Array, thresholds: tuple[float, float]) -> Array:
    """Fold the classes' scores into one, which passes `enter` with the last class and `exit` with the first.

    In between it stays between the two, however often the first class comes by.
    """
    count, (enter, back) = scores.shape[1], thresholds
    if count == 1:
        return scores[:, 0]
    levels = np.linspace(back, enter, count)  # on entering each class
    progress = np.empty(len(scores))
    for place in range(count):
        rows = awaited == place
        if place == 0:
            way = [1, back, 0]
        else:
            way = [levels[place - 1] if place > 1 else 0, levels[place], 1 if place == count - 1 else levels[place]]
        progress[rows] = np.interp(scores[rows, place], [0, enter, 1], way)
    return progress
