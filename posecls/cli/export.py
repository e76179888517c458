from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import say
from posecls.core.words import plural


@click.command(short_help="Write samples as Colab CSVs or as ML Kit's file.")
@click.argument("sources", nargs=-1, metavar="[SAMPLES]...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=options.TABLE_OR_FOLDER,
    help="A .csv for ML Kit's single file, or a folder for the Colab's CSV per class.",
)
@click.option("--exercise", multiple=True, metavar="NAME", help="Export only this one's samples. Repeatable.")
@options.force
def export(sources: tuple[str, ...], output: Path, exercise: tuple[str, ...], force: bool) -> None:
    """Export what classify knows by default, or SAMPLES: built-in sets, folders, CSVs or pose files."""
    from posecls.training.exporting import export_samples

    files = export_samples(sources, output, exercise=exercise, force=force)
    say(f"Wrote {output}." if files == [output] else f"Wrote {plural(len(files), 'file')} in {output}.")
