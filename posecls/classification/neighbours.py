"""Two-stage nearest neighbours among labelled poses, each taken as it is, mirrored, or seen from behind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from posecls.classification.embedding import WHOLE_BODY, Embedding, Features
from posecls.core.poses import Array

SHORTLIST = 30
VOTERS = 10
SAMPLES_PER_NEIGHBOUR = 4  # a small class is judged by fewer neighbours, or it could never be near
VOTE_SHARPNESS = 4  # a voter a fifth farther than another has half its say
HALF_TURN = np.array([-1, 1, -1], np.float32)
BLOCK_CELLS = 400_000  # query × sample distances at a time: they stay in the processor's cache


class Reading(NamedTuple):
    """For n poses and c classes. votes: (n, c) shares. distances: (n, c) to each class's nearest samples.

    to_any_sample: (n,) the distance to the one nearest sample.
    """

    votes: Array
    distances: Array
    to_any_sample: Array


class Neighbours:
    """Distances are between feature vectors scaled to unit length over what the query can be trusted on.

    So 0 is the same pose, 0.1 the same but for noise, and 0.5 another pose.
    """

    def __init__(
        self,
        samples: Features,
        labels: Array,
        embedding: Embedding = WHOLE_BODY,
        *,
        from_behind: bool = True,
        mirror: bool = True,
    ) -> None:
        """Samples that already go all round the body can do without `from_behind`, which needs `mirror`."""
        self.embedding = embedding
        self.classes: list[str] = sorted(set(labels.tolist()))
        numbers = np.searchsorted(np.array(self.classes), labels)
        self.order = np.argsort(numbers, kind="stable")
        self.class_of = numbers[self.order]
        self.bounds = np.searchsorted(self.class_of, np.arange(len(self.classes) + 1))
        ordered = samples.take(self.order)
        self.vectors = np.stack([ordered.vectors, embedding.mirror(ordered).vectors] if mirror else [ordered.vectors])
        if from_behind and mirror:
            self.vectors = np.concatenate([self.vectors, self.vectors * HALF_TURN])
        self._flat = np.ascontiguousarray(self.vectors.reshape(len(self.vectors) * len(labels), -1).T)
        self._squares = self._flat**2

    def members(self, label: str) -> Array:
        """The vectors of a class's samples in the order given, once for each way of viewing them."""
        index = self.classes.index(label)
        return np.concatenate(self.vectors[:, self.bounds[index] : self.bounds[index + 1]])

    def read(self, features: Features, voters: int | None = None) -> Reading:
        """By default there are `VOTERS`, and a small class's distance is judged by fewer."""
        votes, distances = np.zeros((2, len(features.vectors), len(self.classes)), np.float32)
        to_any_sample = np.zeros(len(votes), np.float32)
        for rows, block in self._blocks(features):
            similarity, by_view = self._similarity(block)
            to_any_sample[rows] = _distance(similarity.max(axis=1))
            for index in range(len(self.classes)):
                own = similarity[:, self.bounds[index] : self.bounds[index + 1]]
                count = min(voters, own.shape[1]) if voters else neighbours_for(own.shape[1])
                distances[rows, index] = _distance(np.partition(own, -count, axis=1)[:, -count:]).mean(axis=1)
            votes[rows] = self._votes(*self._rerank(block, similarity, by_view, voters or VOTERS))
        return Reading(votes, distances, to_any_sample)

    def vote(self, features: Features, voters: int = VOTERS) -> tuple[Array, Array]:
        """Each class's share of the vote, and the distance to the nearest sample."""
        votes = np.zeros((len(features.vectors), len(self.classes)), np.float32)
        nearest = np.zeros(len(votes), np.float32)
        for rows, block in self._blocks(features):
            similarity, by_view = self._similarity(block)
            votes[rows] = self._votes(*self._rerank(block, similarity, by_view, voters))
            nearest[rows] = _distance(similarity.max(axis=1))
        return votes, nearest

    def distances(self, features: Features) -> Iterator[tuple[slice, Array]]:
        """Blocks of rows, and their distances to every sample in the order first given."""
        as_given = np.argsort(self.order)
        for rows, block in self._blocks(features):
            yield rows, _distance(self._similarity(block)[0])[:, as_given]

    def _blocks(self, features: Features) -> Iterator[tuple[slice, Features]]:
        step = max(8, BLOCK_CELLS // self._flat.shape[1])
        for first in range(0, len(features.vectors), step):
            rows = slice(first, first + step)
            yield rows, features.take(rows)

    def _similarity(self, features: Features) -> tuple[Array, Array]:
        """First stage, two matrix products: the cosine to every sample, at its best view, and at each."""
        by_view = _cosines(features, self._flat, self._squares).reshape(-1, *self.vectors.shape[:2])
        return by_view.max(axis=1), by_view

    def _rerank(self, features: Features, similarity: Array, by_view: Array, voters: int) -> tuple[Array, Array]:
        """Second stage: of the shortlist, those with the least mean error, which forgives one bad joint."""
        listed = min(max(SHORTLIST, voters), similarity.shape[1])
        shortlist = np.argpartition(similarity, -listed, axis=1)[:, -listed:]
        views = by_view[np.arange(len(shortlist))[:, None], :, shortlist].argmax(axis=2)
        candidates = self.vectors[views, shortlist]
        candidates = candidates.reshape(*shortlist.shape, -1)
        trust = features.trust.reshape(len(shortlist), -1, 1)
        candidates /= np.sqrt(np.maximum(candidates**2 @ trust, 1e-18))
        candidates -= unit(features.vectors, features.trust).reshape(len(shortlist), 1, -1)
        errors = (np.abs(candidates, out=candidates) @ trust)[:, :, 0]
        best = np.argsort(errors, axis=1, kind="stable")[:, :voters]
        return np.take_along_axis(shortlist, best, axis=1), np.take_along_axis(errors, best, axis=1)

    def _votes(self, voters: Array, errors: Array) -> Array:
        say = ((errors[:, :1] + 0.01) / (errors + 0.01)) ** VOTE_SHARPNESS
        votes = np.zeros((len(voters), len(self.classes)), np.float32)
        np.add.at(votes, (np.arange(len(voters))[:, None], self.class_of[voters]), say)
        return votes / votes.sum(axis=1, keepdims=True)


def neighbours_for(class_size: int) -> int:
    return max(1, min(VOTERS, class_size // SAMPLES_PER_NEIGHBOUR))


def unit(vectors: Array, trust: Array) -> Array:
    """Scaled so that the trusted part has length 1."""
    squared = (vectors * vectors * trust).sum(axis=(-2, -1), keepdims=True)
    return vectors / np.sqrt(np.maximum(squared, 1e-18))


def distances_between(features: Features, vectors: Array) -> Array:
    """(n, m) from each of the features to each of the vectors, as they are."""
    flat = vectors.reshape(len(vectors), -1).T
    return _distance(_cosines(features, flat, flat**2))


def _cosines(features: Features, flat: Array, squares: Array) -> Array:
    trust = features.trust.reshape(len(features.trust), -1)
    cosines = (unit(features.vectors, features.trust).reshape(trust.shape) * trust) @ flat
    lengths = trust @ squares
    cosines /= np.sqrt(np.maximum(lengths, 1e-18, out=lengths), out=lengths)
    return cosines


def _distance(cosine: Array) -> Array:
    return np.sqrt(np.maximum(2 - 2 * cosine, 0))
