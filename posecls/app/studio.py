"""The app's work on videos, one at a time, and what it holds of them while it runs."""

from __future__ import annotations

import secrets
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from posecls.classification.library import load_library
from posecls.core.cores import usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.results import Workout
from posecls.core.types import Progress
from posecls.estimation.reader import PoseReader
from posecls.io.cache import file_digest
from posecls.io.inputs import kind_of
from posecls.io.landmark_csv import write_landmark_csv
from posecls.log.entries import Entry
from posecls.log.store import Log
from posecls.reports.rendering import make_playable
from posecls.reports.stills import Stills, take_stills
from posecls.reports.workout_text import headline
from posecls.training.teaching import teach
from posecls.workflows.classify import classify_with
from posecls.workflows.workout_counter import WorkoutCounter

MAX_UPLOAD_BYTES = 8 * 2**30  # about an hour of a phone's 1080p


@dataclass
class Job:
    """`doing` is empty once it has ended, with an `error` or with the `workout`'s number and its `result`."""

    name: str
    doing: str = "Waiting"
    share: float = 0.0
    workout: int | None = None
    result: str = ""
    error: str = ""


@dataclass(frozen=True)
class Footage:
    source: Path
    playable: Path
    counted: Workout
    stills: Stills


class Studio:
    def __init__(self, log: Log, folder: Path) -> None:
        self.log, self.folder = log, folder
        self.jobs: list[Job] = []
        self.footage: dict[int, Footage] = {}
        self._worker = ThreadPoolExecutor(1)
        self._closed = False
        log.athletes()  # a log that cannot be used stops the app before it starts

    def close(self) -> None:
        self._closed = True
        self._worker.shutdown(cancel_futures=True)

    def new_folder(self) -> Path:
        (folder := self.folder / secrets.token_hex(8)).mkdir()
        return folder

    def job_for(self, number: int) -> Job | None:
        return next((job for job in reversed(self.jobs) if job.workout == number), None)

    def add(self, source: Path, athlete: str) -> None:
        """Count a video that was dropped in, and keep the result."""

        def work(job: Job) -> None:
            before = self.log.with_digest(file_digest(source), athlete)
            person = before.person if before else None
            counted = self._count(job, source, person)
            entry = self.log.keep(counted, athlete, person=person, remember_path=False)
            job.workout = entry.id
            self._prepare(job, entry, source, counted)

        self._start(Job(source.name), source, work)

    def load(self, entry: Entry, source: Path, *, recount: bool = False) -> None:
        """Get a kept workout's video ready to be shown. Its figures change only with `recount`."""

        def work(job: Job) -> None:
            if file_digest(source) != entry.digest:
                raise InputError(f"{source} is not the video that this workout was counted from")
            counted = self._count(job, source, entry.person)
            if recount:
                named = replace(counted, input=str(source))
                self.log.keep(named, entry.athlete, person=entry.person, remember_path=False)
            self._prepare(job, self.log.entry(entry.id), source, counted)

        self._start(Job(entry.workout.input, workout=entry.id), source, work)

    def forget(self, number: int) -> None:
        """Drop the copies that were made for a workout."""
        self.jobs = [job for job in self.jobs if job.workout != number]
        if footage := self.footage.pop(number, None):
            footage.playable.unlink()
            if footage.source.is_relative_to(self.folder):
                footage.source.unlink(missing_ok=True)

    def teach(self, entry: Entry, time: float) -> None:
        """Teach the set at that `time` under the name that it now has."""
        one = next((one for one in entry.workout.sets if one.start <= time <= one.end), None)
        if not one or entry.id not in self.footage:
            raise InputError("teaching needs a set, and its video")
        poses = self.footage[entry.id].counted.frames[0].poses
        clip = self.new_folder() / f"workout {entry.id} at {one.start:.0f} s.csv"
        write_landmark_csv(clip, poses[(one.start - 1 <= poses.time) & (poses.time <= one.end + 1)])
        try:
            teach(one.exercise, clip)
        except InputError as error:
            raise InputError(str(error).replace(str(clip), "this set")) from error

    def _start(self, job: Job, source: Path, work: Callable[[Job], None]) -> None:
        def run() -> None:
            try:
                with as_input_error():
                    work(job)
            except InputError as error:
                job.error = str(error).replace(str(source), source.name)
            except Exception:
                traceback.print_exc()
                job.error = f"{source.name} could not be counted, through a fault of posecls. The terminal has more."
            if job.error and source.is_relative_to(self.folder) and job.workout not in self.footage:
                source.unlink(missing_ok=True)
            job.doing = ""

        self.jobs.append(job)
        self._worker.submit(run)

    def _progress(self, job: Job, doing: str) -> Progress:
        def report(done: float, total: float) -> None:
            if self._closed:
                raise InputError("the app was stopped")
            job.share = min(done / total, 1) if total else 0

        job.doing, job.share = doing, 0
        return report

    def _count(self, job: Job, source: Path, person: int | None) -> Workout:
        if kind_of(source) != "video":
            raise InputError(f"{source} is not a video")
        counted = classify_with(
            lambda: WorkoutCounter(load_library()), PoseReader(), source, person, self._progress(job, "Counting")
        )
        assert isinstance(counted, Workout)
        return counted

    def _prepare(self, job: Job, entry: Entry, source: Path, counted: Workout) -> None:
        playable, cores = self.new_folder() / "video.mp4", usable_cores(None)
        make_playable(source, playable, counted.seconds, MAX_UPLOAD_BYTES, cores, self._progress(job, "Preparing"))
        # For the repetitions as they were kept too, which another version may have placed otherwise.
        stills = take_stills(source, replace(counted, sets=counted.sets + entry.workout.sets), cores)
        if earlier := self.footage.get(entry.id):
            earlier.playable.unlink()
        self.footage[entry.id] = Footage(source, playable, counted, stills)
        job.result = headline(entry.workout)
