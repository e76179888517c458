from pathlib import Path

import click

from posecls.cli import options
from posecls.core.words import spaced


@click.command(short_help="List the known exercises and poses, and draw them.")
@click.argument("sources", nargs=-1, metavar="[SAMPLES]...")
@click.option("--draw", type=options.PICTURE, metavar="OUT.png", help="Draw every pose.")
@click.option("--variants", is_flag=True, help="Draw each variant too.")
@options.force
def library(sources: tuple[str, ...], draw: Path | None, variants: bool, force: bool) -> None:
    """List what classify knows by default, or what SAMPLES hold: built-in sets, folders, CSVs or pose files."""
    from posecls.core.samples import Samples
    from posecls.figure.key_poses import KeyPoses
    from posecls.figure.sample_sets import read_parts, resolve_sources
    from posecls.io.outputs import Output, check_outputs
    from posecls.io.writing import image_format, written_whole
    from posecls.reports.text import table

    check_outputs([(draw, Output.LIBRARY_SHEET)], [], force=force)
    parts = [part for source in resolve_sources(sources) for part in read_parts(source).values()]
    described = sorted((part for part in parts if isinstance(part, KeyPoses)), key=lambda part: -len(part.pose_names))
    sampled = Samples.concatenate([part for part in parts if isinstance(part, Samples)])
    rows = [["name", "kind", "variants or samples"]]
    for part in described:
        kind = f"exercise, starts {part.exercise.start}" if part.exercise else part.pose_names[0]
        rows.append([part.name, kind, spaced(", ".join(list(part.variants)[1:]))])
    moving = {label for exercise in sampled.exercises for label in exercise.labels}
    for label in sampled.classes:
        rows.append(
            [
                label,
                "end of an exercise" if label in moving else "hold",
                f"{(sampled.labels == label).sum()} samples",
            ]
        )
    click.echo(table(rows, 3))
    if draw:
        from posecls.reports.library_sheet import library_sheet

        with written_whole(draw) as scratch:
            scratch.write_bytes(library_sheet([*described, sampled], image_format(draw), variants=variants))
