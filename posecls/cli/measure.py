import re
from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import print_outcome, say


def _neutral(_context: click.Context, _option: click.Parameter, value: str | None) -> Path | tuple[float, float] | None:
    if value is None or Path(value).is_file():
        return None if value is None else Path(value).resolve()
    if not (match := re.fullmatch(r"(\d+\.?\d*)-(\d+\.?\d*)", value)):
        raise click.BadParameter(f"{value} is neither a photo nor a stretch of seconds such as 0-2.5")
    return float(match[1]), float(match[2])


@click.command(short_help="Measure body language: gesticulation, posture, stance, face and voice.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--face", is_flag=True, help="Also Action Units, expressions, head pose and blinks.")
@click.option("--hands", is_flag=True, help="Also hand shapes, and raised fists.")
@click.option("--voice", is_flag=True, help="Also pitch, intensity and pauses. Needs the extra 'voice'.")
@click.option(
    "--neutral",
    metavar="PHOTO|FROM-TO",
    callback=_neutral,
    help="The person at rest.  [default: estimated from the clip]",
)
@click.option("--gestures", type=options.FILE, metavar="FILE", help="Name each gesture by these learnt classes.")
@click.option("--readings", is_flag=True, help="Also how Singh, Bhall and Sharma's paper reads the postures.")
@click.option("--unchecked", is_flag=True, help="With --face, also the units and expressions not shown to work.")
@options.person
@options.as_json
@click.option(
    "--series",
    type=options.TABLE_OR_FOLDER,
    metavar="FILE.csv",
    help="Write a row per frame. A folder, for several inputs.",
)
@click.option("--plot", type=options.PICTURE, metavar="OUT.png", help="Plot the measures over time.")
@click.option(
    "--report", type=options.PAGE, metavar="OUT.html", help="Write a page with the video, measures and plots."
)
@click.option(
    "--elan", type=options.FileName(".eaf"), metavar="FILE.eaf", help="Write gestures, stances and shots as tiers."
)
@options.summary
@options.reading
@options.scheduler
@options.force
def measure(
    inputs: tuple[str, ...],
    face: bool,
    hands: bool,
    voice: bool,
    neutral: Path | tuple[float, float] | None,
    gestures: Path | None,
    readings: bool,
    unchecked: bool,
    elan: Path | None,
    person: Any,
    as_json: bool,
    series: Path | None,
    plot: Path | None,
    report: Path | None,
    summary: Path | None,
    scheduler: str | None,
    force: bool,
    **reading: Any,
) -> None:
    """Measure the cues that can be seen or heard in videos, photos, sound or landmark files, or folders of them.

    They are not a person's feelings or intent.
    """
    from posecls.cli.batches import outcomes, output_names
    from posecls.cli.tasks import MeasureTask
    from posecls.estimation.reader import PoseReader
    from posecls.io.inputs import expand
    from posecls.io.outputs import Output, check_outputs
    from posecls.io.tables import write_rows
    from posecls.reports.measure_text import CAVEAT, describe_measures, summary_rows
    from posecls.reports.outputs import measure_outputs
    from posecls.workflows.measure_extras import Extras

    names = expand(inputs, sound=voice)
    if (plot or report or elan) and (len(names) > 1 or scheduler):
        raise click.UsageError("--plot, --report and --elan each take a single input, on this machine.")
    tables = output_names(series, names, ".measures.csv") if series else None
    shown = {"plot": plot, "report": report, "elan": elan, "force": force}
    extras = Extras(face, hands, voice, neutral, gestures and gestures.resolve(), readings, unchecked)
    task = MeasureTask(PoseReader(True, **reading), person, extras, tables, shown)
    written = [(summary, Output.MEASURE_SUMMARY), *measure_outputs(None, plot, report, elan)]
    written += [(task.output_of(name, tables), Output.SERIES) for name in names if tables]
    check_outputs(written, [*names, neutral] if isinstance(neutral, Path) else names, force=force)
    rows: list[dict[str, Any]] = []
    for outcome in outcomes(task, names, scheduler):
        print_outcome(outcome, describe_measures, as_json=as_json)
        found = summary_rows(outcome.result) if outcome.result else [{"input": outcome.input, "seconds": None}]
        rows += [row | {"error": outcome.error} for row in found] if outcome.error else found
    if summary:
        columns = list(dict.fromkeys(column for row in rows for column in row))
        write_rows(summary, [columns, *([row.get(column) for column in columns] for row in rows)])
    if any("person" in row for row in rows):
        say(CAVEAT)
    click.get_current_context().exit(int(any("error" in row for row in rows)))
