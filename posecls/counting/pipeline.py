"""From one person's poses to their repetitions: samples, k-NN, EMA and counter."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from posecls.classification.movement_index import MovementIndex
from posecls.core.orders import Order
from posecls.core.poses import Array
from posecls.core.results import Rep
from posecls.counting.clocks import Clock, clocks_of
from posecls.counting.counter import RepCounter
from posecls.counting.discovery import Run, discover
from posecls.counting.naming import Naming
from posecls.counting.own_samples import own_samples
from posecls.counting.series import Series, shape_of
from posecls.counting.settings import Settings
from posecls.counting.smoothing import smooth
from posecls.counting.stream import SetSamples, read_poses

THRESHOLDS = (0.6, 0.4)  # of the phase: to enter the turn, and to be back
MEMORY_SHARE = 0.06  # of a repetition's time, for the EMA
MIN_MEMORY_SECONDS = 0.03
SIDE_NAMES = {1: "left", -1: "right"}


class Stream(NamedTuple):
    """One exercise's phase over its part of a recording, and what the counter made of it.

    `smoothed` is what the counter was fed. It is NaN where the pose is far from all of the samples.
    An `order` of classes has no `samples` of its own, and ends with a class still `awaited`.
    Its `labels` have the class that each pose is in, or "".
    """

    naming: Naming
    samples: SetSamples | None
    time: Array
    raw: Array
    smoothed: Array
    reps: list[Rep]
    order: Order | None = None
    awaited: str | None = None
    labels: Array | None = None


def count_repetitions(series: Series, index: MovementIndex | None, settings: Settings) -> list[Stream]:
    """Discover each set's samples, and count with them. Each moment belongs to the set that is nearest in time."""
    found = ((clock, discover(clock.series, index, settings.exercises)) for clock in clocks_of(series))
    clock, runs = max(found, key=_worth)
    borders = [(run.sure.swings.end[-1] + later.sure.swings.start[0]) / 2 for run, later in pairwise(runs)]
    edges = np.searchsorted(series.time, [-np.inf, *clock.real_time(borders), np.inf])
    parts = [slice(first, last) for first, last in pairwise(edges)]
    streams = []
    for run, rows in zip(runs, parts, strict=False):
        if rows.stop > rows.start:
            samples = own_samples(run, clock.series, index)
            ways = [count_with(samples, series, rows, settings.smoothing)]
            # Two classes of photos do not say which is the start, and the body may rest in neither, as in a thruster.
            if index and index.goes_either_way(run.naming.name) and THRESHOLDS[1] < ways[0].raw[0] < THRESHOLDS[0]:
                turned = samples.turned_round(shape_of(series.points[rows][:1]))
                ways.append(count_with(turned, series, rows, settings.smoothing))
            streams.append(max(ways, key=lambda stream: len(stream.reps)))
    return streams


def _worth(found: tuple[Clock, list[Run]]) -> float:
    return sum(float(run.verdicts.worth.sum()) for run in found[1])


def count_with(samples: SetSamples, series: Series, rows: slice = slice(None), memory: float | None = None) -> Stream:
    time = series.time[rows]
    raw, within_reach, sides = read_poses(shape_of(series.points[rows]), samples)
    memory = memory or max(MEMORY_SHARE * samples.seconds, MIN_MEMORY_SECONDS)
    smoothed = smooth(time, np.where(within_reach, raw, np.nan), memory)
    events = count_scores(time, smoothed, THRESHOLDS)
    reps = [replace(rep, side=SIDE_NAMES.get(sides[time.searchsorted(rep.turn)])) for rep in events]
    return Stream(samples.naming, samples, time, raw, smoothed, reps)


def count_scores(time: Array, scores: Array, thresholds: tuple[float, float]) -> list[Rep]:
    counter = RepCounter(thresholds=thresholds)
    return [rep for rep in map(counter.update, time.tolist(), scores.tolist()) if rep]
