"""Listing, renaming and removing what `teach` has added to a folder of samples."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from posecls.core.errors import InputError
from posecls.core.sample_names import is_taught, video_of
from posecls.core.samples import Samples
from posecls.figure.sample_sets import has_files, read_parts
from posecls.io.sample_csv import sample_csv_bytes
from posecls.io.writing import write_files
from posecls.training.teaching import checked_class_name, sheet_of


class TaughtLesson(NamedTuple):
    """A movement has two `classes`, and a hold one. `clips` is how many it was taught from."""

    name: str
    classes: tuple[str, ...]
    clips: int


def list_lessons(folder: Path) -> list[TaughtLesson]:
    taught = Samples.concatenate([table[_taught_rows(table)] for table in _tables(folder).values()])
    movement_of = {label: exercise.name for exercise in taught.exercises for label in exercise.labels}
    classes = defaultdict(list)
    for label in taught.classes:
        classes[movement_of.get(label, label)].append(label)
    return [
        TaughtLesson(
            name, tuple(labels), len(set(map(video_of, taught.names[np.isin(taught.labels, labels)].tolist())))
        )
        for name, labels in classes.items()
    ]


def remove_lesson(folder: Path, name: str) -> None:
    _move_lesson(folder, name, None)


def rename_lesson(folder: Path, name: str, new_name: str) -> None:
    if (new_name := checked_class_name(new_name)) != name:
        _move_lesson(folder, name, new_name)


def _move_lesson(folder: Path, name: str, new_name: str | None) -> None:
    """Take the lesson's rows out of their files, and leave the other rows there."""
    lesson = next((lesson for lesson in list_lessons(folder) if lesson.name == name), None)
    if not lesson:
        raise InputError(f"there is no lesson called {name!r}")
    tables, taken = {}, []
    for file, table in _tables(folder).items():
        if (rows := _taught_rows(table) & np.isin(table.labels, lesson.classes)).any():
            tables[file] = table[~rows]
            taken.append(table[rows])
    moved = Samples.concatenate(taken)
    for label in lesson.classes if new_name else ():
        new_label = f"{new_name}{label.removeprefix(name)}"
        if (file := folder / f"{new_label}.csv").exists():
            raise InputError(f"there is a class called {new_label} already")
        rows = moved.labels == label
        tables[file] = replace(moved[rows], labels=np.full(rows.sum(), new_label))
    write_files(
        {
            file: sample_csv_bytes(table, with_class=table.classes != [file.stem])
            for file, table in tables.items()
            if table
        }
    )
    for file in (file for file, table in tables.items() if not table):
        file.unlink()
    sheet = sheet_of(folder, name)
    if new_name and sheet.is_file() and not sheet_of(folder, new_name).exists():
        sheet.rename(sheet_of(folder, new_name))
    sheet.unlink(missing_ok=True)


def _tables(folder: Path) -> dict[Path, Samples]:
    parts = read_parts(folder) if has_files(folder) else {}
    return {file: part for file, part in parts.items() if isinstance(part, Samples)}


def _taught_rows(table: Samples) -> np.ndarray:
    return np.array([is_taught(name) for name in table.names.tolist()], bool)
