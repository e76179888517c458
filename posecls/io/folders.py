"""Listing the files in and below a folder."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from posecls.core.errors import warn_skipped


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def walk(folder: Path, is_leaf: Callable[[Path], bool] = lambda _: False) -> Iterator[Path]:
    """The files in name order, without hidden ones. Links are followed, and each folder is listed once.

    A folder that `is_leaf`, or that cannot be listed, is yielded as if it were a file: reading it names the cause.
    """
    top = Path(os.path.realpath(folder))
    listed = set(top.parents)  # a link that leads up and out would take in everything beside the folder

    def below(here: Path) -> Iterator[Path]:
        listed.add(Path(os.path.realpath(here)))
        try:
            entries = None if is_leaf(here) else sorted(path for path in here.iterdir() if not is_hidden(path.name))
        except OSError:
            entries = None
        if entries is None:
            yield here
        for path in entries or []:
            if not os.path.isdir(path):
                yield path
            elif (real := Path(os.path.realpath(path))) in listed or (path.is_symlink() and real.is_relative_to(top)):
                warn_skipped(f"Skipped {path}: it leads to {real}, which is read once at most")
            else:
                yield from below(path)

    return below(folder)


def visible_files(folder: Path) -> list[Path]:
    return [path for path in walk(folder) if os.path.isfile(path)]
