"""Recordings with the times of their repetitions, and which of their swings are those repetitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from labelled import Clip, main_person, timed_sets

from posecls import Poses
from posecls.classification.cleaning import clean
from posecls.counting.swings import Swings
from posecls.figure.sample_sets import DATASETS, DEFAULT_SET, built_in_poses

MIN_OVERLAP = 0.45  # of a swing's time with a repetition's, as intersection over union
GENERATED = "generated"


@dataclass(frozen=True, eq=False)
class Recording:
    """One person's poses. `times` is (n, 3): each repetition's start, turn and end. `names` is (n,).

    Unless it is `complete`, there may be more repetitions than those.
    """

    poses: Poses
    times: np.ndarray
    names: np.ndarray
    complete: bool
    source: str
    folder: str


class Truth(NamedTuple):
    """For each swing: how many repetitions it is (2 from one side to the other and back), and the one at its turn."""

    repetitions: np.ndarray
    number: np.ndarray


def labelled_recordings(clips: Sequence[Clip]) -> list[Recording]:
    """Those of the clips that hold no exercise, or whose repetitions are timed."""
    recordings = []
    for clip in clips:
        sets = timed_sets(clip)
        if (sets or clip.kind in ("negative", "hold")) and len(poses := main_person(clip)) > 2:
            names = np.repeat([timed.exercise for timed in sets], [len(timed.times) for timed in sets])
            times = np.concatenate([np.zeros((0, 3)), *(timed.times for timed in sets)])
            complete = all(timed.complete for timed in sets)
            recordings.append(Recording(clean(poses), times, names, complete, clip.source, clip.folder))
    return recordings


@cache
def is_listed(name: str) -> bool:
    return (DATASETS / DEFAULT_SET / f"{name}.toml").exists()


@cache
def alternates(name: str) -> bool:
    exercise = is_listed(name) and built_in_poses(name).exercise
    return bool(exercise and exercise.alternates)


def truth_of(swings: Swings, recording: Recording) -> Truth:
    count = len(recording.times)
    if not count or not len(swings.turn):
        return Truth(*np.zeros((2, len(swings.turn)), int))
    start, turn, end = recording.times.T
    middle = (swings.arriving + swings.departing) / 2
    number = np.abs(middle[:, None] - turn).argmin(axis=1)
    slack = 0.12 * swings.seconds + 0.05
    at_the_turn = (swings.arriving - slack <= turn[number]) & (turn[number] <= swings.departing + slack)
    turns_within = np.searchsorted(turn, swings.returning) - np.searchsorted(turn, swings.leaving)

    def overlap(first: np.ndarray, last: np.ndarray) -> np.ndarray:
        shared = np.minimum(swings.end, last) - np.maximum(swings.start, first)
        share = shared / (np.maximum(swings.end, last) - np.minimum(swings.start, first)) * at_the_turn
        return share * (turns_within <= 1)

    # An alternating move may swing from the other side's turn. The first and last have only one such neighbour.
    earlier = np.append(start[0] - (turn[0] - start[0]), turn[:-1])
    later = np.append(turn[1:], end[-1] + (end[-1] - turn[-1]))
    single = overlap(start[number], end[number])
    double = overlap(earlier[number], later[number]) * np.array(list(map(alternates, recording.names)))[number]
    repetitions = np.where(double > single, 2, 1) * (np.maximum(single, double) >= MIN_OVERLAP)
    # A flicker at the right moment is not the repetition.
    strongest = np.zeros((count, 3))
    np.maximum.at(strongest, (number, repetitions), swings.strength)
    return Truth(repetitions * (swings.strength >= 0.25 * strongest[number, repetitions]), number)
