"""The app's temporary folder, which holds dropped videos while it runs."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

PREFIX, LOCK = "posecls-app-", "running.lock"


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Make a folder that is this user's alone, and first clear those of runs that were killed."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        _remove_if_abandoned(folder)
    with tempfile.TemporaryDirectory(prefix=PREFIX, ignore_cleanup_errors=True) as name, FileLock(Path(name, LOCK)):
        yield Path(name)


def _remove_if_abandoned(folder: Path) -> None:
    """The system frees a lock when its process ends, however it ends."""
    with suppress(OSError):  # it is in use, or another user's
        if not folder.is_symlink() and (folder / LOCK).is_file():
            with FileLock(folder / LOCK, blocking=False):
                pass
            shutil.rmtree(folder)
