from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_json, progress_bar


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
@options.force
def evaluate(samples: str, test: str | None, plot: Path | None, as_json: bool, jobs: int | None, force: bool) -> None:
    """Score SAMPLES: sample CSVs, or a folder of photos per class."""
    from posecls.io.folders import visible_files
    from posecls.io.outputs import Output, check_outputs, kind_written
    from posecls.reports.evaluation_text import describe_evaluation
    from posecls.training import evaluation

    files = [file for source in (samples, test) if source for file in visible_files(Path(source))]
    check_outputs(
        [(plot, Output.CONFUSION_PLOT)], [file for file in files if plot and not kind_written(file)], force=force
    )
    with progress_bar("photos") as progress:
        scored = evaluation.evaluate(samples, test, jobs=jobs, progress=progress)
    if as_json:
        print_json({"input": samples} | scored.to_dict())
    else:
        click.echo(describe_evaluation(scored))
    if plot:
        from posecls.reports.plots import plot_confusion

        plot_confusion(plot, scored)
