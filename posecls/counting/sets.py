"""From one person's poses to their sets: find the movements first, then name them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from posecls.classification.movement import POSE, Movements
from posecls.classification.movement_index import Matches, MovementIndex
from posecls.core.poses import Array, Poses
from posecls.core.results import ANY, UNKNOWN
from posecls.core.skeleton import IN_VIEW
from posecls.counting.context import Candidates, all_evidence
from posecls.counting.evidence import movements_of, own_evidence
from posecls.counting.proposals import propose
from posecls.counting.runs import MAX_EXTRA_COST, Run, run_evidence, split_into_runs
from posecls.counting.scorer import Evidence, chance, fitted_scorer
from posecls.counting.sequence import Sequences
from posecls.counting.series import Series
from posecls.counting.sides import each_side, goes_side_to_side
from posecls.counting.swings import END, START
from posecls.figure.repetitions import SIDE_TO_SIDE

MIN_CHANCE = 0.011  # a swing that is less likely by its shape alone is not shown to the library
MIN_SET_ODDS = -0.6  # log-odds; a doubtful run must still have a sure name, or repeat, to be counted
LESS_CLEAR = 1.0  # in log odds; with no library to tell them from, sets this far behind the clearest are dropped
LONE_ODDS = 0.6  # asked of one repetition beside other sets, which is often only picking up the weight
MIN_PAIR_SHARE = 0.2  # of the recording, for two movements with no name; in a long talk some pair is alike by chance
MIN_CONFIDENCE = 0.5  # a wrong name is worse than none
REST_SECONDS = 10.0  # a longer pause ends a set

Matcher = Callable[[Array, Movements], Matches]


@dataclass(frozen=True, eq=False)
class FoundSet:
    """rows: (n, 7) of the series, a row per repetition, as in `Swings`. cycles: the swings that they come from.

    nearest: the exercise that fits best, and `confidence` the chance that it is right. sides: (n,) 1 left, -1 right,
    0 both or not known. up_first: whether the start is the exercise's `up` pose.
    """

    name: str
    nearest: str | None
    confidence: float | None
    rows: Array
    cycles: Array
    sides: Array
    up_first: bool


def find_sets(
    poses: Poses,
    index: MovementIndex | None,
    exercise: str | None = None,
    *,
    match: Matcher | None = None,
) -> tuple[Series | None, list[FoundSet]]:
    """In time order. With no `index`, whatever repeats is a set of "any". With `exercise`, only that one is counted.

    `match` stands in for `index.match`, and is also given each swing's times.
    """
    scorer = fitted_scorer()
    if not (proposed := propose(poses)):
        return None, []
    series, swings = proposed
    movements = movements_of(series, swings.rows)
    evidence = own_evidence(series, swings, movements)
    first_look = chance(scorer.shape.log_odds(evidence))
    kept = np.flatnonzero(first_look >= MIN_CHANCE)
    if not len(kept):
        return series, []
    swings, movements = swings.take(kept), movements.take(kept)
    matches = match(series.time[swings.rows], movements) if match else index.match(movements) if index else None
    evidence = {name: values[kept] for name, values in evidence.items()}
    candidates = Candidates(
        swings, movements, evidence, first_look[kept], matches, index.origins if index else np.zeros(1, int)
    )
    names = index.names if index else [ANY]
    if matches and exercise in names:
        candidates = _favouring(candidates, names.index(exercise or ""))
    evidence = all_evidence(candidates)
    runs, verdicts = find_runs(candidates, evidence, scorer.swing.log_odds(evidence))
    if not runs:
        return series, []
    return series, named_sets(
        series, candidates, runs, scorer.run.log_odds(verdicts), scorer.name.log_odds(verdicts), names, exercise
    )


def _favouring(candidates: Candidates, named: int) -> Candidates:
    """The user's word counts for much, but does not make another exercise theirs."""
    assert candidates.matches
    cost = candidates.matches.cost.copy()
    best = cost.min(axis=1)
    cost += MAX_EXTRA_COST * 0.75
    cost[:, named] = np.maximum(cost[:, named] - MAX_EXTRA_COST * 0.75, best)
    cost -= (cost.min(axis=1) - best)[:, None]
    return candidates._replace(matches=candidates.matches._replace(cost=cost))


def find_runs(candidates: Candidates, evidence: Evidence, log_odds: Array) -> tuple[list[Run], Evidence]:
    sequences = Sequences(candidates)
    chosen = sequences.choose(log_odds, evidence["backwards"])
    if not len(chosen):
        return [], {}
    runs = split_into_runs(candidates, chosen, sequences.links(chosen))
    return runs, run_evidence(candidates, runs, log_odds)


def named_sets(
    series: Series,
    candidates: Candidates,
    runs: list[Run],
    set_odds: Array,
    name_odds: Array,
    names: list[str],
    exercise: str | None = None,
) -> list[FoundSet]:
    """The runs that are sets, joined where they go on with the same exercise."""
    # With no library to ask, the clearest run sets the standard.
    least = MIN_SET_ODDS if candidates.matches else max(MIN_SET_ODDS, set_odds.max() - LESS_CLEAR)
    kept = [
        (run, float(chance(odds)))
        for run, is_set, odds in zip(runs, set_odds, name_odds, strict=True)
        if is_set > least and (is_set > LONE_ODDS or not _stands_alone(run, runs, set_odds))
    ]
    rows = candidates.swings.rows
    edges = [
        0,
        *(row for run, _ in kept for row in (rows[run.members[0], START], rows[run.members[-1], END])),
        len(series.time),
    ]
    sets: list[FoundSet] = []
    for number, (run, confidence) in enumerate(kept):
        free = (sets[-1].rows[-1, END] if sets else 0), edges[2 * number + 3]
        one = _as_set(series, candidates, run, names[run.named], confidence, free)
        if not len(one.rows):
            continue
        goes_on = sets and series.time[one.rows[0, START]] - series.time[sets[-1].rows[-1, END]] <= REST_SECONDS
        sets.append(_joined(sets.pop(), one) if goes_on and sets[-1].nearest == one.nearest else one)
    if candidates.matches is None:
        return [replace(one, nearest=None, confidence=None) for one in sets if len(one.rows) > 1]
    sure = [one for one in sets if (one.confidence or 0) >= MIN_CONFIDENCE]
    if exercise:
        return [
            replace(one, name=exercise, nearest=exercise, confidence=None)
            for one in sets
            if one.nearest == exercise or (one not in sure and len(one.rows) > 2)
        ]
    return [
        one if one in sure else replace(one, name=UNKNOWN, sides=0 * one.sides)
        for one in sets
        if one in sure or _clearly_repeats(one, series)
    ]


def _clearly_repeats(one: FoundSet, series: Series) -> bool:
    share = (one.rows[-1, END] - one.rows[0, START]) / len(series.time)
    return len(one.rows) > 2 or (len(one.rows) == 2 and share >= MIN_PAIR_SHARE)


def _stands_alone(run: Run, runs: list[Run], set_odds: Array) -> bool:
    """Whether it is a single repetition, where the sets that repeat are all of other exercises."""
    names = {one.named for one, odds in zip(runs, set_odds, strict=True) if len(one.members) > 1 and odds > LONE_ODDS}
    return len(run.members) == 1 and bool(names) and run.named not in names


def _as_set(
    series: Series, candidates: Candidates, run: Run, name: str, confidence: float, free: tuple[int, int]
) -> FoundSet:
    cycles, movements = candidates.swings.rows[run.members], candidates.movements.take(run.members)
    sides, up_first = np.zeros(len(cycles)), True
    if matches := candidates.matches and candidates.matches.take(run.members):
        sides = matches.side[:, run.named]
        up_first = bool((matches.starts_up != matches.backwards)[:, run.named].mean() >= 0.5)
    crossing = np.abs(sides) == SIDE_TO_SIDE
    rows = cycles
    # A quick exercise that is always done by turns, and seems to keep to one side, hides its other side.
    one_sided = crossing.any() and len(sides) > 3 and abs(np.sign(sides).mean()) > 0.7
    if crossing.mean() >= 0.4 or one_sided or goes_side_to_side(movements):
        rows, own_side = each_side(series, cycles, free)
        leading = (sides * (1 - 2 * matches.backwards[:, run.named])).sum() if matches else 0
        sides = own_side * np.sign(leading)
    elif movements.trust[:, POSE].reshape(len(cycles), -1, 3)[:, [3, 4, 9, 10], 0].mean(axis=0).min() < IN_VIEW:
        sides = 0 * sides  # a hidden elbow or knee also looks as if it kept still
    return FoundSet(name, name, confidence, rows, cycles, np.sign(sides), up_first)


def _joined(first: FoundSet, second: FoundSet) -> FoundSet:
    """Its name is as sure as its surer part's, since both parts bear it."""
    parts = {
        name: np.concatenate([getattr(one, name) for one in (first, second)]) for name in ("rows", "cycles", "sides")
    }
    return replace(max(first, second, key=lambda one: one.confidence or 0), **parts)  # type: ignore[arg-type]
