"""The main job: count a recording, or label a photo."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Unpack

from posecls.classification.library import load_library
from posecls.core.cores import one_core_arithmetic, usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.people import Person, checked_person, choose_people
from posecls.core.poses import Poses
from posecls.core.results import PhotoLabel, Workout
from posecls.core.types import Names, PathLike, Progress
from posecls.estimation.reader import PoseReader, check_proportions, check_timed, name_of
from posecls.figure.sample_sets import Sources
from posecls.io.inputs import kind_of
from posecls.workflows.request import CountOptions, Request, check_countable
from posecls.workflows.workout_counter import WorkoutCounter


def count(
    source: PathLike | Poses,
    *,
    samples: Sources = None,
    exercise: Names = None,
    person: Person = None,
    every_frame: bool = False,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    **options: Unpack[CountOptions],
) -> Workout:
    """Count the repetitions and time the holds in a recording.

    Args:
        source: A video, a landmark file, or `Poses` with times.
        samples: The sample sets to use; by default the built-in exercises, and `./pose_samples` if it exists.
        exercise: Count only this one, or choose among these; "any" counts whatever repeats.
        person: A person's number, or "all"; by default the one who does most.
        every_frame: Find a pose in every frame, not only where the motion calls for one.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
        options: Any of `CountOptions`.
    """
    reader = PoseReader(every_frame, fps, size, jobs, cache)
    if isinstance(found := _classify(source, samples, Request.of(exercise, options), person, reader), Workout):
        return found
    raise InputError(f"{name_of(source)} is a photo, which has no repetitions: use label()")


def label(source: PathLike | Poses, *, samples: Sources = None) -> PhotoLabel:
    """Name the pose of the most evident person in a photo.

    Args:
        source: A photo, or `Poses` with a single row.
        samples: As for `count`.
    """
    with as_input_error(), one_core_arithmetic():
        if len(source) != 1 if isinstance(source, Poses) else kind_of(Path(source)) != "photo":
            raise InputError(f"{name_of(source)} is not a photo or a single pose: use count()")
        return WorkoutCounter(load_library(samples)).photo(name_of(source), PoseReader().read(source)[1])


def classify(
    source: PathLike | Poses,
    *,
    samples: Sources = None,
    exercise: Names = None,
    person: Person = None,
    every_frame: bool = False,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    **options: Unpack[CountOptions],
) -> Workout | PhotoLabel:
    """`label` a photo, and `count` anything else, as the command does.

    `source`, `samples`, `exercise`, `person`, `every_frame`, `fps`, `size`, `jobs`, `cache` and `options`
    are as for `count`.
    """
    reader = PoseReader(every_frame, fps, size, jobs, cache)
    return _classify(source, samples, Request.of(exercise, options), person, reader)


def _classify(
    source: PathLike | Poses, samples: Sources, request: Request, person: Person, reader: PoseReader
) -> Workout | PhotoLabel:
    with as_input_error():
        return classify_with(lambda: request.counter(samples), reader, source, checked_person(person))


def classify_with(
    make_counter: Callable[[], WorkoutCounter],
    reader: PoseReader,
    source: PathLike | Poses,
    person: Person,
    progress: Progress | None = None,
) -> Workout | PhotoLabel:
    """The samples are made ready while the poses are found."""

    def report(done: float, total: float) -> None:
        if making.done():
            making.result()  # faulty samples must not wait for the end of a long video
        if progress:
            progress(done, total)

    name = name_of(source)
    with one_core_arithmetic(), ThreadPoolExecutor(1) as thread:
        making = thread.submit(make_counter)
        if usable_cores(reader.jobs) == 1:
            making.result()
        kind, poses = reader.read(source, report)
        counter = making.result()
        if kind == "photo":
            return counter.photo(name, poses)
        check_timed(name, poses)
        check_countable(name, poses)
        if not counter.settings.anything:
            check_proportions(name, poses)
        return counter.workout(name, poses, person, every_frame=reader.every_frame)


def landmarks(
    source: PathLike,
    *,
    person: Person = None,
    every_frame: bool = True,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
) -> Poses:
    """Find or read the 33 joints in each frame.

    Args:
        source: A video, a photo or a landmark file.
        person: A person's number, or "all"; by default the one who moves most.
        every_frame: If false, only the frames that counting needs.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
    """
    with as_input_error():
        person = checked_person(person)
        return choose_people(source, PoseReader(every_frame, fps, size, jobs, cache).read(source)[1], person)
