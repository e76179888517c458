"""Our own landmark CSV: a row per person per frame."""

from __future__ import annotations

from array import array
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from posecls.errors import InputError
from posecls.files import PathLike, written_whole
from posecls.formats.tables import column_name, read_rows, to_numbers
from posecls.limits import MAX_LANDMARK_FILE_BYTES
from posecls.poses import JOINT_COLUMNS, Array, Poses, span
from posecls.skeleton import JOINTS, LIMB_JOINTS

HEAD_COLUMNS = ["frame", "time", "person", "width", "height"]
_COLUMNS = [*HEAD_COLUMNS, "timestamp", *JOINT_COLUMNS]
_NEEDED = [f"{JOINTS[joint]}_{axis}" for joint in LIMB_JOINTS for axis in "xy"]
_ROWS_BEFORE_HEADER = 20
_MAX_NUMBER = 2**31


def write_landmark_csv(path: PathLike, poses: Poses) -> None:
    width, height = poses.size or ("", "")
    decimals = 6 if poses.stretched else 3
    layout = f"%d,%.6f,%d,{width},{height}" + f",%.{decimals}f,%.{decimals}f,%.{decimals}f,%.4f" * len(JOINTS) + "\n"
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(HEAD_COLUMNS + JOINT_COLUMNS) + "\n")
        for frame, time, person, values in zip(
            poses.frame, poses.time, poses.person, poses.joint_values(), strict=True
        ):
            file.write((layout % (frame, time, person, *values.ravel().tolist())).replace("nan", ""))


def read_landmark_csv(path: Path) -> Poses:
    """Columns are found by name. `timestamp` in milliseconds and `<joint>_confidence` are understood too."""
    rows = read_rows(path, MAX_LANDMARK_FILE_BYTES)
    header = _header(path, rows)
    present = [name for name in _COLUMNS if name in header]
    places = [header.index(name) for name in present]
    numbers = array("d")
    for line, cells in rows:
        if len(cells) <= max(places):
            if sum(map(bool, cells)) > len(HEAD_COLUMNS):
                raise InputError(f"{path}, line {line}: it has {len(cells)} cells, but the header has {len(header)}")
            if not cells[0].isdigit():
                continue  # a note under the table
            cells += [""] * len(header)
        elif not any(cells[place] for place in places[1:]) and not cells[places[0]].isdigit():
            continue
        if column_name(cells[places[0]]) != present[0]:  # files joined end to end repeat their header
            numbers.extend(to_numbers([cells[place] for place in places], f"{path}, line {line}"))
    if not numbers:
        raise InputError(f"{path} has a header but no rows")
    return _poses(path, dict(zip(present, np.frombuffer(numbers).reshape(-1, len(present)).T, strict=True)))


def _header(path: Path, rows: Iterator[tuple[int, list[str]]]) -> list[str]:
    for _, (_, cells) in zip(range(_ROWS_BEFORE_HEADER), rows, strict=False):
        names = [column_name(cell).replace("_confidence", "_visibility") for cell in cells]
        if names[0] == "scorer":
            raise InputError(f"{path} is in DeepLabCut's layout, which posecls writes but does not read")
        missing = [name for name in _NEEDED if name not in names]
        if not missing:
            if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                raise InputError(f"{path} has two columns called {twice[0]}")
            return names
        if len(missing) < len(_NEEDED):
            raise InputError(f"{path} has no column {missing[0]}")
    raise InputError(
        f"{path} is not a landmark file: it has no header with columns such as left_shoulder_x. "
        "If it holds samples, name it with --samples"
    )


def _poses(path: Path, columns: dict[str, Array]) -> Poses:
    count = len(columns[_NEEDED[0]])
    unknown = np.full(count, np.nan)
    values = np.stack([columns.get(name, unknown) for name in JOINT_COLUMNS], axis=1)
    time = columns["time"] if "time" in columns else columns.get("timestamp", unknown) / 1000
    if "time" not in columns:
        time = time - time.min()
    if not np.isfinite(time).all() and not np.isnan(time).all():
        raise InputError(f"{path} has a time in some rows but not in all")
    in_order = np.unique(time, return_inverse=True)[1] if np.isfinite(time).all() else np.arange(count)
    frame = _whole_numbers(path, "frame", columns.get("frame", in_order))
    person = _whole_numbers(path, "person", np.nan_to_num(columns.get("person", unknown)))
    sizes = [np.fmax.reduce(columns.get(name, unknown)) for name in ("width", "height")]
    size = (int(sizes[0]), int(sizes[1])) if all(1 <= side < _MAX_NUMBER for side in sizes) else None
    poses = Poses.from_array(np.where(np.abs(values) < _MAX_NUMBER, values, np.nan), time, size)
    poses = replace(poses, frame=frame, person=person)[np.lexsort((person, frame))]
    same_frame = np.diff(poses.frame) == 0
    if (same_frame & (np.diff(poses.person) == 0)).any():
        raise InputError(f"{path} has two rows for one person in one frame: it may be two recordings joined")
    if (np.diff(poses.time)[~same_frame] <= 0).any():
        raise InputError(f"{path}: time must rise from each frame to the next")
    return replace(poses, seconds=span(poses.time))


def _whole_numbers(path: Path, name: str, values: Array) -> Array:
    if not ((values >= 0) & (values < _MAX_NUMBER) & (values == np.floor(values))).all():
        raise InputError(f"{path}: every {name} must be a whole number from 0")
    return values.astype(int)
