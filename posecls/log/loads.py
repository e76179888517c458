"""Loads as people type them."""

import re

from posecls.core.errors import InputError
from posecls.core.loads import KILOGRAMS_IN
from posecls.io.tables import to_number

MAX_LOAD_KG = 2000
_TYPED = re.compile(r"(?P<number>.*?)\s*(?:(?P<kg>kgs?|kilo(?:gram)?s?)|(?P<lb>lbs?|pounds?))?\.?", re.DOTALL)
_MAYBE_THOUSANDS = re.compile(r"[1-9]\d*[.,]\d{3}")


def read_load(text: str, usual: str = "kg") -> tuple[float | None, str | None]:
    """Return the kilograms, or None for a blank; and the unit, if one was typed in place of the `usual`."""
    if not (text := text.strip()):
        return None, None
    typed = _TYPED.fullmatch(text.lower())
    assert typed
    unit, digits = next((unit for unit in KILOGRAMS_IN if typed[unit]), None), typed["number"]
    number, scale = to_number(digits), KILOGRAMS_IN[unit or usual]
    # "2 20" may be two weights of 20.
    if number is None or not re.fullmatch(r"[\d.,]+", digits) or not 0 <= number * scale <= MAX_LOAD_KG:
        raise InputError(f"a load is like 20 kg or 45 lb, up to {MAX_LOAD_KG} kg, not {text[:20]!r}")
    if _MAYBE_THOUSANDS.fullmatch(digits) and 1000 * number * scale <= MAX_LOAD_KG:
        raise InputError(f"{digits} may mean {1000 * number:g} or {round(number, 2):g}: type the one that you mean")
    return round(number * scale, 5), unit
