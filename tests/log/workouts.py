"""Workouts for the log's tests."""

from dataclasses import replace
from datetime import datetime, timedelta, timezone
from functools import cache
from pathlib import Path

import posecls
from posecls.figure.motion import STANDING
from tests.helpers import film, pose, poses_of, reps

DATE = datetime(2026, 3, 1, 7, 30, tzinfo=timezone(timedelta(hours=2)))


@cache
def workout():
    """4 squats, 3 curls and a plank."""
    motion = reps("squat", 4).wait(2).repeat(poses_of("curl"), 3).move(STANDING, 1).wait(2).move(pose("plank"), 2)
    return posecls.count(film(motion.wait(10)), samples="exercises")


def turn(place, rep):
    return workout().sets[place].reps[rep].turn


def counts(entry):
    return [(exercise_set.exercise, exercise_set.count) for exercise_set in entry.workout.sets]


def made_up(*sets, person=0, name=""):
    """Each set is a name and its turns' seconds. With a `name`, the workout is of a file."""
    built = [
        posecls.ExerciseSet(exercise, person, tuple(posecls.Rep(at - 0.5, at, at + 0.5) for at in turns))
        for exercise, turns in sets
    ]
    counted = posecls.Workout("", 100, tuple(built), ())
    return of_file(counted, name) if name else counted


def of_file(counted, name="a.csv"):
    Path(name).write_text(name)
    return replace(counted, input=name)
