"""The log in other programs' formats. The clips of a session are one workout there."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC
from pathlib import Path
from typing import Any

from posecls.core.errors import InputError, as_input_error
from posecls.core.loads import in_unit
from posecls.core.samples import OtherApps
from posecls.core.types import PathLike
from posecls.core.words import spaced
from posecls.figure.sample_sets import names_in_other_apps
from posecls.io.outputs import Output, check_outputs
from posecls.io.tables import rows_as_bytes
from posecls.io.writing import write_files
from posecls.log.entries import Entry, LoggedSet, Part, session_seconds

FORMATS = {"sets": Output.LOGGED_SETS, "strong": Output.STRONG, "fit": Output.FIT}
_FIGURES = [
    *("count", "load_kg", "joint", "mean_range_degrees", "mean_out_seconds", "mean_turn_seconds", "mean_back_seconds"),
    *("tension_seconds", "speed_loss", "note"),
]
_STRONG_WEIGHTS = {"kg": "Weight (kg)", "lb": "Weight (lbs)"}


def export_log(entries: Iterable[Entry], path: PathLike, format: str | None = None, *, force: bool = False) -> None:
    """Write workouts, with their corrections, for another program.

    Args:
        entries: From `Log.entries`. Strong's format holds one athlete's, and FIT those of a single session.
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
    sessions = _by_session(entries)
    if format == "fit":
        from posecls.log.fit import fit_activity

        if len(sessions) != 1:
            raise InputError(f"a FIT file holds one session, not {len(sessions)}")
        return fit_activity(sessions[0], names_in_other_apps())
    if len({session[0].athlete for session in sessions}) > 1:
        raise InputError("Strong's format holds one athlete's workouts: choose with `athlete=NAME`")
    return rows_as_bytes(_strong_rows(sessions, names_in_other_apps()), separator=";", quote_all=True)


def _by_session(entries: Iterable[Entry]) -> list[list[Entry]]:
    sessions = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: entry.date):
        sessions[entry.session].append(entry)
    return list(sessions.values())


def _set_rows(entries: Iterable[Entry]) -> Iterator[list[Any]]:
    heads = ["workout", "athlete", "date", "input", "set", "exercise", "start", "seconds"]
    yield [*heads, *_FIGURES, "faults", "session", "load", "unit"]
    for entry in entries:
        for number, part in enumerate(entry.parts(), 1):
            judged = part.reps if isinstance(part, LoggedSet) else [part]
            faults = " ".join(dict.fromkeys(fault.name for checked in judged for fault in checked.faults))
            head = [entry.id, entry.athlete, entry.date.isoformat(), entry.workout.input, number, part.name]
            times = [round(part.start, 3), round(part.end - part.start, 3)]
            load = [in_unit(part.load_kg, entry.unit), entry.unit]
            yield [*head, *times, *map(part.to_dict().get, _FIGURES), faults, entry.session, *load]


def _strong_rows(sessions: list[list[Entry]], names: dict[str, OtherApps]) -> Iterator[list[Any]]:
    """Lay the sets out as Strong 6 exports them."""
    unit = sessions[0][0].unit if sessions else "kg"
    heads = ["Workout #", "Date", "Workout Name", "Duration (sec)", "Exercise Name", "Set Order", _STRONG_WEIGHTS[unit]]
    yield [*heads, "Reps", "RPE", "Distance (meters)", "Seconds", "Notes", "Workout Notes"]
    done = [[part for entry in session for part in entry.parts()] for session in sessions]
    for number, (session, parts) in enumerate((pair for pair in zip(sessions, done, strict=True) if pair[1]), 1):
        began, seconds = session[0].date, session_seconds(session)
        head = [number, f"{began.astimezone(UTC):%Y-%m-%d %H:%M:%S}", "posecls workout", round(seconds)]
        order: Counter[str] = Counter()
        for part in parts:
            name = _strong_name(part, names.get(part.name, OtherApps()))
            order[name] += 1
            reps, held = (part.count, "") if isinstance(part, LoggedSet) else ("", round(part.end - part.start, 1))
            yield [*head, name, order[name], in_unit(part.load_kg, unit), reps, "", "", held, part.note, ""]


def _strong_name(part: Part, known: OtherApps) -> str:
    """An exercise without weights has no place for a load there, so one with a load may go by another name."""
    return (known.strong_loaded if part.load_kg else None) or known.strong or spaced(part.name).title()
