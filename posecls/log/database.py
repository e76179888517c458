"""The log's SQLite file: where it is, its tables, and their versions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from posecls.core.errors import InputError, as_input_error

FOLDER_VARIABLE = "POSECLS_DATA_DIR"
# Each takes the file from its place in this list to the next version. A released one is never changed.
MIGRATIONS = [
    (
        """CREATE TABLE workouts (
            id INTEGER PRIMARY KEY AUTOINCREMENT, athlete TEXT NOT NULL, date TEXT NOT NULL, path TEXT, digest TEXT,
            person INTEGER, counted TEXT NOT NULL, UNIQUE (digest, athlete))""",
        "CREATE INDEX workouts_by_date ON workouts (athlete, date)",
        """CREATE TABLE corrections (
            id INTEGER PRIMARY KEY, workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE,
            kind TEXT NOT NULL, time REAL NOT NULL, value TEXT NOT NULL)""",
        "CREATE INDEX corrections_by_workout ON corrections (workout)",
        # The corrected sets and holds again, so that years of history need no JSON.
        """CREATE TABLE sets (
            workout INTEGER NOT NULL REFERENCES workouts ON DELETE CASCADE, exercise TEXT NOT NULL, reps INTEGER,
            seconds REAL NOT NULL, load_kg REAL, range_degrees REAL, out_seconds REAL, back_seconds REAL)""",
        "CREATE INDEX sets_by_workout ON sets (workout)",
    )
]


def default_file() -> Path:
    folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_path("posecls", appauthor=False)
    return Path(folder, "log.sqlite")


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block's changes are on the disk when it ends, or none is."""
    with as_input_error():
        if not path.exists():
            path.parent.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
    try:
        with closing(sqlite3.connect(path, timeout=30, isolation_level=None)) as connection, connection:
            connection.row_factory = sqlite3.Row
            connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA")
            outdated = _version(connection, path) < len(MIGRATIONS)
            connection.execute("BEGIN IMMEDIATE" if writing or outdated else "BEGIN")
            for version in range(_version(connection, path), len(MIGRATIONS)):
                for statement in (*MIGRATIONS[version], f"PRAGMA user_version = {version + 1}"):
                    connection.execute(statement)
            yield connection
    except sqlite3.Error as error:
        raise InputError(f"cannot use the log {path}: {error}") from error


def _version(connection: sqlite3.Connection, path: Path) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise InputError(f"the log {path} is from a newer posecls: upgrade to open it")
    return version
