"""An athlete's training over time."""

from typing import Any

from posecls.log.database import transaction
from posecls.log.store import Log

PAGE = 30  # workouts


def recent(log: Log, athlete: str, page: int = 0) -> tuple[list[dict[str, Any]], bool]:
    """A page of workouts from the newest on, each with its `id`, `date` and `totals`; and whether there are more."""
    with transaction(log.path) as tables:
        rows = tables.execute(
            "SELECT id, date FROM workouts WHERE athlete = ? ORDER BY date DESC, id DESC LIMIT ? OFFSET ?",
            (athlete, PAGE + 1, page * PAGE),
        ).fetchall()
        totals = "SELECT exercise, sum(reps), sum(seconds) FROM sets WHERE workout = ? GROUP BY 1 ORDER BY min(rowid)"
        workouts = [dict(row) | {"totals": tables.execute(totals, [row["id"]]).fetchall()} for row in rows[:PAGE]]
    return workouts, len(rows) > PAGE


def exercises_of(log: Log, athlete: str) -> list[str]:
    """The most often done first."""
    with transaction(log.path) as tables:
        query = "SELECT exercise FROM workouts JOIN sets ON workout = id WHERE athlete = ? GROUP BY 1 ORDER BY -count()"
        return [name for (name,) in tables.execute(query, [athlete])]


def progress(log: Log, athlete: str, exercise: str) -> list[dict[str, Any]]:
    """A row for each `day` on which it was done. Volume is repetitions times load."""
    with transaction(log.path) as tables:
        rows = tables.execute(
            """SELECT substr(date, 1, 10) AS day, sum(reps) AS reps, sum(reps * load_kg) AS volume_kg,
                sum(seconds) FILTER (WHERE reps IS NULL) AS held_seconds, avg(range_degrees) AS range_degrees,
                avg(out_seconds) AS out_seconds, avg(back_seconds) AS back_seconds
            FROM workouts JOIN sets ON workout = id WHERE athlete = ? AND exercise = ? GROUP BY day ORDER BY day""",
            (athlete, exercise),
        )
        return list(map(dict, rows))
