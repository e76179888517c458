"""Writing files whole or not at all, and never over an input."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from posecls.errors import InputError

PathLike = str | os.PathLike[str]


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a hidden scratch path, which takes the place of `path` only if the block succeeds."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {path}: it is not a regular file")
    scratch = target.with_name(f".{target.name[-80:]}.{os.urandom(4).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()


def check_outputs(outputs: Iterable[PathLike | None], inputs: Iterable[PathLike]) -> None:
    """Refuse outputs that are an input, under any name, or each other."""
    taken = {_identity(Path(path)): "is also an input" for path in inputs}
    for output in filter(None, outputs):
        identity = _identity(Path(output))
        if identity in taken:
            raise InputError(f"{output} {taken[identity]}: choose another name for the output")
        taken[identity] = "would be written twice"


def _identity(path: Path) -> object:
    if not path.exists():
        return path.resolve()
    status = path.stat()
    return status.st_dev, status.st_ino


def visible_files(folder: Path) -> list[Path]:
    """The files in and below a folder, in name order, without hidden ones."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if not is_hidden(name)]
    return sorted(found)


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def image_format(path: PathLike) -> str:
    return "jpeg" if Path(path).suffix.lower() in (".jpg", ".jpeg") else "png"
