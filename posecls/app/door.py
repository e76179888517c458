"""Opening the app in a browser without showing its token, since every user can read a browser's arguments."""

import os
import threading
import webbrowser
from pathlib import Path
from typing import NamedTuple

SOCKET_TABLE = Path("/proc/net/tcp")
_OWNER_COLUMN = 7


class Entrance(NamedTuple):
    """The app's `address`, a `door` to it that opens only to this user, and a `file` with it that only they read."""

    address: str
    door: str
    file: str

    def open(self) -> threading.Thread:
        # A browser in a Snap or a Flatpak cannot see our files. Those are on Linux, which tells whose a socket is.
        way = self.door if SOCKET_TABLE.exists() else Path(self.file).as_uri()
        opening = threading.Thread(target=webbrowser.open, args=[way], daemon=True)
        opening.start()
        return opening


def is_this_user(client_port: int, server_port: int) -> bool:
    """Look up who owns the other end of a connection from 127.0.0.1."""
    ends = [f"0100007F:{port:04X}" for port in (client_port, server_port)]
    rows = [line.split() for line in SOCKET_TABLE.read_text("ascii").splitlines()] if SOCKET_TABLE.exists() else []
    return any(row[1:4] == [*ends, "01"] and row[_OWNER_COLUMN] == str(os.getuid()) for row in rows)
