"""Taking in a file from the browser."""

import re
from pathlib import Path

from starlette.requests import ClientDisconnect, Request

from posecls.core.errors import InputError
from posecls.core.words import printable
from posecls.io.writing import written_whole


def file_name(text: str) -> str:
    """Keep of a name as much as a file can have on any system."""
    name = re.sub(r'[\\/:*?"<>|]', "_", printable(text)).strip(". ")
    return name.encode()[-200:].decode(errors="ignore").lstrip(". ") or "file"


async def receive_file(request: Request, folder: Path, max_bytes: int) -> Path:
    """Stream it to the disk, under its own name."""
    name = file_name(request.query_params.get("name", ""))
    too_large = InputError(f"{name} is above the limit of {max_bytes // 2**20:,} MB")
    if int(request.headers.get("content-length", 0)) > max_bytes:
        raise too_large
    try:
        with written_whole(folder / name) as scratch, scratch.open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > max_bytes:
                    raise too_large
                file.write(chunk)
    except ClientDisconnect as error:
        raise InputError(f"{name} did not arrive whole. Drop it again, and stay until it has been sent") from error
    return folder / name
