"""The app's work on workouts' videos, and what it holds of them while it runs."""

from __future__ import annotations

import secrets
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from posecls.app.jobs import Job, Jobs
from posecls.classification.library import load_library
from posecls.core.cores import usable_cores
from posecls.core.errors import InputError, UnknownExerciseError
from posecls.core.people import distinct_people, select_person
from posecls.core.poses import Poses
from posecls.core.results import Workout
from posecls.estimation.reader import PoseReader
from posecls.figure.sample_sets import DEFAULT_SET
from posecls.io.cache import file_digest
from posecls.io.inputs import kind_of
from posecls.io.landmark_csv import write_landmark_csv
from posecls.io.writing import written_whole
from posecls.log.copies import Copies
from posecls.log.entries import Entry, Part
from posecls.log.settings import read_settings
from posecls.log.store import Log
from posecls.reports.rendering import LONG_PAGE_SIDE, make_playable, render
from posecls.reports.stills import Stills, take_stills
from posecls.reports.workout_text import headline
from posecls.training.teaching import teach
from posecls.workflows.classify import count

MAX_UPLOAD_BYTES = 8 * 2**30  # about an hour of a phone's 1080p
SMALL_BYTES_PER_SECOND = 100_000  # about what a small copy takes
TEACHING_MARGIN_SECONDS = 1.0  # around a set, so that its first and last repetitions are whole


class Asked(NamedTuple):
    """Whom and what to count."""

    person: int | None
    exercise: tuple[str, ...]


@dataclass(frozen=True)
class Footage:
    """`source` is the video or its small copy, `poses` are everyone's, and `counted` has the counter's stream."""

    source: Path
    poses: Poses
    asked: Asked
    counted: Workout
    playable: Path | None = None
    stills: Stills = field(default_factory=Stills)


def _count_as(poses: Poses, asked: Asked) -> Workout:
    try:
        return count(poses, **asked._asdict())
    except UnknownExerciseError:  # its lesson has been removed since
        return count(poses, person=asked.person)


class Studio:
    def __init__(self, log: Log, folder: Path) -> None:
        self.log, self.folder, self.copies = log, folder, Copies(log.path)
        self.jobs = Jobs()
        self.footage: dict[int, Footage] = {}
        self.copies.remove()  # and a log that cannot be used stops the app before it starts
        load_library(DEFAULT_SET)  # or the first page would wait for it

    def close(self) -> None:
        self.jobs.close()

    def new_folder(self) -> Path:
        (folder := self.folder / secrets.token_hex(8)).mkdir()
        return folder

    def add(self, job: Job, source: Path, athlete: str) -> None:
        """Count a video that was dropped in, and keep the result. One that the athlete has is counted as before."""

        def work() -> None:
            before = self.log.with_digest(file_digest(source), athlete)
            asked = Asked(before.person, before.exercise) if before else Asked(None, ())
            poses = self._read(job, source)
            counted = replace(_count_as(poses, asked), input=str(source))
            entry = self.log.keep(counted, athlete, remember_path=False, **asked._asdict())
            self._prepare(job, entry, Footage(source, poses, asked, counted))

        self._start(job, source, work)

    def find_video(self, entry: Entry) -> None:
        """Get a workout's video ready, if it is where it was or has a copy here."""
        page = f"workouts/{entry.id}"
        if entry.id in self.footage or not entry.digest or self.jobs.latest(page):
            return
        if self.copies.has(entry.digest):
            self.load(self.jobs.add(entry.workout.input, page, entry.id), entry, *self.copies.paths(entry.digest))
        elif entry.path and Path(entry.path).is_file():
            self.load(self.jobs.add(entry.workout.input, page, entry.id), entry, Path(entry.path))

    def load(self, job: Job, entry: Entry, source: Path, landmarks: Path | None = None) -> None:
        """Get a workout's video ready to be shown, and leave its figures alone. A small copy has its `landmarks`."""

        def work() -> None:
            if not landmarks and file_digest(source) != entry.digest:
                raise InputError(f"{source.name} is not the video that this workout was counted from")
            poses = PoseReader().read(landmarks)[1] if landmarks else self._read(job, source)
            asked = Asked(entry.person, entry.exercise)
            self._prepare(job, entry, Footage(source, poses, asked, _count_as(poses, asked)))

        self._start(job, source, work)

    def footage_for(self, entry: Entry) -> Footage | None:
        """Return a workout's footage, with the stream of the count that is on record and not that of a proposal."""
        footage = self.footage.get(entry.id)
        if footage and footage.asked != (asked := Asked(entry.person, entry.exercise)):
            footage = self.footage[entry.id] = replace(footage, asked=asked, counted=_count_as(footage.poses, asked))
        return footage

    def followed_person(self, entry: Entry) -> int | None:
        footage = self.footage.get(entry.id)
        counted = [scores.person for scores in footage.counted.frames] if footage else []
        return next(iter([part.person for part in entry.parts() if not part.by_hand] + counted), None)

    def recount(self, entry: Entry, exercise: Sequence[str]) -> None:
        """Count the same person again, though someone else in the picture may do more of that exercise."""
        among_others = len(distinct_people(self._footage_of(entry).poses)) > 1
        asked = Asked(self.followed_person(entry) if among_others else entry.person, tuple(exercise))
        self._count_again(entry, asked, lambda counted: self.log.recount(entry.id, counted, **asked._asdict()))

    def count_other_person(self, entry: Entry, person: int, athlete: str) -> None:
        def record(counted: Workout) -> Entry:
            return self.log.keep_beside(entry.id, counted, athlete, person=person)

        self._count_again(entry, Asked(person, ()), record)

    def keep_copies(self) -> None:
        """Make the small copies of the videos that are at hand."""
        for number, footage in list(self.footage.items()):
            with suppress(InputError):
                self._keep_copy(self.log.entry(number), footage)

    def forget(self, numbers: Sequence[int]) -> None:
        """Drop what was held for deleted workouts."""
        for number in numbers:
            self.jobs.forget(number)
            if footage := self.footage.pop(number, None):
                self._drop_unused(footage.playable, footage.source)

    def drop_copies(self) -> None:
        self.forget([number for number, held in list(self.footage.items()) if held.source.parent == self.copies.folder])
        self.copies.remove(everything=True)

    def teach(self, entry: Entry, part: Part, *, hold: bool) -> None:
        """Teach a set or a hold under the name that it now has."""
        poses = self._footage_of(entry).counted.frames[0].poses
        clip = self.new_folder() / f"workout {entry.id} at {part.start:.0f} s.csv"
        margin = 0 if hold else TEACHING_MARGIN_SECONDS
        write_landmark_csv(clip, poses[(part.start - margin <= poses.time) & (poses.time <= part.end + margin)])
        try:
            teach(part.name, clip, hold=hold)
        except InputError as error:
            raise InputError(str(error).replace(str(clip), "this set")) from error

    def _count_again(self, entry: Entry, asked: Asked, record: Callable[[Workout], Entry]) -> None:
        footage, job = self._footage_of(entry), self.jobs.add(entry.workout.input, f"workouts/{entry.id}", entry.id)

        def work() -> None:
            counted = count(footage.poses, **asked._asdict())
            self._prepare(job, record(counted), replace(footage, asked=asked, counted=counted))

        self._start(job, footage.source, work)

    def _footage_of(self, entry: Entry) -> Footage:
        if footage := self.footage.get(entry.id):
            return footage
        raise InputError("that needs the workout's video: drop it on this page")

    def _start(self, job: Job, source: Path, work: Callable[[], None]) -> None:
        self.jobs.start(job, source, work, lambda: self._drop_unused(source))

    def _read(self, job: Job, source: Path) -> Poses:
        if kind_of(source) != "video":
            raise InputError(f"{source} is not a video")
        return PoseReader().read(source, self.jobs.progress(job, "Counting"))[1]

    def _prepare(self, job: Job, entry: Entry, footage: Footage) -> None:
        source, counted, poses = footage.source, footage.counted, footage.poses
        cores, progress = usable_cores(None), self.jobs.progress(job, "Preparing")
        if not (playable := footage.playable):
            playable = self.new_folder() / "video.mp4"
            make_playable(source, playable, counted.seconds, MAX_UPLOAD_BYTES, cores, progress)
        # For the repetitions as they were kept too, which another count may have placed otherwise.
        shown = replace(counted, sets=counted.sets + entry.workout.sets)
        everyone = [select_person(poses, person) for person in distinct_people(poses)]
        footage = replace(footage, playable=playable, stills=take_stills(source, shown, cores, everyone))
        earlier, self.footage[entry.id] = self.footage.get(entry.id), footage
        if earlier:
            self._drop_unused(earlier.playable, earlier.source)
        job.workout, job.result = entry.id, headline(entry.workout)
        try:
            self._keep_copy(self.log.entry(entry.id), footage)
        except InputError:  # it was deleted meanwhile
            self.forget([entry.id])

    def _keep_copy(self, entry: Entry, footage: Footage) -> None:
        if not entry.digest or not read_settings(self.log.path).get("keep_videos"):
            return
        job, digest = Job(entry.workout.input, ""), entry.digest

        def work() -> None:
            if not self.copies.has(digest):
                video, landmarks = self.copies.paths(digest)
                self.copies.folder.mkdir(0o700, exist_ok=True)
                write_landmark_csv(landmarks, footage.poses)
                self._write_small_video(job, footage, video)

        def finish() -> None:
            self.copies.remove()  # its workout may have been deleted meanwhile
            if job.error and entry.id in self.footage:
                self.jobs.add(job.name, "videos", entry.id).fail(f"No small copy could be kept: {job.error}")

        self.jobs.start(job, footage.source, work, finish)

    def _write_small_video(self, job: Job, footage: Footage, target: Path) -> None:
        """A video that is small already would only grow by being encoded again."""
        if footage.playable and footage.playable.stat().st_size <= SMALL_BYTES_PER_SECOND * footage.counted.seconds:
            with written_whole(target) as scratch:
                shutil.copyfile(footage.playable, scratch)
        else:
            render(footage.source, target, LONG_PAGE_SIDE, None, usable_cores(None), self.jobs.progress(job, ""))

    def _drop_unused(self, *paths: Path | None) -> None:
        """Only our own temporary files. Windows keeps one that is being played, and that goes with the folder."""
        used = {path for footage in list(self.footage.values()) for path in (footage.source, footage.playable)}
        for path in paths:
            if path and path.is_relative_to(self.folder) and path not in used:
                with suppress(OSError):
                    path.unlink()
