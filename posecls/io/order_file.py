"""The orders of classes that are kept with a folder of samples, one a line."""

from collections.abc import Callable, Sequence
from pathlib import Path

from posecls.core.errors import InputError
from posecls.core.orders import Order
from posecls.io.tables import as_utf8
from posecls.io.writing import written_whole

ORDER_FILE = "count.txt"
HEADING = "# What classify counts, one a line: NAME=A,B,C is a pass through these classes, and back to the first."


def read_orders(path: Path, check: Callable[[Order], object]) -> list[Order]:
    """`check` raises if an order does not suit the samples."""
    orders = []
    for number, line in enumerate(_lines(path), 1):
        try:
            if order := _order_in(line):
                check(order)
                orders.append(order)
        except InputError as error:
            raise InputError(f"{path}, line {number}: {error}") from error
    return orders


def keep_orders(path: Path, orders: Sequence[Order]) -> None:
    """Replace the orders of the same names, and keep every other line."""
    _rewrite(path, [order.name for order in orders], orders)


def drop_orders(path: Path, names: Sequence[str]) -> None:
    if names and path.is_file():
        _rewrite(path, names, [])


def _rewrite(path: Path, dropped: Sequence[str], added: Sequence[Order]) -> None:
    others = [line for line in _lines(path) if not (order := _order_in(line)) or order.name not in dropped]
    with written_whole(path) as scratch:
        scratch.write_text("\n".join([*(others or [HEADING]), *map(str, added), ""]), "utf-8")


def _lines(path: Path) -> list[str]:
    with as_utf8(path):
        return path.read_text("utf-8-sig").splitlines() if path.is_file() else []


def _order_in(line: str) -> Order | None:
    return Order.parse(line) if line.strip() and not line.lstrip().startswith("#") else None
