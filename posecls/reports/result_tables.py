"""The tables that sum up a run of `classify`."""

from typing import Any

from posecls.files import PathLike
from posecls.formats.tables import write_rows
from posecls.reports.text import plural, table
from posecls.workout import REP_COLUMNS, rep_rows

SUMMARY_COLUMNS = ["input", "found", "count", "seconds", "note"]


class ResultTables:
    def __init__(self, *, keep_reps: bool) -> None:
        self.failures = 0
        self._keep_reps = keep_reps
        self._inputs: list[list[Any]] = []
        self._reps: list[list[Any]] = []

    def add(self, result: dict[str, Any]) -> None:
        self.failures += "error" in result
        found = [f"{one['exercise']} × {one['count']}" for one in result.get("sets", [])]
        found += [f"{hold['pose']} {hold['end'] - hold['start']:.0f} s" for hold in result.get("holds", [])]
        what = "failed" if "error" in result else result.get("pose") or ", ".join(found)
        note = result.get("error") or ("cut off" if result.get("cut_off") else result.get("advice"))
        self._inputs.append([result["input"], what, result.get("count"), result.get("seconds"), note])
        if self._keep_reps:
            self._reps += [[result["input"], *(row[key] for key in REP_COLUMNS)] for row in rep_rows(result)]

    def write(self, summary: PathLike | None, reps: PathLike | None) -> None:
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
