"""Dates as people type them, and as the log keeps them."""

import re
from datetime import datetime

from posecls.core.errors import InputError

FIRST_YEAR, LAST_YEAR = 1990, 2100  # FIT has no earlier dates
_ISO_START = re.compile(r"\d{4}-\d\d-\d\d")


def checked_date(date: datetime) -> datetime:
    """Cut it to the second. One without a time zone is in this computer's."""
    if not FIRST_YEAR <= date.year <= LAST_YEAR:
        raise InputError(f"a date must be from {FIRST_YEAR} to {LAST_YEAR}, not in {date.year}")
    return (date if date.tzinfo else date.astimezone()).replace(microsecond=0)


def read_date(text: str, before: datetime) -> datetime:
    """Read a date such as 2026-03-01 18:30. The time of day and the time zone are as `before`, unless given."""
    text = text.strip()
    try:
        date = datetime.fromisoformat(text)
    except ValueError:
        date = datetime.min
    if not _ISO_START.match(text) or not FIRST_YEAR <= date.year <= LAST_YEAR:
        raise InputError(f"a date is like 2026-03-01 or 2026-03-01 18:30, from {FIRST_YEAR} on, not {text[:30]!r}")
    if _ISO_START.fullmatch(text):
        date = datetime.combine(date, before.time())
    # At home, the new date may be in summer time. Elsewhere only the offset is known.
    at_home = before.utcoffset() == before.astimezone().utcoffset()
    return checked_date(date if date.tzinfo or at_home else date.replace(tzinfo=before.tzinfo))
