"""A process that does one task at a time, and is replaced if it dies."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Lock
from typing import Any


class Worker:
    """In a shared pool, one crash fails every task in flight, and does not say which was to blame."""

    def __init__(self, task: Callable[[str], Any]) -> None:
        self._task = task
        self._process: BaseProcess | None = None
        self._stopped = False
        self._changing = Lock()

    def run(self, name: str) -> Any:
        """None if the process died."""
        with self._changing:
            if self._stopped:
                return None
            if self._process is None:
                context = multiprocessing.get_context("spawn")  # a fork would copy the locks of running threads
                self._pipe, theirs = context.Pipe()
                self._process = context.Process(target=_serve, args=(self._task, theirs), daemon=True)
                self._process.start()
                theirs.close()
        try:
            self._pipe.send(name)
            return self._pipe.recv()
        except (EOFError, OSError):
            self._end_process()
            return None

    def stop(self) -> None:
        self._stopped = True
        self._end_process()

    def _end_process(self) -> None:
        with self._changing:
            if self._process:
                self._process.terminate()
                self._process.join()
                self._process = None


def _serve(task: Callable[[str], Any], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group; the parent ends us
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwinding removes half-written files
    with suppress(EOFError, OSError, KeyboardInterrupt):
        while True:
            pipe.send(task(pipe.recv()))
