"""What a run knows: samples to label poses with, and movements to name repetitions with."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from posecls.classification.joint_choice import joint_that_differs_most
from posecls.classification.movement_index import MovementIndex
from posecls.classification.pairing import paired_repetitions
from posecls.classification.prebuilt import built_in_prototypes
from posecls.classification.prototypes import Origin, Prototypes, prototypes_of
from posecls.classification.sample_index import SampleIndex
from posecls.core.checks import Check
from posecls.core.errors import InputError, UnknownExerciseError
from posecls.core.orders import Order
from posecls.core.samples import Exercise, Samples, class_name
from posecls.core.types import PathLike
from posecls.figure.key_poses import KeyPoses
from posecls.figure.repetitions import generate_repetitions
from posecls.figure.sample_sets import DEFAULT_SET, Sources, as_samples_of, is_built_in, read_parts, resolve_sources
from posecls.io.order_file import ORDER_FILE, read_orders

Parts = dict[Path, KeyPoses | Samples]


@dataclass(frozen=True, eq=False)
class Library:
    """`poses` has the user's samples, if any, and then the built-in ones. `movements` is None without an exercise.

    `orders` are those that are kept with the user's samples. `timed_classes` are those that a timeline shows.
    `folders` are those of the user's samples.
    """

    poses: list[SampleIndex]
    exercises: dict[str, Exercise]
    movements: MovementIndex | None
    checks: dict[str, tuple[Check, ...]]
    orders: tuple[Order, ...] = ()
    timed_classes: frozenset[str] = frozenset()
    folders: tuple[Path, ...] = ()

    def with_classifier(self, voters: int | None, *, mirror: bool) -> Library:
        poses = [SampleIndex(index.samples, own=index.own, voters=voters, mirror=mirror) for index in self.poses]
        return replace(self, poses=poses)

    def index_of(self, order: Order) -> SampleIndex:
        """Find the samples that have all of an order's classes."""
        known = {label for index in self.poses for label in index.classes}
        own = {label for index in self.poses if index.own for label in index.classes}
        if not known.issuperset(order.classes):
            order.check(own or known)
        for index in self.poses:
            if set(order.classes) <= set(index.classes):
                return index
        raise InputError(f"the classes of {order} must be of one set of samples, and all whole-body or all waist-up")

    def joint_of(self, name: str, order: Order | None = None) -> str | None:
        """Name the joint that an exercise's file gives, or else the one that differs most between its classes."""
        exercise = None if order else self.exercises.get(name)
        if exercise and exercise.joint:
            return exercise.joint
        labels = order.classes if order else exercise.labels if exercise else ()
        index = next((index for index in self.poses if labels and set(labels) <= set(index.classes)), None)
        if not index or not (order or index.own):
            return None
        # One class alone is entered from any of the others.
        return joint_that_differs_most(index.samples, labels if len(labels) > 1 else index.classes)

    def find(self, name: str, *, aliases: bool = True) -> str:
        """The exercise or hold that a name stands for, however it is spelt: `Press-ups` is `pushup`."""
        names = [
            *self.exercises,
            *(order.name for order in self.orders),
            *(label for index in self.poses for label in index.holds),
        ]
        spellings = [(one, one) for one in names]
        if aliases:
            spellings += [(class_name(other), one.name) for one in self.exercises.values() for other in one.also]
        for simplified in (str, _stem):
            if found := [one for spelling, one in spellings if simplified(spelling) == simplified(class_name(name))]:
                return found[0]
        raise UnknownExerciseError(f"no exercise is called {name!r}; choose from any, {', '.join(sorted(set(names)))}")


def _stem(name: str) -> str:
    return name.replace("_", "").replace("triceps", "tricep").removesuffix("es").removesuffix("s").rstrip("esiy")


def load_library(sources: Sources = None) -> Library:
    named = resolve_sources(sources)
    own = {path: part for source in named if not is_built_in(source) for path, part in read_parts(source).items()}
    built_in = _built_in(tuple(sorted({str(source) for source in named if is_built_in(source)})))
    if not own:
        return built_in
    library = with_parts(built_in, own)
    folders = tuple(Path(source).absolute() for source in named if not is_built_in(source) and Path(source).is_dir())
    files = [Path(source, ORDER_FILE) for source in named if not is_built_in(source)]
    orders = tuple(order for file in files for order in read_orders(file, library.index_of))
    return replace(library, orders=orders, folders=folders)


def with_parts(library: Library, own: Parts) -> Library:
    """The library, and the user's pose files and samples."""
    described = [part for part in own.values() if isinstance(part, KeyPoses) and part.exercise]
    sampled = Samples.concatenate([part for part in own.values() if isinstance(part, Samples)])
    prototypes = [prototypes_of(part.name, generate_repetitions(part), Origin.OWN) for part in described]
    for exercise in sampled.exercises:
        up, down = (sampled[sampled.labels == label] for label in exercise.labels)
        prototypes.append(prototypes_of(exercise.name, paired_repetitions(up, down), Origin.OWN))
    exercises = {one.name: one for one in sampled.exercises} | library.exercises | _described(own)
    known = library.movements.prototypes if library.movements else _everyday()
    movements = MovementIndex(Prototypes.concatenate([known, *prototypes])) if exercises else None
    poses = _pose_indexes(own, own=True)
    timed = library.timed_classes.union(*(index.classes for index in poses))
    return Library(poses + library.poses, exercises, movements, library.checks | _checks(own), timed_classes=timed)


@cache
def _built_in(names: Sequence[PathLike]) -> Library:
    parts = {path: part for name in names for path, part in read_parts(name).items()}
    movements = MovementIndex(built_in_prototypes()) if DEFAULT_SET in names else None
    timed = frozenset(path.stem for path in parts if path.parent.name != DEFAULT_SET)
    return Library(_pose_indexes(parts, own=False), _described(parts), movements, _checks(parts), timed_classes=timed)


def _everyday() -> Prototypes:
    return built_in_prototypes().take(built_in_prototypes().origin == Origin.EVERYDAY)


def _described(parts: Parts) -> dict[str, Exercise]:
    return {part.name: part.exercise for part in parts.values() if isinstance(part, KeyPoses) and part.exercise}


def _checks(parts: Parts) -> dict[str, tuple[Check, ...]]:
    return {part.name: part.checks for part in parts.values() if isinstance(part, KeyPoses)}


def _pose_indexes(parts: Parts, *, own: bool) -> list[SampleIndex]:
    """One for each embedding that the samples call for."""
    labelling = [
        as_samples_of(path, part) for path, part in parts.items() if isinstance(part, Samples) or part.label_photos
    ]
    groups = [[part for part in labelling if part.upper_body == upper_body] for upper_body in (True, False)]
    return [SampleIndex(Samples.concatenate(group), own=own) for group in groups if group]
