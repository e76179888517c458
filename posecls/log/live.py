"""Keeping a live workout as it goes, so that a kill or a power cut loses no repetition that was announced."""

from __future__ import annotations

from dataclasses import replace
from datetime import datetime

from posecls.core.results import Workout
from posecls.log.athletes import athlete_name
from posecls.log.database import transaction
from posecls.log.dates import checked_date
from posecls.log.documents import count_document
from posecls.log.entries import Entry
from posecls.log.record import MissingWorkoutError, Record, Source
from posecls.log.store import Log

HOLD_STEP_SECONDS = 2.0  # a hold that goes on is written again after this long
SURE_REPETITIONS = 3  # fewer may have been getting into position


class LiveRecord:
    """The workout enters the log with its first set or hold. Corrections that are made to it meanwhile stay."""

    def __init__(self, log: Log, athlete: str | None, person: int | None = None) -> None:
        self._log, self._athlete, self._person = log, athlete_name(athlete), person
        self._began = checked_date(datetime.now())
        self._number: int | None = None
        self._announced = Workout("", 0, (), ())

    def update(self, announced: Workout) -> None:
        """Take all that has been announced so far, and write it if there is more than before."""
        before = self._announced
        held = announced.holds and before.holds and announced.holds[-1].end - before.holds[-1].end >= HOLD_STEP_SECONDS
        if held or announced.sets != before.sets or len(announced.holds) != len(before.holds):
            self._announced = announced
            self._write(announced)

    def finish(self, judged: Workout) -> Entry | None:
        """Write the workout as judged with hindsight. Return None if it holds nothing, or has been deleted.

        Hindsight follows one person, so a whole set that was announced and that it lacks is kept too.
        """
        lacking = [
            announced
            for announced in self._announced.sets
            if announced.count >= SURE_REPETITIONS
            and not any(part.start < announced.end and announced.start < part.end for part in judged.parts())
        ]
        return self._write(replace(judged, sets=(*judged.sets, *lacking)), final=True)

    def _write(self, workout: Workout, *, final: bool = False) -> Entry | None:
        count = count_document(workout.to_dict(), self._person, ())
        if self._number is None and not count["parts"]:
            return None
        with transaction(self._log.path, writing=True) as tables:
            if self._number is None:
                # A stream's address may hold a password, so it has no name here.
                record = Record.create(tables, self._athlete, self._began, count, Source())
            else:
                record = Record(tables, self._number)
            try:
                record.refresh(count)
            except MissingWorkoutError:
                return None
            entry = record.read()
            if final and not entry.parts() and not entry.corrections:
                record.delete()
                return None
        self._number = entry.id
        return entry
