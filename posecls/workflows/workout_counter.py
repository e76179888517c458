"""From everyone's poses to a workout."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from posecls.classification.cleaning import clean
from posecls.classification.labels import label_rows
from posecls.classification.sample_index import SampleIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.errors import UnknownExerciseError
from posecls.core.gaps import recording_warnings
from posecls.core.people import Person, distinct_people, pick_person, prominence, select_person
from posecls.core.poses import Poses
from posecls.core.results import ANY, UNKNOWN, PhotoLabel, Workout
from posecls.core.samples import class_name
from posecls.counting.advice import NO_PERSON, advise
from posecls.counting.doubts import left_out_warnings, lost_warnings
from posecls.workflows.person_workout import PersonWorkout, find_any, find_known


@dataclass(frozen=True)
class WorkoutCounter:
    """`exercise` is a name from the library, "any", or None for whatever the library knows."""

    library: Sequence[SampleIndex]
    exercise: str | None = None

    @classmethod
    def for_exercise(cls, library: Sequence[SampleIndex], exercise: str | None) -> WorkoutCounter:
        """Checks the name, and forgives its spelling: `Push-ups` is `pushup`."""
        if exercise is None or class_name(exercise) == ANY:
            return cls(library, exercise and ANY)
        names = [one.name for samples_index in library for one in samples_index.exercises]
        names += [label for samples_index in library for label in samples_index.holds]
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
        warnings = recording_warnings(poses)
        if not people:
            return Workout(name, poses.seconds, (), (), NO_PERSON, poses.cut_off, warnings=tuple(warnings))
        found = [self.person_workout(select_person(poses, one, joined=person is None)) for one in numbers]
        main = max(found, key=lambda one: (one.merit, prominence(poses, one.scores.person)))
        chosen = found if person == "all" else [main]
        sets = sorted((one for counted in chosen for one in counted.sets), key=lambda one: one.start)
        holds = sorted((hold for counted in chosen for hold in counted.holds), key=lambda hold: hold.start)
        warnings += [warning for one in chosen for warning in lost_warnings(one.scores.poses, one.sets)]
        warnings += left_out_warnings(sum(_exercised_beside(one, main) for one in found if one not in chosen))
        return Workout(
            name,
            poses.seconds,
            tuple(sets),
            tuple(holds),
            None if sets or holds else advise(main.scores.poses, self.exercise),
            poses.cut_off,
            tuple(people),
            tuple(dict.fromkeys(warnings)),
            tuple(one.scores for one in chosen),
        )

    def person_workout(self, poses: Poses) -> PersonWorkout:
        """For one person, with one row a frame."""
        return find_any(poses) if self.exercise == ANY else find_known(poses, self.library, self.exercise)

    def photo(self, name: str, poses: Poses) -> PhotoLabel:
        if not poses.found.any():
            return PhotoLabel(name, UNKNOWN, 0.0, "No person found.")
        scenes = [ScoredPoses(clean(poses), samples_index) for samples_index in self.library]
        labels, shares = label_rows(scenes, [scene.votes for scene in scenes])
        advice = "The pose is far from every sample." if labels[0] == UNKNOWN else None
        return PhotoLabel(name, str(labels[0]), float(shares[0]), advice)


def _exercised_beside(other: PersonWorkout, main: PersonWorkout) -> bool:
    """Two numbers can share the rows of a third, and so the same set."""
    theirs = {rep for one in other.sets for rep in one.reps} - {rep for one in main.sets for rep in one.reps}
    return bool(theirs or set(other.holds) - set(main.holds))


def _stem(name: str) -> str:
    return name.replace("_", "").removesuffix("es").removesuffix("s").removesuffix("e").removesuffix("s")
