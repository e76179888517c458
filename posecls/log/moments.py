"""Corrections that name a set or a repetition by a moment of the recording."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from posecls.core.errors import InputError
from posecls.log import corrections
from posecls.log.corrections import SAME_SECONDS, nearest_repetition, seconds_away
from posecls.log.entries import LoggedSet, Part

KINDS = ("add", "strike", "rename", "split", "join", "load", "note", "amount", "remove")
NEAR_SECONDS = 10.0  # a moment that is further from every set belongs to none, as a longer pause ends a set


def correct_at(parts: Sequence[Part], kind: str, time: float, value: Any = None) -> tuple[list[Part], list[Part]]:
    """Return the parts that a correction changes, and what takes their place. `value` has been checked."""
    person = parts[0].person if parts else 0
    if kind in ("add", "strike", "split"):
        parts = [part for part in parts if isinstance(part, LoggedSet) and not (kind == "add" and part.by_hand)]
    if not (part := part_at(parts, time)):
        return [], [corrections.lone_repetition(person, time)] if kind == "add" else []
    if kind == "join":
        following = next_of_its_kind(parts, part)
        return ([part, following], [corrections.join(part, following)]) if following else ([], [])
    return [part], _corrected(part, kind, time, value)


def part_at(parts: Sequence[Part], time: float) -> Part | None:
    near = [part for part in parts if seconds_away(part, time) <= NEAR_SECONDS]
    return min(near, key=lambda part: seconds_away(part, time), default=None)


def next_of_its_kind(parts: Sequence[Part], part: Part) -> Part | None:
    alike = [other for other in parts if type(other) is type(part)]
    return next((later for earlier, later in pairwise(alike) if earlier is part), None)


def _corrected(part: Part, kind: str, time: float, value: Any) -> list[Part]:
    match kind, part:
        case "add", LoggedSet() as exercise_set:
            return [corrections.add_repetition(exercise_set, time)]
        case "strike", LoggedSet() as exercise_set:
            rep = nearest_repetition(exercise_set, time)
            return corrections.strike(exercise_set, rep) if seconds_away(rep, time) <= SAME_SECONDS else [part]
        case "split", LoggedSet() as exercise_set:
            return corrections.split(exercise_set, nearest_repetition(exercise_set, time))
        case "rename", _:
            return [corrections.rename(part, value)]
        case "load", _:
            return [replace(part, load_kg=value)]
        case "note", _:
            return [replace(part, note=value)]
        case "amount", _:
            return [corrections.resize(part, value)]
        case "remove", _:
            return []
    raise InputError(f"a correction is one of {', '.join(KINDS)}")
