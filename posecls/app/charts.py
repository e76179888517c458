"""An exercise's figures over the sessions, as the page's charts take them."""

from typing import Any, NamedTuple

from posecls.core.loads import KILOGRAMS_IN


class Figure(NamedTuple):
    """Only a figure of which more is better has records. The unit "kg" stands for the athlete's."""

    key: str
    title: str
    unit: str
    has_records: bool = True


_FIGURES = (
    Figure("one_rep_max_kg", "Estimated one-repetition maximum", "kg"),
    Figure("load_kg", "Heaviest load", "kg"),
    Figure("volume_kg", "Volume", "kg"),
    Figure("reps", "Repetitions", "reps"),
    Figure("best_set", "Longest set", "reps"),
    Figure("longest_hold", "Longest hold", "s"),
    Figure("range_degrees", "Range", "°", has_records=False),
    Figure("out_seconds", "Time to the turn", "s", has_records=False),
    Figure("back_seconds", "Time back", "s", has_records=False),
)


def charts_of(sessions: list[dict[str, Any]], load_unit: str) -> list[dict[str, Any]]:
    """Make a chart of each figure that has values. `records` are the places of the values above all earlier ones."""
    charts = []
    for figure in _FIGURES:
        if known := [session for session in sessions if session[figure.key]]:
            unit = load_unit if figure.unit == "kg" else figure.unit
            digits = {"reps": 0, "°": 0, "s": 2}.get(unit, 1)
            values = [round(session[figure.key] / KILOGRAMS_IN.get(unit, 1), digits) for session in known]
            charts.append(
                {
                    "title": figure.title,
                    "unit": unit,
                    "times": [session["began"] for session in known],
                    "values": values,
                    "workouts": [session["workout"] for session in known],
                    "records": _records(values) if figure.has_records else [],
                }
            )
    return charts


def _records(values: list[float]) -> list[int]:
    places, best = [], values[0]
    for place, value in enumerate(values):
        if value > best:
            places.append(place)
            best = value
    return places
