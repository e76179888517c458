"""Which neighbouring swings are the same movement."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from posecls.classification.movement import likeness_from_any_camera, likeness_on_other_side
from posecls.classification.movement_index import MovementIndex
from posecls.core.poses import Array
from posecls.counting.evidence import Candidates

MIN_AFFINITY = 0.5  # of the embeddings' cosine and the poses' likeness together
MIN_LIKENESS = 0.1  # where there is no library, and so no embedding
NAMELESS_FIT = 0.55  # the similarity at which an exercise fits a swing as well as no name does
MAX_NAME_COST = 0.4  # in similarity; one odd swing must not split a set
SAME_POSES = 0.8  # in likeness
COMPARED = 3  # swings on either side of a join


def group_swings(sure: Candidates, index: MovementIndex | None) -> list[Array]:
    """Join neighbours, the most alike first, for as long as they are the same movement. Return each group's rows."""
    movements, swings = sure.movements, sure.swings
    same_poses = np.maximum(*(likeness_from_any_camera(movements, way) for way in (movements, movements.reversed())))
    alike = np.maximum(same_poses, likeness_on_other_side(movements, movements))
    rests = swings.start[1:] - swings.end[:-1] > swings.seconds[1:]
    fits = np.full((len(alike), 1), NAMELESS_FIT)
    if index:
        fits = np.column_stack([fits, index.match(sure.vectors).similarity])
    name_costs = np.minimum(fits.max(axis=1, keepdims=True) - fits, MAX_NAME_COST)
    needed = MIN_AFFINITY if index else MIN_LIKENESS

    def affinity(first: Array, second: Array) -> float:
        near_the_join = np.ix_(first[-COMPARED:], second[:COMPARED])
        # No one changes to another exercise with the same poses, and takes no pause for it.
        if same_poses[near_the_join].max() >= SAME_POSES and not rests[first[-1]]:
            return np.inf
        ours, theirs = (sure.vectors[rows].sum(axis=0) for rows in (first, second))
        cosine = ours @ theirs / (np.linalg.norm(ours) * np.linalg.norm(theirs) + 1e-9)
        our_costs, their_costs = (name_costs[rows].sum(axis=0) for rows in (first, second))
        cost_of_one_name = (our_costs + their_costs).min() - our_costs.min() - their_costs.min()
        return float(cosine + alike[near_the_join].max() - cost_of_one_name)

    groups = list(np.arange(len(alike))[:, None])
    affinities = [affinity(*pair) for pair in pairwise(groups)]
    while affinities and max(affinities) >= needed:
        place = affinities.index(max(affinities))
        groups[place : place + 2] = [np.concatenate(groups[place : place + 2])]
        first = max(place - 1, 0)
        affinities[first : place + 2] = [affinity(*pair) for pair in pairwise(groups[first : place + 2])]
    return groups
