"""A workout as the log keeps it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from posecls.core.results import ExerciseSet, Fault, Hold, Rep, Workout


@dataclass(frozen=True)
class AddedRep(Rep):
    """One that a person added. It has a moment, and no measurements."""

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | dict.fromkeys(("out_seconds", "turn_seconds", "back_seconds")) | {"added": True}


@dataclass(frozen=True)
class LoggedSet(ExerciseSet):
    """A set with what a person entered for it."""

    load_kg: float | None = None
    note: str = ""

    def mean(self, name: str) -> float | None:
        measured = tuple(rep for rep in self.reps if not isinstance(rep, AddedRep))
        return ExerciseSet.mean(replace(self, reps=measured), name)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"load_kg": self.load_kg, "note": self.note}


@dataclass(frozen=True)
class Entry:
    """A workout in the log.

    Attributes:
        id: Its number there.
        date: When it began, with the time zone.
        workout: With the corrections made. Its sets also have `load_kg` and `note`.
        path: Where its video was, if it had a lasting place.
        digest: The SHA-256 by which its video is known; None for a live workout.
        person: Whom the user chose to count, if anyone.
        corrections: How many there are to undo.
    """

    id: int
    athlete: str
    date: datetime
    workout: Workout
    path: str | None
    digest: str | None
    person: int | None
    corrections: int

    def parts(self) -> list[LoggedSet | Hold]:
        """Sets and holds, in time order."""
        sets = [one for one in self.workout.sets if isinstance(one, LoggedSet)]
        return sorted([*sets, *self.workout.holds], key=lambda part: part.start)

    def to_dict(self) -> dict[str, Any]:
        return {"id": self.id, "athlete": self.athlete, "date": self.date.isoformat()} | self.workout.to_dict()


def workout_from(stored: dict[str, Any]) -> Workout:
    """Undoes `Workout.to_dict`."""
    holds = (
        Hold(one["pose"], one["person"], one["start"], one["end"], _faults(one), tuple(one["unchecked"]))
        for one in stored["holds"]
    )
    return Workout(
        sets=tuple(map(_set, stored["sets"])),
        holds=tuple(holds),
        **_picked(stored, "input seconds advice cut_off people warnings"),
    )


def _set(stored: dict[str, Any]) -> LoggedSet:
    reps = (
        Rep(faults=_faults(rep), **_picked(rep, "start turn end turn_seconds start_degrees turn_degrees side"))
        for rep in stored["reps"]
    )
    names = "exercise person joint confidence unchecked view_advice words speed_loss left_minus_right_degrees"
    return LoggedSet(reps=tuple(reps), nearest=stored.get("nearest"), **_picked(stored, names))


def _faults(stored: dict[str, Any]) -> tuple[Fault, ...]:
    return tuple(Fault(**fault) for fault in stored["fault_details"])


def _picked(stored: dict[str, Any], names: str) -> dict[str, Any]:
    return {name: tuple(stored[name]) if isinstance(stored[name], list) else stored[name] for name in names.split()}
