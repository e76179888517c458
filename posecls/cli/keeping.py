"""What `classify --log` does with each result."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, Any

from posecls.cli.console import say

if TYPE_CHECKING:
    from posecls.workflows.batch import Outcome


def keeper(athlete: str | None, person: int | None) -> Callable[[Outcome[Any]], Outcome[Any]]:
    """Raises now, before any counting, if the log or the name cannot be used."""
    from posecls.core.errors import InputError
    from posecls.core.results import Workout
    from posecls.io.inputs import is_live
    from posecls.log.store import Log, athlete_name

    log, name, began = Log(), athlete_name(athlete), datetime.now()
    log.athletes()

    def keep(outcome: Outcome[Any]) -> Outcome[Any]:
        if not isinstance(workout := outcome.result, Workout):
            return outcome
        live = is_live(outcome.input)
        try:
            # A stream's address may hold a password.
            entry = log.keep(
                replace(workout, input="") if live else workout, name, date=began if live else None, person=person
            )
        except InputError as error:
            return replace(outcome, error=str(error))
        say(f"Kept as workout {entry.id} of {entry.athlete}{', with its corrections' * bool(entry.corrections)}.")
        return outcome

    return keep
