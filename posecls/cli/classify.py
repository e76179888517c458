from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import print_result, say


@click.command(short_help="Count a video's repetitions and holds, or label a photo.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "--samples",
    multiple=True,
    metavar="PATH",
    help="Use only these samples or built-in sets. Repeatable.  [default: exercises, and ./pose_samples if it exists]",
)
@click.option("--exercise", metavar="NAME|any", help="Count only this one; any counts whatever repeats.")
@options.person
@options.as_json
@click.option("--video", type=options.VIDEO, metavar="OUT.mp4", help="Write the clip with its skeleton and count.")
@click.option("--plot", type=options.PICTURE, metavar="OUT.png", help="Plot the scores over time.")
@click.option(
    "--report", type=options.PAGE, metavar="OUT.html", help="Write a page with the video and every repetition."
)
@click.option("--reps", type=options.TABLE, metavar="FILE.csv", help="Write a row per repetition.")
@click.option("--frames", type=options.TABLE, metavar="FILE.csv", help="Write every frame's label and scores.")
@options.summary
@click.option("--every-frame", is_flag=True, help="Find a pose in every frame, not only where the motion calls for it.")
@options.reading
@options.scheduler
def classify(
    inputs: tuple[str, ...],
    samples: tuple[str, ...],
    exercise: str | None,
    person: Any,
    as_json: bool,
    video: Path | None,
    plot: Path | None,
    report: Path | None,
    reps: Path | None,
    frames: Path | None,
    summary: Path | None,
    every_frame: bool,
    scheduler: str | None,
    **reading: Any,
) -> None:
    """Count the repetitions and holds in videos, and label photos.

    An INPUT is a video, a photo, a landmark file, a folder of them, "camera" (or camera:N), or a stream address.
    """
    from posecls.cli.batches import results
    from posecls.files import check_outputs
    from posecls.inputs import Reader, expand, is_live
    from posecls.jobs import ClassifyJob
    from posecls.library import USER_FOLDER, is_built_in, resolve_sources, sample_files
    from posecls.reports.result_tables import ResultTables
    from posecls.reports.text import describe_result
    from posecls.showing import show

    names = expand(inputs)
    shown: dict[str, Any] = {"video": video, "plot": plot, "report": report, "frames": frames}
    live = any(map(is_live, names))
    if (any(shown.values()) or live) and (len(names) > 1 or scheduler):
        raise click.UsageError(
            "A camera, --video, --plot, --report and --frames each take a single input, on this machine."
        )
    if live and video:
        raise click.UsageError("--video needs a video file: a camera's frames are not kept.")
    sources = tuple(source if is_built_in(source) else Path(source) for source in resolve_sources(samples))
    check_outputs(
        [*shown.values(), reps, summary],
        [*names, *(file for source in sources for file in sample_files(source))],
    )
    if not samples and exercise != "any":
        say(f"Using the built-in exercises{f' and ./{USER_FOLDER}' if USER_FOLDER in sources else ''}.")
    job = ClassifyJob(Reader(every_frame or bool(frames), **reading), person, sources, exercise)
    if samples or exercise or len(sources) > 1:
        job.check()

    def alone(name: str, progress: Any = None) -> dict[str, Any]:
        if live:
            from posecls.cli.live import watch

            found: Any = watch(name, job, as_json=as_json)
        else:
            found = job.classify(name, progress)
        if any(shown.values()):
            show(found, **shown, jobs=job.reader.jobs, progress=progress)
        return found.to_dict() | {"input": name}

    tables = ResultTables(keep_reps=bool(reps))
    for result in results(job, names, scheduler, alone, bar=not live):
        print_result(result, describe_result, as_json=as_json)
        tables.add(result)
    tables.write(summary, reps)
    if len(names) > 1 and not as_json:
        click.echo(tables.describe())
    click.get_current_context().exit(int(tables.failures > 0))
