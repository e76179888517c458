"""A bootstrap from the recording itself: where a movement repeats, and what it is called. It counts nothing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from posecls.classification.fitted import fitted_weights
from posecls.classification.movement_index import MovementIndex
from posecls.core.poses import Array
from posecls.core.results import ANY, UNKNOWN
from posecls.counting.evidence import Candidates, look_up
from posecls.counting.grouping import group_swings
from posecls.counting.judge import MIN_LOG_ODDS, Verdicts, best_choice, first_look, judge
from posecls.counting.naming import Naming, name_movement
from posecls.counting.series import Series

# A swing's worth is in log-odds, and a run's is the sum over its swings.
BENEFIT_OF_DOUBT = 1.0  # added to each swing where a name will have to confirm it
MIN_UNKNOWN_WORTH = 3.5  # with no name to speak for it, a movement must be plain without that
SIDESHOW_SHARE, SIDESHOW_WORTH = 0.3, 4.0  # a run below both, beside the best run, is getting into position,
CLEAR_LIFT = 0.95  # unless its name has this confidence
MIN_RESEMBLANCE = 0.05  # in confidence; in a small library, even a quite different movement has the same nearest name
ASKED_FOR_WORTH = 2.5  # added to the swings that fit the exercise which the user named, if it is not found otherwise
MISFIT_COST = 6.0  # taken from that, for each unit of similarity by which another class fits better

NamedRows = list[tuple[Naming, Array]]


class Run(NamedTuple):
    """Sure swings of one movement, in time order, and what the judge made of each."""

    naming: Naming
    sure: Candidates
    verdicts: Verdicts


def discover(series: Series, index: MovementIndex | None, wanted: Sequence[str]) -> list[Run]:
    """Find the runs in time order. Without an `index` they have no names."""
    weights, anything = fitted_weights(), ANY in wanted
    candidates = look_up(Candidates.from_series(series), index, anything=anything)
    candidates = candidates.take(first_look(weights, candidates.evidence).repetition >= MIN_LOG_ODDS)
    if not len(candidates.fit):
        return []
    verdicts = judge(weights, candidates)
    verdicts = verdicts._replace(worth=verdicts.worth + (0 if anything else BENEFIT_OF_DOUBT))
    sets = _find_sets(candidates, verdicts, index, [ANY] if anything else [])
    if index and (wanted := [name for name in wanted if name in index.names]):
        sets = [
            (name_movement(candidates.take(rows), verdicts.worth[rows].sum(), index, wanted) or naming, rows)
            for naming, rows in sets
        ]
        if not _includes(sets, wanted):
            favoured = _favour(wanted, candidates, verdicts, index)
            if _includes(others := _find_sets(candidates, favoured, index, wanted), wanted):
                sets, verdicts = others, favoured
    return [Run(naming, candidates.take(rows), verdicts.take(rows)) for naming, rows in _join_by_name(sets)]


def _includes(sets: NamedRows, wanted: Sequence[str]) -> bool:
    return any(naming.name in wanted for naming, _ in sets)


def _favour(wanted: Sequence[str], candidates: Candidates, verdicts: Verdicts, index: MovementIndex) -> Verdicts:
    similarity = index.match(candidates.vectors).similarity
    misfit = similarity.max(axis=1) - similarity[:, np.isin(index.names, wanted)].max(axis=1)
    return verdicts._replace(worth=verdicts.worth + ASKED_FOR_WORTH - MISFIT_COST * misfit)


def _find_sets(
    candidates: Candidates, verdicts: Verdicts, index: MovementIndex | None, wanted: Sequence[str]
) -> NamedRows:
    def sets_among(chosen: Array) -> NamedRows:
        groups = [chosen[rows] for rows in group_swings(candidates.take(chosen), index)] if len(chosen) else []
        worths = [float(verdicts.worth[rows].sum()) for rows in groups]
        sets = []
        for rows, worth in zip(groups, worths, strict=True):
            naming = name_movement(candidates.take(rows), worth, index, wanted)
            if naming and _is_a_set(naming, verdicts.take(rows), max(worths)):
                sets.append((naming, rows))
        return sets

    sets = sets_among(best_choice(candidates.swings, verdicts.worth))
    # What lay between two parts of a set is gone now, so they may join.
    return sets_among(np.concatenate([rows for _, rows in sets])) if len(sets) > 1 else sets


def _is_a_set(naming: Naming, verdicts: Verdicts, best_worth: float) -> bool:
    worth = float(verdicts.worth.sum())
    if worth < min(SIDESHOW_SHARE * best_worth, SIDESHOW_WORTH) and (naming.confidence or 0) < CLEAR_LIFT:
        return False
    if naming.name == ANY:
        return len(verdicts.worth) > 1 or bool(verdicts.both_sides[0] > 0)
    return naming.name != UNKNOWN or worth - BENEFIT_OF_DOUBT * len(verdicts.worth) >= MIN_UNKNOWN_WORTH


def _join_by_name(sets: NamedRows) -> NamedRows:
    joined: NamedRows = []
    for naming, rows in sets:
        # One odd swing amid a set is a repetition gone astray, and the stream will judge it.
        if len(joined) > 1 and len(joined[-1][1]) == 1 and _is_the_same(joined[-2][0], naming):
            joined.pop()
        if joined and _is_the_same(joined[-1][0], naming):
            earlier, earlier_rows = joined.pop()
            naming = max(earlier, naming, key=lambda either: either.confidence or 0)
            rows = np.append(earlier_rows, rows)
        joined.append((naming, rows))
    return joined


def _is_the_same(first: Naming, second: Naming) -> bool:
    resemble = all(naming.confidence is None or naming.confidence >= MIN_RESEMBLANCE for naming in (first, second))
    return first.nearest is not None and first.nearest == second.nearest and resemble
