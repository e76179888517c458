"""Starting the app on loopback, or opening the one that is running."""

import json
import os
import secrets
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import uvicorn
from filelock import FileLock, Timeout
from starlette.applications import Starlette
from starlette.routing import Mount

from posecls.app.door import Entrance
from posecls.app.guard import Guard
from posecls.app.pages.poses import Workbench
from posecls.app.routes import routes
from posecls.app.scratch import scratch_folder
from posecls.app.studio import Studio
from posecls.app.watching import MAX_FRAME_BYTES
from posecls.app.web import show_error
from posecls.core.errors import InputError
from posecls.io.writing import written_whole
from posecls.log.settings import read_settings, write_settings
from posecls.log.store import Log

WAIT_SECONDS = 10.0  # for an app that is just starting or stopping, and for the browser to be told
_LOOPBACK = "127.0.0.1"


class Prepared(NamedTuple):
    """`run` serves until the `server` is stopped."""

    entrance: Entrance
    run: Callable[[], None]
    server: uvicorn.Server
    studio: Studio


@contextmanager
def prepared(port: int = 0) -> Iterator[Prepared]:
    """Without a `port`, use that of the last run if it is free."""
    log = Log()
    with _listen(port, log) as listener, scratch_folder() as folder, closing(Studio(log, folder)) as studio:
        port, token, door = listener.getsockname()[1], secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        write_settings(log.path, {"port": port})
        app = Starlette(routes=[Mount(f"/{token}", routes=routes())], exception_handlers={InputError: show_error})
        app.state.studio, app.state.workbench, app.state.root = studio, Workbench(), f"/{token}/"
        config = uvicorn.Config(
            Guard(app, port, token, door),
            lifespan="off",
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MAX_FRAME_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=20,
        )
        server, origin, file = uvicorn.Server(config), f"http://{_LOOPBACK}:{port}", folder / "open.html"
        file.write_text(f'<meta http-equiv="refresh" content="0; url={origin}/{token}/">', "utf-8")
        entrance = Entrance(f"{origin}/{token}/", f"{origin}/{door}", str(file))
        yield Prepared(entrance, lambda: server.run([listener]), server, studio)


def serve(port: int, announce: Callable[[str], None], *, browser: bool) -> bool:
    """Serve until stopped, and return True. If this log has an app already, open that one and return False."""
    log = Log()
    log.athletes()
    note, lock = log.path.with_name("app.json"), FileLock(log.path.with_name("app.lock"), mode=0o600)
    if running := _running_or_locked(note, lock):
        announce(running.address)
        if browser:
            running.open().join(WAIT_SECONDS)
        return False
    try:
        note.unlink(missing_ok=True)
        with prepared(port) as app:
            with written_whole(note) as scratch:
                scratch.touch(0o600)
                scratch.write_text(json.dumps(app.entrance), "utf-8")
            announce(app.entrance.address)
            if browser:
                app.entrance.open()
            app.run()
    finally:
        note.unlink(missing_ok=True)
        lock.release()
    return True


def _running_or_locked(note: Path, lock: FileLock) -> Entrance | None:
    """Return the entrance of the app that has the `lock`, or else take the lock."""
    deadline = time.monotonic() + WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(Timeout):
            lock.acquire(timeout=0.2)
            return None
        with suppress(FileNotFoundError):
            return Entrance(*json.loads(note.read_text("utf-8")))
    raise InputError("another posecls app is running, and has not said where: stop it, and try again")


def _listen(port: int, log: Log) -> socket.socket:
    if not port and (last := read_settings(log.path).get("port")):
        with suppress(OSError):
            return socket.create_server((_LOOPBACK, last))
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise InputError(f"cannot use port {port}: {os.strerror(error.errno or 0)}") from error
