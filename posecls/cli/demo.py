from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_result, progress_bar, say


@click.command(short_help="Draw a short workout, count it, and write the reports.")
@click.option("-o", "--output", type=options.FOLDER, default="posecls_demo", show_default=True, metavar="OUT")
@options.as_json
def demo(output: Path, as_json: bool) -> None:
    """Draw a clip of squats and push-ups, and count it as any other video would be."""
    from posecls.demo import DRAWN, draw_demo
    from posecls.inputs import Reader
    from posecls.jobs import ClassifyJob
    from posecls.library import DEFAULT_SET
    from posecls.reports.result_tables import ResultTables
    from posecls.reports.text import describe_result
    from posecls.showing import show
    from posecls.workout import Workout

    clip = output / "demo.mp4"
    say(f"Drawing {' and '.join(f'{count} {name}s' for name, count in DRAWN.items())}.")
    draw_demo(clip)
    files = {
        "video": output / "demo_counted.mp4",
        "plot": output / "demo_scores.png",
        "report": output / "demo_report.html",
    }
    with progress_bar("counting") as progress:
        workout = ClassifyJob(Reader(cache=False), None, (DEFAULT_SET,), None).classify(str(clip), progress)
        assert isinstance(workout, Workout)
        show(workout, video=files["video"], plot=files["plot"], report=files["report"], progress=progress)
    tables = ResultTables(keep_reps=True)
    tables.add(workout.to_dict())
    tables.write(None, output / "demo_reps.csv")
    print_result(workout.to_dict(), describe_result, as_json=as_json)
    say(f"The video, plot and table are in {output}. Open {files['report']} in a browser.")
