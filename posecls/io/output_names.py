"""Where the output for each of several inputs goes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path, PurePath


@dataclass(frozen=True)
class OutputNames:
    """One file, or a folder that repeats the inputs' own layout, less the `shared` folders that all of them are in."""

    target: Path
    shared: int | None = None
    suffix: str = ".csv"

    @classmethod
    def for_inputs(cls, target: Path, inputs: Sequence[PurePath], suffix: str) -> OutputNames:
        """`inputs` are absolute. On Windows they may be on several drives, and then share nothing."""
        levels = zip(*(path.parent.parts for path in inputs), strict=False)
        return cls(target, len(list(takewhile(lambda names: len(set(names)) == 1, levels))), suffix)

    def of(self, source: PurePath) -> Path:
        """The input's own suffix is kept, so that a.mp4 and a.mov cannot collide."""
        if self.shared is None:
            return self.target
        parts = [re.sub(r"\W+", "_", source.anchor).strip("_"), *source.parts[1:]]
        return self.target / f"{'/'.join(parts[self.shared :])}{self.suffix}"
