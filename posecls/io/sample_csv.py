"""Google's two sample layouts: the Colab's CSV per class, and ML Kit's single CSV."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import Array
from posecls.core.samples import Samples, class_name
from posecls.core.skeleton import JOINTS
from posecls.core.types import PathLike
from posecls.io.limits import MAX_SAMPLE_FILE_BYTES
from posecls.io.tables import column_name, from_text, read_rows, rows_as_bytes, to_number, to_numbers
from posecls.io.writing import write_files

NUMBERS = 3 * len(JOINTS)
MIN_DATA_CELLS = 10  # a row with fewer numbers is a title or a note
MIN_BODY_PIXELS = 4.0  # no body is this small, so such numbers are shares of the frame, or metres
SUMMARY_ROWS = ("total", "totals", "sum", "average", "mean")  # what a spreadsheet adds under a table
MAX_COORDINATE = 1e7
_OTHER_SKELETONS = {34: "COCO's 17 joints", 51: "COCO's 17 joints, as YOLO and MoveNet give", 75: "BODY_25"}
_AXIS_MARKS = [axis for _ in JOINTS for axis in "xyz"]


class NotSamplesError(InputError):
    """Not even one sample could be read, so the file is likely a table of something else."""


def read_sample_csv(path: Path) -> Samples:
    """Rows of name and 99 numbers belong to the file's class; rows of name, class and numbers to theirs."""
    rows = []
    try:
        for row in _samples_in(path):
            rows.append(row)
    except InputError as error:
        if rows or class_name(path.stem).endswith(("_up", "_down")):
            raise
        raise NotSamplesError(str(error)) from error
    if not rows:
        raise NotSamplesError(f"{path} has no samples: a row is a name, perhaps a class, and {NUMBERS} numbers")
    names, labels, points = zip(*rows, strict=True)
    return Samples(np.array(points, np.float32), np.array(labels), np.array(names))


def _samples_in(path: Path) -> Iterator[tuple[str, str, Array]]:
    file_class = class_name(path.stem)
    for line, cells in read_rows(path, MAX_SAMPLE_FILE_BYTES):
        while not cells[-1]:
            cells.pop()
        where = f"{path}, line {line}"
        if _is_header(cells, where):
            if (
                len(cells) == NUMBERS + 1
                and column_name(cells[0]).endswith("_id")
                and not file_class.endswith(("_up", "_down"))
            ):
                raise InputError(f"{where}: the rows have an id but no class. Add a class column after {cells[0]}")
            continue
        if cells[0].lower().rstrip(":") in SUMMARY_ROWS:
            continue
        if len(cells) > NUMBERS + 1 and sum(map(bool, cells)) > NUMBERS:
            cells = _without_spacers(cells)
        labelled = len(cells) == NUMBERS + 2 or (len(cells) != NUMBERS + 1 and to_number(cells[1]) is None)
        numbers = to_numbers(cells[1 + labelled :], where)
        if len(numbers) != NUMBERS:
            raise InputError(f"{where}: {_wrong_count(cells)}")
        if labelled and to_number(cells[1]) is not None and not cells[1].isdigit():
            raise InputError(f"{where}: {_wrong_count(cells)}")
        label = class_name(from_text(cells[1])) if labelled else file_class
        yield from_text(cells[0]), label, _checked(np.reshape(numbers, (len(JOINTS), 3)), where)


def _without_spacers(cells: list[str]) -> list[str]:
    """Without empty columns, unless that would let a class stand in for a missing number."""
    filled = [cell for cell in cells if cell]
    return cells if len(filled) == NUMBERS + 1 and to_number(filled[1]) is None else filled


def _is_header(cells: list[str], where: str) -> bool:
    """Whether a row names columns or is a note. Names that show another order of the numbers are refused."""
    if len(cells) >= MIN_DATA_CELLS:
        tail = cells[-MIN_DATA_CELLS:]
        if tail == [str(number) for number in range(len(cells) + 1)][-MIN_DATA_CELLS - 1 : -1]:
            return True  # pandas numbers the columns that have no names
        if sum(to_number(cell) is not None for cell in tail) > MIN_DATA_CELLS // 2:
            return False
        axes = [set(column_name(cell).replace("_", " ").strip("0123456789").split()) & set("xyz") for cell in cells]
        named = [min(axis) for axis in axes if len(axis) == 1]
        if len(named) == NUMBERS and named != _AXIS_MARKS:
            raise InputError(f"{where}: the columns must run x, y, z for each joint in turn")
        return True
    if len(cells) > 2 and all(cell and to_number(cell) is not None for cell in cells[2:]) and "." in cells[0]:
        raise InputError(f"{where}: {_wrong_count(cells)}")
    return True


def _wrong_count(cells: list[str]) -> str:
    count = len(cells) - next((index + 1 for index in (1, 0) if to_number(cells[index]) is None), 0)
    if count == NUMBERS:
        return "its 99 numbers need a name before them"
    likely = f" (perhaps {_OTHER_SKELETONS[count]})" if count in _OTHER_SKELETONS else ""
    return f"its {count} numbers{likely} are not BlazePose's {NUMBERS}: x, y and z for 33 joints"


def _checked(points: Array, where: str) -> Array:
    if not (np.abs(points) < MAX_COORDINATE).all():
        raise InputError(f"{where}: a coordinate is missing or far too large")
    if np.ptp(points[:, :2], axis=0).max() < MIN_BODY_PIXELS:
        raise InputError(
            f"{where}: the coordinates are not pixels. In 0..1 they have lost the picture's proportions: "
            "multiply x and z by its width, and y by its height"
        )
    return points


def write_sample_csv(path: PathLike, samples: Samples, *, with_class: bool = False) -> None:
    """The Colab's layout, or ML Kit's if `with_class`."""
    write_files({path: sample_csv_bytes(samples, with_class=with_class)})


def sample_csv_bytes(samples: Samples, *, with_class: bool = False) -> bytes:
    numbers = np.nan_to_num(samples.points).reshape(len(samples), NUMBERS).astype(float).round(3).tolist()
    heads = zip(samples.names.tolist(), samples.labels.tolist(), strict=True)
    # ML Kit splits on commas and knows no quoting.
    unquoted = str.maketrans(',"\r\n', "____")
    cells = ([name.translate(unquoted), label.translate(unquoted)] if with_class else [name] for name, label in heads)
    return rows_as_bytes([*head, *row] for head, row in zip(cells, numbers, strict=True))
