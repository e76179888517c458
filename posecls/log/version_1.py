"""Migrating a version 1 log, which kept each count whole, and a list of corrections by their moments."""

from __future__ import annotations

import json
import sqlite3
import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any

from posecls.core.errors import InputError
from posecls.core.results import with_repetitions
from posecls.log import set_rows
from posecls.log.athletes import find_or_add_athlete
from posecls.log.corrections import join
from posecls.log.documents import count_document, part_from, to_json, without_parts
from posecls.log.entries import LoggedSet, Part
from posecls.log.moments import correct_at, next_of_its_kind, part_at
from posecls.log.sessions import regroup
from posecls.log.tables import create_tables, insert, update


def migrate_version_1(tables: sqlite3.Connection) -> None:
    """Keep every workout's number, and make each correction again, so that each can still be undone."""
    for statement in (
        "DROP TABLE sets",
        "DROP INDEX corrections_by_workout",
        "ALTER TABLE workouts RENAME TO old_workouts",
        "ALTER TABLE corrections RENAME TO old_corrections",
        "CREATE INDEX old_corrections_by_workout ON old_corrections (workout)",
    ):
        tables.execute(statement)
    create_tables(tables)
    tables.execute(
        "INSERT INTO sqlite_sequence SELECT 'workouts', seq FROM sqlite_sequence WHERE name = 'old_workouts'"
    )
    for (number,) in tables.execute("SELECT id FROM old_workouts ORDER BY id").fetchall():
        _migrate_workout(tables, tables.execute("SELECT * FROM old_workouts WHERE id = ?", [number]).fetchone())
    for (athlete,) in tables.execute("SELECT id FROM athletes ORDER BY id").fetchall():
        regroup(tables, athlete)
    tables.execute("DROP TABLE old_corrections")
    tables.execute("DROP TABLE old_workouts")


def _migrate_workout(tables: sqlite3.Connection, old: sqlite3.Row) -> None:
    number, query = old["id"], "SELECT kind, time, value FROM old_corrections WHERE workout = ? ORDER BY id"
    changes = list(map(tuple, tables.execute(query, [number])))
    # Until it has been read, the row holds all that it had, so that a damaged one loses nothing.
    unread = json.dumps({"version_1": dict(old), "corrections": changes}, default=repr)
    athlete = find_or_add_athlete(tables, unicodedata.normalize("NFC", str(old["athlete"])))
    kept = {name: old[name] for name in ("id", "date", "path", "digest")}
    insert(tables, "workouts", athlete=athlete, began=0, ended=0, input="", counted=unread, **kept)
    with suppress(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, sqlite3.IntegrityError):
        began, printed = datetime.fromisoformat(old["date"]).timestamp(), json.loads(old["counted"])
        update(tables, "workouts", number, began=began, ended=began + printed["seconds"], input=printed["input"])
        count = count_document(printed, old["person"], ())
        set_rows.write_parts(tables, number, [], list(map(part_from, count["parts"])))
        for change in changes:
            parts = sorted(map(part_from, set_rows.read_parts(tables, number)), key=lambda part: part.start)
            set_rows.correct_parts(tables, number, *_as_in_version_1(parts, *change))
        update(tables, "workouts", number, counted=to_json(without_parts(count)))


def _as_in_version_1(parts: list[Part], kind: str, time: float, text: str) -> tuple[list[Part], list[Part]]:
    """There, holds were never corrected, and what did not fit was passed over."""
    sets = [part for part in parts if isinstance(part, LoggedSet)]
    if kind == "join":
        return _join(sets, time)
    value: Any = (float(text) if text else None) if kind == "load" else text
    try:
        old, new = correct_at(parts if kind == "add" else sets, kind, time, value)
    except InputError:
        return [], []
    match kind, new:
        case "split", [LoggedSet() as whole]:  # before its first repetition, it was all the second half
            return old, [replace(with_repetitions(whole, whole.reps), note="")]
    return old, new


def _join(sets: list[LoggedSet], time: float) -> tuple[list[Part], list[Part]]:
    """There, the first load stood, and the last set was joined with nothing."""
    if not isinstance(first := part_at(sets, time), LoggedSet):
        return [], []
    if not (second := next_of_its_kind(sets, first)):
        return [first], [with_repetitions(first, first.reps)]
    return [first, second], [join(first, second if first.load_kg is None else replace(second, load_kg=None))]
