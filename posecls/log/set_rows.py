"""Reading and writing a workout's sets, holds and repetitions, and the history of their corrections."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence

from posecls.log.documents import HOLD_FIELDS, REP_FIELDS, SET_FIELDS, Document, part_document, part_from, to_json
from posecls.log.entries import LoggedSet, Part
from posecls.log.tables import insert, update

_SET_DETAILS, _HOLD_DETAILS = (*SET_FIELDS, "nearest", "by_hand"), (*HOLD_FIELDS, "fault_details", "by_hand")
_MEANS = ("range_degrees", "out_seconds", "back_seconds")


def read_parts(tables: sqlite3.Connection, workout: int) -> list[Document]:
    reps = defaultdict(list)
    query = "SELECT repetitions.* FROM sets JOIN repetitions ON in_set = sets.id WHERE workout = ? ORDER BY turn, 1"
    for rep in tables.execute(query, [workout]):
        reps[rep["in_set"]].append(dict(rep) | {"fault_details": json.loads(rep["fault_details"])})
    parts = []
    for row in tables.execute("SELECT * FROM sets WHERE workout = ? ORDER BY id", [workout]):
        is_hold = row["reps"] is None
        if not is_hold and row["reps"] != len(reps[row["id"]]):
            raise ValueError(f"set {row['id']} lacks repetitions")
        kind = {"pose": row["exercise"]} if is_hold else {"exercise": row["exercise"], "reps": reps[row["id"]]}
        parts.append(json.loads(row["details"]) | kind | {name: row[name] for name in ("id", "load_kg", "note")})
    return parts


def write_parts(tables: sqlite3.Connection, workout: int, gone: Iterable[int | None], new: Sequence[Part]) -> list[int]:
    """Remove the parts with the ids in `gone`, add the `new` and return their ids. One that has an id keeps it."""
    tables.executemany("DELETE FROM sets WHERE id = ?", ([part_id] for part_id in gone))
    return [_insert_part(tables, workout, part) for part in new]


def correct_parts(
    tables: sqlite3.Connection, workout: int, old: Sequence[Part], new: Sequence[Part], counted: str | None = None
) -> None:
    """Exchange parts in one step that can be undone. `counted` is the workout's, if that is about to change too."""
    made = write_parts(tables, workout, [part.id for part in old], new)
    replaced = to_json(list(map(part_document, old)))
    insert(tables, "corrections", workout=workout, replaced=replaced, made=to_json(made), counted=counted)


def undo_correction(tables: sqlite3.Connection, correction: int) -> None:
    [row] = tables.execute("DELETE FROM corrections WHERE id = ? RETURNING *", [correction]).fetchall()
    write_parts(tables, row["workout"], json.loads(row["made"]), list(map(part_from, json.loads(row["replaced"]))))
    if row["counted"]:
        update(tables, "workouts", row["workout"], counted=row["counted"])


def read_corrections(tables: sqlite3.Connection, workout: int) -> tuple[set[int], list[Part]]:
    """Return the ids of the parts that corrections made, and the parts that they replaced."""
    rows = tables.execute("SELECT made, replaced FROM corrections WHERE workout = ?", [workout]).fetchall()
    made = {part_id for row in rows for part_id in json.loads(row["made"])}
    return made, [part_from(stored) for row in rows for stored in json.loads(row["replaced"])]


def _insert_part(tables: sqlite3.Connection, workout: int, part: Part) -> int:
    document = part_document(part)
    details = _SET_DETAILS if isinstance(part, LoggedSet) else _HOLD_DETAILS
    means = {name: part.mean(name) for name in _MEANS} if isinstance(part, LoggedSet) else {}
    part_id = insert(
        tables,
        "sets",
        id=part.id,
        workout=workout,
        exercise=part.name,
        start=part.start,
        seconds=part.end - part.start,
        reps=document.get("count"),
        load_kg=part.load_kg,
        note=part.note,
        details=to_json({name: document[name] for name in details if name in document}),
        **means,
    )
    for rep in document.get("reps", []):
        measured = {name: rep[name] for name in ("id", *REP_FIELDS)}
        faults = to_json(rep["fault_details"])
        insert(tables, "repetitions", in_set=part_id, added="added" in rep, fault_details=faults, **measured)
    return part_id
