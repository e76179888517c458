"""Results go to standard output; messages and progress to standard error."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

from posecls.core.words import printable

if TYPE_CHECKING:
    from posecls.workflows.batch import Outcome


def say(message: str) -> None:
    click.echo(printable(message), sys.stderr)


def fail(message: str) -> None:
    say(f"posecls: {in_options(message)}")


def in_options(message: str) -> str:
    """The library names its arguments, as in `fps=RATE`. Here they are options, as in --fps RATE."""

    def as_option(argument: re.Match[str]) -> str:
        return f"--{argument[1]}" + {"True": "", "(W, H)": " WxH"}.get(argument[2], f" {argument[2]}")

    return re.sub(r"`([a-z]+)=(True|\(W, H\)|[A-Z]+)`", as_option, message)


def print_json(result: dict[str, Any]) -> None:
    click.echo(json.dumps(result, allow_nan=False), sys.stdout)


def print_outcome(outcome: Outcome[Any], describe: Callable[[Any], str], *, as_json: bool) -> None:
    if as_json:
        found = outcome.result.to_dict() if outcome.result else {}
        print_json({"input": outcome.input} | found | ({"error": outcome.error} if outcome.error else {}))
    elif outcome.result:
        click.echo(describe(outcome.result), sys.stdout)
    if outcome.error:
        fail(outcome.error)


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
