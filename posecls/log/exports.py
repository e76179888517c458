"""The log in other programs' formats."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from posecls.core.errors import InputError, as_input_error
from posecls.core.types import PathLike
from posecls.core.words import spaced
from posecls.io.outputs import Output, check_outputs
from posecls.io.tables import as_text, rows_as_bytes
from posecls.io.writing import write_files
from posecls.log.entries import Entry, LoggedSet

FORMATS = {"sets": Output.LOGGED_SETS, "strong": Output.STRONG, "fit": Output.FIT}
_FIGURES = [
    *("count", "load_kg", "joint", "mean_range_degrees", "mean_out_seconds", "mean_turn_seconds", "mean_back_seconds"),
    *("tension_seconds", "speed_loss", "note"),
]
# As Strong 6 exports them.
_STRONG_COLUMNS = [
    *("Workout #", "Date", "Workout Name", "Duration (sec)", "Exercise Name", "Set Order", "Weight (kg)", "Reps"),
    *("RPE", "Distance (meters)", "Seconds", "Notes", "Workout Notes"),
]
_STRONG_NAMES = {"pushup": "Push Up", "pullup": "Pull Up", "situp": "Sit Up"}


def export_log(entries: Iterable[Entry], path: PathLike, format: str | None = None, *, force: bool = False) -> None:
    """Write workouts, with their corrections, for another program.

    Args:
        entries: From `Log.entries`. Strong's format holds one athlete's, and FIT a single workout.
        path: The file to write.
        format: "sets" for a row per set, "strong" or "fit"; by default "fit" for a name that ends in it, else "sets".
        force: Replace the file even if posecls did not write it.
    """
    format = format or ("fit" if Path(path).suffix.lower() == ".fit" else "sets")
    if format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}, not {format!r}")
    with as_input_error():
        check_outputs([(path, FORMATS[format])], [], force=force)
        write_files({path: exported(entries, format)})


def exported(entries: Iterable[Entry], format: str) -> bytes:
    if format == "sets":
        return rows_as_bytes(_set_rows(entries))
    entries = list(entries)
    if format == "fit":
        from posecls.log.fit import fit_activity

        if len(entries) != 1:
            raise InputError(f"a FIT file holds one workout, not {len(entries)}")
        return fit_activity(entries[0])
    if len({entry.athlete for entry in entries}) > 1:
        raise InputError("Strong's format holds one athlete's workouts: choose with `athlete=NAME`")
    text = io.StringIO()
    csv.writer(text, delimiter=";", quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(_strong_rows(entries))
    return text.getvalue().encode(errors="replace")


def _set_rows(entries: Iterable[Entry]) -> Iterator[list[Any]]:
    yield ["workout", "athlete", "date", "input", "set", "exercise", "start", "seconds", *_FIGURES, "faults"]
    for entry in entries:
        for number, part in enumerate(entry.parts(), 1):
            judged = part.reps if isinstance(part, LoggedSet) else [part]
            faults = dict.fromkeys(fault.name for one in judged for fault in one.faults)
            head = [entry.id, entry.athlete, entry.date.isoformat(), entry.workout.input, number, part.name]
            times = [round(part.start, 3), round(part.end - part.start, 3)]
            yield [*head, *times, *map(part.to_dict().get, _FIGURES), " ".join(faults)]


def _strong_rows(entries: Iterable[Entry]) -> Iterator[list[Any]]:
    yield _STRONG_COLUMNS
    for number, entry in enumerate(entries, 1):
        done: Counter[str] = Counter()
        head = [number, f"{entry.date:%Y-%m-%d %H:%M:%S}", "posecls workout", round(entry.workout.seconds)]
        for part in entry.parts():
            done[part.name] += 1
            name = as_text(_STRONG_NAMES.get(part.name, spaced(part.name).title()))
            if isinstance(part, LoggedSet):
                yield [*head, name, done[part.name], part.load_kg, part.count, "", "", "", as_text(part.note), ""]
            else:
                yield [*head, name, done[part.name], "", "", "", "", round(part.end - part.start, 1), "", ""]
