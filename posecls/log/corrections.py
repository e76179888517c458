"""The changes that a person can make to sets and holds. Each returns what takes their place."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from posecls.core.errors import InputError, UnknownExerciseError
from posecls.core.results import UNKNOWN, Rep, with_repetitions
from posecls.core.samples import class_name
from posecls.core.words import printable
from posecls.log.entries import LoggedHold, LoggedRep, LoggedSet, Part

MAX_EXERCISE_LETTERS, MAX_NOTE_LETTERS = 60, 2000
MAX_REPETITIONS, MAX_HOLD_SECONDS = 10_000, 24 * 3600
SAME_SECONDS = 0.2  # two moments within this are the same repetition's
HAND_GAP_SECONDS = 0.5  # before what is entered by hand: a moment of its own, but too little to be shown as a rest


def checked_name(text: str) -> str:
    if not 0 < len(name := printable(class_name(text))) <= MAX_EXERCISE_LETTERS:
        raise InputError(f"a name needs from 1 to {MAX_EXERCISE_LETTERS} letters")
    return name


def spelt_our_way(text: str) -> str:
    """Check a name, and give a known exercise our spelling. A variant's own name, such as "goblet squat", stays."""
    from posecls.classification.library import load_library  # reading the log has no need of it

    with suppress(UnknownExerciseError):
        return load_library().find(text, aliases=False)
    return checked_name(text)


def checked_note(text: str) -> str:
    if len(note := text.strip()) > MAX_NOTE_LETTERS:
        raise InputError(f"a note may have {MAX_NOTE_LETTERS} letters at most")
    return note.encode(errors="replace").decode()


def rename(part: Part, name: str) -> Part:
    """Drop the faults and words, which were those of another exercise."""
    if name == part.name:
        return part
    if isinstance(part, LoggedHold):
        return replace(part, pose=name, faults=(), unchecked=())
    reps = tuple(replace(rep, faults=()) for rep in part.reps)
    bare = LoggedSet(name, part.person, reps, part.joint)
    return replace(bare, load_kg=part.load_kg, note=part.note, by_hand=part.by_hand, id=part.id)


def add_repetition(exercise_set: LoggedSet, time: float) -> LoggedSet:
    nearest = nearest_repetition(exercise_set, time)
    margin = max(SAME_SECONDS, (nearest.end - nearest.start) / 4)
    if nearest.turn - margin <= time <= nearest.departure + margin:
        raise InputError("a repetition already turns at that moment")
    return replace(exercise_set, reps=tuple(sorted([*exercise_set.reps, _added(time)], key=lambda rep: rep.turn)))


def lone_repetition(person: int, time: float) -> LoggedSet:
    return LoggedSet(UNKNOWN, person, (_added(time),))


def strike(exercise_set: LoggedSet, struck: Rep) -> list[Part]:
    reps = tuple(rep for rep in exercise_set.reps if rep is not struck)
    return [with_repetitions(exercise_set, reps)] if reps else []


def split(exercise_set: LoggedSet, before: Rep) -> list[Part]:
    """Both halves have the load. The first keeps the id and the note."""
    place = [rep is before for rep in exercise_set.reps].index(True)
    if place == 0:
        return [exercise_set]
    first, second = (
        with_repetitions(exercise_set, reps) for reps in (exercise_set.reps[:place], exercise_set.reps[place:])
    )
    return [first, replace(second, note="", id=None)]


def join(first: Part, second: Part) -> Part:
    """Join under the first one's name. The angles of another joint are dropped."""
    first = replace(first, load_kg=shared_load([first, second]), note=f"{first.note} {second.note}".strip())
    second = rename(second, first.name)
    if isinstance(first, LoggedSet) and isinstance(second, LoggedSet):
        same_joint = first.joint == second.joint
        theirs = [rep if same_joint else _without_angles(rep) for rep in second.reps]
        return with_repetitions(first, tuple(sorted([*first.reps, *theirs], key=lambda rep: rep.turn)))
    if isinstance(first, LoggedHold) and isinstance(second, LoggedHold):
        return replace(first, end=max(first.end, second.end), faults=())
    raise InputError("a set and a hold cannot be joined")


def shared_load(parts: Sequence[Part]) -> float | None:
    if len(loads := {part.load_kg for part in parts} - {None}) > 1:
        raise InputError("sets with different loads would become one: give them the same load first")
    return next(iter(loads), None)


def resize(part: Part, amount: float) -> Part:
    """Set a hold's seconds, or the count of a set that was entered by hand."""
    if isinstance(part, LoggedHold):
        if not 0 < amount <= MAX_HOLD_SECONDS:
            raise InputError(f"a hold lasts more than 0 seconds, and {MAX_HOLD_SECONDS} at most")
        return replace(part, end=round(part.start + amount, 3))
    if not part.by_hand:
        raise InputError("a filmed set's count changes by adding or striking out repetitions")
    if not 1 <= amount <= MAX_REPETITIONS or amount != math.floor(amount):
        raise InputError(f"a set has a whole number of repetitions, from 1 to {MAX_REPETITIONS}")
    count = int(amount)
    return replace(part, reps=(*part.reps[:count], *[_added(part.end)] * (count - part.count)))


def by_hand(after: Sequence[Part], name: str, amount: float, *, hold: bool) -> Part:
    """Make a set of so many repetitions, or a hold of so many seconds, that follows the parts `after`."""
    time = round(max((part.end for part in after), default=0) + HAND_GAP_SECONDS, 3)
    person = after[0].person if after else 0
    part = LoggedHold(name, person, time, time) if hold else LoggedSet(name, person, (_added(time),))
    return resize(replace(part, by_hand=True), amount)


def nearest_repetition(exercise_set: LoggedSet, time: float) -> LoggedRep:
    return min(exercise_set.reps, key=lambda rep: (seconds_away(rep, time), abs(rep.turn - time)))


def seconds_away(span: Part | Rep, time: float) -> float:
    return max(span.start - time, time - span.end, 0)


def _without_angles(rep: LoggedRep) -> LoggedRep:
    return replace(rep, start_degrees=None, turn_degrees=None, left_range_degrees=None, right_range_degrees=None)


def _added(time: float) -> LoggedRep:
    time = round(time, 3)
    return LoggedRep(time, time, time, added=True)
