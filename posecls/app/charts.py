"""An exercise's figures over the days, as lines for SVG."""

from datetime import date
from typing import Any

_FIGURES = {
    "reps": ("Repetitions", ""),
    "held_seconds": ("Time held", " s"),
    "volume_kg": ("Volume", " kg"),
    "range_degrees": ("Range", "°"),
    "out_seconds": ("Way out", " s"),
    "back_seconds": ("Way back", " s"),
}


def charts_of(days: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One for each figure that has values. Points run from 0 to 100 each way, with the value 0 at the bottom."""
    charts = []
    for key, (title, unit) in _FIGURES.items():
        if known := [(date.fromisoformat(day["day"]), day[key]) for day in days if day[key]]:
            first, last, top = known[0][0], known[-1][0], max(value for _, value in known)
            places = [100 * ((day - first) / (last - first) if last > first else 0.5) for day, _ in known]
            points = " ".join(
                f"{x:.2f},{100 - 100 * value / top:.1f}" for x, (_, value) in zip(places, known, strict=True)
            )
            latest, most = (f"{value:,.{int(value < 10 and key != 'reps')}f}{unit}" for value in (known[-1][1], top))
            charts.append(
                {"title": title, "points": points, "latest": latest, "most": most, "first": first, "last": last}
            )
    return charts
