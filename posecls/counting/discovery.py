"""A bootstrap from the recording itself: where a movement repeats, and what it is called. It counts nothing."""

from __future__ import annotations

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
BENEFIT_OF_DOUBT = 1.0  # added to each swing, since a clip that someone wants counted mostly holds an exercise
MIN_UNKNOWN_WORTH = 4.5  # with no name to speak for it, a movement must be plain
SIDESHOW_SHARE, SIDESHOW_WORTH = 0.3, 4.0  # a run below both, beside the best run, is getting into position
CLEAR_LIFT = 0.95  # unless its name has this confidence
ASKED_FOR_WORTH = 2.5  # added to the swings that fit the exercise which the user named, if it is not found otherwise
MISFIT_COST = 6.0  # taken from that, for each unit of similarity by which another class fits better


class Run(NamedTuple):
    """Sure swings of one movement, in time order, and what the judge made of each."""

    naming: Naming
    sure: Candidates
    verdicts: Verdicts


def discover(series: Series, index: MovementIndex | None, exercise: str | None) -> list[Run]:
    """Find the runs in time order. Without an `index` they have no names."""
    weights = fitted_weights()
    candidates = look_up(Candidates.from_series(series), index, anything=exercise == ANY)
    candidates = candidates.take(first_look(weights, candidates.evidence).repetition >= MIN_LOG_ODDS)
    if not len(candidates.fit):
        return []
    verdicts = judge(weights, candidates)
    verdicts = verdicts._replace(worth=verdicts.worth + BENEFIT_OF_DOUBT)
    runs = _find_runs(candidates, verdicts, index, exercise)
    if not index or exercise not in index.names or any(run.naming.name == exercise for run in runs):
        return runs
    similarity = index.match(candidates.vectors).similarity
    misfit = similarity.max(axis=1) - similarity[:, index.names.index(exercise)]
    verdicts = verdicts._replace(worth=verdicts.worth + ASKED_FOR_WORTH - MISFIT_COST * misfit)
    favoured = _find_runs(candidates, verdicts, index, exercise)
    return favoured if any(run.naming.name == exercise for run in favoured) else runs


def _find_runs(
    candidates: Candidates, verdicts: Verdicts, index: MovementIndex | None, exercise: str | None
) -> list[Run]:
    def sets_among(chosen: Array) -> list[tuple[Naming, Array]]:
        groups = [chosen[rows] for rows in group_swings(candidates.take(chosen), index)] if len(chosen) else []
        worths = [float(verdicts.worth[rows].sum()) for rows in groups]
        namings = [
            name_movement(candidates.take(rows), worth, index, exercise)
            for rows, worth in zip(groups, worths, strict=True)
        ]
        pairs = zip(namings, groups, strict=True)
        return [
            (naming, rows) for naming, rows in pairs if naming and _is_a_set(naming, verdicts.take(rows), max(worths))
        ]

    sets = sets_among(best_choice(candidates.swings, verdicts.worth))
    if len(sets) > 1:  # what lay between two parts of a set is gone now, so they may join
        sets = sets_among(np.concatenate([rows for _, rows in sets]))
    return [Run(naming, candidates.take(rows), verdicts.take(rows)) for naming, rows in _join_by_name(sets)]


def _join_by_name(sets: list[tuple[Naming, Array]]) -> list[tuple[Naming, Array]]:
    named: list[tuple[Naming, Array]] = []
    for naming, rows in sets:
        # One odd swing amid a set is a repetition gone astray, and the stream will judge it.
        if len(named) > 1 and len(named[-1][1]) == 1 and _is_the_same(named[-2][0], naming):
            named.pop()
        if named and _is_the_same(named[-1][0], naming):
            earlier, earlier_rows = named.pop()
            naming, rows = (
                max(earlier, naming, key=lambda either: either.confidence or 0),
                np.append(earlier_rows, rows),
            )
        named.append((naming, rows))
    return named


def _is_the_same(first: Naming, second: Naming) -> bool:
    return first.nearest is not None and first.nearest == second.nearest


def _is_a_set(naming: Naming, verdicts: Verdicts, best_worth: float) -> bool:
    worth = float(verdicts.worth.sum())
    if worth < min(SIDESHOW_SHARE * best_worth, SIDESHOW_WORTH) and (naming.confidence or 0) < CLEAR_LIFT:
        return False
    if naming.name == ANY:
        return len(verdicts.worth) > 1 or bool(verdicts.both_sides[0] > 0)
    return naming.name != UNKNOWN or worth >= MIN_UNKNOWN_WORTH
