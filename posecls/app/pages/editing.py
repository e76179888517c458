"""The forms of a workout's page. Each names what it changes by id, and is refused if that is no longer as shown."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from starlette.requests import Request
from starlette.responses import Response

from posecls.app.web import Form, check_unchanged, go, known_names, read_id, read_number, studio_of
from posecls.core.errors import InputError
from posecls.core.loads import KILOGRAMS_IN, in_unit
from posecls.log import corrections
from posecls.log.athletes import athlete_name
from posecls.log.dates import read_date
from posecls.log.entries import Entry, LoggedHold, LoggedRep, LoggedSet, Part
from posecls.log.loads import read_load
from posecls.log.moments import correct_at, next_of_its_kind
from posecls.log.record import DamagedWorkoutError, Record, open_record


def change(request: Request, form: Form) -> Response:
    studio, number, kind = studio_of(request), request.path_params["number"], form.get("kind", "")
    if kind == "delete":
        return _delete(request, number, form)
    if kind in _CORRECTIONS:
        with open_record(studio.log.path, number, writing=True) as record:
            _CORRECTIONS[kind](record, record.read(), form)
        return go(request, f"workouts/{number}")
    entry = studio.log.entry(number)
    if kind == "teach":
        part = _part(entry, form)
        studio.teach(entry, part, hold=isinstance(part, LoggedHold))
        return go(request, f"workouts/{number}", taught=1)
    if kind == "recount":
        studio.recount(entry, [name for name in form.get("exercise", "").split(",") if name])
    elif kind == "assign":
        person, athlete = read_id(form.get("person")), athlete_name(form.get("athlete", ""))
        if person == studio.followed_person(entry):
            studio.log.move(number, athlete=athlete)
        else:
            studio.count_other_person(entry, person, athlete)
    else:
        raise InputError(f"a workout's page has no form called {kind[:20]!r}")
    return go(request, f"workouts/{number}")


def _delete(request: Request, number: int, form: Form) -> Response:
    studio = studio_of(request)
    with open_record(studio.log.path, number, writing=True) as record:
        athlete = record.row["name"]
        with suppress(DamagedWorkoutError):
            entry = record.read()
            check_unchanged(form, entry.athlete, entry.date)
        record.delete()
    studio.forget([number])
    studio.copies.remove()
    whose = {"athlete": athlete} if athlete in studio.log.athletes() else {}
    return go(request, "history", deleted=f"workout {number} of {athlete}", **whose)


def _part(entry: Entry, form: Form, *, with_next: bool = False) -> Part:
    parts, wanted = entry.parts(), read_id(form.get("part"))
    part = next((part for part in parts if part.id == wanted), None)
    check_unchanged(form, *((part, next_of_its_kind(parts, part)) if part and with_next else (part,)))
    if not part:
        raise InputError("that set is no longer there")
    return part


def _repetition(entry: Entry, form: Form) -> tuple[LoggedSet, LoggedRep]:
    part, wanted = _part(entry, form), read_id(form.get("rep"))
    if isinstance(part, LoggedSet) and (rep := next((rep for rep in part.reps if rep.id == wanted), None)):
        return part, rep
    raise InputError("that repetition is not in this set")


def _load(record: Record, form: Form) -> float | None:
    """A bare number is in the unit that is chosen beside it."""
    chosen = form["unit"] if form.get("unit") in KILOGRAMS_IN else "kg"
    load_kg, unit = read_load(form.get("load", ""), chosen)
    if load_kg is not None:
        record.use_unit(unit or chosen)
    return load_kg


def _describe(record: Record, entry: Entry, form: Form) -> None:
    """Change only the fields that differ from what was shown, since a load and a length are shown rounded."""
    old = new = _part(entry, form)
    if corrections.checked_name(form.get("name", "")) != old.name:
        new = corrections.rename(new, corrections.spelt_our_way(form["name"]))
    shown_load = "" if old.load_kg is None else f"{in_unit(old.load_kg, entry.unit):g}"
    if (form.get("load"), form.get("unit")) != (shown_load, entry.unit):
        new = replace(new, load_kg=_load(record, form))
    shown_amount = old.count if isinstance(old, LoggedSet) else round(old.end - old.start, 1)
    if "amount" in form and (amount := read_number(form["amount"])) != shown_amount:
        new = corrections.resize(new, amount)
    record.exchange([old], [replace(new, note=corrections.checked_note(form.get("note", "")))])


def _enter(record: Record, entry: Entry, form: Form) -> None:
    check_unchanged(form, entry.last_correction)
    name, amount = corrections.spelt_our_way(form.get("name", "")), read_number(form.get("amount"))
    hold = form.get("of") == "seconds" or name in known_names()["holds"]
    part = corrections.by_hand(entry.parts(), name, amount, hold=hold)
    record.exchange([], [replace(part, load_kg=_load(record, form))])


def _add(record: Record, entry: Entry, form: Form) -> None:
    check_unchanged(form, entry.last_correction)
    if not 0 <= (time := read_number(form.get("time"))) <= entry.workout.seconds:
        raise InputError(f"the workout has no second {time:g}")
    record.exchange(*correct_at(entry.parts(), "add", time))


def _strike(record: Record, entry: Entry, form: Form) -> None:
    exercise_set, rep = _repetition(entry, form)
    record.exchange([exercise_set], corrections.strike(exercise_set, rep))


def _split(record: Record, entry: Entry, form: Form) -> None:
    exercise_set, rep = _repetition(entry, form)
    record.exchange([exercise_set], corrections.split(exercise_set, rep))


def _join(record: Record, entry: Entry, form: Form) -> None:
    part = _part(entry, form, with_next=True)
    if following := next_of_its_kind(entry.parts(), part):
        record.exchange([part, following], [corrections.join(part, following)])


def _remove(record: Record, entry: Entry, form: Form) -> None:
    record.exchange([_part(entry, form)], [])


def _undo(record: Record, entry: Entry, form: Form) -> None:
    check_unchanged(form, entry.last_correction)
    record.undo()


def _settle(record: Record, entry: Entry, form: Form) -> None:
    check_unchanged(form, entry.proposal, entry.last_correction)
    record.settle(take=form["kind"] == "take")


def _move(record: Record, entry: Entry, form: Form) -> None:
    check_unchanged(form, entry.athlete, entry.date)
    typed = form.get("date", "")
    date = None if typed == f"{entry.date:%Y-%m-%dT%H:%M}" else read_date(typed, entry.date)
    record.move(athlete_name(form.get("athlete", "")), date)


_CORRECTIONS: dict[str, Callable[[Record, Entry, Form], None]] = {
    "describe": _describe,
    "enter": _enter,
    "add": _add,
    "strike": _strike,
    "split": _split,
    "join": _join,
    "remove": _remove,
    "undo": _undo,
    "take": _settle,
    "leave": _settle,
    "move": _move,
}
