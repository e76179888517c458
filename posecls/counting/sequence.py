"""Choosing the swings that are the repetitions: those that score best together, and do not overlap."""

from __future__ import annotations

from itertools import pairwise

import numpy as np

from posecls.core.poses import Array
from posecls.counting.context import BLOCK, Candidates
from posecls.counting.series import RATE
from posecls.counting.swings import ARRIVAL, DEPARTURE, END, START

LINK_SECONDS = 4.0  # a repetition speaks for a like one that follows within this, and its own length
LINK_WEIGHT = 7.0  # in log-odds, for following its very image at once
MIN_LINK = 0.14  # below it, two swings are no run
SURE = 1.5  # log-odds; counting no more for the surest keeps one large swing from outscoring the repetitions in it
MIN_SHARE = 0.42  # of the repetitions around it: a smaller swing is a struggle or a fidget
BACKWARDS_PRICE = 0.6  # in repetitions, for a run that the library reads from its turn


class Sequences:
    """The ways in which swings can follow each other."""

    def __init__(self, candidates: Candidates) -> None:
        self._swings = swings = candidates.swings
        self._sizes = candidates.movements.size
        self._order = order = np.argsort(swings.core[1], kind="stable")
        (start, end), (core_start, core_end) = swings.rows[order][:, [START, END]].T, swings.core[:, order]
        self._lasts = np.searchsorted(core_end, core_start, "right")
        self._firsts = np.searchsorted(core_end, core_start - LINK_SECONDS * RATE - (end - start))
        self._links: list[Array] = []
        for first in range(0, len(order), BLOCK):
            own = slice(first, first + BLOCK)
            near = slice(self._firsts[own].min(), self._lasts[own].max())
            soon = np.exp(-np.maximum(start[own, None] - end[near], 0) / ((end - start)[own, None] + RATE))
            links = candidates.likeness(order[own], order[near])[2] * soon
            bounds = zip(links, self._firsts[own] - near.start, self._lasts[own] - near.start, strict=True)
            self._links += [row[low:high] for row, low, high in bounds]

    def best(self, scores: Array, link_weight: float) -> Array:
        """The swings, in time order, with the most score, plus `link_weight` times each one's link to the last."""
        totals, previous = np.zeros(len(scores)), [-1] * len(scores)
        best_until = [(0.0, -1)]  # among the first so many: the best total, and the swing that it ends with
        steps = zip(scores[self._order].tolist(), self._firsts.tolist(), self._lasts.tolist(), strict=True)
        for index, (score, first, last) in enumerate(steps):
            total, earlier = best_until[last]
            if last > first:
                linked = totals[first:last] + link_weight * (self._links[index] - MIN_LINK)
                if linked[choice := int(linked.argmax())] > total:
                    total, earlier = float(linked[choice]), first + choice
            totals[index], previous[index] = total + score, earlier
            best_until.append(max(best_until[-1], (total + score, index)))
        chosen = [best_until[-1][1]]
        while chosen[-1] >= 0:
            chosen.append(previous[chosen[-1]])
        return self._order[chosen[-2::-1]] if len(chosen) > 1 else self._order[:0]

    def links(self, chosen: Array) -> Array:
        """From 0 to 1: how like the one before it each of the chosen swings is, and how soon it follows."""
        places = np.argsort(self._order)[chosen].tolist()
        links = np.zeros(len(places))
        for number, (earlier, later) in enumerate(pairwise(places), 1):
            if self._firsts[later] <= earlier < self._lasts[later]:
                links[number] = self._links[later][earlier - self._firsts[later]]
        return links

    def choose(self, log_odds: Array, backwards: Array) -> Array:
        """The best sequence, with each run of it read from the extreme in which it begins and ends.

        Between two repetitions lies a third swing, from turn to turn, and in mid-set the two readings score alike.
        The true one has one more. If they are level, it is the one that the library does not read `backwards`.
        """
        scores, swings = np.minimum(log_odds, SURE), self._swings
        first = self.best(scores, LINK_WEIGHT)
        if not len(first):
            return first
        for _ in range(2):
            if len(slight := self._slight(first)):
                scores[slight] = -100
                first = self.best(scores, LINK_WEIGHT)
        second = self._other_reading(scores, first)
        runs = self._runs(first)
        (begins, ends), linked = swings.core, self.links(second) >= MIN_LINK

        def worth(run: Array) -> float:
            return float(np.minimum(1 + log_odds[run] / 2, 1).sum() - BACKWARDS_PRICE * backwards[run].mean())

        for number, run in enumerate(runs):
            during = (ends[second] > begins[run[0]]) & (begins[second] < ends[run[-1]])
            between = second[during]
            if not 0 < len(between) <= len(run) + 1 or not linked[during][1:].all():
                continue
            free = not number or ends[runs[number - 1][-1]] <= begins[between[0]]
            free &= number + 1 == len(runs) or ends[between[-1]] <= begins[runs[number + 1][0]]
            runs[number] = between if free and worth(between) > worth(run) else run
        return np.concatenate(runs)

    def _runs(self, chosen: Array) -> list[Array]:
        return np.split(chosen, np.flatnonzero(self.links(chosen) < MIN_LINK)[1:])

    def _slight(self, chosen: Array) -> list[int]:
        """Those that are far smaller than the larger half of the run around them."""
        slight = []
        for run in self._runs(chosen):
            sizes = self._sizes[run].tolist()
            for place, size in enumerate(sizes):
                around = sorted(sizes[max(place - 3, 0) : place + 4])
                slight += [run[place]] * (size < MIN_SHARE * around[len(around) // 2])
        return slight

    def _other_reading(self, scores: Array, first: Array) -> Array:
        """The best sequence that turns at none of the first one's turns."""
        rows = self._swings.rows
        at_a_turn = np.zeros(rows.max() + 2, bool)
        for start, arrival, departure, end in rows[first][:, [START, ARRIVAL, DEPARTURE, END]].tolist():
            at_a_turn[(start + arrival + 1) // 2 : (departure + end) // 2 + 1] = True
        return self.best(np.where(at_a_turn[self._swings.middle.round().astype(int)], -100, scores), LINK_WEIGHT)
