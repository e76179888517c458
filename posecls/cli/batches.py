"""Running a command's task over its inputs, with a sign of progress."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

import click

from posecls.cli.console import in_options, progress_bar, say
from posecls.core.cores import usable_cores
from posecls.io.output_names import OutputNames
from posecls.workflows.batch import Outcome, attempt, run_batch

LOG_SECONDS = 15  # between lines of progress where there is no terminal to draw a bar on


def output_names(target: Path, names: Sequence[str], suffix: str) -> OutputNames:
    """A name that ends in .csv is one input's file. Any other is a folder, which gets a file for each."""
    if target.is_dir() or target.suffix.lower() != ".csv":
        return OutputNames.for_inputs(target, [Path(os.path.abspath(name)) for name in names], suffix)
    if len(names) > 1:
        raise click.UsageError(f"With several inputs, name a folder in place of {target}: it gets a CSV for each.")
    return OutputNames(target)


def outcomes(task: Any, names: Sequence[str], scheduler: str | None = None) -> Iterator[Outcome[Any]]:
    """A single input gets every core; several get a core each."""
    for outcome in _alone(task, names[0]) if len(names) == 1 and not scheduler else _batch(task, names, scheduler):
        yield replace(outcome, error=outcome.error and in_options(outcome.error))


def _alone(task: Any, name: str) -> list[Outcome[Any]]:
    with progress_bar(name) as progress:
        return [attempt(partial(task, progress=progress), name)]


def _batch(task: Any, names: Sequence[str], scheduler: str | None) -> Iterator[Outcome[Any]]:
    cores = usable_cores(task.reader.jobs)
    each = replace(task, reader=replace(task.reader, jobs=1 if scheduler else max(cores // len(names), 1)))
    began = logged = monotonic()
    with progress_bar(f"{len(names)} inputs") as progress:
        for done, outcome in enumerate(run_batch(each, names, cores, scheduler), 1):
            yield outcome
            if progress:
                progress(done, len(names))
            elif (now := monotonic()) - logged >= LOG_SECONDS:
                logged = now
                say(f"{done} of {len(names)} done, about {(now - began) / done * (len(names) - done):.0f} s left")
