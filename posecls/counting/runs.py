"""Cutting the chosen swings into runs of one movement, and what speaks for each being a set, and for its name."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.prototypes import Origin
from posecls.core.poses import Array
from posecls.counting.context import Candidates, library_evidence
from posecls.counting.scorer import Evidence, chance
from posecls.counting.sequence import MIN_LINK

MAX_EXTRA_COST = 20.0  # one slip of the pose model must not outvote a run
CHANGE_PRICE = (8.0, 60.0)  # in cost, for a change of exercise; and more for each unit of link across it
_AVERAGED = (
    *("seconds", "size", "rise", "legs_seen", "seen_share", "weight", "rhythm_twice", "jitter", "lying"),
    *("walked", "ends_elsewhere", "detour", "most_detour_beside", "clarity", "share_of_clarity", "share_of_period"),
)


class Run(NamedTuple):
    """members: places among the candidates. links: between them. named: the best class, or 0 with no library."""

    members: Array
    links: Array
    named: int


def _extra_cost(candidates: Candidates, members: Array) -> Array:
    """(n, classes) above each swing's best."""
    if candidates.matches is None:
        return np.zeros((len(members), 1))
    cost = candidates.matches.cost[members]
    return np.minimum(cost - cost.min(axis=1, keepdims=True), MAX_EXTRA_COST)


def split_into_runs(candidates: Candidates, chosen: Array, links: Array) -> list[Run]:
    """A run ends where its link is weak, or where another exercise fits better from there on."""
    extra = _extra_cost(candidates, chosen) + 2 * MAX_EXTRA_COST * candidates.everyday
    prices = np.where(links < MIN_LINK, 0, CHANGE_PRICE[0] + CHANGE_PRICE[1] * links)
    totals, came_from = np.zeros(extra.shape[1]), []
    for price, row in zip(prices, extra, strict=True):
        came_from.append(np.where(totals < totals.min() + price, np.arange(len(totals)), totals.argmin()))
        totals = np.minimum(totals, totals.min() + price) + row
    names = [int(totals.argmin())]
    for choices in came_from[:0:-1]:
        names.append(int(choices[names[-1]]))
    names.reverse()
    places = np.split(np.arange(len(chosen)), np.flatnonzero((np.diff(names) != 0) | (links[1:] < MIN_LINK)) + 1)
    return [Run(chosen[one], links[one[1:]], names[one[0]]) for one in places]


def run_evidence(candidates: Candidates, runs: list[Run], log_odds: Array) -> Evidence:
    """A row for each run. "Elsewhere" is the runs near it of the same exercise, and "others" the strongest of any."""
    named = np.zeros(len(log_odds), int)
    for run in runs:
        named[run.members] = run.named
    fit = library_evidence(candidates, named)
    strength = np.array([chance(log_odds[run.members]).sum() for run in runs])
    rows = []
    for number, run in enumerate(runs):
        members = run.members
        near = [other for other in range(max(number - 4, 0), min(number + 5, len(runs))) if other != number]
        strongest = runs[max(near, key=strength.__getitem__, default=number)].members
        same = [other for other in near if runs[other].named == run.named and candidates.matches]
        extra = _extra_cost(candidates, np.concatenate([members, *(runs[other].members for other in same)]))
        # A user's class may well be a built-in one under another name, so neither casts doubt on the other.
        own = candidates.origins >= Origin.TAUGHT
        rivals = ((own == own[run.named]) | candidates.everyday) & (np.arange(len(own)) != run.named)
        lead, pooled_lead = (
            one[rivals].min(initial=MAX_EXTRA_COST) - one[run.named]
            for one in (extra[: len(members)].mean(axis=0), extra.mean(axis=0))
        )
        listed = members[fit["explained"][members] != 0] if fit["explained"][members].any() else members
        size = candidates.evidence["size"]
        rows.append(
            {name: candidates.evidence[name][members].mean() for name in _AVERAGED}
            | dict(zip(fit, np.median([values[listed] for values in fit.values()], axis=1), strict=True))
            | {
                "count": len(members),
                "score": log_odds[members].mean(),
                "link": run.links.sum() / max(len(run.links), 1),
                "margin": lead,
                "pooled_margin": pooled_lead,
                "agreement": (extra[: len(members), run.named] == 0).mean(),
                "elsewhere": strength[same].sum(),
                "others": strength[near].max(initial=0),
                "like_others": candidates.likeness(members[:8], strongest[:8])[2].max() if near else 1,
                "smaller": np.log(size[strongest].mean() / size[members].mean())
                * min(strength[near].max(initial=0) / 2, 1),
            }
        )
    return {name: np.array([row[name] for row in rows], float) for name in rows[0]}
