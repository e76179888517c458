"""Starting the app on loopback."""

import os
import secrets
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, WebSocketRoute
from starlette.staticfiles import StaticFiles

from posecls.app.guard import Guard
from posecls.app.live import MAX_FRAME_BYTES, watch
from posecls.app.pages import ROUTES, show_error
from posecls.app.studio import Studio
from posecls.core.errors import InputError
from posecls.log.store import Log


@contextmanager
def prepared(port: int) -> Iterator[tuple[str, Studio, Callable[[], None], uvicorn.Server]]:
    """The address, what the app works with, a function that serves until it is stopped, and the server."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"cannot use port {port}: {os.strerror(error.errno or 0)}") from error
    port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
    # The folder is this user's alone, and goes when the app stops.
    with (
        listener,
        tempfile.TemporaryDirectory(prefix="posecls-") as folder,
        closing(Studio(Log(), Path(folder))) as studio,
    ):
        static = StaticFiles(packages=[("posecls.app", "static"), ("posecls.reports", "static")])
        routes = [*ROUTES, WebSocketRoute("/watch", watch), Mount("/static", static)]
        app = Starlette(routes=[Mount(f"/{token}", routes=routes)], exception_handlers={InputError: show_error})
        app.state.studio, app.state.root = studio, f"/{token}/"
        config = uvicorn.Config(
            Guard(app, port, token),
            lifespan="off",
            log_level="warning",
            proxy_headers=False,
            ws_max_size=MAX_FRAME_BYTES,
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=20,
        )
        server = uvicorn.Server(config)
        yield f"http://127.0.0.1:{port}/{token}/", studio, lambda: server.run([listener]), server


def serve(port: int, announce: Callable[[str], None], *, browser: bool) -> None:
    with prepared(port) as (address, studio, run, _):
        announce(address)
        if browser:
            # Through a file, since every user can read the arguments that a browser was started with.
            door = studio.folder / "open.html"
            door.write_text(f'<meta http-equiv="refresh" content="0; url={address}">', "utf-8")
            threading.Thread(target=webbrowser.open, args=[door.as_uri()], daemon=True).start()
        run()
