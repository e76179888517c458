"""The photos in a folder of class folders, and the pose in each."""

from __future__ import annotations

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2

from posecls.classification.cleaning import clean
from posecls.core.cores import one_core_arithmetic, usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.poses import Array
from posecls.core.samples import class_name
from posecls.core.types import Progress
from posecls.estimation.reader import photo_poses
from posecls.io.cache import file_digest
from posecls.io.folders import is_hidden, visible_files
from posecls.io.inputs import PHOTO_SUFFIXES
from posecls.io.outputs import kind_written
from posecls.media.photo import is_still_photo

REVIEW_FOLDER = "review"
NO_POSE, UNREADABLE = "no_pose", "unreadable"
Finding = Array | str  # (33, 4) landmarks with visibility, or why there are none


@dataclass(frozen=True)
class Photo:
    """`key` is its path within the photo folder, and `name` that within its class folder."""

    path: Path
    label: str
    key: str
    digest: str

    @property
    def name(self) -> str:
        return self.key.partition("/")[2]


def class_folders(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} {'is not a folder' if folder.exists() else 'does not exist'}")
    return sorted(path for path in folder.iterdir() if path.is_dir() and not is_hidden(path.name))


def photo_files(folder: Path, skipped: Path | None = None) -> list[tuple[Path, str]]:
    """List each photo's path and class. `skipped` is a folder of our own output, which is no class."""
    return [
        (path, class_name(home.name))
        for home in class_folders(folder)
        if not (skipped and home.resolve() == skipped.resolve()) and not _is_sample_folder(home)
        for path in visible_files(home)
        if (path.suffix.lower() in PHOTO_SUFFIXES or is_still_photo(path)) and not kind_written(path)
    ]


def photos_in(folder: Path, skipped: Path | None = None) -> list[Photo]:
    """As `photo_files`, and read each whole for its digest."""
    files = photo_files(folder, skipped)
    return [Photo(path, label, path.relative_to(folder).as_posix(), _digest(path)) for path, label in files]


def list_photos(folder: Path, skipped: Path | None = None) -> list[Photo]:
    """As `photos_in`, but refuse a folder that holds no classes."""
    if not (photos := photos_in(folder, skipped)):
        raise InputError(f"{folder} has no class folders with photos, such as {folder / 'squat_down'}")
    # TRAIN/tree and TEST/tree would otherwise become the classes "train" and "test".
    labels = {photo.label for photo in photos}
    if all("/" in photo.name for photo in photos) and labels & {
        "train",
        "test",
        "val",
        "valid",
        "validation",
    }:
        raise InputError(f"{folder} holds a split, not classes: name one part, such as {photos[-1].path.parents[1]}")
    return photos


def _is_sample_folder(folder: Path) -> bool:
    """Its review sheets are pictures of people too."""
    return (folder / REVIEW_FOLDER).is_dir() and any(folder.glob("*.csv"))


def _digest(path: Path) -> str:
    try:
        return file_digest(path)
    except OSError:
        return f"unreadable {path.name}"


def find_poses(
    photos: list[Photo], known: Mapping[str, Finding], jobs: int | None, progress: Progress | None
) -> dict[str, Finding]:
    """A finding for each photo's digest. Those that are `known` are not looked at again."""
    findings = {photo.digest: known[photo.digest] for photo in photos if photo.digest in known}
    waiting = {photo.digest: photo.path for photo in photos if photo.digest not in findings}
    cv2.setNumThreads(1)
    pool = ThreadPoolExecutor(usable_cores(jobs))
    try:
        with one_core_arithmetic():
            for done, (digest, finding) in enumerate(zip(waiting, pool.map(_find, waiting.values()), strict=True), 1):
                findings[digest] = finding
                if progress:
                    progress(done, len(waiting))
    finally:
        pool.shutdown(cancel_futures=True)
    return findings


def _find(path: Path) -> Finding:
    try:
        with as_input_error():
            poses = clean(photo_poses(path))
    except InputError:
        return UNREADABLE
    return poses.joint_values()[0].astype(float).round(3) if poses.found[0] else NO_POSE
