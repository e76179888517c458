"""What a batch does with one input. Jobs carry settings only, so that any process or machine can run them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from posecls.batch import Result
from posecls.classifying import choose_people, classify_with
from posecls.files import PathLike
from posecls.inputs import Progress, Reader
from posecls.library import load_library
from posecls.people import Person
from posecls.recognition.analysis import Analyser
from posecls.workout import PhotoLabel, Workout

if TYPE_CHECKING:
    from posecls.language.trajectories import GestureSet
    from posecls.measuring import Parts


@dataclass(frozen=True)
class Job:
    """Names are relative to `home`, since a cluster's workers each have a folder of their own."""

    reader: Reader
    person: Person
    home: Path = field(default_factory=Path.cwd, kw_only=True)

    def locate(self, name: PathLike) -> Path:
        return Path(name) if self.home == Path.cwd() else self.home / name


@dataclass(frozen=True)
class ClassifyJob(Job):
    """`run` tells one run from the next, so that a long-lived worker reads changed samples again."""

    samples: tuple[PathLike, ...]
    exercise: str | None
    run: bytes = field(default_factory=lambda: os.urandom(8))

    def check(self) -> None:
        """Raise now what every input would raise later: faulty samples, or an unknown exercise."""
        _analyser(self)

    def classify(self, name: str, progress: Progress | None = None) -> Workout | PhotoLabel:
        return classify_with(lambda: _analyser(self), self.reader, self.locate(name), self.person, progress)

    def __call__(self, name: str) -> Result:
        return self.classify(name).to_dict() | {"input": name}


@lru_cache(maxsize=1)
def _analyser(job: ClassifyJob) -> Analyser:
    sources = [job.locate(source) if isinstance(source, Path) else source for source in job.samples]
    return Analyser.for_exercise(load_library(sources), job.exercise)


@dataclass(frozen=True)
class LandmarksJob(Job):
    outputs: OutputNames
    deeplabcut: bool

    def __call__(self, name: str, progress: Progress | None = None) -> Result:
        from posecls.formats.deeplabcut import write_deeplabcut
        from posecls.formats.landmark_csv import write_landmark_csv

        poses = choose_people(name, self.reader.read(self.locate(name), progress)[1], self.person)
        output = self.outputs.of(name, self.home)
        (write_deeplabcut if self.deeplabcut else write_landmark_csv)(self.locate(output), poses)
        frames, with_pose = len(set(poses.frame.tolist())), len(set(poses.frame[poses.found].tolist()))
        counts = {"frames": frames, "with_pose": with_pose, "people": len(poses.people)}
        return {"input": name, "output": str(output), **counts, "cut_off": poses.cut_off}


@dataclass(frozen=True)
class MeasureJob(Job):
    parts: Parts
    series: OutputNames | None
    plot: Path | None
    report: Path | None

    def __call__(self, name: str, progress: Progress | None = None) -> Result:
        from posecls.measuring import measure_with
        from posecls.showing import show_measures

        measures = measure_with(self.parts, self.reader, self.locate(name), self.person, progress)
        series = self.locate(self.series.of(name, self.home)) if self.series else None
        show_measures(
            measures, series=series, plot=self.plot, report=self.report, jobs=self.reader.jobs, progress=progress
        )
        return measures.to_dict() | {"input": name}


@dataclass(frozen=True)
class GestureJob(Job):
    known: GestureSet

    def __call__(self, name: str, progress: Progress | None = None) -> Result:
        from posecls.gestures import label_gesture

        person = self.person if isinstance(self.person, int) else None
        return label_gesture(name, self.known, person=person, reader=self.reader).to_dict()


@dataclass(frozen=True)
class OutputNames:
    """One file, or a folder that repeats the inputs' own layout below `root`."""

    target: Path
    root: Path | None = None
    suffix: str = ".csv"

    @classmethod
    def for_inputs(cls, target: Path, names: Sequence[str], suffix: str = ".csv") -> OutputNames:
        parents = [Path(os.path.abspath(name)).parent for name in names]  # noqa: PTH100  (links are not followed)
        return cls(target, Path(os.path.commonpath(parents)), suffix)

    def of(self, name: str, home: Path) -> Path:
        """The input's own suffix is kept, so that a.mp4 and a.mov cannot collide."""
        if self.root is None:
            return self.target
        return self.target / f"{os.path.relpath(home / name, self.root)}{self.suffix}"
