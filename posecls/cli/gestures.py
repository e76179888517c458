from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import fail, print_result, progress_bar, say
from posecls.reports.text import printable, table


@click.group(short_help="Draw, learn and label gestures of the hands.")
def gestures() -> None:
    """Gestures as the paths of the hands."""


@gestures.command(short_help="Draw each hand's path as one picture.")
@click.argument("source", metavar="INPUT", type=Path)
@click.option("-o", "--output", required=True, type=options.PICTURE, metavar="OUT.png")
@options.reading
def trace(source: Path, output: Path, **reading: Any) -> None:
    """Draw the paths of every person's hands: a colour a hand, light to dark with time."""
    from posecls.files import check_outputs
    from posecls.inputs import Reader, check_proportions
    from posecls.reports.hand_traces import trace_figure
    from posecls.reports.plots import save

    check_outputs([output], [source])
    with progress_bar(str(source)) as progress:
        poses = Reader(True, **reading).read(source, progress)[1]
    check_proportions(source, poses)
    save(trace_figure(str(source), [poses.of_person(person) for person in poses.people]), output)
    say(f"Wrote {output}.")


@gestures.command(short_help="Learn gesture classes from a folder of clips per class.")
@click.argument("folder", metavar="DIR", type=Path)
@click.option(
    "-o", "--output", type=options.Output(".json"), default="gestures.json", show_default=True, metavar="FILE"
)
@options.reading
def learn(folder: Path, output: Path, **reading: Any) -> None:
    """Learn from DIR, which has a folder per class of short clips or landmark files, one gesture in each."""
    from posecls.gestures import learn_gestures
    from posecls.inputs import Reader

    with progress_bar("examples") as progress:
        learnt = learn_gestures(folder, output, reader=Reader(True, **reading), progress=progress)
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
    from posecls.cli.batches import results
    from posecls.gestures import load_gestures
    from posecls.inputs import Reader, expand
    from posecls.jobs import GestureJob

    def describe(result: dict[str, Any]) -> str:
        return printable(f"{result['input']}: {result['gesture']} ({result['confidence']:.0%})")

    job = GestureJob(Reader(True, **reading), person, load_gestures(known))
    failed = False
    for result in results(job, expand(inputs), None, job):
        print_result(result, describe, as_json=as_json)
        failed |= "error" in result
    click.get_current_context().exit(int(failed))
