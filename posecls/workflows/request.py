"""What a user asks to have counted, checked and turned into a counter."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, TypedDict

import numpy as np

from posecls.classification.library import Library, load_library
from posecls.core.errors import InputError, as_input_error
from posecls.core.orders import Order
from posecls.core.poses import Poses
from posecls.core.results import ANY
from posecls.core.samples import class_name
from posecls.core.skeleton import ANGLES
from posecls.core.types import Names, as_tuple
from posecls.counting.pipeline import THRESHOLDS
from posecls.counting.settings import Settings
from posecls.figure.sample_sets import Sources
from posecls.workflows.workout_counter import WorkoutCounter

MAX_NEIGHBOURS = 1000
MAX_PIXELS = 1e7
MILLISECOND_STEP = 4.0  # between frames; no repetition shows in frames that are so many seconds apart
MIN_STEPS = 10  # by which to tell that


class CountOptions(TypedDict, total=False):
    """Further keywords of counting. With `enter`, `exit`, `neighbours` or `mirror`, only those are counted.

    Attributes:
        count: A class to count each time that it is entered and left, or an order such as "NAME=A,B,C"; or a list.
        enter: The share of the vote at which a class is entered. With this or `exit`, the plain votes are counted.
        exit: The share at which it is left.
        neighbours: How many of the nearest samples vote; by default 10.
        smoothing: The EMA's memory in seconds.
        mirror: Whether a sample stands for its mirror image too, as it does by default.
        joint: "elbow", "shoulder", "hip" or "knee": whose range to measure, in place of each exercise's own.
        rough: Whether to give each set's `speed_loss` and `left_minus_right_degrees`, which one camera shows poorly.
    """

    count: Names
    enter: float | None
    exit: float | None
    neighbours: int | None
    smoothing: float | None
    mirror: bool
    joint: str | None
    rough: bool


@dataclass(frozen=True)
class Request:
    exercise: tuple[str, ...] = ()
    count: tuple[str, ...] = ()
    enter: float | None = None
    exit: float | None = None
    neighbours: int | None = None
    smoothing: float | None = None
    mirror: bool = True
    joint: str | None = None
    rough: bool = False

    @classmethod
    def of(cls, exercise: Names, options: CountOptions) -> Request:
        given: dict[str, Any] = {**options, "count": as_tuple(options.get("count") or None)}
        return cls(as_tuple(exercise or None), **given)

    def counter(self, samples: Sources) -> WorkoutCounter:
        """Check the request against the samples, forgiving its spelling."""
        if self.neighbours is not None and not 1 <= self.neighbours <= MAX_NEIGHBOURS:
            raise InputError(f"the number of neighbours must be from 1 to {MAX_NEIGHBOURS}")
        if self.smoothing is not None and not 0 < self.smoothing < math.inf:
            raise InputError("the smoothing must be above 0 seconds")
        if (joint := self.joint and class_name(self.joint).removesuffix("s")) not in (None, *ANGLES):
            raise InputError(f"the joint must be one of {', '.join(ANGLES)}, not {self.joint!r}")
        with as_input_error():
            library, thresholds = load_library(samples), self._thresholds()
        exercises = tuple(ANY if class_name(name) == ANY else library.find(name) for name in self.exercise)
        if ANY in exercises and (len(exercises) > 1 or self.count):
            raise InputError("any counts whatever repeats, so name nothing beside it")
        orders = tuple(map(Order.parse, self.count))
        if self.neighbours or not self.mirror:
            library = library.with_classifier(self.neighbours, mirror=self.mirror)
        if thresholds or self.neighbours or not self.mirror:
            orders, exercises = self._on_the_votes(library, orders, exercises), ()
        for order in orders:
            library.index_of(order)
        if len({order.name for order in orders}) < len(orders):
            raise InputError("two orders have one name: give each its own, as in NAME=A,B")
        return WorkoutCounter(library, Settings(exercises, orders, thresholds, self.smoothing, joint, self.rough))

    def _thresholds(self) -> tuple[float, float] | None:
        if self.enter is None and self.exit is None:
            return None
        enter, back = THRESHOLDS
        enter, back = enter if self.enter is None else self.enter, back if self.exit is None else self.exit
        if not 0 <= back < enter <= 1:
            raise InputError(f"enter is {enter} and exit is {back}: give shares from 0 to 1, with enter the higher")
        return enter, back

    def _on_the_votes(
        self, library: Library, orders: tuple[Order, ...], exercises: tuple[str, ...]
    ) -> tuple[Order, ...]:
        """Discovery has no votes on poses, so with these settings an exercise is counted as an order of its classes."""
        pairs = {
            pair.name: Order(pair.name, pair.labels, either_way=pair.start is None)
            for index in library.poses[::-1]
            for pair in index.samples.exercises
            if index.own or pair.name in exercises
        }
        known = pairs | {order.name: order for order in library.orders}
        if missing := [name for name in exercises if name not in known]:
            raise InputError(f"{missing[0]} has no pair of classes to vote on, so these settings cannot count it")
        orders += tuple(known[name] for name in exercises or (() if orders else known))
        if not orders and (self.enter is not None or self.exit is not None):
            raise InputError("the thresholds need something to count: add `count=CLASS`")
        return orders


def check_countable(name: object, poses: Poses) -> None:
    steps = np.diff(np.unique(poses.time))
    if len(steps) >= MIN_STEPS and steps.min() >= MILLISECOND_STEP:
        raise InputError(
            f"{name} has frames {np.median(steps):.0f} s apart: give its times in seconds, not milliseconds"
        )
    if (np.abs(poses.points) > MAX_PIXELS).any():
        raise InputError(f"{name} has coordinates beyond {MAX_PIXELS:,.0f}: give them in pixels")
