"""Finding samples that look more like another class than their own, by leave-one-out k-NN."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.sample_index import SampleIndex
from posecls.core.poses import Array
from posecls.core.sample_names import recording_of
from posecls.core.samples import Samples

JUDGES = 5  # nearest samples of each class
TWIN_DISTANCE = 0.06  # a sample this near is the same moment again, and would only vouch for itself
CLEARLY_NEARER = 1.1  # the own class must be this many times farther than another
VOUCHING = 1.3  # times as far as the other class's, a sample of its own still speaks for it
RESEMBLING = 0.75  # a sample this far from every class is a rare variant, and misleads no one
ROUNDS = 3  # each leaves out the last one's suspects, so that wrong samples cannot vouch for each other
MIN_OTHERS = 2  # with fewer of its class to compare with, nothing can be said against a sample
MAX_SHARE = 0.5  # of a class: if more would go, it is the classes that overlap, not the samples that are wrong
SHOWN_NEIGHBOURS = 3


class Outlier(NamedTuple):
    row: int
    looks_like: str
    neighbours: list[int]


def find_outliers(samples: Samples) -> list[Outlier]:
    if len(samples.classes) < 2:
        return []
    samples_index = SampleIndex(samples)
    features = samples_index.embedding(samples.points)
    own = np.searchsorted(samples.classes, samples.labels)
    members = [np.flatnonzero(own == index) for index in range(len(samples.classes))]
    recordings = recording_of(samples)
    suspect, vouched_for = np.zeros((2, len(samples)), bool)
    outliers: list[Outlier] = []
    for _ in range(ROUNDS):
        outliers = []
        for rows, distances in samples_index.neighbours.distances(features):
            same_recording = recordings[rows, None] == recordings
            distances[(distances < TWIN_DISTANCE) & (same_recording | (own[rows, None] == own))] = np.inf
            distances[:, suspect] = np.inf
            nearest = [_nearest(distances[:, columns]) for columns in members]
            for offset, row in enumerate(range(len(samples))[rows]):
                judges = np.array([block[offset] for block in nearest])
                if (rival := _rival(judges, own[row])) is not None:
                    vouched_for[row] = _is_vouched_for(judges[own[row]], judges[rival])
                    shown = np.argsort(distances[offset])[:SHOWN_NEIGHBOURS].tolist()
                    outliers.append(Outlier(row, samples.classes[rival], shown))
        accused = np.bincount(own[[outlier.row for outlier in outliers]], minlength=len(members))
        outliers = [one for one in outliers if accused[own[one.row]] <= MAX_SHARE * len(members[own[one.row]])]
        outliers = [outlier for outlier in outliers if not vouched_for[outlier.row]]
        previous, suspect = suspect, np.isin(np.arange(len(samples)), [outlier.row for outlier in outliers])
        if (previous == suspect).all():
            break
    return outliers


def _is_vouched_for(own: Array, rival: Array) -> bool:
    """Two samples from the same view speak for an unusual one. In a small class, one must do."""
    witness = int(np.isfinite(own).all())
    return bool(own[witness] <= VOUCHING * rival[witness])


def _nearest(distances: Array) -> Array:
    """The `JUDGES` least of each row in order, with infinity where a class has fewer."""
    padded = np.pad(distances, ((0, 0), (0, JUDGES)), constant_values=np.inf)
    return np.sort(np.partition(padded, JUDGES - 1, axis=1)[:, :JUDGES], axis=1)


def _rival(nearest: Array, own: int) -> int | None:
    """The class that is clearly nearer than the sample's own, if any. `nearest` is (classes, judges)."""
    others = int(np.isfinite(nearest[own]).sum())
    if others < MIN_OTHERS:
        return None
    # As many judges from every class, or a small one would lose by its size alone.
    means = nearest[:, :others].mean(axis=1)
    rival = int(means.argmin())
    return rival if means[own] > CLEARLY_NEARER * means[rival] and means[rival] <= RESEMBLING else None
