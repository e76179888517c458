"""Changes that a person makes to a count.

Each names a moment, not a set or a repetition, so it still applies when the video is counted again.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from posecls.core.errors import InputError
from posecls.core.results import UNKNOWN, Rep, Workout
from posecls.core.samples import class_name
from posecls.io.tables import to_number
from posecls.log.entries import AddedRep, LoggedSet

KINDS = ("add", "strike", "rename", "split", "join", "load", "note")
MAX_NAME_LETTERS, MAX_NOTE_LETTERS = 60, 2000
MAX_LOAD_KG = 2000
NEAR_SECONDS = 10.0  # a moment that is further from every set belongs to none, as a longer pause ends a set
SAME_SECONDS = 0.2  # two counts place the same repetition within this


class Correction(NamedTuple):
    """`value` is the name, the kilograms or the note."""

    kind: str
    time: float
    value: str = ""

    def checked(self) -> Correction:
        """With its value as it is stored."""
        value = self.value.strip()
        if self.kind not in KINDS or not math.isfinite(self.time):
            raise InputError(f"a correction is one of {', '.join(KINDS)}, at a time in seconds")
        if self.kind == "rename" and not 0 < len(value := class_name(value)) <= MAX_NAME_LETTERS:
            raise InputError(f"a name needs from 1 to {MAX_NAME_LETTERS} letters")
        if self.kind == "load" and value:
            kilograms = to_number(value.lower().removesuffix("kg"))
            if kilograms is None or not 0 <= kilograms <= MAX_LOAD_KG:
                raise InputError(f"the load must be from 0 to {MAX_LOAD_KG} kilograms, not {value[:20]!r}")
            value = str(kilograms)
        if len(value) > MAX_NOTE_LETTERS:
            raise InputError(f"a note may have {MAX_NOTE_LETTERS} letters at most")
        return self._replace(value=value)


def corrected(workout: Workout, corrections: Iterable[Correction]) -> Workout:
    sets = [one for one in workout.sets if isinstance(one, LoggedSet)]
    person = next(iter([one.person for one in sets] + [hold.person for hold in workout.holds]), 0)
    for change in corrections:
        place = min(range(len(sets)), key=lambda place: _away(sets[place], change.time), default=None)
        if place is None or _away(sets[place], change.time) > NEAR_SECONDS:
            sets += [LoggedSet(UNKNOWN, person, (_added(change.time),))] * (change.kind == "add")
        elif change.kind == "join":
            sets[place : place + 2] = [_joined(sets[place : place + 2])]
        else:
            sets[place : place + 1] = _changed(sets[place], change)
        sets = sorted((one for one in sets if one.reps), key=lambda one: one.start)
    return replace(workout, sets=tuple(sets), advice=None if sets else workout.advice)


def _away(part: LoggedSet | Rep, time: float) -> float:
    return max(part.start - time, time - part.end, 0)


def _added(time: float) -> Rep:
    return AddedRep(time, time, time)


def _changed(one: LoggedSet, change: Correction) -> list[LoggedSet]:
    nearest = min(one.reps, key=lambda rep: (_away(rep, change.time), abs(rep.turn - change.time)))
    match change.kind:
        case "add" if not _at_turn(nearest, change.time):  # a later count may have found it by itself
            return [replace(one, reps=tuple(sorted([*one.reps, _added(change.time)], key=lambda rep: rep.turn)))]
        case "strike" if _away(nearest, change.time) <= SAME_SECONDS:
            return [_regrouped(one, tuple(rep for rep in one.reps if rep is not nearest))]
        case "split":
            first = one.reps.index(nearest)
            return [_regrouped(one, one.reps[:first]), replace(_regrouped(one, one.reps[first:]), note="")]
        case "rename":
            return [_renamed(one, change.value)]
        case "load":
            return [replace(one, load_kg=float(change.value) if change.value else None)]
        case "note":
            return [replace(one, note=change.value)]
    return [one]


def _at_turn(rep: Rep, time: float) -> bool:
    margin = max(SAME_SECONDS, (rep.end - rep.start) / 4)
    return rep.turn - margin <= time <= rep.turn + rep.turn_seconds + margin


def _renamed(one: LoggedSet, name: str) -> LoggedSet:
    """Its faults and words were those of another exercise."""
    if name == one.exercise:
        return one
    reps = tuple(replace(rep, faults=()) for rep in one.reps)
    return LoggedSet(name, one.person, reps, one.joint, load_kg=one.load_kg, note=one.note)


def _joined(sets: list[LoggedSet]) -> LoggedSet:
    """Under the first one's name. The angles of another joint are dropped."""
    first = sets[0]
    reps = [
        rep if one.joint == first.joint else replace(rep, start_degrees=None, turn_degrees=None)
        for one in sets
        for rep in _renamed(one, first.exercise).reps
    ]
    load = next((one.load_kg for one in sets if one.load_kg is not None), None)
    return replace(_regrouped(first, tuple(reps)), load_kg=load, note=" ".join(one.note for one in sets).strip())


def _regrouped(one: LoggedSet, reps: tuple[Rep, ...]) -> LoggedSet:
    """What was measured over the whole of the old set does not hold for the new one."""
    return replace(one, reps=reps, speed_loss=None, left_minus_right_degrees=None)
