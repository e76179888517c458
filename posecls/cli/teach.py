from pathlib import Path
from typing import Any

import click

from posecls.cli import options
from posecls.cli.console import say


@click.command(short_help="Learn a new exercise or held pose from a clip of it.")
@click.argument("name")
@click.argument("videos", nargs=-1, required=True, metavar="VIDEO...")
@click.option("-o", "--output", type=options.FOLDER, default="pose_samples", show_default=True, metavar="OUT")
@click.option("--hold", is_flag=True, help="Learn the pose that is held longest, not a movement.")
@click.option("--person", type=click.IntRange(0), metavar="N", help="Whom to learn from.  [default: who moves most]")
@options.reading
@options.force
def teach(name: str, videos: tuple[str, ...], output: Path, hold: bool, person: int | None, **settings: Any) -> None:
    """Find the two key poses in clips of a few repetitions, and add them to your samples as NAME."""
    from posecls.core.words import plural, printable
    from posecls.figure.sample_sets import USER_FOLDER
    from posecls.reports.text import table
    from posecls.training import teaching

    lesson = teaching.teach(name, videos, output, hold=hold, person=person, **settings)
    for video, count in lesson.repetitions.items():
        again = lesson.recounts[video]
        seen = (
            f"a held pose, now timed at {again:.1f} s"
            if hold
            else f"{plural(count, 'repetition')}, now counted as {again} × {lesson.name}"
        )
        click.echo(f"{printable(video)}: {seen}")
        picks = [pick for pick in lesson.picks if str(pick.video) == video]
        click.echo(
            table(
                [[pick.label, "at " + ", ".join(f"{time:.1f}" for time in pick.poses.time) + " s"] for pick in picks],
                2,
            )
        )
    say(f"Wrote {' and '.join(map(str, lesson.files))}. Check the frames picked in {lesson.sheet}.")
    say(f"Use it with: posecls classify VIDEO{'' if output == USER_FOLDER else f' --samples {output}'}")
