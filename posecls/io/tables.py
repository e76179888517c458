"""CSV as spreadsheets and people save it, and CSV that is safe to open in one."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TextIO

from posecls.core.errors import InputError
from posecls.core.types import PathLike
from posecls.io.limits import check_file_size
from posecls.io.writing import written_whole

SEPARATORS = ";\t|,"
MAX_LINE_CHARACTERS = 100_000  # a row of 137 numbers has about 2,000
_LINES_TO_JUDGE_BY = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MISSING = ("", "na", "n/a", "#n/a", "null", "none")


@contextmanager
def as_utf8(path: Path) -> Iterator[None]:
    """Refuse text in another encoding: a guess would change the names in it without a word."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text: save it again in UTF-8") from error


def read_rows(path: Path, max_bytes: int) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line number. Cells are trimmed."""
    check_file_size(path, max_bytes)
    with as_utf8(path), path.open(encoding="utf-8-sig", newline="") as file:

        def lines() -> Iterator[str]:
            file.seek(0)
            while line := file.readline(MAX_LINE_CHARACTERS):
                if "\0" in line:
                    raise InputError(f"{path} is not UTF-8 text: save it again in UTF-8")
                if len(line) == MAX_LINE_CHARACTERS:
                    raise InputError(f"{path} has a line above the limit of {MAX_LINE_CHARACTERS:,} characters")
                yield line

        head = list(islice(filter(str.strip, lines()), _LINES_TO_JUDGE_BY))
        counts = {mark: max((line.count(mark) for line in head), default=0) for mark in SEPARATORS}
        # Decimal commas are about as many as the separators between them, so the comma must clearly lead.
        separator = next(mark for mark in SEPARATORS if 2 * counts[mark] >= max(counts.values()))
        reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                if any(trimmed := [cell.strip() for cell in cells]):
                    yield reader.line_num, trimmed
        except csv.Error as error:
            raise InputError(f"{path}, line {reader.line_num}: not CSV ({error})") from error


def to_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma; NaN if it is empty, and None if it is text."""
    try:
        return float(cell)
    except ValueError:
        if cell.lower() in _MISSING:
            return math.nan
    plain = re.sub(r"[\s'’]", "", cell).replace("−", "-")
    # With both marks, the first groups the thousands.
    if grouped := re.fullmatch(r"-?\d{1,3}(?:([.,])\d{3})+(?!\1)[.,]\d+", plain):
        plain = plain.replace(grouped[1], "")
    try:
        return float(plain.replace(",", "."))
    except ValueError:
        return None


def to_numbers(cells: Sequence[str], where: str) -> list[float]:
    try:
        return list(map(float, cells))
    except ValueError:
        numbers = [to_number(cell) for cell in cells]
    if None in numbers:
        raise InputError(f"{where}: {cells[numbers.index(None)][:40]!r} is not a number")
    return [number for number in numbers if number is not None]


def column_name(cell: str) -> str:
    return re.sub(r"[\s_.-]+", "_", cell.lower())


def as_text(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip("' ").startswith(_FORMULA_STARTS) else text


def from_text(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and as_text(cell[1:]) == cell else cell


def write_rows(path: PathLike, rows: Iterable[Iterable[object]]) -> None:
    with (
        written_whole(path) as scratch,
        scratch.open("w", encoding="utf-8", errors="replace", newline="") as file,
    ):
        _write(file, rows)


def rows_as_bytes(rows: Iterable[Iterable[object]], *, separator: str = ",", quote_all: bool = False) -> bytes:
    text = io.StringIO()
    _write(text, rows, separator, quote_all)
    return text.getvalue().encode(errors="replace")


def _write(file: TextIO, rows: Iterable[Iterable[object]], separator: str = ",", quote_all: bool = False) -> None:
    """Strings are kept from being formulas; None and NaN become empty cells."""
    writer = csv.writer(
        file, delimiter=separator, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL, lineterminator="\n"
    )
    writer.writerows(
        [as_text(cell) if isinstance(cell, str) else None if cell != cell else cell for cell in row] for row in rows
    )
