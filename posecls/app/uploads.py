"""Taking in a video from the browser."""

import re
from pathlib import Path

from starlette.requests import ClientDisconnect, Request

from posecls.app.studio import MAX_UPLOAD_BYTES
from posecls.core.errors import InputError
from posecls.core.words import printable
from posecls.io.writing import written_whole


async def receive_file(request: Request, folder: Path) -> Path:
    """Streamed to the disk, under its own name as far as a file can have that."""
    name = re.sub(r'[\\/:*?"<>|]', "_", printable(request.query_params.get("name", ""))).strip(". ")
    name = name.encode()[-200:].decode(errors="ignore") or "video"
    too_large = InputError(f"{name} is above the limit of {MAX_UPLOAD_BYTES // 2**30} GB")
    if int(request.headers.get("content-length", 0)) > MAX_UPLOAD_BYTES:
        raise too_large
    try:
        with written_whole(folder / name) as scratch, scratch.open("wb") as file:
            async for chunk in request.stream():
                if file.tell() + len(chunk) > MAX_UPLOAD_BYTES:
                    raise too_large
                file.write(chunk)
    except ClientDisconnect as error:
        raise InputError(f"{name} did not arrive whole") from error
    return folder / name
