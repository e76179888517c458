"""Writing bootstrap's results without destroying anything that it did not write."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from posecls.core.errors import InputError
from posecls.core.sample_names import is_taught
from posecls.core.samples import Samples
from posecls.io.cache import file_digest
from posecls.io.sample_csv import read_sample_csv, write_sample_csv
from posecls.io.writing import written_whole
from posecls.training.manifest import Manifest


class OutputFolder:
    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        self.folder = folder
        self.manifest = Manifest.load(folder)

    def check_free(self, labels: Iterable[str]) -> None:
        """Refuse early if a class's CSV is someone else's file."""
        for name in (f"{label}.csv" for label in labels):
            if (self.folder / name).exists() and name not in self.manifest.rows:
                if self._is_taught(name):
                    self.manifest.rows[name] = []  # its rows are then carried over, like any that were added
                    continue
                raise InputError(
                    f"{self.folder / name} was not written by bootstrap: "
                    "move it, or choose another folder with `output=FOLDER`"
                )

    def write(self, samples: Samples, others: Mapping[str, bytes]) -> None:
        """Mirror the classes and the other files. Rows that were added to a class's CSV since are carried over."""
        manifest = self.manifest
        tables = {f"{label}.csv": samples[samples.labels == label] for label in samples.classes}
        added = {name: self._added_rows(name) for name in manifest.rows}
        # A file that the user has changed or put there stays, and ours takes the next free name.
        others = {self._free_name(name): content for name, content in others.items()}
        stale = [name for name in manifest.files if name not in others and self._is_ours(name)]
        rows = {name: _marks(table) for name, table in tables.items()}
        files = {name: [hashlib.sha256(content).hexdigest()] for name, content in others.items()}
        # Until all is written both the old and the new count as ours, so that an interrupted run can be repeated.
        for claims, new in ((manifest.rows, rows), (manifest.files, files)):
            claims |= {name: sorted({*claims.get(name, []), *marks}) for name, marks in new.items()}
        manifest.save(self.folder)
        for name in manifest.rows:
            parts = [part for part in (tables.get(name), added.get(name)) if part]
            if parts:
                write_sample_csv(self.folder / name, Samples.concatenate(parts))
                rows.setdefault(name, [])
            else:
                (self.folder / name).unlink(missing_ok=True)
        for name, content in others.items():
            with written_whole(self.folder / name) as scratch:
                scratch.write_bytes(content)
        for name in stale:
            (self.folder / name).unlink()
        manifest.rows, manifest.files = rows, files
        manifest.save(self.folder)

    def _added_rows(self, name: str) -> Samples | None:
        path = self.folder / name
        if not path.exists() or not path.stat().st_size:
            return None
        try:
            present = read_sample_csv(path)
        except InputError as error:
            raise InputError(f"{error}. It has changed since bootstrap wrote it: mend it or move it") from error
        return present[~np.isin(_marks(present), self.manifest.rows[name])]

    def _is_taught(self, name: str) -> bool:
        try:
            return all(map(is_taught, read_sample_csv(self.folder / name).names))
        except InputError:
            return False

    def _is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and file_digest(path) in self.manifest.files.get(name, [])

    def _free_name(self, wanted: str) -> str:
        name, number = wanted, 1
        while (self.folder / name).exists() and not self._is_ours(name):
            number += 1
            name = Path(wanted).with_stem(f"{Path(wanted).stem} ({number})").as_posix()
        return name


def _marks(samples: Samples) -> list[str]:
    """Known by their whole pixels, which survive a spreadsheet's way with names and decimals."""
    pixels = np.round(samples.points.astype(np.float32).astype(float).round(3)).astype("<i8")
    return [hashlib.sha256(row.tobytes()).hexdigest()[:16] for row in pixels]
