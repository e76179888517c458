"""`classify` on a camera or stream."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any

import click

from posecls.cli.console import print_json, say
from posecls.core.words import clock, printable

if TYPE_CHECKING:
    from posecls.cli.keeping import Keeper
    from posecls.cli.tasks import ClassifyTask
    from posecls.media.video import Frame
    from posecls.workflows.batch import Outcome
    from posecls.workflows.live import RepEvent


def watch(address: str, task: ClassifyTask, keeper: Keeper | None, *, as_json: bool) -> Outcome[Any]:
    """Print each repetition as it ends, until the source does or Ctrl-C is pressed."""
    from posecls.media.camera import LiveSource
    from posecls.workflows.batch import attempt
    from posecls.workflows.live import LiveCounter

    def run(name: str) -> Outcome[Any]:
        counter = LiveCounter(task.samples, person=task.person, **vars(task.request))

        def keep_so_far() -> None:
            if keeper:
                keeper.keep_so_far(counter.announced())

        def frames_of(source: LiveSource) -> Iterator[Frame]:
            for frame in source.frames():
                keep_so_far()  # a hold has no events
                yield frame

        with closing(LiveSource(name)) as source, suppress(KeyboardInterrupt):
            say("Watching. Press Ctrl-C for the summary.")
            for event in counter.watch(frames_of(source)):
                keep_so_far()
                if as_json:
                    print_json(event.to_dict())
                else:
                    click.echo(_describe(event, numbered=task.person == "all"))
        return task.finish(name, counter.workout(name, dropouts=source.dropouts, stopped=source.stopped))

    return attempt(run, address)


def _describe(event: RepEvent, *, numbered: bool) -> str:
    what = f"person {event.person}: " * numbered + f"{printable(event.exercise)} {event.count}"
    faults = "".join(f"  {printable(f'{fault.name}: {fault.cue}')}" for fault in event.rep.faults)
    return f"{clock(event.time)}  {what}  ({event.rep.end - event.rep.start:.1f} s){faults}"
