"""What the library, and the swings around it, say for or against a swing being a repetition."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import Movements, likeness, likeness_on_either_side
from posecls.classification.movement_index import Matches
from posecls.classification.prototypes import Origin
from posecls.core.poses import Array
from posecls.counting.scorer import Evidence
from posecls.counting.series import RATE
from posecls.counting.swings import END, START, Swings

NEARBY_SECONDS = 12.0
BLOCK = 256  # swings at a time, so that the work grows only with the recording's length
_DETAILS = ("backwards", "pose_misfit", "explained", "oddness", "depth")


class Candidates(NamedTuple):
    """The swings worth a closer look. `chance` is the belief, by its shape alone, that each is a repetition.

    `matches` is None where no library is asked. `origins` has the `Origin` of each of its classes.
    """

    swings: Swings
    movements: Movements
    evidence: Evidence
    chance: Array
    matches: Matches | None
    origins: Array = np.zeros(1, int)

    @property
    def everyday(self) -> Array:
        return self.origins == Origin.EVERYDAY

    def likeness(self, ours: slice | Array, theirs: slice | Array) -> tuple[Array, Array, Array]:
        """Three (n, m) from 0 to 1: done alike, done alike with the other side, and done alike in any way."""
        first, second = self.movements.take(ours), self.movements.take(theirs)
        direct, other_side = likeness(first, second), likeness_on_either_side(first, second)
        alike = np.maximum(direct, other_side)
        if self.matches:  # from two cameras, only the library sees that they are alike
            alike = np.maximum(alike, _kinds(self.matches, ours) @ _kinds(self.matches, theirs).T)
        rows = self.swings.rows
        lengths = [rows[one, END] - rows[one, START] for one in (ours, theirs)]
        return direct, other_side, alike * np.exp(-(np.log(lengths[0][:, None] / lengths[1]) ** 2))


def _kinds(matches: Matches, rows: slice | Array) -> Array:
    cost, backwards = matches.cost[rows], matches.backwards[rows]
    shares = np.exp((cost.min(axis=1, keepdims=True) - cost) / 3)
    # Among few classes, everything looks like one of them.
    shares *= (
        0.75
        * min(cost.shape[1] / 20, 1)
        / np.linalg.norm(shares, axis=1, keepdims=True)
        * np.sqrt(np.maximum(matches.explained[rows], 0))
    )
    return np.concatenate([shares * backwards, shares * (1 - backwards)], axis=1)


def library_evidence(candidates: Candidates, named: Array | None = None) -> Evidence:
    """How each fits its best exercise, or the one `named` for it. With no library, nothing fits."""
    matches, nothing = candidates.matches, np.zeros(len(candidates.chance))
    if matches is None:
        return {"cost": nothing + 200} | dict.fromkeys(("library", "everyday", *_DETAILS), nothing)
    best = (
        np.arange(len(nothing)),
        np.where(candidates.everyday, np.inf, matches.cost).argmin(axis=1) if named is None else named,
    )
    return {
        "cost": matches.cost[best] / np.maximum(candidates.movements.trust.mean(axis=1), 0.1),
        "library": nothing + 1,
        "everyday": np.clip(matches.cost[best] - matches.cost[:, candidates.everyday].min(axis=1), -10, 30),
    } | {name: getattr(matches, name)[best] for name in _DETAILS}


def all_evidence(candidates: Candidates) -> Evidence:
    fit, middle = library_evidence(candidates), candidates.swings.middle
    reach = 2 * NEARBY_SECONDS * RATE
    blocks = []
    for first in range(0, len(middle), BLOCK):
        own = slice(first, first + BLOCK)
        near = slice(*np.searchsorted(middle, (middle[own][0] - reach, middle[own][-1] + reach)))
        blocks.append(_among(candidates, fit, own, near))
    around = {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    return candidates.evidence | fit | around | {"chance": candidates.chance}


def _among(candidates: Candidates, fit: Evidence, own: slice, near: slice) -> Evidence:
    """Fellows are like swings at other times, others are any likely ones, and rivals would take the same time."""
    ours, theirs = candidates.swings.take(own), candidates.swings.take(near)
    length, their_length = (one.rows[:, END] - one.rows[:, START] for one in (ours, theirs))
    gap = np.maximum(
        theirs.rows[:, START] - ours.rows[:, END, None], ours.rows[:, START, None] - theirs.rows[:, END]
    ).clip(0)
    apart = (theirs.core[0] >= ours.core[1, :, None]) | (ours.core[0, :, None] >= theirs.core[1])
    lateness = theirs.middle - ours.middle[:, None]
    longer = np.log(their_length / length[:, None])
    larger = np.log(
        (candidates.movements.take(near).size + 0.01) / (candidates.movements.take(own).size[:, None] + 0.01)
    )
    direct, other_side, alike = candidates.likeness(own, near)
    belief = candidates.chance[near] * apart * (gap <= NEARBY_SECONDS * RATE)
    beside = belief * np.exp(-gap / (length[:, None] + RATE))
    fellows = belief * alike
    others = belief**3 * np.exp(-gap / (NEARBY_SECONDS * RATE))
    rivals = candidates.chance[near] * (~apart & (np.abs(lateness) > 0.3 * np.minimum(length[:, None], their_length)))
    total = others.sum(axis=1) + 0.05
    evidence = {
        "likest": (alike * (belief > 0.1)).max(axis=1),
        "fellows": fellows.sum(axis=1),
        "sides_alternate": (beside * (other_side - direct) * alike).sum(axis=1),
        "others": total,
        "alike_share": (others * alike).sum(axis=1) / total,
        "others_longer": (others * longer).sum(axis=1) / total,
        "others_larger": (others * larger).sum(axis=1) / total,
        "lead": candidates.chance[own] - rivals.max(axis=1),
        "rivals_within": (rivals * (longer < -0.3)).sum(axis=1),
        "rival_around": (rivals * (longer > 0.3)).max(axis=1),
        "rival_larger": np.where(rivals > 0.1, larger, -3).max(axis=1),
        "cost_over_rival": fit["cost"][own]
        - np.where(rivals > 0.1, fit["cost"][near], fit["cost"][own, None] + 20).min(axis=1),
        "off_the_set": np.zeros(len(total)),
    }
    for name, values in {"alike": alike, "in_time": np.exp(-2 * longer**2 - larger**2)}.items():
        sides = [(beside * values * side).max(axis=1) for side in (lateness < 0, lateness >= 0)]
        evidence |= {f"less_{name}_beside": np.minimum(*sides), f"more_{name}_beside": np.maximum(*sides)}
    for name in ("cost", "explained", "everyday", "backwards"):
        evidence[f"set_{name}"] = (fellows @ fit[name][near] + fit[name][own]) / (fellows.sum(axis=1) + 1)
    if candidates.matches:
        cost = candidates.matches.cost
        extra, their_extra = (cost[one] - cost[one].min(axis=1, keepdims=True) for one in (own, near))
        evidence["off_the_set"] = extra[np.arange(len(extra)), (others @ their_extra + 0.05 * extra).argmin(axis=1)]
    return evidence
