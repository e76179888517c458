"""Type names that the whole package uses. Nothing heavy is imported, which keeps `--help` quick."""

import os
from collections.abc import Callable, Sequence

PathLike = str | os.PathLike[str]
Progress = Callable[[float, float], None]  # told how much is done, and how much there is in all
Span = tuple[float, float]  # from and to, in seconds
Names = str | Sequence[str] | None


def as_tuple(names: Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names or ())
