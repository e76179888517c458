"""One workout, open within a transaction: reading it, and every change to it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from posecls.core.errors import InputError
from posecls.log import set_rows
from posecls.log.athletes import athlete_name, find_or_add_athlete, forget_if_unused, key_of
from posecls.log.database import transaction
from posecls.log.documents import Document, part_from, to_json, without_parts, workout_from
from posecls.log.entries import Entry, Part, parts_of
from posecls.log.recounts import carry_over, outside
from posecls.log.sessions import regroup
from posecls.log.tables import insert, update


class MissingWorkoutError(InputError):
    """It was deleted, or never there."""


class DamagedWorkoutError(InputError):
    """Its rows cannot be read. It can still be deleted."""

    def __init__(self, number: int) -> None:
        super().__init__(f"workout {number} is damaged, and cannot be read")
        self.number = number


class Source(NamedTuple):
    """A recording's name, place and SHA-256. A live one has none of them."""

    input: str = ""
    path: str | None = None
    digest: str | None = None


@contextmanager
def open_record(path: Path, number: int, *, writing: bool = False) -> Iterator[Record]:
    with transaction(path, writing=writing) as tables:
        yield Record(tables, number)


class Record:
    def __init__(self, tables: sqlite3.Connection, number: int) -> None:
        self._tables, self.number = tables, number

    @classmethod
    def create(
        cls, tables: sqlite3.Connection, athlete: str, date: datetime, count: Document, source: Source
    ) -> Record:
        owner, began = find_or_add_athlete(tables, athlete), date.timestamp()
        times = {"date": date.isoformat(), "began": began, "ended": began + count["seconds"]}
        counted = to_json(without_parts(count))
        number = insert(tables, "workouts", athlete=owner, counted=counted, **times, **source._asdict())
        set_rows.write_parts(tables, number, [], list(map(part_from, count["parts"])))
        regroup(tables, owner, began, began + count["seconds"])
        return cls(tables, number)

    @property
    def row(self) -> sqlite3.Row:
        """Its row in `workouts`, with its athlete's `name` and `unit`."""
        query = (
            "SELECT workouts.*, name, unit FROM workouts JOIN athletes ON athlete = athletes.id WHERE workouts.id = ?"
        )
        if row := self._tables.execute(query, [str(self.number)]).fetchone():  # as text, no number is too large
            return row
        raise MissingWorkoutError(f"the log has no workout {self.number}")

    def read(self) -> Entry:
        row, query = self.row, "SELECT count(), max(id) FROM corrections WHERE workout = ?"
        corrections, last_correction = self._tables.execute(query, [self.number]).fetchone()
        with self._naming_damage():
            count = json.loads(row["counted"]) | {"parts": set_rows.read_parts(self._tables, self.number)}
            entry = Entry(
                id=self.number,
                athlete=row["name"],
                date=datetime.fromisoformat(row["date"]),
                workout=workout_from(row["input"], count),
                path=row["path"],
                digest=row["digest"],
                person=count["person"],
                corrections=corrections,
                session=row["session"],
                unit=row["unit"],
                exercise=tuple(count["exercise"]),
                proposal=workout_from(row["input"], json.loads(row["proposal"])) if row["proposal"] else None,
                last_correction=last_correction,
            )
            # A value of the wrong type must fail here, and not half way through an export.
            entry.to_dict()
            sum(part.load_kg or 0 for part in entry.parts())
        return entry

    def follows(self, count: Document) -> bool:
        """Whether `count` is of the same person. A count that found nothing is of no one in particular."""
        with self._naming_damage():
            ours, theirs = json.loads(self.row["counted"])["followed"], count["followed"]
        return ours is None or theirs is None or ours == theirs

    def check_owner(self, athlete: str | None) -> None:
        if athlete is not None and key_of(athlete_name(athlete)) != key_of(owner := self.row["name"]):
            raise InputError(f"workout {self.number} is {owner}'s, not {athlete_name(athlete)}'s")

    def check_not_twice(self, athlete: int) -> None:
        """Refuse to give this to an `athlete` who has the same person in the same video, which would count twice."""
        query = """SELECT other.id FROM workouts AS this
            JOIN workouts AS other INDEXED BY workouts_by_video USING (digest)
            WHERE this.id = ? AND other.athlete = ? AND json_valid(this.counted) AND json_valid(other.counted)
            AND json_extract(this.counted, '$.followed') = json_extract(other.counted, '$.followed')"""
        if twin := self._tables.execute(query, (self.number, athlete)).fetchone():
            raise InputError(
                f"workouts {self.number} and {twin['id']} are the same person in one video: delete one first"
            )

    def exchange(self, old: Sequence[Part], new: Sequence[Part]) -> None:
        """Make one correction, which can be undone."""
        if list(old) != list(new):
            set_rows.correct_parts(self._tables, self.number, old, new)

    def undo(self) -> None:
        if correction := self.read().last_correction:
            with self._naming_damage():
                set_rows.undo_correction(self._tables, correction)

    def recount(self, count: Document) -> None:
        """Replace the sets if no one has touched them. Else, or if the new count is empty, only propose it."""
        entry = self.read()
        if not entry.corrections and (count["parts"] or not entry.parts()):
            self.refresh(count)
        else:
            is_new = count["fingerprint"] != json.loads(self.row["counted"])["fingerprint"]
            self._update(proposal=to_json(count) if is_new else None)

    def refresh(self, count: Document) -> None:
        """Bring up to date all that no one has touched. What is the same keeps its id."""
        recorded, row = self.read().parts(), self.row
        made, replaced = set_rows.read_corrections(self._tables, self.number)
        untouched = [part for part in recorded if part.id not in made]
        claimed = replaced + [part for part in recorded if part.id in made]
        counted = outside(list(map(part_from, count["parts"])), claimed)
        gone = [part.id for part in untouched if part not in counted]
        set_rows.write_parts(self._tables, self.number, gone, [part for part in counted if part not in untouched])
        ended = row["began"] + count["seconds"]
        self._update(counted=to_json(without_parts(count)), proposal=None, ended=ended)
        regroup(self._tables, row["athlete"], row["began"], ended)

    def settle(self, *, take: bool) -> None:
        entry, row = self.read(), self.row
        if not entry.proposal:
            raise InputError(f"workout {self.number} has no new count to take or leave")
        if take:
            gone, taken = carry_over(entry.parts(), parts_of(entry.proposal))
            set_rows.correct_parts(self._tables, self.number, gone, taken, row["counted"])
            self._update(counted=to_json(without_parts(json.loads(row["proposal"]))))
        self._update(proposal=None)

    def move(self, athlete: str | None, date: datetime | None) -> None:
        before = self.row
        owner = find_or_add_athlete(self._tables, athlete, before["unit"]) if athlete else before["athlete"]
        if owner != before["athlete"]:
            self.check_not_twice(owner)
        began = date.timestamp() if date else before["began"]
        ended = began + before["ended"] - before["began"]
        self._update(athlete=owner, date=date.isoformat() if date else before["date"], began=began, ended=ended)
        regroup(self._tables, owner, began, ended)
        self._tidy_up_after(before)

    def note_source(self, source: Source) -> None:
        self._update(input=source.input, path=source.path or self.row["path"])

    def use_unit(self, unit: str) -> None:
        update(self._tables, "athletes", self.row["athlete"], unit=unit)

    def delete(self) -> None:
        before = self.row
        self._tables.execute("DELETE FROM workouts WHERE id = ?", [self.number])
        self._tidy_up_after(before)

    def _tidy_up_after(self, before: sqlite3.Row) -> None:
        regroup(self._tables, before["athlete"], before["began"], before["ended"])
        forget_if_unused(self._tables, before["athlete"])

    def _update(self, **values: object) -> None:
        update(self._tables, "workouts", self.number, **values)

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError) as error:
            raise DamagedWorkoutError(self.number) from error
