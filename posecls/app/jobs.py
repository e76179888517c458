"""The app's slow work, done one job at a time and listed for the pages."""

from __future__ import annotations

import secrets
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from posecls.app.wording import in_app_words
from posecls.core.errors import InputError, as_input_error
from posecls.core.types import Progress

SENDING = "Sending"


@dataclass(eq=False)
class Job:
    """`doing` is empty once it has ended, with an `error` or a `result`. `page` is the one that lists it."""

    name: str
    page: str
    doing: str = SENDING
    share: float = 0.0
    workout: int | None = None
    result: str = ""
    error: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    def fail(self, message: str) -> None:
        self.doing, self.error = "", in_app_words(message)


class Jobs:
    def __init__(self) -> None:
        self._listed: dict[str, Job] = {}
        self._worker = ThreadPoolExecutor(1)
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(cancel_futures=True)

    def add(self, name: str, page: str, workout: int | None = None) -> Job:
        job = Job(name, page, workout=workout)
        self._listed[job.id] = job
        return job

    def all(self) -> list[Job]:
        return list(self._listed.values())

    def awaiting_file(self, job_id: str | None) -> Job | None:
        job = self._listed.get(job_id or "")
        return job if job and job.doing == SENDING else None

    def latest(self, page: str) -> Job | None:
        return next((job for job in reversed(self.all()) if job.page == page), None)

    def forget(self, workout: int) -> None:
        for job in self.all():
            if job.workout == workout:
                del self._listed[job.id]

    def start(self, job: Job, source: Path, work: Callable[[], None], finish: Callable[[], None] | None = None) -> None:
        """Queue the `work` on a `source`. `finish` is called however it ends."""

        def run() -> None:
            try:
                with as_input_error():
                    work()
                job.doing = ""
            except InputError as error:
                job.fail(str(error).replace(str(source), job.name))
            except Exception:
                traceback.print_exc()
                job.fail(f"{job.name} failed, through a fault of posecls. The terminal has more.")
            if finish:
                finish()

        job.doing, job.share = "Waiting", 0
        self._worker.submit(run)

    def progress(self, job: Job, doing: str) -> Progress:
        def report(done: float, total: float) -> None:
            if self._closed:
                raise InputError("the app was stopped")
            job.share = min(done / total, 1) if total else 0

        job.doing, job.share = doing, 0
        return report
