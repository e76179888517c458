import os
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import print_outcome, say
from posecls.cli.live import watch
from posecls.core.types import as_tuple


@click.command(short_help="Count a video's repetitions and holds, or label a photo.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--samples",
    multiple=True,
    metavar="PATH",
    help="Use only these samples or built-in sets. Repeatable.  [default: exercises, and ./pose_samples if it exists]",
)
@click.option(
    "--exercise",
    multiple=True,
    metavar="NAME|any",
    help="Count only this one; any counts whatever repeats. Repeatable.",
)
@click.option(
    "--count",
    multiple=True,
    metavar="[NAME=]A[,B...]",
    help="Count each time that a class is entered and left, or each pass through classes in order. Repeatable.",
)
@click.option("--enter", type=float, metavar="X", help="The share of the vote at which a class is entered.")
@click.option("--exit", type=float, metavar="Y", help="The share of the vote at which it is left.")
@click.option("--neighbours", type=int, metavar="K", help="How many of the nearest samples vote.  [default: 10]")
@click.option("--smoothing", type=float, metavar="SECONDS", help="The memory of the moving average.")
@click.option("--mirror/--no-mirror", default=True, help="Let a sample stand for its mirror image too.  [default: on]")
@click.option("--joint", metavar="NAME", help="Measure the range at the elbow, shoulder, hip or knee.")
@click.option("--rough", is_flag=True, help="Also give each set's speed loss, and left minus right.")
@options.person
@options.as_json
@click.option("--video", type=options.VIDEO, metavar="OUT.mp4", help="Write the clip with its skeleton and count.")
@click.option("--plot", type=options.PICTURE, metavar="OUT.png", help="Plot the scores over time.")
@click.option(
    "--report",
    type=options.PAGE_OR_FOLDER,
    metavar="OUT.html|FOLDER",
    help="Write a page with the video and every repetition; into a folder, a page for each input and an index.",
)
@click.option(
    "--report-video/--no-report-video", default=True, help="Put the video and its sound in the page.  [default: on]"
)
@click.option("--log", is_flag=True, help="Keep the result in the workout log.")
@click.option("--athlete", metavar="NAME", help="Whose workout it is, for --log.  [default: me]")
@click.option("--reps", type=options.TABLE, metavar="FILE.csv", help="Write a row per repetition.")
@click.option("--frames", type=options.TABLE, metavar="FILE.csv", help="Write every frame's label and scores.")
@options.summary
@click.option("--every-frame", is_flag=True, help="Find a pose in every frame, not only where the motion calls for it.")
@options.reading
@options.scheduler
@options.force
def classify(
    inputs: tuple[str, ...],
    samples: tuple[str, ...],
    person: Any,
    as_json: bool,
    video: Path | None,
    plot: Path | None,
    report: Path | None,
    report_video: bool,
    log: bool,
    athlete: str | None,
    reps: Path | None,
    frames: Path | None,
    summary: Path | None,
    every_frame: bool,
    scheduler: str | None,
    force: bool,
    **settings: Any,
) -> None:
    """Count the repetitions and holds in videos, and label photos.

    An INPUT is a video, a photo, a landmark file, a folder of them, "camera" (or camera:N), or a stream address.
    """
    from posecls.cli.batches import outcomes
    from posecls.cli.tasks import ClassifyTask
    from posecls.estimation.reader import PoseReader
    from posecls.figure.sample_sets import USER_FOLDER, is_built_in, resolve_sources, sample_files
    from posecls.io.inputs import expand, is_live
    from posecls.io.output_names import OutputNames
    from posecls.io.outputs import Output, check_outputs, kind_written
    from posecls.reports.outputs import workout_outputs
    from posecls.reports.result_tables import ResultTables
    from posecls.reports.workout_text import describe_result
    from posecls.workflows.request import Request

    request = Request(**{field.name: settings.pop(field.name) for field in fields(Request)})
    names = expand(inputs)
    live = any(map(is_live, names))
    pages = None
    if report and not live and (report.is_dir() or report.suffix.lower() not in (".html", ".htm")):
        pages, report = OutputNames.for_inputs(report, [Path(os.path.abspath(name)) for name in names], ".html"), None
    shown: dict[str, Any] = {"video": video, "plot": plot, "report": report, "frames": frames}
    if (athlete is not None and not log) or (log and person == "all"):
        raise click.UsageError("--athlete goes with --log, which keeps one person at a time: choose with --person N.")
    if (any(shown.values()) or live) and (len(names) > 1 or scheduler):
        raise click.UsageError(
            "A camera, --video, --plot, --report OUT.html and --frames each take a single input, on this machine."
        )
    if live and video:
        raise click.UsageError("--video needs a video file: a camera's frames are not kept.")
    sources = tuple(source if is_built_in(source) else Path(source) for source in resolve_sources(samples))
    sample_inputs = [
        file for source in sources for file in sample_files(source) if kind_written(file) in (None, Output.SAMPLES)
    ]
    outputs = [*workout_outputs(**shown), (reps, Output.REPS), (summary, Output.WORKOUT_SUMMARY)]
    index = pages.target / "index.html" if pages else None
    outputs.append((index, Output.PAGE_INDEX))
    check_outputs(outputs, [*names, *sample_inputs], force=force)
    if not samples and "any" not in request.exercise:
        say(f"Using the built-in exercises{f' and ./{USER_FOLDER}' if USER_FOLDER in sources else ''}.")
    showing = any(shown.values()) or pages
    shown |= {"force": force, "report_video": report_video}
    keeper = None
    if log:
        from posecls.cli.keeping import Keeper

        keeper = Keeper(athlete, person, as_tuple(request.exercise))
    reader = PoseReader(every_frame or bool(frames), **settings)
    task = ClassifyTask(reader, person, sources, request, shown if showing else {}, pages)
    if samples or request != Request() or len(sources) > 1:
        task.check()
    tables = ResultTables(keep_reps=bool(reps))
    for outcome in [watch(names[0], task, keeper, as_json=as_json)] if live else outcomes(task, names, scheduler):
        outcome = keeper.keep(outcome) if keeper else outcome
        print_outcome(outcome, describe_result, as_json=as_json)
        tables.add(outcome, task.output_of(outcome.input, pages) if pages else None)
    tables.write(summary, reps, index)
    if len(names) > 1 and not as_json:
        click.echo(tables.describe())
    click.get_current_context().exit(int(tables.failures > 0))
