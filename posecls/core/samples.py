"""Labelled poses, and the exercises that their labels imply."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import JOINTS

SHOULDER_TRAVEL = {"rise": 1, "stay": 0, "sink": -1}


def class_name(text: str) -> str:
    """`Pushups_Up`, `pushups-up` and `Pushups up` are one class."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", text).strip().lower())


class Exercise(NamedTuple):
    """The classes `<name>_up` and `<name>_down`.

    start: "up" or "down", or None if each set is to show which.
    shoulders: whether they rise, stay or sink in the picture on the way to the turn, if that is known.
    joint: the one whose range of motion is reported, or None for the one that moves most.
    alternates: whether the sides take turns, each being a repetition.
    also: its other names.
    effort: the pose that the muscles work towards.
    """

    name: str
    start: str | None = None
    shoulders: str | None = None
    joint: str | None = None
    alternates: bool = False
    also: tuple[str, ...] = ()
    effort: str = "up"

    @property
    def labels(self) -> tuple[str, str]:
        """The start pose's class, and the turn's."""
        up, down = f"{self.name}_up", f"{self.name}_down"
        return (down, up) if self.start == "down" else (up, down)


class OtherApps(NamedTuple):
    """What an exercise or hold is called in Strong's format, without and with a load, and in FIT."""

    strong: str | None = None
    strong_loaded: str | None = None
    fit: str | None = None


@dataclass(frozen=True, eq=False)
class Samples:
    """Labelled poses.

    Attributes:
        points: (n, 33, 3) in pixels, or in torso lengths if generated.
        labels: (n,) classes.
        names: (n,) where each came from.
        described: The exercises from pose files.
        resting: The classes that are labelled, but are no holds.
        upper_body: Whether the poses are told apart by head, shoulders and arms alone.
    """

    points: Array
    labels: Array
    names: Array
    described: tuple[Exercise, ...] = ()
    resting: tuple[str, ...] = ()
    upper_body: bool = False

    def __post_init__(self) -> None:
        if self.points.shape != (len(self.labels), len(JOINTS), 3) or len(self.names) != len(self.labels):
            raise ValueError("samples need a label, a name and 33 × 3 numbers each")

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: slice | Array) -> Samples:
        return replace(self, points=self.points[rows], labels=self.labels[rows], names=self.names[rows])

    @property
    def generated(self) -> Array:
        """(n,) which samples come from a pose file, whose name they bear."""
        return np.char.endswith(np.char.lower(self.names.astype(str)), ".toml")

    @property
    def classes(self) -> list[str]:
        """The labels, each once, in order."""
        return sorted(set(self.labels.tolist()))

    @property
    def exercises(self) -> list[Exercise]:
        classes = self.classes
        names = [label.removesuffix("_up") for label in classes if label.endswith("_up")]
        described = {exercise.name: exercise for exercise in self.described}
        return [described.get(name, Exercise(name)) for name in names if f"{name}_down" in classes]

    @classmethod
    def of_class(cls, label: str, points: Array, name: str) -> Samples:
        return cls(points, np.full(len(points), label), np.full(len(points), name))

    @classmethod
    def concatenate(cls, parts: Sequence[Samples]) -> Samples:
        parts = parts or [cls.of_class("", np.empty((0, len(JOINTS), 3)), "")]
        return cls(
            np.concatenate([part.points for part in parts]),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.names for part in parts]),
            tuple(exercise for part in parts for exercise in part.described),
            tuple(label for part in parts for label in part.resting),
            all(part.upper_body for part in parts),
        )
