"""Keeping, correcting, reading and deleting workouts."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from posecls.core.errors import InputError, as_input_error
from posecls.core.results import Workout
from posecls.core.types import PathLike
from posecls.core.words import printable
from posecls.io.cache import file_digest
from posecls.io.inputs import kind_of
from posecls.log.corrections import MAX_NAME_LETTERS, Correction, corrected
from posecls.log.database import default_file, transaction
from posecls.log.entries import Entry, LoggedSet, workout_from
from posecls.media.container import recorded_at

DEFAULT_ATHLETE = "me"


def athlete_name(text: str | None) -> str:
    name = printable(" ".join((text or "").split())) or DEFAULT_ATHLETE
    if len(name) > MAX_NAME_LETTERS:
        raise InputError(f"an athlete's name may have {MAX_NAME_LETTERS} letters at most")
    return name


class Log:
    """The workout log. Any number of threads and programs may use it at once.

    Args:
        path: Its file; by default `log.sqlite` in the user's data folder, or in `POSECLS_DATA_DIR`.
    """

    def __init__(self, path: PathLike | None = None) -> None:
        self.path = Path(path) if path else default_file()

    def keep(
        self,
        workout: Workout,
        athlete: str | None = None,
        *,
        date: datetime | None = None,
        person: int | None = None,
        remember_path: bool = True,
    ) -> Entry:
        """Add one person's workout. The same video again replaces that athlete's count, and keeps the corrections.

        Args:
            workout: From `count` or `LiveCounter.workout`.
            athlete: By default "me".
            date: By default the recording's own, or else now.
            person: The number that was given to `count`, if any.
            remember_path: False if the video is a copy that will not last.
        """
        if len({one.person for one in workout.sets} | {hold.person for hold in workout.holds}) > 1:
            raise InputError(f"{workout.input} has several people's sets: log each with `person=N` and `athlete=NAME`")
        source = Path(workout.input)
        with as_input_error():
            digest = file_digest(source) if source.is_file() else None
            date = date or (recorded_at(source) if digest and kind_of(source) == "video" else None) or datetime.now()
        values = {
            "date": (date if date.tzinfo else date.astimezone()).isoformat(timespec="seconds"),
            "path": printable(str(source.resolve())) if digest and remember_path else None,
            "digest": digest,
            "person": person,
            "counted": json.dumps(replace(workout, input=printable(source.name)).to_dict(), separators=(",", ":")),
        }
        with transaction(self.path, writing=True) as log:
            values["athlete"] = _spelling(log, athlete)
            [(number,)] = log.execute(
                """INSERT INTO workouts (athlete, date, path, digest, person, counted)
                VALUES (:athlete, :date, :path, :digest, :person, :counted) ON CONFLICT (digest, athlete)
                DO UPDATE SET counted = :counted, person = :person, path = coalesce(:path, path) RETURNING id""",
                values,
            )
            return _summed_up(log, number)

    def entry(self, number: int) -> Entry:
        """The workout with that `number`."""
        with transaction(self.path) as log:
            return _entry(log, number)

    def with_digest(self, digest: str, athlete: str | None = None) -> Entry | None:
        """That `athlete`'s workout from the video whose SHA-256 is `digest`, if there is one."""
        with transaction(self.path) as log:
            query = "SELECT id FROM workouts WHERE digest = ? AND athlete = ?"
            row = log.execute(query, (digest, _spelling(log, athlete))).fetchone()
            return _entry(log, row["id"]) if row else None

    def entries(self, athlete: str | None = None) -> Iterator[Entry]:
        """Those of one `athlete`, or everyone's, from the oldest on."""
        with transaction(self.path) as log:
            rows = log.execute(
                "SELECT id FROM workouts WHERE :athlete IS NULL OR athlete = :athlete ORDER BY date, id",
                {"athlete": athlete and _spelling(log, athlete)},
            ).fetchall()
        # A transaction each, so that a slow reader does not keep writers waiting.
        return (self.entry(number) for (number,) in rows)

    def athletes(self) -> list[str]:
        """Everyone who has a workout."""
        with transaction(self.path) as log:
            return _athletes(log)

    def correct(self, number: int, kind: str, time: float, value: str = "") -> Entry:
        """Change the workout with that `number`.

        Args:
            kind: "add" or "strike" a repetition; "split" a set before one; "join" a set with the next; "rename" a set,
                or give its "load" or a "note".
            time: The second of that repetition's turn, or any second of that set.
            value: The name, the kilograms or the note.
        """
        change = Correction(kind, time, value).checked()
        with transaction(self.path, writing=True) as log:
            before = _entry(log, number).workout
            if not 0 <= time <= before.seconds + 1:
                raise InputError(f"the workout has no second {time:g}")
            if corrected(before, [change]) != before:
                log.execute("INSERT INTO corrections VALUES (NULL, ?, ?, ?, ?)", (number, *change))
            elif kind == "add":
                raise InputError("a repetition already turns at that moment")
            return _summed_up(log, number)

    def undo(self, number: int) -> Entry:
        """Take back the last correction of the workout with that `number`."""
        with transaction(self.path, writing=True) as log:
            log.execute(
                "DELETE FROM corrections WHERE id = (SELECT max(id) FROM corrections WHERE workout = ?)", [number]
            )
            return _summed_up(log, number)

    def delete(self, number: int) -> None:
        """Remove the workout with that `number` for good. Its video is not touched."""
        with transaction(self.path, writing=True) as log:
            log.execute("DELETE FROM workouts WHERE id = ?", [_entry(log, number).id])

    def delete_athlete(self, athlete: str) -> None:
        """Remove all of that `athlete`'s workouts for good."""
        with transaction(self.path, writing=True) as log:
            log.execute("DELETE FROM workouts WHERE athlete = ?", [_spelling(log, athlete)])


def _athletes(log: sqlite3.Connection) -> list[str]:
    return [name for (name,) in log.execute("SELECT DISTINCT athlete FROM workouts ORDER BY athlete")]


def _spelling(log: sqlite3.Connection, athlete: str | None) -> str:
    """The name as the log already has it, whatever the letter case."""
    name = athlete_name(athlete)
    return next((known for known in _athletes(log) if known.casefold() == name.casefold()), name)


def _entry(log: sqlite3.Connection, number: int) -> Entry:
    if not (row := log.execute("SELECT * FROM workouts WHERE id = ?", [str(number)]).fetchone()):
        raise InputError(f"the log has no workout {number}")
    rows = log.execute("SELECT kind, time, value FROM corrections WHERE workout = ? ORDER BY id", [number])
    changes = [Correction(*change) for change in rows]
    workout = corrected(workout_from(json.loads(row["counted"])), changes)
    date = datetime.fromisoformat(row["date"])
    return Entry(number, row["athlete"], date, workout, row["path"], row["digest"], row["person"], len(changes))


def _summed_up(log: sqlite3.Connection, number: int) -> Entry:
    """Write the workout's rows in `sets` again."""
    entry = _entry(log, number)
    log.execute("DELETE FROM sets WHERE workout = ?", [number])
    for part in entry.parts():
        count = None
        figures: list[float | None] = [None] * 4
        if isinstance(part, LoggedSet):
            count, figures = (
                part.count,
                [part.load_kg, *map(part.mean, ("range_degrees", "out_seconds", "back_seconds"))],
            )
        log.execute(
            "INSERT INTO sets VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (number, part.name, count, part.end - part.start, *figures),
        )
    return entry
