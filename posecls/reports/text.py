"""Tables and warnings for a terminal."""

from collections.abc import Sequence

from posecls.core.words import printable


def table(rows: Sequence[Sequence[object]], text_columns: int = 1) -> str:
    """The first columns are set to the left, and the rest to the right."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = (
        [
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in cells
    )
    return "\n".join(("  " + "  ".join(line)).rstrip() for line in lines)


def warning_lines(warnings: Sequence[str]) -> list[str]:
    return [f"  Warning: {printable(warning)}" for warning in warnings]
