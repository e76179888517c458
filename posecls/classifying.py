"""The main job: label a photo, or count a recording."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from posecls.cores import one_core_arithmetic, usable_cores
from posecls.errors import as_input_error
from posecls.files import PathLike
from posecls.inputs import Progress, Reader, check_proportions, check_timed
from posecls.library import DEFAULT_SET, Sources, load_library
from posecls.people import Person, pick_person, select_person
from posecls.poses import Poses
from posecls.recognition.analysis import Analyser
from posecls.recognition.findings import ANY
from posecls.workout import PhotoLabel, Workout


def classify(
    source: PathLike | Poses,
    *,
    samples: Sources = None,
    exercise: str | None = None,
    person: Person = None,
    every_frame: bool = False,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
) -> Workout | PhotoLabel:
    """Count a video, a landmark file or `Poses`, or label a photo. Raises `InputError` for what cannot be used.

    The arguments are the options of `posecls classify`.
    """
    with as_input_error():
        reader = Reader(every_frame, fps, size, jobs, cache)
        return classify_with(lambda: Analyser.for_exercise(load_library(samples), exercise), reader, source, person)


def classify_with(
    make_analyser: Callable[[], Analyser],
    reader: Reader,
    source: PathLike | Poses,
    person: Person,
    progress: Progress | None = None,
) -> Workout | PhotoLabel:
    """The samples are made ready while the poses are found, since that takes a seventh of a short clip's time."""

    def report(done: float, total: float) -> None:
        if making.done():
            making.result()  # faulty samples must not wait for the end of a long video
        if progress:
            progress(done, total)

    with one_core_arithmetic(), ThreadPoolExecutor(1) as thread:
        making = thread.submit(make_analyser)
        if usable_cores(reader.jobs) == 1:
            making.result()
        if isinstance(source, Poses):
            name, kind, poses = "poses", "landmarks", source
        else:
            name = os.fspath(source)
            kind, poses = reader.read(Path(source), report)
        analyser = making.result()
        if kind == "photo":
            return analyser.photo(name, poses)
        check_timed(name, poses)
        if analyser.exercise != ANY:
            check_proportions(name, poses)
        return analyser.workout(name, poses, person)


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
    """The poses in a video, photo or landmark file: by default, of the person whom `classify` would count."""
    with as_input_error():
        return choose_people(source, Reader(every_frame, fps, size, jobs, cache).read(Path(source))[1], person)


def choose_people(name: PathLike, poses: Poses, person: Person) -> Poses:
    if person == "all" or (person is None and len(poses.people) <= 1):
        return poses
    if person is None and poses.timed and not poses.stretched:
        with one_core_arithmetic():
            return Analyser(load_library(DEFAULT_SET)).workout(os.fspath(name), poses).frames[0].poses
    return select_person(poses, pick_person(name, poses, person), joined=person is None)
