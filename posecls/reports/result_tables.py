"""The tables that sum up a run of `classify`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from posecls.core.results import REP_COLUMNS, PhotoLabel, Workout
from posecls.core.types import PathLike
from posecls.core.words import plural
from posecls.io.tables import write_rows
from posecls.reports.text import table
from posecls.reports.workout_text import amount
from posecls.workflows.batch import Outcome

SUMMARY_COLUMNS = ["input", "found", "count", "seconds", "note"]


class ResultTables:
    def __init__(self, *, keep_reps: bool) -> None:
        self.failures = 0
        self._keep_reps = keep_reps
        self._inputs: list[list[Any]] = []
        self._reps: list[list[Any]] = []
        self._pages: list[Path | None] = []
        self._counts: Counter[str] = Counter()
        self._held: defaultdict[str, float] = defaultdict(float)

    def add(self, outcome: Outcome[Workout | PhotoLabel], page: Path | None = None) -> None:
        self._pages.append(page if isinstance(outcome.result, Workout) and not outcome.error else None)
        self.failures += outcome.error is not None
        result = outcome.result
        if isinstance(result, Workout):
            found = [f"{one.exercise} × {one.count}" for one in result.sets]
            found += [f"{hold.pose} {hold.end - hold.start:.0f} s" for hold in result.holds]
            for exercise_set in result.sets:
                self._counts[exercise_set.exercise] += exercise_set.count
            for hold in result.holds:
                self._held[hold.pose] += hold.end - hold.start
            note = " ".join(filter(None, [*result.warnings, result.advice, outcome.error]))
            self._inputs.append([outcome.input, ", ".join(found), result.count, round(result.seconds, 3), note])
            self._reps += [[outcome.input, *row] for row in result.rep_rows()] if self._keep_reps else []
        else:
            what, why = (result.pose, result.advice) if result else ("failed", outcome.error)
            self._inputs.append([outcome.input, what, None, None, why])

    def write(self, summary: PathLike | None, reps: PathLike | None, index: Path | None = None) -> None:
        if index:
            from posecls.reports.page import write_index

            rows = [dict(zip(SUMMARY_COLUMNS, row, strict=True)) for row in self._inputs]
            totals = [amount(name, count, 0) for name, count in self._counts.most_common()]
            totals += [amount(name, None, seconds) for name, seconds in self._held.items()]
            write_index(index, zip(self._pages, rows, strict=True), totals, self.failures)
        if summary:
            write_rows(summary, [SUMMARY_COLUMNS, *self._inputs])
        if reps:
            write_rows(reps, [["input", *REP_COLUMNS], *self._reps])

    def describe(self) -> str:
        rows = [[name, found or "nothing", "" if count is None else count] for name, found, count, *_ in self._inputs]
        total = sum(row[2] or 0 for row in self._inputs)
        head = f"{plural(len(rows), 'input')}, {plural(total, 'repetition')}" + f", {self.failures} failed" * bool(
            self.failures
        )
        return f"\n{head}\n{table([SUMMARY_COLUMNS[:3], *rows], 2)}"
