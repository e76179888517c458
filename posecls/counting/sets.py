"""Deciding which candidate movements are repetitions, of what, and in which sets."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from posecls.core.skeleton import IN_VIEW
from posecls.counting.candidates import Candidate
from posecls.counting.membership import Group, members
from posecls.counting.regularity import is_regular

SET_PRICE = 0.7  # in fit, paid once a set: the fewer its repetitions, the better they must fit
PAUSE_PRICE = 0.03  # in fit per second between repetitions, since stray gestures come far apart
# In fit, by the seconds spent at the turn. People rest at the start: squats with rests are not slow pull-ups.
LINGER_PRICE = ((1, 6), (0, 0.22))
OWN_BONUS = 0.2  # in fit: where both fit, the user's class wins over a built-in one
REST_SECONDS = 10.0  # a longer pause ends a set
OVERLAP_SHARE = 0.15  # of a repetition; the ends of two exercises' repetitions are not timed alike


def choose_sets(candidates: Sequence[Candidate], *, ongoing: bool = False) -> list[Group]:
    """Sets in time order. No movement is in two. If `ongoing`, a lone last movement may be a set's first."""
    chosen = _best_sequence([one for one in candidates if _gain(one) > 0])
    groups = _completed(chosen, candidates)
    repeated = {group[0].exercise.name for group in groups if len(group) > 1}
    if not repeated:
        return [group for group in groups if _whole_body_seen(group[0])]
    beginning = groups[-1] if ongoing and _whole_body_seen(groups[-1][0]) else None
    kept = [group for group in groups if group[0].exercise.name in repeated or group is beginning]
    # A lone movement that was dropped may have stood where a set goes on.
    return kept if len(kept) == len(chosen) else _completed(kept, candidates)


def _completed(chosen: list[Group], candidates: Sequence[Candidate]) -> list[Group]:
    """Each group with its true members, from the time that its neighbours leave free. Irregular ones go."""
    by_start = sorted(candidates, key=lambda one: one.start)
    starts = [one.start for one in by_start]
    groups: list[Group] = []
    for group, following in zip_longest(chosen, chosen[1:]):
        earliest = max(group[0].start - REST_SECONDS, groups[-1][-1].end if groups else -np.inf)
        latest = min(group[-1].end + REST_SECONDS, following[0].start if following else np.inf)
        near = by_start[bisect_right(starts, earliest - REST_SECONDS) : bisect_right(starts, latest)]
        free = [one for one in near if earliest <= one.start + _slack(one) and one.end - _slack(one) <= latest]
        rivals = [one for one in free if one.exercise.name != group[0].exercise.name]
        found = members(group, [one for one in free if _kind(one) == _kind(group[0])], rivals)
        if found and is_regular(found):
            groups.append(found)
    return groups


def _gain(candidate: Candidate) -> float:
    return candidate.fit + (OWN_BONUS if candidate.scene.samples_index.own else 0)


def _slack(candidate: Candidate) -> float:
    return OVERLAP_SHARE * (candidate.end - candidate.start)


def _kind(candidate: Candidate) -> tuple[object, ...]:
    return candidate.scene, candidate.exercise


def _best_sequence(candidates: Sequence[Candidate]) -> list[Group]:
    """The choice of movements that do not overlap with the most gain, less the price of its sets."""
    ordered = sorted(candidates, key=lambda one: one.end)
    ends = [one.end for one in ordered]
    totals: list[float] = []
    links: list[tuple[int | None, bool]] = []  # the movement before, and whether it is in the same set
    best_until: list[int | None] = [None]  # among the first so many
    latest_of_kind: dict[object, int] = {}

    def total(index: int | None) -> float:
        return 0.0 if index is None else totals[index]

    for index, one in enumerate(ordered):
        earlier = best_until[min(bisect_right(ends, one.start + _slack(one)), index)]
        options = [(total(earlier) - SET_PRICE, earlier, False)]
        fellow = latest_of_kind.get(_kind(one))
        if fellow is not None and (pause := one.start - ends[fellow]) <= REST_SECONDS:
            options.insert(0, (totals[fellow] - PAUSE_PRICE * pause, fellow, True))
        value, previous, same_set = max(options, key=lambda option: option[0])
        totals.append(value + _gain(one) - np.interp(one.seconds_at_turn, *LINGER_PRICE))
        links.append((previous, same_set))
        best_until.append(index if totals[index] > total(best_until[-1]) else best_until[-1])
        latest_of_kind[_kind(one)] = index

    groups: list[Group] = [[]]
    position = best_until[-1]
    while position is not None:
        groups[0].insert(0, ordered[position])
        position, same_set = links[position]
        if not same_set:
            groups.insert(0, [])
    return groups[1:]


def _whole_body_seen(candidate: Candidate) -> bool:
    """From the waist up, one lift of the arms cannot be told from a gesture."""
    return bool(candidate.scene.poses.knee_visibility[candidate.swing.before] >= IN_VIEW)
