"""Landmark tables: ours, with a row per person per frame, and those that MediaPipe's tutorials write."""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import JOINT_COLUMNS, Array, Poses, span
from posecls.core.skeleton import JOINTS, LIMB_JOINTS
from posecls.core.types import PathLike
from posecls.io.column_names import VALUES, joint_numbers, standard_names
from posecls.io.landmark_times import frame_numbers_in, seconds_in
from posecls.io.limits import MAX_LANDMARK_FILE_BYTES
from posecls.io.outputs import Output, kind_written
from posecls.io.tables import read_rows, to_number, to_numbers
from posecls.io.writing import written_whole

HEAD_COLUMNS = ["frame", "time", "person", "width", "height"]
_BARE_LAYOUTS = [JOINT_COLUMNS, [name for name in JOINT_COLUMNS if not name.endswith("visibility")]]
_OWN_TIME = re.compile(r"\d{1,6}\.\d{6}")  # as `write_landmark_csv` prints seconds
_NEEDED = [f"{JOINTS[joint]}_{axis}" for joint in LIMB_JOINTS for axis in "xy"]
_ROWS_BEFORE_HEADER = 20
_MAX_NUMBER = 2**31

Rows = Iterator[tuple[int, list[str]]]


def write_landmark_csv(path: PathLike, poses: Poses) -> None:
    width, height = poses.size or ("", "")
    decimals = 6 if poses.unit_coordinates else 3
    layout = f"%d,%.6f,%d,{width},{height}" + f",%.{decimals}f,%.{decimals}f,%.{decimals}f,%.4f" * len(JOINTS) + "\n"
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(HEAD_COLUMNS + JOINT_COLUMNS) + "\n")
        for frame, time, person, values in zip(
            poses.frame, poses.time, poses.person, poses.joint_values(), strict=True
        ):
            file.write((layout % (frame, time, person, *values.ravel().tolist())).replace("nan", ""))


def has_landmark_columns(path: Path) -> bool:
    try:
        _header(path, read_rows(path, 2**62))
    except InputError:
        # One that was meant as landmarks must fail by name, and not be passed over.
        with path.open("rb") as file:
            return bool(re.search(rb"(?i)left.shoulder.x", file.read(8192).replace(b"\0", b"")))
    return True


def read_landmark_csv(path: Path, fps: float | None = None) -> Poses:
    """Columns are found by name. With `fps`, only times that posecls wrote itself are used."""
    header, rows = _header(path, read_rows(path, MAX_LANDMARK_FILE_BYTES))
    present = [name for name in dict.fromkeys(header) if name and (name != "joint" or "x" in header)]
    places = [header.index(name) for name in present]
    joint_places = [header.index(name) for name in present if name not in HEAD_COLUMNS]
    numbers, above = array("d"), ""
    labels: dict[str, str] = {}  # in a long table, a number for each name of a joint
    own_times = kind_written(path) == Output.LANDMARKS
    for line, cells in rows:
        if len(cells) <= max(places):
            if sum(map(bool, cells)) > min(len(HEAD_COLUMNS), len(present) - 2):
                raise InputError(f"{path}, line {line}: it has {len(cells)} cells, but the header has {len(header)}")
            cells += [""] * len(header)
        # With no joints, it is a frame with no pose if it has a number or repeats the label above. Else it is a note.
        if not any(cells[place] for place in joint_places) and to_number(cells[0]) is None and cells[0] != above:
            continue
        above = cells[0]
        if to_number(cells[places[-1]]) is None and _names(path, cells) == header:
            continue  # files joined end to end repeat their header
        if "joint" in present:
            cells[header.index("joint")] = labels.setdefault(cells[header.index("joint")], str(len(labels)))
        own_times = own_times and bool(_OWN_TIME.fullmatch(cells[1]))
        numbers.extend(to_numbers([cells[place] for place in places], f"{path}, line {line}"))
    if not numbers:
        raise InputError(f"{path} has a header but no rows")
    columns = dict(zip(present, np.frombuffer(numbers).reshape(-1, len(present)).T, strict=True))
    return _poses(path, _widened(path, columns, list(labels)) if labels else columns, fps, own_times=own_times)


def _names(path: Path, cells: list[str]) -> list[str]:
    try:
        return standard_names(cells)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _header(path: Path, rows: Rows) -> tuple[list[str], Rows]:
    """Our name for each column, and the rows below the header."""
    for line, cells in islice(rows, _ROWS_BEFORE_HEADER):
        if cells[0].lower() == "scorer":
            raise InputError(f"{path} is in DeepLabCut's layout, which posecls writes but does not read")
        for layout in _BARE_LAYOUTS:
            numbered = [str(number) for number in range(len(layout))]
            if cells in (numbered, ["", *numbered]):  # pandas numbers the columns that have no names
                return [""] * (len(cells) - len(layout)) + layout, rows
            if len(cells) == len(layout) and None not in map(to_number, cells):
                return layout, chain([(line, cells)], rows)
        names = _names(path, cells)
        missing = [name for name in _NEEDED if name not in names]
        if not missing or {"joint", "x", "y"} <= set(names):
            if twice := [name for name in ["person", *JOINT_COLUMNS] if names.count(name) > 1]:
                raise InputError(f"{path} has two columns for {twice[0]}")
            return names, rows
        if len(missing) < len(_NEEDED):
            raise InputError(f"{path} has no column {missing[0]}")
    raise InputError(
        f"{path} is not a landmark file: it has no header with columns such as left_shoulder_x. "
        "If it holds samples, name it with `samples=PATH`"
    )


def _widened(path: Path, columns: dict[str, Array], labels: list[str]) -> dict[str, Array]:
    """From a row per joint to a row per pose."""
    try:
        numbers = joint_numbers(labels)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    joint = np.array([numbers[label] for label in labels])[columns["joint"].astype(int)]
    clock = columns.get("frame", columns.get("time"))
    if clock is None:
        raise InputError(f"{path} has a row per joint, but no column for the frame or the time")
    keys = np.column_stack([clock, np.nan_to_num(columns.get("person", 0 * clock))])
    _, first_rows, pose = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    if len(np.unique(pose.ravel() * len(JOINTS) + joint)) < len(joint):
        raise InputError(f"{path} has two rows for one joint in one frame: it may be two recordings joined")
    values = np.full((len(first_rows), len(JOINTS), len(VALUES)), np.nan)
    for place, name in enumerate(VALUES):
        values[pose.ravel(), joint, place] = columns.get(name, np.nan)
    head = {name: columns[name][first_rows] for name in HEAD_COLUMNS if name in columns}
    return head | dict(zip(JOINT_COLUMNS, values.reshape(len(values), -1).T, strict=True))


def _poses(path: Path, columns: dict[str, Array], fps: float | None, *, own_times: bool) -> Poses:
    count = len(columns[_NEEDED[0]])
    unknown = np.full(count, np.nan)
    values = np.stack([columns.get(name, unknown) for name in JOINT_COLUMNS], axis=1)
    stamps, time, frame = columns.get("time", unknown), unknown, np.arange(count)
    if np.isfinite(stamps).all():
        time = stamps if own_times else unknown if fps else seconds_in(stamps)
        if (counted := frame_numbers_in(stamps)) is not None:
            frame = counted
        elif "person" in columns or not fps:
            frame = np.unique(stamps, return_inverse=True)[1]
    elif not np.isnan(stamps).all():
        raise InputError(f"{path} has a time in some rows but not in all")
    frame = _whole_numbers(path, "frame", columns.get("frame", frame))
    person = _whole_numbers(path, "person", np.nan_to_num(columns.get("person", unknown)))
    sizes = [np.fmax.reduce(columns.get(name, unknown)) for name in ("width", "height")]
    size = (int(sizes[0]), int(sizes[1])) if all(1 <= side < _MAX_NUMBER for side in sizes) else None
    poses = Poses.from_array(np.where(np.abs(values) < _MAX_NUMBER, values, np.nan), time, size)
    poses = replace(poses, frame=frame, person=person)[np.lexsort((person, frame))]
    same_frame = np.diff(poses.frame) == 0
    if (same_frame & (np.diff(poses.person) == 0)).any():
        raise InputError(
            f"{path} has two rows for one person in one frame: it may be two recordings joined. "
            "If only its times are too coarse, give `fps=RATE`"
        )
    if (np.diff(poses.time)[~same_frame] <= 0).any():
        raise InputError(f"{path}: time must rise from each frame to the next, or give `fps=RATE`")
    return replace(poses, seconds=span(poses.time))


def _whole_numbers(path: Path, name: str, values: Array) -> Array:
    if not ((values >= 0) & (values < _MAX_NUMBER) & (values == np.floor(values))).all():
        raise InputError(f"{path}: every {name} must be a whole number from 0")
    return values.astype(int)
