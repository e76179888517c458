"""Small copies of workouts' videos, with their landmarks, which the app keeps beside the log if the user says so."""

import re
from contextlib import suppress
from pathlib import Path

from posecls.log.database import transaction

_COPY_NAME = re.compile(r"\.?(?P<digest>[0-9a-f]{64})\.(mp4|csv)(\.\w+\.part)?")  # or what a kill left half written


class Copies:
    def __init__(self, log_file: Path) -> None:
        self._log_file = log_file
        self.folder = log_file.with_name(f"{log_file.stem}-videos")

    def paths(self, digest: str) -> tuple[Path, Path]:
        """Those of the video and of its landmarks."""
        return self.folder / f"{digest}.mp4", self.folder / f"{digest}.csv"

    def has(self, digest: str | None) -> bool:
        return bool(digest and all(path.is_file() for path in self.paths(digest)))

    def bytes_used(self) -> int:
        return sum(path.stat().st_size for path in self._files())

    def remove(self, *, everything: bool = False) -> None:
        """Remove the copies that no workout has any more, or `everything`."""
        with transaction(self._log_file) as tables:
            for path, digest in self._files().items():
                if everything or not tables.execute("SELECT 1 FROM workouts WHERE digest = ?", [digest]).fetchone():
                    with suppress(OSError):  # Windows keeps a file that is being played; it goes the next time
                        path.unlink()

    def _files(self) -> dict[Path, str]:
        return {path: name["digest"] for path in self.folder.glob("*") if (name := _COPY_NAME.fullmatch(path.name))}
