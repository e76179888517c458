"""Options that several commands share."""

import math
import os
import re
from pathlib import Path
from typing import Any

import click

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


def _size(_context: click.Context, _option: click.Parameter, value: str | None) -> tuple[int, int] | None:
    if value is None:
        return None
    if not (match := re.fullmatch(r"([1-9][0-9]{0,4})\s*[xX×]\s*([1-9][0-9]{0,4})", value.strip())):
        raise click.BadParameter("give the width and height in pixels, such as 1920x1080")
    return int(match[1]), int(match[2])


def _person(_context: click.Context, _option: click.Parameter, value: str | None) -> int | str | None:
    if value is None or value.lower() == "all":
        return value and "all"
    if not re.fullmatch("[0-9]{1,6}", value):
        raise click.BadParameter("give a person's number, from 0, or all")
    return int(value)


def _number(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    if value is not None and math.isnan(value):
        raise click.BadParameter("give a number")
    return value


class FileName(click.ParamType):
    """A file to write, or a folder if "" is among the `suffixes`."""

    name = "file"

    def __init__(self, *suffixes: str) -> None:
        self._suffixes = suffixes

    def convert(self, value: Any, option: click.Parameter | None, context: click.Context | None) -> Path:
        path = Path(value)
        if "" in self._suffixes and (path.is_dir() or str(value).endswith(("/", os.sep))):
            return path
        if path.suffix.lower() not in self._suffixes or path.is_dir():
            self.fail(
                f"{value} is not a file name that ends in {' or '.join(filter(None, self._suffixes))}", option, context
            )
        return path


PICTURE = FileName(".png", ".jpg", ".jpeg")
PAGE = FileName(".html", ".htm")
PAGE_OR_FOLDER = FileName(".html", ".htm", "")
VIDEO = FileName(".mp4", ".m4v")
TABLE = FileName(".csv")
TABLE_OR_FOLDER = FileName(".csv", "")

force = click.option("--force", is_flag=True, help="Replace output files even if posecls did not write them.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object per input, one per line.")
jobs = click.option("--jobs", type=click.IntRange(1), metavar="N", help="Use at most N cores.  [default: all]")
person = click.option("--person", metavar="N|all", callback=_person, help="Whom to follow.  [default: the main person]")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster that shares the files.")
summary = click.option("--summary", type=TABLE, metavar="FILE.csv", help="Write a row per input.")


def reading(command: Any) -> Any:
    """The options that go to a `PoseReader`, by its own names."""
    for option in (
        click.option(
            "--cache/--no-cache",
            default=True,
            help="Keep and reuse the poses found in videos.  [default: on]",
        ),
        jobs,
        click.option("--size", metavar="WxH", callback=_size, help="Frame size of a landmark file that lacks it."),
        click.option(
            "--fps",
            type=click.FloatRange(0.1, 10_000),
            callback=_number,
            metavar="RATE",
            help="Frame rate of a landmark file that lacks it.",
        ),
    ):
        command = option(command)
    return command
