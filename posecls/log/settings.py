"""What the app remembers between runs. It is kept in the log, as JSON by name."""

import json
import sqlite3
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from posecls.log.athletes import key_of
from posecls.log.database import transaction


def read_settings(log_file: Path) -> dict[str, Any]:
    with transaction(log_file) as tables:
        rows = tables.execute("SELECT name, value FROM settings WHERE json_valid(value) ORDER BY name")
        return {name: json.loads(value) for name, value in rows}


def write_settings(log_file: Path, changes: Mapping[str, Any]) -> None:
    """None removes a setting."""
    with transaction(log_file, writing=True) as tables:
        for name, value in changes.items():
            _write(tables, name, value)


def follow_athlete(tables: sqlite3.Connection, old: str, new: str | None) -> None:
    """If the app remembers an athlete who has been renamed or deleted, do the same there."""
    row = tables.execute("SELECT value FROM settings WHERE name = 'athlete' AND json_valid(value)").fetchone()
    if row and key_of(str(json.loads(row["value"]))) == key_of(old):
        _write(tables, "athlete", new)


def _write(tables: sqlite3.Connection, name: str, value: Any) -> None:
    if value is None:
        tables.execute("DELETE FROM settings WHERE name = ?", [name])
    else:
        tables.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))
