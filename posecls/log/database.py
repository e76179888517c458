"""The log's SQLite file: where it is, how it is opened, and how an older one is brought up to date."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import platformdirs

from posecls.core.errors import InputError, as_input_error
from posecls.io.writing import written_whole
from posecls.log.tables import VERSION, create_tables
from posecls.log.version_1 import migrate_version_1

FOLDER_VARIABLE = "POSECLS_DATA_DIR"
WAIT_SECONDS = 300  # for another program's write, which may be the migration of years of workouts
# On macOS, only fullfsync makes the drive itself write.
_SETTINGS = "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON"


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
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS, isolation_level=None)) as tables, tables:
            tables.row_factory = sqlite3.Row
            tables.text_factory = lambda text: text.decode(errors="replace")  # one damaged row must not fail a query
            tables.executescript(_SETTINGS)
            if _version(tables, path) < VERSION:
                _bring_up_to_date(tables, path)
            tables.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield tables
    except sqlite3.Error as error:
        raise InputError(f"cannot use the log {path}: {error}") from error


def _bring_up_to_date(tables: sqlite3.Connection, path: Path) -> None:
    old_copy = path.with_name(f"{path.name}.version-1")
    with tables:
        tables.execute("BEGIN IMMEDIATE")
        version = _version(tables, path)  # another program may have been first
        if version == 0:
            create_tables(tables)
        elif version == 1:
            _copy(path, old_copy)
            migrate_version_1(tables)
        tables.execute(f"PRAGMA user_version = {VERSION}")
    old_copy.unlink(missing_ok=True)


def _copy(path: Path, target: Path) -> None:
    """Copy through SQLite, since closing any other handle to its file would drop this process's locks."""
    with as_input_error(), written_whole(target) as scratch:
        scratch.touch()
        shutil.copymode(path, scratch)
        with closing(sqlite3.connect(path)) as source, closing(sqlite3.connect(scratch)) as copy:
            source.backup(copy)


def _version(tables: sqlite3.Connection, path: Path) -> int:
    version: int = tables.execute("PRAGMA user_version").fetchone()[0]
    if version > VERSION:
        raise InputError(f"the log {path} is from a newer posecls: upgrade to open it")
    return version
