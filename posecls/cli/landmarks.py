from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import print_result


@click.command(short_help="Write the 33 joints in every frame to a CSV.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.LANDMARKS_OR_FOLDER,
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
def landmarks(
    inputs: tuple[str, ...],
    output: Path,
    layout: str,
    person: Any,
    as_json: bool,
    summary: Path | None,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Write the landmarks of videos, photos or other tools' landmark files."""
    from posecls.cli.batches import output_names, results
    from posecls.files import check_outputs
    from posecls.formats.tables import write_rows
    from posecls.inputs import Reader, expand
    from posecls.jobs import LandmarksJob
    from posecls.reports.text import printable

    names = expand(inputs, skipped=output)
    outputs = output_names(output, names, ".csv")
    check_outputs([summary, *(outputs.of(name, Path.cwd()) for name in names)], names)
    job = LandmarksJob(Reader(**reading), person, outputs, layout == "deeplabcut")

    def describe(result: dict[str, Any]) -> str:
        note = "; the recording is cut off" * result["cut_off"]
        return printable(f"{result['output']}: a pose in {result['with_pose']} of {result['frames']} frames{note}")

    columns = ["input", "output", "frames", "with_pose", "people", "cut_off", "error"]
    rows = []
    for result in results(job, names, scheduler, job):
        print_result(result, describe, as_json=as_json)
        rows.append([result.get(column) for column in columns])
    if summary:
        write_rows(summary, [columns, *rows])
    click.get_current_context().exit(int(any(row[-1] for row in rows)))
