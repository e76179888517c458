"""An athlete's training over time, from the log's rows alone."""

from typing import Any, NamedTuple

from posecls.log.athletes import known_athlete
from posecls.log.database import transaction
from posecls.log.store import Log

PAGE = 30  # sessions
MOST_REPS_FOR_ESTIMATE = 12  # a longer set says more about endurance than about the heaviest single
# Reading each workout to find the damaged ones would take too long for a page of sessions.
_WORKOUTS = """SELECT id, date, input, proposal IS NOT NULL AS proposed,
    iif(json_valid(counted), json_type(counted, '$.fingerprint') IS NULL, true) OR julianday(date) IS NULL OR EXISTS (
        SELECT * FROM sets WHERE workout = workouts.id AND (
            NOT json_valid(details) OR typeof(load_kg) NOT IN ('real', 'null')
            OR reps != (SELECT count() FROM repetitions WHERE in_set = sets.id))
    ) AS damaged
    FROM workouts WHERE session = ? ORDER BY began, id"""
_TOTALS = """SELECT exercise, sum(reps), total(seconds), max(load_kg) FILTER (WHERE typeof(load_kg) = 'real')
    FROM workouts JOIN sets ON workout = workouts.id
    WHERE session = ? GROUP BY exercise, reps IS NULL ORDER BY min(began + start)"""
# The one-repetition maximum is estimated by Epley's formula. Adding 0 makes a number of a damaged value.
_PROGRESS = f"""SELECT min(began) AS began, workouts.id AS workout,
    sum(reps) AS reps, 0 + max(reps) AS best_set, 0 + max(load_kg) AS load_kg, sum(reps * load_kg) AS volume_kg,
    max(load_kg * iif(reps = 1, 1, 1 + reps / 30.0)) FILTER (WHERE reps <= {MOST_REPS_FOR_ESTIMATE}) AS one_rep_max_kg,
    0 + max(seconds) FILTER (WHERE reps IS NULL) AS longest_hold, avg(range_degrees) AS range_degrees,
    avg(out_seconds) AS out_seconds, avg(back_seconds) AS back_seconds
    FROM workouts JOIN sets ON workout = workouts.id WHERE athlete = ? AND exercise = ? GROUP BY session ORDER BY 1"""


class Session(NamedTuple):
    """`workouts` have an `id`, `date` and `input`, and may be `proposed` anew or `damaged`.

    `totals` has each exercise's name, repetitions, seconds and heaviest load.
    """

    id: int
    workouts: list[dict[str, Any]]
    totals: list[tuple[str, int | None, float, float | None]]


def find_athlete(log: Log, athlete: str) -> tuple[str, str]:
    """Return their name as the log spells it, and their unit."""
    with transaction(log.path) as tables:
        row = known_athlete(tables, athlete)
        return row["name"], row["unit"]


def workouts_in(log: Log, session: int) -> list[dict[str, Any]]:
    with transaction(log.path) as tables:
        return list(map(dict, tables.execute(_WORKOUTS, [session])))


def recent(log: Log, athlete: str, page: int = 0) -> tuple[list[Session], bool]:
    """Return a page of sessions from the newest on, and whether there are more."""
    with transaction(log.path) as tables:
        rows = tables.execute(
            "SELECT id FROM sessions WHERE athlete = ? ORDER BY ended DESC LIMIT ? OFFSET ?",
            (known_athlete(tables, athlete)["id"], PAGE + 1, page * PAGE),
        ).fetchall()
        sessions = []
        for (number,) in rows[:PAGE]:
            workouts, totals = tables.execute(_WORKOUTS, [number]), tables.execute(_TOTALS, [number])
            sessions.append(Session(number, list(map(dict, workouts)), list(map(tuple, totals))))
    return sessions, len(rows) > PAGE


def count_workouts(log: Log, *, athlete: str | None = None, session: int | None = None) -> int:
    """Count those of an `athlete`, or else of a `session`, damaged or not."""
    with transaction(log.path) as tables:
        column, owner = ("athlete", known_athlete(tables, athlete)["id"]) if athlete else ("session", session)
        return tables.execute(f"SELECT count() FROM workouts WHERE {column} = ?", [owner]).fetchone()[0]


def exercises_of(log: Log, athlete: str) -> list[str]:
    """List what they have done, the most often done first."""
    query = """SELECT exercise FROM workouts JOIN sets ON workout = workouts.id WHERE athlete = ?
        GROUP BY 1 ORDER BY -count()"""
    with transaction(log.path) as tables:
        return [name for (name,) in tables.execute(query, [known_athlete(tables, athlete)["id"]])]


def progress(log: Log, athlete: str, exercise: str) -> list[dict[str, Any]]:
    """Sum an exercise up for each session, with one `workout` that has it. Volume is repetitions times load."""
    with transaction(log.path) as tables:
        return list(map(dict, tables.execute(_PROGRESS, (known_athlete(tables, athlete)["id"], exercise))))
