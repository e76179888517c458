from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import print_outcome


@click.command(short_help="Write the 33 joints in every frame to a CSV.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.TABLE_OR_FOLDER,
    help="The CSV, or a folder for several inputs.",
)
@click.option("--format", "layout", type=click.Choice(["posecls", "deeplabcut"]), default="posecls", show_default=True)
@options.person
@click.option(
    "--every-frame/--sampled",
    default=True,
    help="Every frame, or only those that counting needs.  [default: every-frame]",
)
@options.as_json
@options.summary
@options.reading
@options.scheduler
@options.force
def landmarks(
    inputs: tuple[str, ...],
    output: Path,
    layout: str,
    person: Any,
    as_json: bool,
    summary: Path | None,
    scheduler: str | None,
    force: bool,
    **reading: Any,
) -> None:
    """Write the landmarks of videos, photos or other tools' landmark files."""
    from posecls.cli.batches import outcomes, output_names
    from posecls.cli.tasks import LandmarksTask
    from posecls.core.results import LandmarkFile
    from posecls.core.words import printable
    from posecls.estimation.reader import PoseReader
    from posecls.io.inputs import expand
    from posecls.io.outputs import Output, check_outputs
    from posecls.io.tables import write_rows
    from posecls.reports.text import warning_lines

    names = expand(inputs, skipped=output)
    task = LandmarksTask(PoseReader(**reading), person, output_names(output, names, ".csv"), layout == "deeplabcut")
    kind = Output.DEEPLABCUT if task.deeplabcut else Output.LANDMARKS
    tables = [(task.output_of(name, task.outputs), kind) for name in names]
    check_outputs([(summary, Output.LANDMARK_SUMMARY), *tables], names, force=force)

    def describe(file: LandmarkFile) -> str:
        line = printable(f"{file.output}: a pose in {file.with_pose} of {file.frames} frames")
        return "\n".join([line, *warning_lines(file.warnings)])

    columns = ["output", "frames", "with_pose", "people", "cut_off"]
    rows = []
    for outcome in outcomes(task, names, scheduler):
        print_outcome(outcome, describe, as_json=as_json)
        rows.append([outcome.input, *(getattr(outcome.result, column, None) for column in columns), outcome.error])
    if summary:
        write_rows(summary, [["input", *columns, "error"], *rows])
    click.get_current_context().exit(int(any(row[-1] for row in rows)))
