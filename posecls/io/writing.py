"""Writing files whole or not at all."""

import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from posecls.core.errors import InputError
from posecls.core.types import PathLike


@contextmanager
def written_whole(path: PathLike) -> Iterator[Path]:
    """Yield a hidden scratch path, which takes the place of `path` only if the block succeeds."""
    target = Path(os.path.realpath(path))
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


def write_files(contents: Mapping[Any, bytes]) -> None:
    """All of the files or none: no file takes its place until every one has been written."""
    with ExitStack() as stack:
        for path, content in contents.items():
            stack.enter_context(written_whole(path)).write_bytes(content)


def image_format(path: PathLike) -> str:
    return "jpeg" if Path(path).suffix.lower() in (".jpg", ".jpeg") else "png"
