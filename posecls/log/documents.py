"""Counts, sets and holds as plain dictionaries, in the layout that `--json` prints, and back."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from posecls.core.results import Fault, Stretch, Workout
from posecls.log.entries import LoggedHold, LoggedRep, LoggedSet, Part, with_parts

Document = dict[str, Any]
REP_FIELDS = (
    *("start", "turn", "end", "turn_seconds", "slowdown", "side"),
    *("start_degrees", "turn_degrees", "left_range_degrees", "right_range_degrees"),
)
SET_FIELDS = (
    *("person", "joint", "confidence", "unchecked", "view_advice", "words"),
    *("speed_loss", "left_minus_right_degrees"),
)
HOLD_FIELDS = ("person", "start", "end", "unchecked")
_WORKOUT_FIELDS = ("seconds", "advice", "cut_off", "people", "warnings")


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def count_document(printed: Document, person: int | None, exercise: Sequence[str]) -> Document:
    """Describe one count of a recording: what was asked for, whom it followed, and the `parts` that it found."""
    parts = [*printed["sets"], *printed["holds"]]
    return {name: printed[name] for name in _WORKOUT_FIELDS} | {
        "timeline": printed.get("timeline", []),
        "person": person,
        "exercise": list(exercise),
        "followed": parts[0]["person"] if parts else person,
        "fingerprint": hashlib.sha256(to_json(parts).encode()).hexdigest()[:16],
        "parts": parts,
    }


def without_parts(count: Document) -> Document:
    return {key: value for key, value in count.items() if key != "parts"}


def workout_from(name: str, count: Document) -> Workout:
    timeline = tuple(Stretch(**stretch) for stretch in count["timeline"])
    workout = Workout(name, sets=(), holds=(), timeline=timeline, **_picked(count, _WORKOUT_FIELDS))
    return with_parts(workout, map(part_from, count["parts"]))


def part_document(part: Part) -> Document:
    document = part.to_dict() | {"id": part.id}
    if isinstance(part, LoggedSet):
        document["reps"] = [rep.to_dict() | {"id": rep.id} for rep in part.reps]
    return document


def part_from(stored: Document) -> Part:
    entered = {name: stored[name] for name in ("load_kg", "note", "by_hand", "id") if name in stored}
    if "pose" in stored:
        return LoggedHold(stored["pose"], faults=_faults(stored), **_picked(stored, HOLD_FIELDS), **entered)
    reps = tuple(map(_rep_from, stored["reps"]))
    measured = _picked(stored, SET_FIELDS)
    return LoggedSet(stored["exercise"], reps=reps, nearest=stored.get("nearest"), **measured, **entered)


def _rep_from(stored: Document) -> LoggedRep:
    measured = {name: stored[name] for name in REP_FIELDS if stored.get(name) is not None}
    return LoggedRep(faults=_faults(stored), added=bool(stored.get("added")), id=stored.get("id"), **measured)


def _faults(stored: Document) -> tuple[Fault, ...]:
    return tuple(Fault(**fault) for fault in stored["fault_details"])


def _picked(stored: Document, names: Sequence[str]) -> Document:
    return {name: tuple(stored[name]) if isinstance(stored[name], list) else stored[name] for name in names}
