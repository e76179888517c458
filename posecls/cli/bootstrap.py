from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_json, progress_bar, say
from posecls.core.words import spaced


@click.command(short_help="Turn folders of photos into pose samples.")
@click.argument("folder", metavar="DIR", type=Path)
@click.option("-o", "--output", type=options.FOLDER, default="pose_samples", show_default=True, metavar="OUT")
@click.option(
    "--count",
    multiple=True,
    metavar="[NAME=]A,B[,C...]",
    help="Keep this order of classes with the samples, so that classify counts it. Repeatable.",
)
@click.option("--keep", multiple=True, metavar="CLASS/PHOTO", help="Keep a photo that was set aside. Remembered.")
@click.option(
    "--reject",
    multiple=True,
    metavar="CLASS/PHOTO",
    help="Leave out a photo whose skeleton is wrong. Remembered.",
)
@click.option("--mlkit", type=options.TABLE, metavar="FILE.csv", help="Also export all of OUT as ML Kit's single CSV.")
@options.as_json
@options.jobs
@options.force
def bootstrap(
    folder: Path,
    output: Path,
    count: tuple[str, ...],
    keep: tuple[str, ...],
    reject: tuple[str, ...],
    mlkit: Path | None,
    as_json: bool,
    jobs: int | None,
    force: bool,
) -> None:
    """Make a landmark CSV from each folder of photos in DIR, with duplicates and outliers set aside.

    Folders called NAME_up and NAME_down make the exercise NAME. Run it again whenever the photos change.
    """
    from posecls.core.errors import InputError
    from posecls.core.words import plural
    from posecls.reports.bootstrap_text import next_steps
    from posecls.reports.text import table
    from posecls.training import bootstrapping

    with progress_bar("photos") as progress:
        done = bootstrapping.bootstrap(
            folder,
            output,
            count=count,
            keep=keep,
            reject=reject,
            mlkit=mlkit,
            jobs=jobs,
            force=force,
            progress=progress,
        )
    rows = done.table()
    if as_json:
        print_json({"input": str(folder), "output": str(output), "classes": rows, "orders": list(done.orders)})
    else:
        click.echo(table([[spaced(column) for column in rows[0]], *(list(row.values()) for row in rows)]))
    if not len(done.samples):
        raise InputError(f"no photo in {folder} gave a sample")
    say(f"Read {plural(done.newly_read, 'new photo')}. {plural(len(done.samples), 'sample')} in {output}.")
    say(f"Check the sheets in {output / bootstrapping.REVIEW_FOLDER}. To overrule: --keep or --reject CLASS/PHOTO.")
    for line in next_steps(done):
        say(line)
