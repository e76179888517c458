"""`classify` on a camera or stream."""

from contextlib import closing, suppress
from typing import Any

from posecls.cli.console import print_result, say
from posecls.jobs import ClassifyJob
from posecls.live import LiveCounter
from posecls.media.camera import LiveSource
from posecls.reports.text import clock, printable
from posecls.workout import Workout


def watch(name: str, job: ClassifyJob, *, as_json: bool) -> Workout:
    """Print each repetition as it ends, until the source does or Ctrl-C is pressed."""
    counter = LiveCounter(job.samples, job.exercise, job.person)

    def describe(event: dict[str, Any]) -> str:
        who = f"person {event['person']}: " * (job.person == "all")
        note = ", shallow" * event["shallow"]
        what = f"{who}{printable(event['exercise'])} {event['count']}"
        return f"{clock(event['time'])}  {what}  ({event['end'] - event['start']:.1f} s{note})"

    with closing(LiveSource(name)) as source, suppress(KeyboardInterrupt):
        say("Watching. Press Ctrl-C for the summary.")
        for event in counter.watch(source.frames()):
            print_result(event.to_dict(), describe, as_json=as_json)
    return counter.workout(name)
