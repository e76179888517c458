from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from posecls.cli import options
from posecls.cli.console import print_json, say
from posecls.core.errors import InputError
from posecls.core.words import plural, printable

if TYPE_CHECKING:
    from posecls.log.entries import Entry
    from posecls.log.store import Log

EMPTY = "The log is empty. Add to it with classify --log, or with the app."


@click.command(short_help="List, change or export the workouts that were kept.")
@click.option("--athlete", metavar="NAME", help="Only this athlete's.  [default: everyone's]")
@click.option("--workout", type=click.IntRange(1), metavar="N", help="Only the workout with this number.")
@click.option("--session", type=click.IntRange(1), metavar="N", help="Only the workouts of this session.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per workout, one per line.")
@click.option(
    "--export", type=options.FileName(".csv", ".fit"), metavar="FILE.csv|FILE.fit", help="Write them to a file."
)
@click.option("--format", "layout", type=click.Choice(["sets", "strong"]), help="Of a CSV.  [default: a row per set]")
@click.option("--move-to", metavar="NAME", help="Give the --workout, or all of the --athlete's, to this athlete.")
@click.option("--date", metavar="WHEN", help='Change the --workout\'s date, as in "2026-03-01 18:30".')
@click.option("--recount", type=click.Choice(["take", "leave"]), help="Settle the --workout's waiting count.")
@click.option("--delete", is_flag=True, help="Remove the --workout, or all of the --athlete's, for good.")
@options.force
def log(
    athlete: str | None,
    workout: int | None,
    session: int | None,
    as_json: bool,
    export: Path | None,
    layout: str | None,
    move_to: str | None,
    date: str | None,
    recount: str | None,
    delete: bool,
    force: bool,
) -> None:
    """List the workouts that `classify --log` and the app kept. A FIT file gets the newest session of those chosen."""
    from posecls.log.store import Log

    moving = move_to is not None or date is not None
    if layout and (not export or _is_fit(export)):
        raise click.UsageError("--format goes with --export FILE.csv.")
    if [delete, moving, bool(recount), bool(export)].count(True) > 1:
        raise click.UsageError("Use one of --export, --delete, --recount, and --move-to or --date at a time.")
    if (date is not None or recount) and not workout:
        raise click.UsageError("--date and --recount take --workout N.")
    if session and (workout or athlete is not None or delete or moving):
        raise click.UsageError("--session goes alone, or with --json or --export.")
    if (delete or moving) and athlete is None and not workout:
        raise click.UsageError("--delete and --move-to take --workout N or --athlete NAME.")
    kept = Log()
    athlete = _check_choice(kept, athlete, workout)
    if workout and delete:
        _delete(kept, workout, athlete)
    elif workout and moving:
        _move(kept, workout, move_to, date)
    elif workout and recount:
        say(f"Workout {workout} is now: {_describe(kept.settle(workout, take=recount == 'take'))}")
    elif athlete and delete:
        say(f"Deleted {plural(kept.delete_athlete(athlete), 'workout')} of {athlete}.")
    elif athlete and move_to is not None:
        say(f"Moved {plural(kept.rename_athlete(athlete, move_to), 'workout')} from {athlete} to {move_to}.")
    else:
        entries = iter([kept.entry(workout)]) if workout else kept.entries(athlete, session=session)
        nothing = f"The log has no session {session}." if session else EMPTY
        if export:
            _export(list(entries), export, layout, nothing, force=force)
        elif not _list(entries, as_json=as_json):
            say(nothing)


def _check_choice(kept: Log, athlete: str | None, workout: int | None) -> str | None:
    """Return the athlete's name as the log spells it. They must exist, and the workout must be theirs."""
    from posecls.log.athletes import athlete_name, known_athlete
    from posecls.log.database import transaction
    from posecls.log.record import Record

    if athlete is None:
        return None
    with transaction(kept.path) as tables:
        if workout:
            Record(tables, workout).check_owner(athlete)
        return str(known_athlete(tables, athlete_name(athlete))["name"])


def _delete(kept: Log, number: int, athlete: str | None) -> None:
    from posecls.log.record import DamagedWorkoutError

    try:
        what = _describe(kept.entry(number))
    except DamagedWorkoutError:
        what = "it was damaged"
    kept.delete(number, athlete)
    say(f"Deleted workout {number}: {what}")


def _move(kept: Log, number: int, athlete: str | None, date: str | None) -> None:
    from posecls.log.dates import read_date

    before = kept.entry(number)
    after = kept.move(number, athlete=athlete, date=None if date is None else read_date(date, before.date))
    say(f"Moved workout {number} from {_whose(before)} to {_whose(after)}.")


def _export(entries: list[Entry], path: Path, layout: str | None, nothing: str, *, force: bool) -> None:
    from posecls.log.exports import export_log

    if not entries:
        raise InputError(nothing)
    if _is_fit(path):
        entries = [entry for entry in entries if entry.session == entries[-1].session]
    export_log(entries, path, layout, force=force)
    say(f"Wrote {f'workout {entries[0].id}' if len(entries) == 1 else f'{len(entries)} workouts'} to {path}.")


def _list(entries: Iterator[Entry], *, as_json: bool) -> bool:
    """Return whether there were any."""
    from posecls.reports.workout_text import headline

    entry = None
    for entry in entries:
        if as_json:
            print_json(entry.to_dict())
        else:
            waiting = f"  [a new count waits: {headline(entry.proposal)}]" if entry.proposal else ""
            click.echo(printable(f"{entry.id:>5}  {_describe(entry)}{waiting}"))
    return entry is not None


def _describe(entry: Entry) -> str:
    from posecls.reports.workout_text import headline

    source = f"{entry.workout.input or 'live'}, session {entry.session}"
    return f"{entry.date:%Y-%m-%d %H:%M}  {entry.athlete}  {headline(entry.workout)}  ({source})"


def _whose(entry: Entry) -> str:
    return f"{entry.athlete} on {entry.date:%Y-%m-%d %H:%M}"


def _is_fit(path: Path) -> bool:
    return path.suffix.lower() == ".fit"
