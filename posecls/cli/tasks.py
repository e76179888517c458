"""What each command does with one input. A task holds settings only, so that any process or machine can run it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from posecls.core.errors import InputError, InputWarning
from posecls.core.gaps import recording_warnings
from posecls.core.people import Person, choose_people, one_person
from posecls.core.results import LandmarkFile, PhotoLabel, Workout
from posecls.core.types import PathLike, Progress
from posecls.estimation.reader import PoseReader
from posecls.io.output_names import OutputNames
from posecls.reports.outputs import show, show_measures
from posecls.workflows.batch import Outcome, Result
from posecls.workflows.classify import classify_with
from posecls.workflows.request import Request
from posecls.workflows.workout_counter import WorkoutCounter

if TYPE_CHECKING:
    from posecls.body_language.trajectories import GestureSet
    from posecls.core.measures import Measures
    from posecls.workflows.gestures import GestureLabel
    from posecls.workflows.measure_extras import Extras


@dataclass(frozen=True)
class InputTask:
    """Names are relative to `home`, since a cluster's workers each have a folder of their own."""

    reader: PoseReader
    person: Person
    home: Path = field(default_factory=Path.cwd, kw_only=True)

    def locate(self, name: PathLike) -> Path:
        return Path(name) if self.home == Path.cwd() else self.home / name

    def output_of(self, name: str, outputs: OutputNames) -> Path:
        return outputs.of(Path(os.path.abspath(self.home / name)))


def _after_writing(name: str, result: Result, write: Callable[[], None]) -> Outcome[Result]:
    """An output that fails must not cost the result."""
    try:
        write()
    except InputError as error:
        return Outcome(name, result, str(error))
    return Outcome(name, result)


@dataclass(frozen=True)
class ClassifyTask(InputTask):
    """`shown` has the arguments of `show`. `run` tells runs apart, so that a worker reads changed samples again."""

    samples: tuple[PathLike, ...]
    request: Request
    shown: dict[str, Any] = field(default_factory=dict, compare=False)
    pages: OutputNames | None = None
    run: bytes = field(default_factory=lambda: os.urandom(8))

    def check(self) -> None:
        """Raise now what every input would raise later: faulty samples, or an unknown exercise."""
        _counter(self)

    def __call__(self, name: str, progress: Progress | None = None) -> Outcome[Workout | PhotoLabel]:
        with warnings.catch_warnings(action="ignore", category=InputWarning):  # `check` has given them
            found = classify_with(lambda: _counter(self), self.reader, self.locate(name), self.person, progress)
        return self.finish(name, found, progress)

    def finish(self, name: str, found: Any, progress: Progress | None = None) -> Outcome[Workout | PhotoLabel]:
        """Write the outputs, and drop the per-frame scores, which a batch would otherwise hold for every input."""
        brief = replace(found, input=name, **({"frames": ()} if isinstance(found, Workout) else {}))
        if not self.shown or (self.pages and not isinstance(found, Workout)):
            return Outcome(name, brief)
        shown: dict[str, Any] = self.shown | (
            {"report": self.locate(self.output_of(name, self.pages))} if self.pages else {}
        )
        return _after_writing(name, brief, lambda: show(found, **shown, jobs=self.reader.jobs, progress=progress))


@lru_cache(maxsize=1)
def _counter(task: ClassifyTask) -> WorkoutCounter:
    sources = [task.locate(source) if isinstance(source, Path) else source for source in task.samples]
    return task.request.counter(sources)


@dataclass(frozen=True)
class LandmarksTask(InputTask):
    outputs: OutputNames
    deeplabcut: bool

    def __call__(self, name: str, progress: Progress | None = None) -> Outcome[LandmarkFile]:
        from posecls.io.deeplabcut import write_deeplabcut
        from posecls.io.landmark_csv import write_landmark_csv

        poses = choose_people(name, self.reader.read(self.locate(name), progress)[1], self.person)
        output = self.output_of(name, self.outputs)
        (write_deeplabcut if self.deeplabcut else write_landmark_csv)(self.locate(output), poses)
        counts = len(set(poses.frame.tolist())), len(set(poses.frame[poses.found].tolist())), len(poses.people)
        return Outcome(name, LandmarkFile(name, str(output), *counts, poses.cut_off, tuple(recording_warnings(poses))))


@dataclass(frozen=True)
class MeasureTask(InputTask):
    """`shown` has the other arguments of `show_measures`."""

    extras: Extras
    series: OutputNames | None
    shown: dict[str, Any]

    def __call__(self, name: str, progress: Progress | None = None) -> Outcome[Measures]:
        from posecls.workflows.measure import measure_with

        measures = measure_with(self.extras, self.reader, self.locate(name), self.person, progress)
        series = self.locate(self.output_of(name, self.series)) if self.series else None
        summaries = tuple(replace(one, poses=one.poses[[0]], series={}) for one in measures.people)
        return _after_writing(
            name,
            replace(measures, input=name, people=summaries),
            lambda: show_measures(measures, series=series, **self.shown, jobs=self.reader.jobs, progress=progress),
        )


@dataclass(frozen=True)
class GestureTask(InputTask):
    known: GestureSet

    def __call__(self, name: str, progress: Progress | None = None) -> Outcome[GestureLabel]:
        from posecls.workflows.gestures import label_gesture

        reading = {key: getattr(self.reader, key) for key in ("fps", "size", "jobs", "cache")}
        return Outcome(name, label_gesture(name, self.known, person=one_person(self.person), **reading))
