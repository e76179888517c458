"""The log's tables. Ids are never used twice."""

import sqlite3

VERSION = 2
_STATEMENTS = (
    # The key is the name without its letter case.
    """CREATE TABLE athletes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE,
        unit TEXT NOT NULL DEFAULT 'kg')""",
    # Here and in workouts, `began` and `ended` are Unix times.
    """CREATE TABLE sessions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, athlete INTEGER NOT NULL REFERENCES athletes ON DELETE CASCADE,
        began REAL NOT NULL, ended REAL NOT NULL)""",
    "CREATE INDEX sessions_by_time ON sessions (athlete, ended)",
    # `counted` describes the count that the sets came from, and `proposal` is a later one. Both are JSON.
    """CREATE TABLE workouts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, athlete INTEGER NOT NULL REFERENCES athletes ON DELETE CASCADE,
        session INTEGER, date TEXT NOT NULL, began REAL NOT NULL, ended REAL NOT NULL, input TEXT NOT NULL,
        path TEXT, digest TEXT, counted TEXT NOT NULL, proposal TEXT)""",
    "CREATE INDEX workouts_by_time ON workouts (athlete, began, date)",
    "CREATE INDEX workouts_by_session ON workouts (session)",
    "CREATE INDEX workouts_by_video ON workouts (digest)",
    # A hold has no `reps`. The count and the means are kept here too, so that years of history need no other table.
    """CREATE TABLE sets (
        id INTEGER PRIMARY KEY AUTOINCREMENT, workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE,
        exercise TEXT NOT NULL, start REAL NOT NULL, seconds REAL NOT NULL, reps INTEGER, load_kg REAL,
        range_degrees REAL, out_seconds REAL, back_seconds REAL, note TEXT NOT NULL, details TEXT NOT NULL)""",
    "CREATE INDEX sets_by_workout ON sets (workout, exercise)",
    """CREATE TABLE repetitions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, in_set INTEGER NOT NULL REFERENCES sets ON DELETE CASCADE,
        start REAL NOT NULL, turn REAL NOT NULL, end REAL NOT NULL, turn_seconds REAL, slowdown REAL NOT NULL,
        side TEXT, start_degrees INTEGER, turn_degrees INTEGER, left_range_degrees INTEGER, right_range_degrees INTEGER,
        added INTEGER NOT NULL, fault_details TEXT NOT NULL)""",
    "CREATE INDEX repetitions_by_set ON repetitions (in_set)",
    # Undoing one removes the sets that it `made` and puts back those that it `replaced`, and `counted` if it has one.
    """CREATE TABLE corrections (
        id INTEGER PRIMARY KEY AUTOINCREMENT, workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE,
        replaced TEXT NOT NULL, made TEXT NOT NULL, counted TEXT)""",
    "CREATE INDEX corrections_by_workout ON corrections (workout)",
    "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
)


def create_tables(tables: sqlite3.Connection) -> None:
    for statement in _STATEMENTS:
        tables.execute(statement)


def insert(tables: sqlite3.Connection, table: str, **values: object) -> int:
    """Add a row, and return its id."""
    query = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
    return tables.execute(query, list(values.values())).lastrowid or 0


def update(tables: sqlite3.Connection, table: str, row_id: int, **values: object) -> None:
    assignments = ", ".join(f"{name} = ?" for name in values)
    tables.execute(f"UPDATE {table} SET {assignments} WHERE id = ?", [*values.values(), row_id])
