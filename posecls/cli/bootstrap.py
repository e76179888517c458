from pathlib import Path

import click

from posecls.cli import options
from posecls.cli.console import print_result, progress_bar, say


@click.command(short_help="Turn folders of photos into pose samples.")
@click.argument("folder", metavar="DIR", type=Path)
@click.option("-o", "--output", type=options.FOLDER, default="pose_samples", show_default=True, metavar="OUT")
@click.option("--keep", multiple=True, metavar="CLASS/PHOTO", help="Keep a photo that was set aside. Remembered.")
@click.option(
    "--reject",
    multiple=True,
    metavar="CLASS/PHOTO",
    help="Leave out a photo whose skeleton is wrong. Remembered.",
)
@click.option("--mlkit", type=options.TABLE, metavar="FILE.csv", help="Also write ML Kit's single CSV.")
@options.as_json
@options.jobs
def bootstrap(
    folder: Path,
    output: Path,
    keep: tuple[str, ...],
    reject: tuple[str, ...],
    mlkit: Path | None,
    as_json: bool,
    jobs: int | None,
) -> None:
    """Make a landmark CSV from each folder of photos in DIR, with duplicates and outliers set aside.

    Folders called NAME_up and NAME_down make the exercise NAME. Run it again whenever the photos change.
    """
    from posecls.errors import InputError
    from posecls.reports.text import plural, table
    from posecls.training import bootstrapping

    with progress_bar("photos") as progress:
        done = bootstrapping.bootstrap(
            folder, output, keep=keep, reject=reject, mlkit=mlkit, jobs=jobs, progress=progress
        )
    rows = done.table()
    text = table([[column.replace("_", " ") for column in rows[0]], *(list(row.values()) for row in rows)])
    print_result({"input": str(folder), "output": str(output), "classes": rows}, lambda _: text, as_json=as_json)
    if not len(done.samples):
        raise InputError(f"no photo in {folder} gave a sample")
    say(f"Read {plural(done.newly_read, 'new photo')}. {plural(len(done.samples), 'sample')} in {output}.")
    say(f"Check the sheets in {output / bootstrapping.REVIEW_FOLDER}. To overrule: --keep or --reject CLASS/PHOTO.")
