"""Results go to standard output; messages and progress to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import click

from posecls.reports.text import printable


def say(message: str) -> None:
    click.echo(printable(message), sys.stderr)


def fail(message: str) -> None:
    say(f"posecls: {message}")


def print_result(result: dict[str, Any], describe: Callable[[dict[str, Any]], str], *, as_json: bool) -> None:
    if "error" in result:
        fail(result["error"])
    if as_json:
        click.echo(json.dumps(result, allow_nan=False), sys.stdout)
    elif "error" not in result:
        click.echo(describe(result), sys.stdout)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, float], None] | None]:
    """Yields a function of what is done and the total, or None where no one is watching."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
    )
    # Results are printed above the bar if they share its terminal, and must not be diverted if they do not.
    console = Console(stderr=True, soft_wrap=True)
    with progress.Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task(printable(title), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total or None)
