"""The poses in any input: found in its pixels, or read from its numbers."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecls.core.cores import usable_cores
from posecls.core.errors import InputError
from posecls.core.poses import Poses
from posecls.core.skeleton import JOINTS
from posecls.core.types import PathLike, Progress
from posecls.io.cache import cached_poses
from posecls.io.inputs import Kind, kind_of
from posecls.io.landmark_files import completed, read_landmarks


@dataclass(frozen=True)
class PoseReader:
    """How poses are got from an input. `fps` and `size` are for landmark files that lack them."""

    every_frame: bool = False
    fps: float | None = None
    size: tuple[int, int] | None = None
    jobs: int | None = None
    cache: bool = True

    def __post_init__(self) -> None:
        if self.fps is not None and not 0.1 <= self.fps <= 10_000:
            raise InputError(f"the frame rate must be from 0.1 to 10,000, not {self.fps}")
        if self.size is not None and (np.shape(self.size) != (2,) or not 1 <= min(self.size) <= max(self.size) <= 1e5):
            raise InputError(f"size must be (width, height), each from 1 to 100,000 pixels, not {self.size!r}")

    def read(self, source: PathLike | Poses, progress: Progress | None = None) -> tuple[Kind, Poses]:
        if isinstance(source, Poses):
            return "landmarks", completed(source, self.fps, self.size)
        path = Path(source)
        kind = kind_of(path)
        if kind == "photo":
            return kind, photo_poses(path)
        if kind == "landmarks":
            return kind, read_landmarks(path, self.fps, self.size)

        def find() -> Poses:
            from posecls.estimation.video_poses import estimate_video

            return estimate_video(path, every_frame=self.every_frame, cores=usable_cores(self.jobs), progress=progress)

        return kind, cached_poses(path, f"every_frame={self.every_frame}", find) if self.cache else find()


def photo_poses(path: Path) -> Poses:
    """One row, for the most evident person."""
    from posecls.estimation.search import find_person
    from posecls.media.photo import read_photo

    photo = read_photo(path)
    found = find_person(photo)
    values = np.column_stack([found.points, found.visibility]) if found else np.full((len(JOINTS), 4), np.nan)
    return Poses.from_array(values[None], [0], photo.size)


def check_timed(name: object, poses: Poses) -> None:
    if not poses.timed:
        raise InputError(f"{name} has no usable times: give its frame rate with `fps=RATE`")


def check_proportions(name: object, poses: Poses) -> None:
    if poses.unit_coordinates:
        raise InputError(
            f"{name} has coordinates from 0 to 1, which have lost the frame's proportions: give them with `size=(W, H)`"
        )


def name_of(source: PathLike | Poses) -> str:
    return "poses" if isinstance(source, Poses) else os.fspath(source)
