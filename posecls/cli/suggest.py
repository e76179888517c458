from collections import Counter
from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import say
from posecls.core.words import plural, printable


@click.command(short_help="Save the frames of a video that your samples most lack.")
@click.argument("videos", nargs=-1, required=True, metavar="VIDEO...")
@click.option("-o", "--output", required=True, type=options.FOLDER, metavar="FOLDER")
@click.option("--samples", multiple=True, metavar="PATH", help="Your samples.  [default: ./pose_samples]")
@click.option("--person", type=click.IntRange(0), metavar="N", help="Whom to follow.  [default: the main person]")
@options.jobs
def suggest(
    videos: tuple[str, ...], output: Path, samples: tuple[str, ...], person: int | None, jobs: int | None
) -> None:
    """Save the frames that are far from every sample or split the vote, in a folder per likely class."""
    from posecls.training import suggesting

    saved = suggesting.suggest(videos, output, samples=samples, person=person, jobs=jobs)
    if not saved:
        say("The samples already cover every pose in this.")
        return
    for folder, count in sorted(Counter(suggestion.path.parent for suggestion in saved).items()):
        click.echo(f"{printable(str(folder))}: {plural(count, 'frame')}")
    say("Move each into the photo folder of its true class, leave out those between classes, and run bootstrap again.")
