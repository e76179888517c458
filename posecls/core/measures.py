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


@dataclass(eq=False)
class PersonMeasures:
    """`series` has a value for each row of `poses`; what is not known is NaN or None."""

    poses: Poses
    series: dict[str, Array] = field(default_factory=dict)
    summary: dict[str, Any] = field(default_factory=dict)

    @property
    def person(self) -> int:
        return int(self.poses.person[0])

    def add_labels(self, name: str, labels: Array, classes: list[str] | None = None) -> None:
        """A series of names, summed up as the share of the known time that each takes."""
        self.series[name] = labels
        time = self.poses.time
        weights = np.gradient(time) if self.poses.timed and len(time) > 1 else np.ones(len(time))
        totals = defaultdict(float, dict.fromkeys(classes or [], 0.0))
        for label, weight in zip(labels, weights.tolist(), strict=True):
            if label is not None:
                totals[label] += weight
        whole = sum(totals.values())
        longest_first = sorted(totals.items(), key=lambda item: -item[1])
        self.summary[name] = {label: total / whole for label, total in longest_first} if whole else None


@dataclass(frozen=True, eq=False)
class Measures:
    """The body language in one input. The first of `people` is the main person.

    `notes` say what could not be measured, and why. `warnings` say what the recording lacks.
    """

    input: str
    seconds: float | None
    people: tuple[PersonMeasures, ...]
    notes: tuple[str, ...] = ()
    cut_off: bool = False
    warnings: tuple[str, ...] = ()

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
        people = [{"person": one.person, **one.summary} for one in self.people]
        head = {"input": self.input, "seconds": self.seconds and round(self.seconds, 3)}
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
