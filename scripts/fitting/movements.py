"""The movements that the embedding is fitted on: generated from pose files, and cut from real recordings."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fitting.recordings import Recording, is_listed, truth_of
from posecls.classification.movement import MOVING_JOINTS, Movements, likeness
from posecls.classification.prebuilt import built_in_files, built_in_prototypes
from posecls.counting.series import Series
from posecls.counting.swings import find_swings, movements_of
from posecls.figure.key_poses import KeyPoses
from posecls.figure.repetitions import SIDE_TO_SIDE, generate_repetitions

UNLISTED = -1
UNLISTED_FILE = Path(__file__).with_name("unlisted.toml")
LARGEST_SWINGS = 12  # stand for a recording that has no repetition
CLEARLY = 1.5  # times as like the exercise one way round as the other
TELLING_REPETITIONS = 4  # a longer set shows nothing new
FOLDER_WEIGHTS = {"cmu": 0.25, "repcount_sets": 0.25}  # their landmarks are not our tracker's


class Generated(NamedTuple):
    """Groups of repetitions, each of one variant from one view. A kind is a variant, in one way of doing it."""

    movements: Movements
    group: np.ndarray
    prototypes: Movements
    exercise: np.ndarray
    kind: np.ndarray
    side: np.ndarray


class Real(NamedTuple):
    """`exercise` is UNLISTED for other movements, whose `name` may still be known. `backwards` is NaN if unsure."""

    movements: Movements
    exercise: np.ndarray
    name: np.ndarray
    backwards: np.ndarray
    weight: np.ndarray
    source: np.ndarray


def generate(files: Sequence[KeyPoses], rounds: int) -> Generated:
    movements, groups, rows = [], [], []
    for exercise, file in enumerate(files):
        for variant in file.variants:
            alone = replace(file, manners={variant: file.manners[variant]})
            draws = [generate_repetitions(replace(alone, name=f"{file.name} {variant} {n}")) for n in range(rounds)]
            for alike in zip(*draws, strict=True):
                points = np.concatenate([group.points[:, :, MOVING_JOINTS] for group in alike])
                seconds = np.concatenate([group.seconds for group in alike])
                movements.append(Movements.from_points(points, np.ones_like(points[:, 0]), seconds))
                groups.append(np.full(len(points), len(rows)))
                rows.append((exercise, f"{exercise} {variant} {alike[0].side}", alike[0].side))
    exercises, kinds, sides = map(np.array, zip(*rows, strict=True))
    means = Movements.concatenate([Movements(*(part.mean(axis=0)[None] for part in group)) for group in movements])
    kinds = np.unique(kinds, return_inverse=True)[1]
    return Generated(Movements.concatenate(movements), np.concatenate(groups), means, exercises, kinds, sides)


def real_movements(recordings: Sequence[Recording]) -> Real:
    """The repetitions of each recording; and of one that has none, its largest swings."""
    names, prototypes = [file.name for file in built_in_files()], built_in_prototypes()
    parts = []
    for recording in recordings:
        series = Series.from_poses(recording.poses)
        swings = find_swings(series)
        if not len(swings.turn):
            continue
        movements, truth = movements_of(series, swings), truth_of(swings, recording)
        sets = {
            name: (truth.repetitions > 0) & (recording.names[truth.number] == name) for name in set(recording.names)
        }
        for name, chosen in (sets or {"": np.argsort(-swings.strength)[:LARGEST_SWINGS]}).items():
            own = movements.take(chosen)
            if not (count := len(own.seconds)):
                continue
            backwards = np.nan
            if is_listed(name):
                known = prototypes.movements.take((prototypes.names == name) & (prototypes.side != SIDE_TO_SIDE))
                known = Movements.concatenate([known, known.mirrored()])
                fits = [likeness(way, known).max(axis=1).mean() for way in (own, own.reversed())]
                backwards = np.argmax(fits) if max(fits) > CLEARLY * min(fits) else np.nan
            backwards = np.where(truth.repetitions[chosen] == 2, np.nan, backwards)
            exercise = names.index(name) if is_listed(name) else UNLISTED
            weight = min(count, TELLING_REPETITIONS) ** 0.5 / count * FOLDER_WEIGHTS.get(recording.folder, 1)
            parts.append(
                (own, *(np.broadcast_to(v, count) for v in (exercise, name, backwards, weight, recording.source)))
            )
    own, *columns = zip(*parts, strict=True)
    return Real(Movements.concatenate(own), *map(np.concatenate, columns))
