"""What `classify --log` does with each result."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from posecls.cli.console import say
from posecls.core.errors import InputError
from posecls.core.results import Workout
from posecls.io.inputs import is_live
from posecls.log.athletes import athlete_name
from posecls.log.entries import Entry
from posecls.log.live import LiveRecord
from posecls.log.store import Log
from posecls.reports.workout_text import headline
from posecls.workflows.batch import Outcome


class Keeper:
    """Raises at once, before any counting, if the log or the name cannot be used."""

    def __init__(self, athlete: str | None, person: int | None, exercise: Sequence[str]) -> None:
        self._log, self._athlete, self._person, self._exercise = Log(), athlete_name(athlete), person, exercise
        self._log.athletes()
        self._live = LiveRecord(self._log, self._athlete, person)

    def keep_so_far(self, announced: Workout) -> None:
        """A log that fails for a moment must not end a live count."""
        try:
            self._live.update(announced)
        except InputError as error:
            say(f"Not kept yet: {error}")

    def keep(self, outcome: Outcome[Any]) -> Outcome[Any]:
        if not isinstance(workout := outcome.result, Workout):
            return outcome
        try:
            if is_live(outcome.input):
                entry = self._live.finish(workout)
            else:
                entry = self._log.keep(workout, self._athlete, person=self._person, exercise=self._exercise)
        except InputError as error:
            return replace(outcome, error=str(error))
        say(_describe(entry) if entry else "Nothing was kept.")
        return outcome


def _describe(entry: Entry) -> str:
    which = f"workout {entry.id} of {entry.athlete}"
    if entry.proposal:
        take = f"To take the new count, run: posecls log --workout {entry.id} --recount take"
        return f"Left {which} as it was: {headline(entry.workout)}. {take}"
    return f"Kept as {which}, with its corrections." if entry.corrections else f"Kept as {which}."
