"""What kind of thing a name stands for, and the poses in it."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from posecls.cache import cached_poses
from posecls.cores import usable_cores
from posecls.errors import InputError
from posecls.files import PathLike, is_hidden
from posecls.formats.keypoint_json import openpose_files
from posecls.limits import check_file_size
from posecls.poses import Poses
from posecls.skeleton import JOINTS

VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".3gp"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".wmv", ".flv", ".ogv"),
}
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
LANDMARK_SUFFIXES = {".csv", ".tsv", ".npy", ".json"}
_LIVE = re.compile(r"camera(:.+)?|/dev/video\d+|(rtsps?|rtmps?|https?|srt|udp|tcp)://.+", re.IGNORECASE)

Kind = Literal["video", "photo", "landmarks"]
Progress = Callable[[float, float], None]


def is_live(name: str) -> bool:
    """Whether a name is plainly a camera or a stream address. A file of that name comes first."""
    return bool(_LIVE.fullmatch(name)) and not os.path.isfile(name) and not os.path.isdir(name)  # noqa: PTH112, PTH113


def kind_of(path: Path) -> Kind:
    if path.is_dir():
        if openpose_files(path):
            return "landmarks"
        found = "give one file from it" if _inputs_in(path, None) else "it has no video, photo or landmark file"
        raise InputError(f"{path} is a folder: {found}")
    check_file_size(path, 2**62)
    suffix = path.suffix.lower()
    if suffix in LANDMARK_SUFFIXES:
        return "landmarks"
    if suffix in VIDEO_SUFFIXES - {".gif"}:
        with path.open("rb") as file:
            # The usual containers are told without the cost of loading the photo library.
            if re.match(rb"....ftyp(iso|mp4|qt|M4V|avc|3g)|\x1aE\xdf\xa3|RIFF....AVI", file.read(16), re.DOTALL):
                return "video"
    from posecls.media.photo import is_still_photo

    return "photo" if is_still_photo(path) else "video"


def expand(names: Iterable[PathLike], skipped: Path | None = None) -> list[str]:
    """The inputs named, each once, with a folder standing for the inputs in and below it.

    `skipped` is an output folder, whose files are not taken for inputs when it lies below one.
    """
    found: list[str] = []
    for name in [os.fspath(name) for name in names]:
        inside = _inputs_in(Path(name), skipped and skipped.resolve()) if os.path.isdir(name) else []  # noqa: PTH112
        found += map(str, inside) if inside else [name]
    return list(dict.fromkeys(found))


def _inputs_in(folder: Path, skipped: Path | None) -> list[Path]:
    try:
        if openpose_files(folder):
            return [folder]
        entries = sorted(path for path in folder.iterdir() if not is_hidden(path.name))
    except OSError:
        return [folder]  # reading it later names the cause
    found = []
    for path in entries:
        if path.is_dir():
            found += [] if path.is_symlink() or path.resolve() == skipped else _inputs_in(path, skipped)
        elif path.suffix.lower() in VIDEO_SUFFIXES | PHOTO_SUFFIXES or (
            looks_like_landmarks(path) and not _is_copy(path)
        ):
            found.append(path)
    return found


def looks_like_landmarks(path: Path) -> bool:
    """Folders also hold label sheets, notes and our own summaries, which are not inputs."""
    if path.suffix.lower() not in LANDMARK_SUFFIXES or not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(re.search(rb"(?i)NUMPY|left.shoulder.x|^\W{0,3}\[\s*\[\s*\[", file.read(8192)))


def _is_copy(landmarks: Path) -> bool:
    """a.mp4.csv beside a.mp4 is the same recording, and must not be counted twice."""
    source = landmarks.with_suffix("")
    return bool(source.suffix) and source.is_file()


@dataclass(frozen=True)
class Reader:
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

    def read(self, path: Path, progress: Progress | None = None) -> tuple[Kind, Poses]:
        kind = kind_of(path)
        if kind == "photo":
            return kind, photo_poses(path)
        if kind == "landmarks":
            from posecls.formats.landmark_files import read_landmarks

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
    return Poses.from_array(values[None], size=photo.size)


def check_timed(name: object, poses: Poses) -> None:
    if not poses.timed:
        raise InputError(f"{name} has no times: give its frame rate with --fps")


def check_proportions(name: object, poses: Poses) -> None:
    if poses.stretched:
        raise InputError(
            f"{name} has coordinates from 0 to 1, which have lost the frame's proportions: give them with --size WxH"
        )
