"""Running a command's job over its inputs, and printing as it goes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

import click

from posecls.batch import Result, attempt, run_batch
from posecls.cli.console import progress_bar, say
from posecls.cores import usable_cores
from posecls.jobs import OutputNames

LOG_SECONDS = 15  # between lines of progress where there is no terminal to draw a bar on


def output_names(target: Path, names: Sequence[str], suffix: str) -> OutputNames:
    """A name that ends in .csv is one input's file. Any other is a folder, which gets a file for each."""
    if target.is_dir() or target.suffix.lower() != ".csv":
        return OutputNames.for_inputs(target, names, suffix)
    if len(names) > 1:
        raise click.UsageError(f"With several inputs, name a folder in place of {target}: it gets a CSV for each.")
    return OutputNames(target)


def results(
    job: Any, names: Sequence[str], scheduler: str | None, alone: Callable[..., Result], *, bar: bool = True
) -> Iterator[Result]:
    """A single input gets every core, through `alone(name, progress)`; several get a core each."""
    if len(names) == 1 and not scheduler:
        with progress_bar(names[0]) if bar else nullcontext() as progress:
            result = attempt(lambda name: alone(name, progress), names[0])
        yield result
        return
    cores = usable_cores(job.reader.jobs)
    each = replace(job, reader=replace(job.reader, jobs=1 if scheduler else max(cores // len(names), 1)))
    began = logged = monotonic()
    with progress_bar(f"{len(names)} inputs") as progress:
        for done, result in enumerate(run_batch(each, names, cores, scheduler), 1):
            yield result
            if progress:
                progress(done, len(names))
            elif (now := monotonic()) - logged >= LOG_SECONDS:
                logged = now
                say(f"{done} of {len(names)} done, about {(now - began) / done * (len(names) - done):.0f} s left")
