"""Loads as people read them. They are stored in kilograms."""

KILOGRAMS_IN = {"kg": 1.0, "lb": 0.45359237}


def in_unit(load_kg: float | None, unit: str) -> float | None:
    return None if load_kg is None else round(load_kg / KILOGRAMS_IN[unit], 2)


def load_text(load_kg: float | None, unit: str) -> str:
    return "" if load_kg is None else f"{in_unit(load_kg, unit):g} {unit}"
