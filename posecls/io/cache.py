"""A bounded store of the poses found in videos, so that a second look at one is quick."""

import hashlib
import io
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import ROW_FIELDS, Poses
from posecls.io.writing import written_whole

FOLDER_VARIABLE = "POSECLS_CACHE_DIR"
MAX_BYTES = 2**30  # about eighty hours of video at the default sampling
_PACKAGE = Path(__file__).parents[1]
_POSE_FINDING = (
    "estimation/*.py",
    "media/*.py",
    "models/pose_*.tflite",
    "io/cache.py",
    "core/people.py",
    "core/poses.py",
)
_SUFFIX = ".poses"
_CHECKSUM_BYTES = 32


def cache_folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_cache_path("posecls", appauthor=False)


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def estimator_digest() -> str:
    """Changes with the built models, whose bytes differ between machines, and with the code that runs them."""
    files = sorted(path for pattern in _POSE_FINDING for path in _PACKAGE.glob(pattern))
    return hashlib.sha256("".join(map(file_digest, files)).encode()).hexdigest()


def cached_poses(video: Path, settings: str, find: Callable[[], Poses]) -> Poses:
    """The stored poses, or else `find()`, stored. A cache that cannot be used only costs time."""
    key = hashlib.sha256(f"{file_digest(video)} {settings} {estimator_digest()}".encode()).hexdigest()
    entry = cache_folder() / f"{key}{_SUFFIX}"
    with suppress(OSError):
        if (poses := _load(entry)) is not None:
            return poses
    poses = find()
    with suppress(OSError, InputError):
        _store(entry, poses)
    return poses


def _checksum(entry: Path, content: bytes) -> bytes:
    """NumPy's reader checks too little: a damaged header can give wrong numbers, or any exception."""
    return hashlib.sha256(entry.name.encode() + content).digest()


def _load(entry: Path) -> Poses | None:
    with entry.open("rb") as file:
        checksum, content = file.read(_CHECKSUM_BYTES), file.read()
    if checksum != _checksum(entry, content):
        return None
    with suppress(OSError):
        entry.touch()  # the least recently used go first
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        return Poses(
            **{name: stored[name] for name in ROW_FIELDS},
            size=tuple(stored["size"].tolist()),
            seconds=float(stored["seconds"]),
            cut_off=bool(stored["cut_off"]),
            damaged=tuple(map(tuple, stored["damaged"].tolist())),
            slowdown=float(stored["slowdown"]),
        )


def _store(entry: Path, poses: Poses) -> None:
    content = io.BytesIO()
    np.savez(content, **vars(poses))
    entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with written_whole(entry) as scratch, scratch.open("wb") as file:
        scratch.chmod(0o600)
        file.writelines([_checksum(entry, content.getvalue()), content.getvalue()])
    # The pattern also takes in the scratch files that a killed run leaves.
    entries = [(path.stat(), path) for path in entry.parent.glob(f"*{_SUFFIX}*")]
    total = 0
    for status, path in sorted(entries, key=lambda pair: -pair[0].st_mtime):
        total += status.st_size
        if total > MAX_BYTES:
            path.unlink(missing_ok=True)
