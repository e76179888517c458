"""An exercise as an order of classes, such as `thruster=rack,squat,overhead`."""

from __future__ import annotations

from collections.abc import Collection
from itertools import takewhile
from typing import NamedTuple

from posecls.core.errors import InputError
from posecls.core.results import ANY, UNKNOWN
from posecls.core.samples import class_name


class Order(NamedTuple):
    """A repetition passes through the `classes` in turn and back to the first. One class alone is entered and left."""

    name: str
    classes: tuple[str, ...]
    either_way: bool = False  # whether the recording is to show which of two classes is the start

    @classmethod
    def parse(cls, text: str) -> Order:
        """Read `[NAME=]A[,B...]`. The default name is what the classes begin with, or else the last of them."""
        name, _, listed = text.rpartition("=")
        classes = tuple(map(class_name, listed.split(",")))
        if not all(classes) or any(label == classes[place - 1] for place, label in enumerate(classes) if classes[1:]):
            raise InputError(f"{text!r} is no order: give classes such as standing,squatting, with none twice in a row")
        words = zip(*(label.split("_") for label in classes), strict=False)
        shared = "_".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, words))
        name = class_name(name) or shared or classes[-1]
        if name in (ANY, UNKNOWN) or "=" in name or name.startswith("#"):  # which begins a comment in a file of orders
            raise InputError(f"{name!r} cannot be a name: give another, as in NAME={listed}")
        return cls(name, classes)

    def check(self, known: Collection[str]) -> None:
        if missing := [label for label in self.classes if label not in known]:
            raise InputError(f"no class is called {missing[0]!r}; choose from {', '.join(sorted(known))}")

    def __str__(self) -> str:
        return f"{self.name}={','.join(self.classes)}"
