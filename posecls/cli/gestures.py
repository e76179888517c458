from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import fail, print_outcome, progress_bar, say
from posecls.core.words import printable
from posecls.reports.text import table


@click.group(short_help="Draw, learn and label gestures of the hands.")
def gestures() -> None:
    """Gestures as the paths of the hands."""


@gestures.command(short_help="Draw each hand's path as one picture.")
@click.argument("source", metavar="INPUT", type=Path)
@click.option("-o", "--output", required=True, type=options.PICTURE, metavar="OUT.png")
@options.reading
@options.force
def trace(source: Path, output: Path, force: bool, **reading: Any) -> None:
    """Draw the paths of every person's hands: a colour a hand, light to dark with time."""
    from posecls.estimation.reader import PoseReader, check_proportions
    from posecls.io.outputs import Output, check_outputs
    from posecls.reports.hand_traces import trace_figure
    from posecls.reports.plots import save

    check_outputs([(output, Output.HAND_PLOT)], [source], force=force)
    with progress_bar(str(source)) as progress:
        poses = PoseReader(True, **reading).read(source, progress)[1]
    check_proportions(source, poses)
    save(trace_figure(str(source), [poses.of_person(person) for person in poses.people]), output, Output.HAND_PLOT)
    say(f"Wrote {output}.")


@gestures.command(short_help="Learn gesture classes from a folder of clips per class.")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "-o", "--output", type=options.FileName(".json"), default="gestures.json", show_default=True, metavar="FILE"
)
@options.reading
@options.force
def learn(folder: Path, output: Path, **settings: Any) -> None:
    """Learn from DIR, which has a folder per class of short clips or landmark files, one gesture in each."""
    from posecls.workflows.gestures import learn_gestures

    with progress_bar("examples") as progress:
        learnt = learn_gestures(folder, output, **settings, progress=progress)
    for reason in learnt.skipped:
        fail(reason)
    rows = [[label, count, learnt.agreeing[label]] for label, count in learnt.examples.items()]
    click.echo(table([["gesture", "examples", "nearest to their own"], *rows]))
    say(f"Wrote {output}.")
    click.get_current_context().exit(int(bool(learnt.skipped)))


@gestures.command(short_help="Say which learnt gesture a clip shows.")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("--gestures", "known", type=options.FILE, default="gestures.json", show_default=True, metavar="FILE")
@click.option("--person", type=click.IntRange(0), metavar="N", help="Whose hands.  [default: the main person]")
@options.as_json
@options.reading
def label(inputs: tuple[str, ...], known: Path, person: int | None, as_json: bool, **reading: Any) -> None:
    """Label short clips or landmark files, or folders of them."""
    from posecls.cli.batches import outcomes
    from posecls.cli.tasks import GestureTask
    from posecls.estimation.reader import PoseReader
    from posecls.io.inputs import expand
    from posecls.workflows.gestures import GestureLabel, load_gestures

    def describe(found: GestureLabel) -> str:
        return printable(f"{found.input}: {found.gesture} ({found.confidence:.0%})")

    failed = False
    for outcome in outcomes(GestureTask(PoseReader(True, **reading), person, load_gestures(known)), expand(inputs)):
        print_outcome(outcome, describe, as_json=as_json)
        failed |= bool(outcome.error)
    click.get_current_context().exit(int(failed))
