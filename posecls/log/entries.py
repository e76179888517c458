"""A workout as the log keeps it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from posecls.core.results import ExerciseSet, Hold, Rep, Workout


@dataclass(frozen=True)
class LoggedRep(Rep):
    """A repetition with its lasting `id`. One that a person `added` has a moment, and no measurements."""

    added: bool = False
    id: int | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        unmeasured = {"out_seconds": None, "turn_seconds": None, "back_seconds": None, "added": True}
        return super().to_dict() | (unmeasured if self.added else {})


@dataclass(frozen=True)
class LoggedSet(ExerciseSet):
    """A set with its lasting `id`, and the `load_kg` and `note` that a person entered.

    One that was entered `by_hand` is in no recording, so its times only give its place in the order.
    """

    reps: tuple[LoggedRep, ...]
    load_kg: float | None = None
    note: str = ""
    by_hand: bool = False
    id: int | None = field(default=None, compare=False)

    def mean(self, name: str) -> float | None:
        return ExerciseSet.mean(replace(self, reps=tuple(rep for rep in self.reps if not rep.added)), name)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"load_kg": self.load_kg, "note": self.note} | _entered(self)


@dataclass(frozen=True)
class LoggedHold(Hold):
    """A hold, with `id`, `load_kg`, `note` and `by_hand` as in a `LoggedSet`."""

    load_kg: float | None = None
    note: str = ""
    by_hand: bool = False
    id: int | None = field(default=None, compare=False)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | _entered(self)


Part = LoggedSet | LoggedHold


def _entered(part: Part) -> dict[str, Any]:
    entered = {"load_kg": part.load_kg, "note": part.note or None, "by_hand": part.by_hand or None}
    return {name: value for name, value in entered.items() if value is not None}


def parts_of(workout: Workout) -> list[Part]:
    return [part for part in workout.parts() if isinstance(part, Part)]


def with_parts(workout: Workout, parts: Iterable[Part]) -> Workout:
    in_order = sorted(parts, key=lambda part: part.start)
    sets = tuple(part for part in in_order if isinstance(part, LoggedSet))
    holds = tuple(part for part in in_order if isinstance(part, LoggedHold))
    return replace(workout, sets=sets, holds=holds, advice=None if in_order else workout.advice)


@dataclass(frozen=True)
class Entry:
    """A workout in the log.

    Attributes:
        id: Its number there.
        date: When it began, with the time zone.
        workout: As corrected. Its sets and holds are `LoggedSet`s and `LoggedHold`s.
        path: Where its video was, if it had a lasting place.
        digest: The SHA-256 by which its video is known; None for a live workout.
        person: Whom the user chose to count, if anyone.
        corrections: How many there are to undo.
        session: The number that it shares with the athlete's workouts within half an hour before and after it.
        unit: The athlete's, "kg" or "lb".
        exercise: The names that were given to count it with.
        proposal: A new count that waits to be taken or left.
        last_correction: The id of the one that is undone next.
    """

    id: int
    athlete: str
    date: datetime
    workout: Workout
    path: str | None
    digest: str | None
    person: int | None
    corrections: int
    session: int = 0
    unit: str = "kg"
    exercise: tuple[str, ...] = ()
    proposal: Workout | None = None
    last_correction: int | None = None

    @property
    def seconds(self) -> float:
        """To the end of the recording, or of what was entered by hand after that."""
        return max([self.workout.seconds, *(part.end for part in self.parts())])

    def parts(self) -> list[LoggedSet | LoggedHold]:
        """Sets and holds, in time order."""
        return parts_of(self.workout)

    def to_dict(self) -> dict[str, Any]:
        head = {"id": self.id, "session": self.session, "athlete": self.athlete, "date": self.date.isoformat()}
        return head | self.workout.to_dict()


def session_seconds(session: Sequence[Entry]) -> float:
    """From the start of the first of these workouts to the latest end."""
    return max((entry.date - session[0].date).total_seconds() + entry.seconds for entry in session)
