"""Athletes' names, and their rows."""

import sqlite3
import unicodedata

from posecls.core.errors import InputError
from posecls.core.words import JOINERS, printable
from posecls.log.tables import insert

DEFAULT_ATHLETE = "me"
MAX_NAME_LETTERS = 60


def athlete_name(text: str | None) -> str:
    """Tidy a name as it was typed. A blank one is refused, so that a slip never stands for the default athlete."""
    name = DEFAULT_ATHLETE if text is None else printable(" ".join(unicodedata.normalize("NFC", text).split()))
    if not name.strip(f" {JOINERS}") or len(name) > MAX_NAME_LETTERS:
        raise InputError(f"an athlete's name needs from 1 to {MAX_NAME_LETTERS} letters")
    return name


def key_of(name: str) -> str:
    """Reduce a name to what its spellings share, by Unicode's canonical caseless matching."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def find_athlete(tables: sqlite3.Connection, name: str) -> int | None:
    row = tables.execute("SELECT id FROM athletes WHERE key = ?", [key_of(name)]).fetchone()
    return row["id"] if row else None


def find_or_add_athlete(tables: sqlite3.Connection, name: str, unit: str = "kg") -> int:
    return find_athlete(tables, name) or insert(tables, "athletes", name=name, key=key_of(name), unit=unit)


def athlete_names(tables: sqlite3.Connection) -> list[str]:
    return [name for (name,) in tables.execute("SELECT name FROM athletes ORDER BY name")]


def known_athlete(tables: sqlite3.Connection, name: str) -> sqlite3.Row:
    if row := tables.execute("SELECT * FROM athletes WHERE key = ?", [key_of(name)]).fetchone():
        return row
    raise InputError(f"the log has no athlete {name!r}; it has {', '.join(athlete_names(tables)) or 'no one'}")


def forget_if_unused(tables: sqlite3.Connection, athlete: int) -> None:
    query = "DELETE FROM athletes WHERE id = :id AND NOT EXISTS (SELECT * FROM workouts WHERE athlete = :id)"
    tables.execute(query, {"id": athlete})
