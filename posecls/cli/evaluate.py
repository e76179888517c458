from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_result, progress_bar


@click.command(short_help="Check how well a sample set labels poses.")
@click.argument("samples")
@click.option("--test", metavar="OTHER", help="Score on these samples or photos.  [default: cross-validate]")
@click.option(
    "--plot",
    type=options.PICTURE,
    metavar="OUT.png",
    help="Draw the confusion matrix.",
)
@options.as_json
@options.jobs
def evaluate(samples: str, test: str | None, plot: Path | None, as_json: bool, jobs: int | None) -> None:
    """Score SAMPLES: sample CSVs, or a folder of photos per class."""
    from posecls.files import check_outputs, visible_files
    from posecls.reports.text import describe_evaluation
    from posecls.training import evaluation

    check_outputs([plot], [file for source in (samples, test) if source for file in visible_files(Path(source))])
    with progress_bar("photos") as progress:
        scored = evaluation.evaluate(samples, test, jobs=jobs, progress=progress)
    print_result({"input": samples} | scored.to_dict(), describe_evaluation, as_json=as_json)
    if plot:
        from posecls.reports.plots import plot_confusion

        plot_confusion(plot, scored)
