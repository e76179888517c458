"""Fitting the embedding of movements, so that the k-NN finds a real repetition's exercise among the generated ones."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from fitting.invented import invent_exercises
from fitting.movements import UNLISTED, UNLISTED_FILE, generate, real_movements
from fitting.networks import Layers, minimise, tensor
from fitting.pose_errors import either, spoil
from fitting.recordings import Recording
from posecls.classification.fitted import Weights
from posecls.classification.movement import Movements, likeness
from posecls.classification.movement_embedding import movement_features
from posecls.classification.movement_index import BACKWARDS_COST, REACH, SHARPNESS
from posecls.classification.prebuilt import built_in_files
from posecls.figure.pose_file import read_pose_file
from posecls.figure.repetitions import SIDE_TO_SIDE

WIDTHS, DROPOUT = (384, 384, 48), 0.05
STEPS, RATE, DECAY = 3000, 3e-3, 0.05
GENERATED_BATCH, REAL_BATCH, UNLISTED_BATCH, STRANGE_BATCH, INVENTED_BATCH = 256, 128, 32, 16, 64
REAL_WEIGHT, VARIANT_WEIGHT, INVENTED_WEIGHT = 0.7, 0.3, 0.3  # of the losses, beside that of naming generated ones
ABSENT_WEIGHT = 0.1  # of the loss for matching anything when the library lacks the exercise, as a user's may
INVENTED_EXERCISES = 1500
STRANGE = 0.4  # an invented movement that is less like any in the library must match nothing
UNLISTED_SHARE = 0.2  # of the real movements that are drawn
REVERSED_SHARE = 0.15
NEVER = -50.0  # a logit

Embed = Callable[[np.ndarray], torch.Tensor]


class Queries(NamedTuple):
    """Generated movements, then real ones, then unlisted ones. `backwards` is NaN where either way is right.

    Only the generated ones have a `kind` and a `side`.
    """

    movements: Movements
    exercise: np.ndarray
    backwards: np.ndarray
    kind: np.ndarray
    side: np.ndarray


class Keys(NamedTuple):
    """The prototypes that the queries choose among."""

    features: np.ndarray
    exercise: np.ndarray
    backwards: np.ndarray
    kind: np.ndarray
    side: np.ndarray


class EmbeddingFit:
    def __init__(self, recordings: Sequence[Recording]) -> None:
        self.real = real_movements(recordings)
        self.library = generate(built_in_files(), rounds=4)
        self.invented = generate(invent_exercises(INVENTED_EXERCISES), rounds=1)
        self.unlisted = generate([read_pose_file(UNLISTED_FILE)], rounds=2).movements
        means = self.library.prototypes
        readings = [[seen, seen.reversed()] for seen in (means, means.mirrored())]
        self._key_features = np.array([[movement_features(way) for way in ways] for ways in readings])
        nearest = likeness(self.invented.prototypes, Movements.concatenate([*readings[0], *readings[1]])).max(axis=1)
        self.strange = self.invented.movements.take((nearest < STRANGE)[self.invented.group])
        share = 1 / np.bincount(self.library.exercise)[self.library.exercise][self.library.group] ** 0.5
        self._generated_chances = np.cumsum(share / share.sum())

    def fit(self, left_out: Collection[str]) -> Weights:
        """Fit on every source but those `left_out`."""
        torch.manual_seed(0)
        rng, real_chances = np.random.default_rng(0), self._real_chances(left_out)
        layers = Layers(self._key_features.shape[-1], *WIDTHS, dropout=DROPOUT)

        def embed(features: np.ndarray) -> torch.Tensor:
            return nn.functional.normalize(layers(tensor(features)), dim=1)

        def loss() -> torch.Tensor:
            naming = _naming_loss(embed, self._draw_queries(real_chances, rng), self._draw_keys(rng))
            return naming + INVENTED_WEIGHT * self._invented_loss(embed, rng)

        return minimise(nn.ModuleDict({"embedding": layers}), loss, STEPS, RATE, DECAY)

    def _real_chances(self, left_out: Collection[str]) -> np.ndarray:
        """Cumulative. Rare exercises and small sources are drawn more often than their share."""
        real = self.real
        weights = real.weight * ~np.isin(real.source, list(left_out))
        for column, power in ((real.exercise, 0.5), (real.source, 0.25)):
            group = np.unique(column, return_inverse=True)[1]
            weights = weights / np.maximum(np.bincount(group, weights)[group], 1e-9) ** power
        unlisted = real.exercise == UNLISTED
        weights[unlisted] *= UNLISTED_SHARE / weights[unlisted].sum()
        weights[~unlisted] *= (1 - UNLISTED_SHARE) / weights[~unlisted].sum()
        return np.cumsum(weights)

    def _draw_keys(self, rng: np.random.Generator) -> Keys:
        """Show each kind from one random view: with either side, and forwards and backwards."""
        library = self.library
        order = rng.permutation(len(library.kind))
        views = order[np.unique(library.kind[order], return_index=True)[1]]
        one_sided = views[library.side[views] > 0]
        mirrored = np.append(rng.integers(2, size=len(views)) * (library.side[views] == 0), np.ones_like(one_sided))
        views = np.append(views, one_sided)
        reversible = library.side[views] != SIDE_TO_SIDE
        backwards = np.repeat([0, 1], [len(views), reversible.sum()])
        views, mirrored = (np.append(column, column[reversible]) for column in (views, mirrored))
        features, side = self._key_features[mirrored, backwards, views], library.side[views] * (1 - 2 * mirrored)
        return Keys(features, library.exercise[views], backwards, library.kind[views], side)

    def _draw_queries(self, real_chances: np.ndarray, rng: np.random.Generator) -> Queries:
        library, real = self.library, self.real
        drawn = np.searchsorted(self._generated_chances, rng.random(GENERATED_BATCH))
        filmed = np.searchsorted(real_chances, rng.random(REAL_BATCH))
        others = [
            movements.take(rng.integers(len(movements.seconds), size=count))
            for movements, count in ((self.unlisted, UNLISTED_BATCH), (self.strange, STRANGE_BATCH))
        ]
        movements = Movements.concatenate(
            [
                spoil(library.movements.take(drawn), rng, generated=True),
                spoil(real.movements.take(filmed), rng, generated=False),
                spoil(Movements.concatenate(others), rng, generated=True),
            ]
        )
        group, rest = library.group[drawn], np.zeros(UNLISTED_BATCH + STRANGE_BATCH, int)
        exercise = np.concatenate([library.exercise[group], real.exercise[filmed], rest + UNLISTED])
        crossing = library.side[group] == SIDE_TO_SIDE
        backwards = np.concatenate([np.where(crossing, np.nan, 0), real.backwards[filmed], rest])
        turned, mirrored = rng.random((2, len(exercise))) < [[REVERSED_SHARE], [0.5]]
        movements = either(turned, movements.reversed(), movements)
        movements = either(mirrored, movements.mirrored(), movements)
        side = library.side[group] * (1 - 2 * mirrored[:GENERATED_BATCH])
        return Queries(movements, exercise, np.abs(backwards - turned), library.kind[group], side)

    def _invented_loss(self, embed: Embed, rng: np.random.Generator) -> torch.Tensor:
        """Tell invented exercises apart too, so that the embedding serves the exercises that users add."""
        invented = self.invented
        drawn = rng.integers(len(invented.group), size=INVENTED_BATCH)
        queries = spoil(invented.movements.take(drawn), rng, generated=True)
        prototypes = invented.prototypes.take(invented.group[drawn])
        vectors = embed(movement_features(Movements.concatenate([queries, prototypes])))
        logits = SHARPNESS * (vectors[:INVENTED_BATCH] @ vectors[INVENTED_BATCH:].T - REACH)
        return nn.functional.cross_entropy(_with_nothing(logits), torch.arange(INVENTED_BATCH))


def _naming_loss(embed: Embed, queries: Queries, keys: Keys) -> torch.Tensor:
    """The vote of `name_movement`: each exercise, either way round, is as near as its nearest prototype."""
    count = len(queries.exercise)
    vectors = embed(np.concatenate([movement_features(queries.movements), keys.features]))
    logits = SHARPNESS * (vectors[:count] @ vectors[count:].T - tensor(BACKWARDS_COST * keys.backwards) - REACH)
    same = queries.exercise[:, None] == keys.exercise
    right = same & (np.abs(queries.backwards[:, None] - keys.backwards) != 1)

    reading = torch.from_numpy(2 * keys.exercise + keys.backwards).expand(count, -1)
    nearest = torch.full((count, int(reading.max()) + 1), NEVER).scatter_reduce(1, reading, logits, "amax")
    is_right = (torch.zeros(nearest.shape).scatter_reduce(1, reading, tensor(right), "amax") > 0).numpy()
    wanted = np.column_stack([is_right, queries.exercise == UNLISTED])
    others = queries.exercise[:, None] != np.arange(nearest.shape[1]) // 2
    losses = _with_nothing(nearest).logsumexp(1) - _among(wanted, _with_nothing(nearest)).logsumexp(1)
    losses = losses + ABSENT_WEIGHT * _with_nothing(_among(others, nearest)).logsumexp(1)
    generated, real, unlisted = losses.tensor_split([GENERATED_BATCH, GENERATED_BATCH + REAL_BATCH])

    variant = _variant_loss(logits[:GENERATED_BATCH], same[:GENERATED_BATCH], right[:GENERATED_BATCH], queries, keys)
    return (generated.sum() + unlisted.sum()) / GENERATED_BATCH + REAL_WEIGHT * real.mean() + VARIANT_WEIGHT * variant


def _variant_loss(
    logits: torch.Tensor, same: np.ndarray, right: np.ndarray, queries: Queries, keys: Keys
) -> torch.Tensor:
    """Within its exercise, a generated movement should be nearest to its own variant and side."""
    exact = right & (queries.kind[:, None] == keys.kind) & (queries.side[:, None] == keys.side)
    exact |= right & ~exact.any(axis=1, keepdims=True)
    exact = np.where(np.abs(queries.side[:, None]) == SIDE_TO_SIDE, right & (np.abs(keys.side) == SIDE_TO_SIDE), exact)
    return (_among(same, logits).logsumexp(1) - _among(exact, logits).logsumexp(1)).mean()


def _among(chosen: np.ndarray, logits: torch.Tensor) -> torch.Tensor:
    return logits.masked_fill(torch.from_numpy(~chosen), NEVER)


def _with_nothing(logits: torch.Tensor) -> torch.Tensor:
    """Add a column for "none of them"."""
    return nn.functional.pad(logits, (0, 1))
