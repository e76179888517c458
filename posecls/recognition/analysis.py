"""From everyone's poses to a workout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from posecls.errors import UnknownExerciseError
from posecls.people import Person, distinct_people, pick_person, prominence, select_person
from posecls.poses import Poses
from posecls.recognition.advice import NO_PERSON, advise
from posecls.recognition.cleaning import clean
from posecls.recognition.findings import ANY, Findings, find_any, find_known
from posecls.recognition.labels import label_rows
from posecls.recognition.recogniser import Recogniser
from posecls.recognition.scene import Scene
from posecls.samples import class_name
from posecls.workout import UNKNOWN, PhotoLabel, Workout


@dataclass(frozen=True)
class Analyser:
    """`exercise` is a name from the library, "any", or None for whatever the library knows."""

    library: Sequence[Recogniser]
    exercise: str | None = None

    @classmethod
    def for_exercise(cls, library: Sequence[Recogniser], exercise: str | None) -> Analyser:
        """Checks the name, and forgives its spelling: `Push-ups` is `pushup`."""
        if exercise is None or class_name(exercise) == ANY:
            return cls(library, exercise and ANY)
        names = [one.name for recogniser in library for one in recogniser.exercises]
        names += [label for recogniser in library for label in recogniser.holds]
        exact = [name for name in names if name == class_name(exercise)]
        if matches := exact or [name for name in names if _stem(name) == _stem(class_name(exercise))]:
            return cls(library, matches[0])
        raise UnknownExerciseError(
            f"no exercise is called {exercise!r}; choose from any, {', '.join(sorted(set(names)))}"
        )

    def workout(self, name: str, poses: Poses, person: Person = None) -> Workout:
        """By default for the person who does most; else for the one numbered, or for "all"."""
        people = poses.people
        numbers = [pick_person(name, poses, person)] if isinstance(person, int) else people
        numbers = distinct_people(poses) if person is None else numbers
        if not people:
            return Workout(name, poses.seconds, (), (), NO_PERSON, poses.cut_off)
        found = [self.findings(select_person(poses, one, joined=person is None)) for one in numbers]
        main = max(found, key=lambda one: (one.merit, prominence(poses, one.person)))
        chosen = found if person == "all" else [main]
        sets = sorted((one for findings in chosen for one in findings.sets), key=lambda one: one.start)
        holds = sorted((hold for findings in chosen for hold in findings.holds), key=lambda hold: hold.start)
        advice = None if sets or holds else advise(main.poses, self.exercise)
        return Workout(
            name,
            poses.seconds,
            tuple(sets),
            tuple(holds),
            advice,
            poses.cut_off,
            tuple(people),
            tuple(chosen),
        )

    def findings(self, poses: Poses) -> Findings:
        """For one person, with one row a frame."""
        return find_any(poses) if self.exercise == ANY else find_known(poses, self.library, self.exercise)

    def photo(self, name: str, poses: Poses) -> PhotoLabel:
        if not poses.found.any():
            return PhotoLabel(name, UNKNOWN, 0.0, "No person found.")
        scenes = [Scene(clean(replace(poses, time=np.zeros(1))), recogniser) for recogniser in self.library]
        labels, shares = label_rows(scenes, [scene.votes for scene in scenes])
        advice = "The pose is far from every sample." if labels[0] == UNKNOWN else None
        return PhotoLabel(name, str(labels[0]), float(shares[0]), advice)


def _stem(name: str) -> str:
    return name.replace("_", "").removesuffix("es").removesuffix("s").removesuffix("e").removesuffix("s")
