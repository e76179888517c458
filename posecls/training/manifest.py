"""What bootstrap remembers in its output folder: poses found, the user's decisions, and what it wrote."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from posecls.core.errors import InputError
from posecls.core.skeleton import JOINTS
from posecls.io.cache import estimator_digest
from posecls.io.keypoint_json import read_json
from posecls.io.writing import written_whole
from posecls.training.photo_folder import NO_POSE, Finding

NAME = ".bootstrap.json"
FORMAT_VERSION = 1


@dataclass
class Manifest:
    """findings: by photo digest. decisions: "keep" or "reject", by class and digest.

    rows: for each class CSV, a mark for each row that bootstrap put there.
    files: for each other file that it wrote, the digests that it may have.
    """

    source: str = ""
    findings: dict[str, Finding] = field(default_factory=dict)
    decisions: dict[str, str] = field(default_factory=dict)
    rows: dict[str, list[str]] = field(default_factory=dict)
    files: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> Manifest:
        path = folder / NAME
        if not path.exists():
            return cls()
        stored = read_json(path)
        try:
            if stored["version"] > FORMAT_VERSION:
                raise InputError(f"{path} was written by a newer posecls: upgrade, or choose another output folder")
            findings = stored["findings"] if stored["estimator"] == estimator_digest() else {}
            manifest = cls(
                str(stored["source"]),
                {
                    key: NO_POSE if found is None else np.array(found, float).reshape(len(JOINTS), 4)
                    for key, found in findings.items()
                },
                dict(stored["decisions"]),
                *({name: list(marks) for name, marks in stored[part].items()} for part in ("rows", "files")),
            )
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{path} is damaged: restore it, or choose another output folder") from error
        if not all(
            (folder / name).resolve().is_relative_to(folder.resolve()) for name in [*manifest.rows, *manifest.files]
        ):
            raise InputError(f"{path} names a file outside {folder}: choose another output folder")
        return manifest

    def save(self, folder: Path) -> None:
        # An unreadable photo is not remembered: the cause may be a permission, which can change.
        findings = {
            key: None if isinstance(found, str) else found.ravel().tolist()
            for key, found in self.findings.items()
            if not isinstance(found, str) or found == NO_POSE
        }
        stored = {
            "version": FORMAT_VERSION,
            "estimator": estimator_digest(),
            **vars(self),
            "findings": findings,
        }
        with written_whole(folder / NAME) as scratch:
            scratch.write_text(json.dumps(stored), "utf-8")
