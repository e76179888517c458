"""When a video says that it was filmed. Each maker means something else by its tags."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from posecls.media.container import open_file

YEARS = range(2000, 2100)  # a camera with no clock says 1904 or 1970
_GOPRO_FIRMWARE = re.compile(r"H(D\d|\d\d)\.\d\d\.")
_GOPRO_WITH_ZONES = re.compile(r"H(2[2-9]|[3-9]\d)\.")  # from the HERO11 on


def recorded_at(path: Path, seconds: float) -> datetime | None:
    """Return the start of a recording that lasts so many `seconds`, with the time zone where it has one."""
    with open_file(path) as container:
        tags = container.metadata
        writers = [stream.metadata.get(key, "") for stream in container.streams for key in ("handler_name", "encoder")]
    if date := _read_date(tags.get("com.apple.quicktime.creationdate", "")):
        return date
    if not (date := _read_date(tags.get("creation_time", ""))):
        return None
    firmware = tags.get("firmware", "")
    is_gopro = _GOPRO_FIRMWARE.match(firmware) or "gopro" in " ".join(writers).lower()
    if is_gopro and not _GOPRO_WITH_ZONES.match(firmware):
        date = date.replace(tzinfo=None)  # its clock's local time, written as if it were UTC
    elif any(key.startswith("com.android.") for key in tags):
        date -= timedelta(seconds=round(seconds))  # Android writes the header, and its time, on stopping
    return date if date.utcoffset() else date.astimezone()


def _read_date(tag: str) -> datetime | None:
    """FFmpeg joins the values of a tag that a file has twice with a semicolon."""
    for text in tag.split(";"):
        with suppress(ValueError):
            if (date := datetime.fromisoformat(text.strip())).year in YEARS:
                return date if date.tzinfo else date.astimezone()
    return None
