"""Keeping, correcting, reading, moving and deleting workouts."""

from __future__ import annotations

import math
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from posecls.core.errors import InputError, as_input_error, warn_skipped
from posecls.core.results import Workout
from posecls.core.types import Names, PathLike, as_tuple
from posecls.core.words import printable
from posecls.io.cache import file_digest
from posecls.io.inputs import kind_of
from posecls.io.tables import to_number
from posecls.log import athletes, corrections
from posecls.log.athletes import athlete_name
from posecls.log.copies import Copies
from posecls.log.database import default_file, transaction
from posecls.log.dates import checked_date
from posecls.log.documents import Document, count_document
from posecls.log.entries import Entry
from posecls.log.loads import read_load
from posecls.log.moments import KINDS, correct_at
from posecls.log.record import DamagedWorkoutError, MissingWorkoutError, Record, Source, open_record
from posecls.log.sessions import regroup
from posecls.log.settings import follow_athlete
from posecls.log.tables import update
from posecls.media.recording_date import recorded_at

READ_AT_ONCE = 100  # workouts in a transaction, so that a slow reader does not keep writers waiting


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
        exercise: Names = None,
        remember_path: bool = True,
    ) -> Entry:
        """Add one person's workout. If the athlete has that person in that video already, this is a `recount`.

        Args:
            workout: From `count` or `LiveCounter.workout`.
            athlete: By default "me".
            date: By default the recording's own, or else now.
            person: The number that was given to `count`, if any.
            exercise: What was given to `count`, if anything. The app counts again with the same.
            remember_path: False if the video is a copy that will not last.
        """
        count, source = _describe_count(workout, person, exercise), Path(workout.input)
        name = athlete_name(athlete if athlete and athlete.strip() else None)
        with as_input_error():
            digest = file_digest(source) if source.is_file() else None
            if not date and digest and kind_of(source) == "video":
                date = recorded_at(source, workout.seconds)
        date, file_name = checked_date(date or datetime.now()), printable(source.name)
        path = printable(str(source.resolve())) if digest and remember_path else None
        with transaction(self.path, writing=True) as tables:
            return _keep(tables, name, date, count, Source(file_name, path, digest))

    def keep_beside(self, number: int, workout: Workout, athlete: str | None = None, *, person: int) -> Entry:
        """As `keep`, for the `workout` of another `person` in the same recording as the workout with that `number`."""
        count = _describe_count(workout, person, None)
        with transaction(self.path, writing=True) as tables:
            first = Record(tables, number).read()
            source = Source(first.workout.input, first.path, first.digest)
            # The person was given to someone before, so this corrects their name.
            for (other,) in tables.execute("SELECT id FROM workouts WHERE digest = ?", [first.digest]).fetchall():
                with suppress(DamagedWorkoutError):
                    if other != number and (record := Record(tables, other)).read().person == person:
                        record.move(athlete_name(athlete), None)
                        break
            return _keep(tables, athlete_name(athlete), first.date, count, source)

    def recount(self, number: int, workout: Workout, *, person: int | None = None, exercise: Names = None) -> Entry:
        """Give the workout with that `number` a new count of its recording.

        It replaces the sets if they have no corrections, and else waits as the entry's `proposal`.

        Args:
            workout: Of the same person.
            person: As for `keep`.
            exercise: As for `keep`.
        """
        count = _describe_count(workout, person, exercise)
        with self._changing(number) as record:
            if not record.follows(count):
                raise InputError(f"workout {number} is of another person in that video")
            record.recount(count)
            return record.read()

    def settle(self, number: int, *, take: bool) -> Entry:
        """Either `take` the proposal of the workout with that `number`, or leave it. Loads and notes carry over."""
        with self._changing(number) as record:
            record.settle(take=take)
            return record.read()

    def entry(self, number: int) -> Entry:
        """The workout with that `number`."""
        with open_record(self.path, number) as record:
            return record.read()

    def with_digest(self, digest: str, athlete: str | None = None) -> Entry | None:
        """That `athlete`'s first workout from the video whose SHA-256 is `digest`, if there is one."""
        with transaction(self.path) as tables:
            return next(_readable(_records_of_video(tables, digest, athlete_name(athlete or None))), None)

    def entries(self, athlete: str | None = None, *, session: int | None = None) -> Iterator[Entry]:
        """Those of one `athlete` or `session`, or all, from the oldest on. A damaged one gives an `InputWarning`."""
        with transaction(self.path) as tables:
            wanted = {"athlete": athletes.find_athlete(tables, athlete_name(athlete)) or 0} if athlete else {}
            wanted |= {} if session is None else {"session": min(session, 2**62)}
            conditions = " AND ".join(f"{column} = :{column}" for column in wanted) or "true"
            rows = tables.execute(f"SELECT id FROM workouts WHERE {conditions} ORDER BY began, id", wanted)
            return self._read_many([number for (number,) in rows])

    def athletes(self) -> list[str]:
        """Everyone who has a workout."""
        with transaction(self.path) as tables:
            return athletes.athlete_names(tables)

    def correct(self, number: int, kind: str, time: float, value: str = "") -> Entry:
        """Change the workout with that `number`.

        Args:
            kind: "add" or "strike" a repetition, or "split" a set before one. Of a set or a hold: "rename" or "remove"
                it, "join" it with the next, or give its "load" or a "note". "amount" gives a hold's seconds.
            time: The second of that repetition's turn, or any second of that set or hold.
            value: The name, the note, the seconds, or a load such as "45 lb". A bare load is in kilograms.
        """
        if kind not in KINDS or not math.isfinite(time):
            raise InputError(f"a correction is one of {', '.join(KINDS)}, at a time in seconds")
        checked, unit = _read_value(kind, value)
        with self._changing(number) as record:
            if not 0 <= time <= (entry := record.read()).seconds + 1:
                raise InputError(f"the workout has no second {time:g}")
            record.exchange(*correct_at(entry.parts(), kind, time, checked))
            if unit:
                record.use_unit(unit)
            return record.read()

    def add_set(
        self, number: int, exercise: str, amount: float, *, hold: bool = False, load: str = "", note: str = ""
    ) -> Entry:
        """Enter by hand a set that was not filmed, at the end of the workout with that `number`.

        Args:
            exercise: Its name.
            amount: Its repetitions, or the seconds of a `hold`.
            load: As for `correct`.
            note: Any text.
        """
        (load_kg, unit), name = read_load(load), corrections.spelt_our_way(exercise)
        with self._changing(number) as record:
            part = corrections.by_hand(record.read().parts(), name, amount, hold=hold)
            record.exchange([], [replace(part, load_kg=load_kg, note=corrections.checked_note(note))])
            if unit:
                record.use_unit(unit)
            return record.read()

    def undo(self, number: int) -> Entry:
        """Take back the last correction of the workout with that `number`."""
        with self._changing(number) as record:
            record.undo()
            return record.read()

    def move(self, number: int, *, athlete: str | None = None, date: datetime | None = None) -> Entry:
        """Give the workout with that `number` to another `athlete`, or another `date`, or both."""
        with self._changing(number) as record:
            record.move(None if athlete is None else athlete_name(athlete), checked_date(date) if date else None)
            return record.read()

    def rename_athlete(self, athlete: str, name: str) -> int:
        """Call an `athlete` by another `name`. If someone has that name, the two are merged. Return how many moved."""
        name = athlete_name(name)
        with transaction(self.path, writing=True) as tables:
            old = athletes.known_athlete(tables, athlete_name(athlete))["id"]
            new = athletes.find_athlete(tables, name) or old
            if new != old:
                for (number,) in tables.execute("SELECT id FROM workouts WHERE athlete = ?", [old]).fetchall():
                    Record(tables, number).check_not_twice(new)
            moved = tables.execute("UPDATE workouts SET athlete = ? WHERE athlete = ?", (new, old)).rowcount
            follow_athlete(tables, athlete_name(athlete), name)
            if new == old:
                update(tables, "athletes", old, name=name, key=athletes.key_of(name))
            else:
                tables.execute("UPDATE sessions SET athlete = ? WHERE athlete = ?", (new, old))
                regroup(tables, new)
                athletes.forget_if_unused(tables, old)
            return moved

    def delete(self, number: int, athlete: str | None = None) -> None:
        """Remove the workout with that `number` for good, unless it is not that `athlete`'s. Your video stays."""
        with self._changing(number) as record:
            record.check_owner(athlete)
            record.delete()
        Copies(self.path).remove()

    def delete_athlete(self, athlete: str) -> int:
        """Remove all of that `athlete`'s workouts for good. Return how many there were."""
        with transaction(self.path, writing=True) as tables:
            owner = athletes.find_athlete(tables, athlete_name(athlete or ""))
            deleted = tables.execute("DELETE FROM workouts WHERE athlete = ?", [owner]).rowcount
            tables.execute("DELETE FROM athletes WHERE id = ?", [owner])
            follow_athlete(tables, athlete_name(athlete), None)
        Copies(self.path).remove()
        return deleted

    def _changing(self, number: int) -> AbstractContextManager[Record]:
        return open_record(self.path, number, writing=True)

    def _read_many(self, numbers: Sequence[int]) -> Iterator[Entry]:
        for first in range(0, len(numbers), READ_AT_ONCE):
            with transaction(self.path) as tables:
                entries = list(_readable([Record(tables, number) for number in numbers[first : first + READ_AT_ONCE]]))
            yield from entries


def _describe_count(workout: Workout, person: int | None, exercise: Names) -> Document:
    if len({part.person for part in workout.parts()}) > 1:
        raise InputError(f"{workout.input} has several people's sets: log each with `person=N` and `athlete=NAME`")
    return count_document(workout.to_dict(), None if person is None else int(person), as_tuple(exercise))


def _keep(tables: sqlite3.Connection, athlete: str, date: datetime, count: Document, source: Source) -> Entry:
    for record in _records_of_video(tables, source.digest, athlete):
        with suppress(DamagedWorkoutError):
            if record.follows(count):
                record.recount(count)
                record.note_source(source)
                return record.read()
    return Record.create(tables, athlete, date, count, source).read()


def _records_of_video(tables: sqlite3.Connection, digest: str | None, athlete: str) -> list[Record]:
    query = "SELECT id FROM workouts INDEXED BY workouts_by_video WHERE digest = ? AND athlete = ? ORDER BY id"
    rows = tables.execute(query, (digest, athletes.find_athlete(tables, athlete)))
    return [Record(tables, number) for (number,) in rows]


def _readable(records: Sequence[Record]) -> Iterator[Entry]:
    for record in records:
        try:
            yield record.read()
        except DamagedWorkoutError as error:
            warn_skipped(f"Left out: {error}.")
        except MissingWorkoutError:  # deleted since it was listed
            continue


def _read_value(kind: str, text: str) -> tuple[Any, str | None]:
    """Check a correction's value. Also return the unit, if it is a load that has one."""
    match kind:
        case "load":
            return read_load(text)
        case "rename":
            return corrections.spelt_our_way(text), None
        case "amount":
            return to_number(text) or 0, None
    return corrections.checked_note(text), None
