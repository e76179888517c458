"""What `measure` found: a time series and a summary for each person."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from posecls.core.poses import Array, Poses

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Gesture:
    """One movement of the hands, from rest to rest. Times are seconds, and lengths shoulder widths.

    Attributes:
        hand: "left", "right" or "both".
        peak_speed: Of the faster hand, a second.
        size: The greatest distance between two places of a hand.
        holds: From and to which second the hands kept still on the way.
        gesture: The learnt class or "unknown"; None if no classes were given.
        strokes: From and to which second each peak of the hands' speed lasted.
    """

    start: float
    end: float
    hand: str
    peak_speed: float
    size: float
    holds: tuple[tuple[float, float], ...]
    gesture: str | None = None
    strokes: tuple[tuple[float, float], ...] = ()

    def to_dict(self) -> dict[str, Any]:
        figures = {name: round(value, 3) for name, value in vars(self).items() if isinstance(value, float)}
        spans = {
            name: [{"start": round(start, 3), "end": round(end, 3)} for start, end in getattr(self, name)]
            for name in ("holds", "strokes")
        }
        return vars(self) | figures | spans


@dataclass(eq=False)
class PersonMeasures:
    """`series` has a value for each row of `poses`; what is not known is NaN or None.

    `coverage` is the share of the recording on which each figure in `summary` rests.
    """

    poses: Poses
    series: dict[str, Array] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)
    coverage: dict[str, float] = field(default_factory=dict)
    gestures: list[Gesture] | None = None
    classes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def person(self) -> int:
        return int(self.poses.person[0])

    def add_numbers(self, name: str, values: Array, summary: float | None = None) -> None:
        """A series of numbers, summed up as their mean unless a `summary` is given."""
        self.series[name], self.coverage[name] = values, float(np.isfinite(values).mean())
        self.summary[name] = mean_of(values) if summary is None else summary

    def add_labels(self, name: str, labels: Array, classes: list[str]) -> None:
        """A series of names, summed up as the share of the known time that each takes."""
        self.series[name], self.classes[name] = labels, classes
        time = self.poses.time
        weights = np.gradient(time) if self.poses.timed and len(time) > 1 else np.ones(len(time))
        totals = defaultdict(float, dict.fromkeys(classes, 0.0))
        for label, weight in zip(labels, weights.tolist(), strict=True):
            if label is not None:
                totals[label] += weight
        whole = sum(totals.values())
        self.coverage[name] = float(whole / weights.sum())
        longest_first = sorted(totals.items(), key=lambda item: -item[1])
        self.summary[name] = {label: total / whole for label, total in longest_first} if whole else None


@dataclass(frozen=True, eq=False)
class Measures:
    """The body language in one input. The first of `people` is the main person.

    `notes` say what could not be measured, and why. `warnings` say what the recording lacks.
    `shots` are the stretches between a video's cuts. `made_with` names the version and the options.
    """

    input: str
    seconds: float | None
    people: tuple[PersonMeasures, ...]
    notes: tuple[str, ...] = ()
    cut_off: bool = False
    warnings: tuple[str, ...] = ()
    shots: tuple[tuple[float, float], ...] | None = None
    made_with: str = ""

    @property
    def gesticulation(self) -> float | None:
        """How far the wrists move from one frame to the next, as a share of the frame's longer side."""
        return self.people[0].summary["gesticulation"]

    @property
    def posture(self) -> float | None:
        """How far the higher wrist is above its shoulder, as a share of the frame's longer side."""
        return self.people[0].summary["posture"]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        people = [
            {"person": one.person, **one.summary, "coverage": one.coverage}
            | {"gestures": None if one.gestures is None else [gesture.to_dict() for gesture in one.gestures]}
            for one in self.people
        ]
        shots = self.shots and [{"start": round(start, 3), "end": round(end, 3)} for start, end in self.shots]
        head: dict[str, Any] = {"input": self.input, "seconds": self.seconds and round(self.seconds, 3)}
        head |= {"made_with": self.made_with, "shots": shots}
        return (
            head
            | people[0]
            | {"people": people, "cut_off": self.cut_off, "notes": list(self.notes), "warnings": list(self.warnings)}
        )

    def columns(self) -> list[str]:
        """The names of the cells in `rows`."""
        return ["frame", "time", "person", *self.people[0].series]

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """A row per person per frame."""
        for one in self.people:
            values = [one.poses.frame, one.poses.time, one.poses.person, *one.series.values()]
            yield from zip(
                *((column.round(7) if column.dtype == float else column).tolist() for column in values), strict=True
            )

    def to_dataframe(self) -> pd.DataFrame:
        """A row per person per frame."""
        import pandas as pd

        return pd.DataFrame(self.rows(), columns=self.columns())


def mean_of(values: Array) -> float | None:
    known = values[np.isfinite(values)]
    return float(known.mean()) if len(known) else None
