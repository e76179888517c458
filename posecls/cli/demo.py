from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_outcome, say


@click.command(short_help="Draw a short workout, count it, and write the reports.")
@click.option("-o", "--output", type=options.FOLDER, default="posecls_demo", show_default=True, metavar="OUT")
@click.option("--photos", is_flag=True, help="Also draw folders of photos in OUT/photos, to try bootstrap on.")
@options.as_json
@options.force
def demo(output: Path, photos: bool, as_json: bool, force: bool) -> None:
    """Draw a clip of squats and push-ups, and count it as any other video would be."""
    from posecls.cli.batches import outcomes
    from posecls.cli.tasks import ClassifyTask
    from posecls.estimation.reader import PoseReader
    from posecls.figure.sample_sets import DEFAULT_SET
    from posecls.io.outputs import Output, check_outputs
    from posecls.reports.outputs import workout_outputs
    from posecls.reports.result_tables import ResultTables
    from posecls.reports.workout_text import describe_result
    from posecls.workflows.demo import DRAWN, draw_demo, draw_photos
    from posecls.workflows.request import Request

    clip, reps = output / "demo.mp4", output / "demo_reps.csv"
    shown = {
        "video": output / "demo_counted.mp4",
        "plot": output / "demo_scores.png",
        "report": output / "demo_report.html",
    }
    check_outputs(
        [(clip, Output.DEMO_CLIP), (reps, Output.REPS), *workout_outputs(**shown, frames=None)], [], force=force
    )
    say(f"Drawing {' and '.join(f'{count} {name}s' for name, count in DRAWN.items())}.")
    draw_demo(clip)
    if photos:
        draw_photos(output / "photos")
    (outcome,) = outcomes(
        ClassifyTask(PoseReader(cache=False), None, (DEFAULT_SET,), Request(), {**shown, "force": force}), [str(clip)]
    )
    print_outcome(outcome, describe_result, as_json=as_json)
    if outcome.error:
        click.get_current_context().exit(1)
    tables = ResultTables(keep_reps=True)
    tables.add(outcome)
    tables.write(None, reps)
    say(f"The video, plot and table are in {output}. Open {shown['report']} in a browser.")
