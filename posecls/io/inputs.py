"""What kind of thing a name stands for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from posecls.core.errors import InputError, warn_skipped
from posecls.core.types import PathLike
from posecls.core.words import plural
from posecls.io.folders import walk
from posecls.io.keypoint_json import openpose_files
from posecls.io.landmark_csv import has_landmark_columns
from posecls.io.limits import check_file_size
from posecls.io.outputs import Output, kind_written

VIDEO_SUFFIXES = {
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".3gp"),
    *(".mpg", ".mpeg", ".ts", ".mts", ".m2ts", ".wmv", ".flv", ".ogv"),
}
PHOTO_SUFFIXES = {".jpg", ".jpeg", ".jfif", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff"}
LANDMARK_SUFFIXES = {".csv", ".tsv", ".txt", ".npy", ".json"}
SOUND_SUFFIXES = {".wav", ".flac", ".mp3", ".m4a", ".aac", ".ogg", ".opus", ".aif", ".aiff"}
_LIVE = re.compile(r"camera(:.+)?|/dev/video\d+|(rtsps?|rtmps?|https?|srt|udp|tcp)://.+", re.IGNORECASE)

Kind = Literal["video", "photo", "landmarks", "sound"]


def is_live(name: str) -> bool:
    """Whether a name is plainly a camera or a stream address. A file of that name comes first."""
    return bool(_LIVE.fullmatch(name)) and not os.path.isfile(name) and not os.path.isdir(name)


def kind_of(path: Path, *, sound: bool = False) -> Kind:
    """With `sound`, a recording is opened to tell one that has no pictures from a video."""
    kind = _kind_at_a_glance(path)
    if sound and kind == "video":
        from posecls.media.sound import sound_only_seconds

        return "video" if sound_only_seconds(path) is None else "sound"
    return kind


def _kind_at_a_glance(path: Path) -> Kind:
    if path.is_dir():
        if openpose_files(path):
            return "landmarks"
        found = "give one file from it" if _inputs_in(path) else "it has no video, photo or landmark file"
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


def expand_paths(given: PathLike | Sequence[PathLike]) -> list[Path]:
    """As `expand`, for one file or folder or for several."""
    return [Path(path) for path in expand([given] if isinstance(given, str | os.PathLike) else given)]


def expand(names: Iterable[PathLike], skipped: Path | None = None, *, sound: bool = False) -> list[str]:
    """The inputs named, each once, with a folder standing for the inputs in and below it.

    The landmark tables in `skipped`, which is where this run writes them, are not taken for inputs.
    With `sound`, a folder's sound files are.
    """
    found: list[str] = []
    for name in [os.fspath(name) for name in names]:
        inside = _inputs_in(Path(name), skipped) if os.path.isdir(name) else []
        if sound and os.path.isdir(name):
            inside += [path for path in walk(Path(name), lambda _: False) if path.suffix.lower() in SOUND_SUFFIXES]
        found += map(str, inside) if inside else [name]
    return list(dict.fromkeys(found))


def _inputs_in(folder: Path, skipped: Path | None = None) -> list[Path]:
    """Without our own outputs, which would count a recording twice. Our landmark tables stand in for absent ones."""
    kinds = {
        path: kind_written(path) for path in walk(folder, lambda here: bool(openpose_files(here))) if _is_input(path)
    }
    inputs = [path for path, kind in kinds.items() if kind in (None, Output.DEMO_CLIP)]
    has_recordings = any(path.suffix.lower() in VIDEO_SUFFIXES | PHOTO_SUFFIXES for path in inputs)
    tables = [path for path, kind in kinds.items() if kind == Output.LANDMARKS]
    tables = [path for path in tables if not (skipped and path.resolve().is_relative_to(skipped.resolve()))]
    if tables and has_recordings:
        warn_skipped(
            f"Skipped {plural(len(tables), 'landmark table')} that posecls wrote, such as {tables[0]}, "
            f"since {folder} also holds recordings. Name a table to use it"
        )
    return inputs if has_recordings else sorted(inputs + tables)


def _is_input(path: Path) -> bool:
    """Folders also hold label sheets and notes."""
    suffix = path.suffix.lower()
    if os.path.isdir(path) or suffix in VIDEO_SUFFIXES | PHOTO_SUFFIXES:
        return True
    if suffix not in LANDMARK_SUFFIXES or not os.path.isfile(path):
        return False
    try:
        if suffix != ".json":
            return suffix == ".npy" or has_landmark_columns(path)
        with path.open("rb") as file:
            return bool(re.match(rb"\W{0,3}\[\s*\[\s*\[", file.read(256)))
    except OSError:
        return True  # reading it later names the cause
