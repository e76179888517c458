from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_json, say


@click.command(short_help="List or export the workouts that were kept.")
@click.option("--athlete", metavar="NAME", help="Only this athlete's.  [default: everyone's]")
@click.option("--workout", type=click.IntRange(1), metavar="N", help="Only the workout with this number.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object per workout, one per line.")
@click.option(
    "--export", type=options.FileName(".csv", ".fit"), metavar="FILE.csv|FILE.fit", help="Write them to a file."
)
@click.option("--format", "layout", type=click.Choice(["sets", "strong"]), help="Of a CSV.  [default: a row per set]")
@click.option("--delete", is_flag=True, help="Remove the --workout, or all of the --athlete's, for good.")
@options.force
def log(
    athlete: str | None,
    workout: int | None,
    as_json: bool,
    export: Path | None,
    layout: str | None,
    delete: bool,
    force: bool,
) -> None:
    """List the workouts that `classify --log` and the app kept. A FIT file gets the newest, or the --workout."""
    from posecls.core.errors import InputError
    from posecls.core.words import printable
    from posecls.log.exports import export_log
    from posecls.log.store import Log
    from posecls.reports.workout_text import headline

    as_fit = export and export.suffix.lower() == ".fit"
    if layout and (as_fit or not export):
        raise click.UsageError("--format goes with --export FILE.csv.")
    if delete and (export or not (athlete or workout)):
        raise click.UsageError("--delete takes --workout N or --athlete NAME, and no --export.")
    kept = Log()
    if athlete and next(kept.entries(athlete), None) is None:
        raise InputError(f"the log has no athlete {athlete!r}; it has {', '.join(kept.athletes()) or 'no one'}")
    entries = iter([kept.entry(workout)]) if workout else kept.entries(athlete)
    if delete:
        kept.delete(workout) if workout else kept.delete_athlete(athlete or "")
    elif export and not kept.athletes():
        raise InputError("the log is empty: add to it with classify --log, or with the app")
    elif export:
        chosen = list(entries)[-1 if as_fit else 0 :]
        export_log(chosen, export, layout, force=force)
        say(f"Wrote {f'workout {chosen[0].id}' if len(chosen) == 1 else f'{len(chosen)} workouts'} to {export}.")
    else:
        for entry in entries:
            if as_json:
                print_json(entry.to_dict())
            else:
                line = f"{entry.id:>5}  {entry.date:%Y-%m-%d %H:%M}  {entry.athlete}  {headline(entry.workout)}"
                click.echo(printable(f"{line}  ({entry.workout.input or 'live'})"))
        if not kept.athletes():
            say("The log is empty. Add to it with classify --log, or with the app.")
