"""Grouping an athlete's workouts into sessions, since people film set by set."""

import math
import sqlite3

from posecls.log.tables import insert, update

SESSION_GAP_SECONDS = 30 * 60  # from the end of one recording to the start of the next


def regroup(tables: sqlite3.Connection, athlete: int, began: float = -math.inf, ended: float = math.inf) -> None:
    """Group anew, after a workout has come or gone between those Unix times. Sessions keep their ids where they can."""
    nearby = tables.execute(
        "SELECT * FROM sessions WHERE athlete = ? AND ended >= ? AND began <= ?",
        (athlete, began - SESSION_GAP_SECONDS, ended + SESSION_GAP_SECONDS),
    ).fetchall()
    first, last = min([began, *(row["began"] for row in nearby)]), max([ended, *(row["ended"] for row in nearby)])
    query = "SELECT id, session, began, ended FROM workouts WHERE athlete = ? AND began BETWEEN ? AND ? ORDER BY began"
    unused = {session["id"] for session in nearby}
    for group in _chains(tables.execute(query, (athlete, first, last)).fetchall()):
        span = {"began": group[0]["began"], "ended": max(workout["ended"] for workout in group)}
        if session := min(unused & {workout["session"] for workout in group}, default=None):
            unused.remove(session)
            update(tables, "sessions", session, **span)
        else:
            session = insert(tables, "sessions", athlete=athlete, **span)
        for workout in group:
            if workout["session"] != session:
                update(tables, "workouts", workout["id"], session=session)
    tables.executemany("DELETE FROM sessions WHERE id = ?", ([session] for session in unused))


def _chains(workouts: list[sqlite3.Row]) -> list[list[sqlite3.Row]]:
    groups: list[list[sqlite3.Row]] = []
    latest_end = -math.inf
    for workout in workouts:
        if workout["began"] - latest_end > SESSION_GAP_SECONDS:
            groups.append([])
        groups[-1].append(workout)
        latest_end = max(latest_end, workout["ended"])
    return groups
