"""From everyone's poses to a workout."""

from __future__ import annotations

from dataclasses import dataclass, field

from posecls.classification.cleaning import clean
from posecls.classification.labels import deciding_set, label_rows
from posecls.classification.library import Library
from posecls.classification.scores import ScoredPoses
from posecls.core.gaps import recording_warnings
from posecls.core.people import Person, distinct_people, pick_person, prominence, select_person
from posecls.core.poses import Poses
from posecls.core.results import UNKNOWN, NearSample, PhotoLabel, Workout
from posecls.counting.advice import NO_PERSON
from posecls.counting.doubts import left_out_warnings, lost_warnings
from posecls.counting.settings import Settings
from posecls.workflows.person_workout import PersonWorkout, person_workout
from posecls.workflows.slow_motion import at_life_speed, on_the_files_clock

LISTED_SAMPLES = 5


@dataclass(frozen=True)
class WorkoutCounter:
    library: Library
    settings: Settings = field(default_factory=Settings)

    def workout(self, name: str, poses: Poses, person: Person = None, *, every_frame: bool = False) -> Workout:
        """By default for the person who does most; else for the one numbered, or for "all"."""
        people = poses.people
        numbers = [pick_person(name, poses, person)] if isinstance(person, int) else people
        numbers = distinct_people(poses) if person is None else numbers
        warnings = recording_warnings(poses)
        if not people:
            return Workout(name, poses.seconds, (), (), NO_PERSON, poses.cut_off, warnings=tuple(warnings))
        tracks = (at_life_speed(select_person(poses, number, joined=person is None)) for number in numbers)
        lifelike = (person_workout(track, self.library, self.settings, every_frame=every_frame) for track in tracks)
        found = [on_the_files_clock(workout, poses.slowdown) for workout in lifelike]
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
            None if sets or holds else main.advice,
            poses.cut_off,
            tuple(people),
            tuple(dict.fromkeys(warnings)),
            tuple(one.scores for one in chosen),
            tuple(stretch for counted in chosen for stretch in counted.timeline),
        )

    def photo(self, name: str, poses: Poses) -> PhotoLabel:
        if not poses.found.any() or not self.library.poses:
            return PhotoLabel(
                name, UNKNOWN, 0.0, "No person found." if self.library.poses else "No sample labels photos."
            )
        scored = [ScoredPoses(clean(poses), index, photos=True) for index in self.library.poses]
        labels, shares = label_rows(scored, [one.votes for one in scored])
        advice = "The pose is far from every sample." if labels[0] == UNKNOWN else None
        return PhotoLabel(name, str(labels[0]), float(shares[0]), advice, _nearest_samples(scored))


def _nearest_samples(scored: list[ScoredPoses]) -> tuple[NearSample, ...]:
    """Of the set that labels the photo, or else of the one that comes nearest."""
    number = deciding_set(scored)[0]
    deciding = scored[number] if number >= 0 else min(scored, key=lambda rival: rival.nearest[0])
    (rows,), (distances,) = deciding.nearest_samples(LISTED_SAMPLES)
    samples = deciding.index.samples[rows]
    return tuple(map(NearSample, samples.names.tolist(), samples.labels.tolist(), distances.tolist()))


def _exercised_beside(other: PersonWorkout, main: PersonWorkout) -> bool:
    """Two numbers can share the rows of a third, and so the same set."""
    theirs = {rep for one in other.sets for rep in one.reps} - {rep for one in main.sets for rep in one.reps}
    return bool(theirs or set(other.holds) - set(main.holds))
