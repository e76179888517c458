"""A count hangs on neither the pace nor one frame, and it is the counter's, on the stream that is shown."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import posecls
from posecls.figure.motion import STANDING, Motion, between
from tests.helpers import counted, film, poses_of, reps

UP, DOWN = poses_of("squat").ends()


def singles(name, rests):
    start, turn = poses_of(name).ends()
    motion = Motion(start).wait(1)
    for rest in rests:
        motion.move(turn, 1).move(start, 1).wait(rest)
    return motion


@pytest.mark.parametrize("rests", [[3] * 4, [6] * 4, [25] * 4, [0.1, 8, 1, 14]])
@pytest.mark.parametrize("name", ["squat", "deadlift", "curl", "pushup"])
def test_rests_of_any_length(name, rests):
    sets = posecls.count(film(singles(name, rests), 10)).sets
    done = [rep for exercise_set in sets for rep in exercise_set.reps]
    assert {exercise_set.exercise for exercise_set in sets} == {name}
    assert [rep.turn for rep in done] == pytest.approx(np.cumsum([2, *np.add(rests[:-1], 2)]), abs=0.3)
    assert max(rep.turn_seconds for rep in done) < 0.5


def test_a_stray_frame_changes_no_count_range_or_speed():
    poses = film(reps("squat", 4), 15, around=90)
    points = poses.points.copy()
    points[np.searchsorted(poses.time, [1.5, 3.5, 5.5, 7.5])] = points[0]
    (plain,), (strayed,) = (posecls.count(source).sets for source in (poses, replace(poses, points=points)))
    assert strayed.count == 4
    assert strayed.mean("range_degrees") == pytest.approx(plain.mean("range_degrees"), abs=3)
    assert strayed.mean("back_seconds") == pytest.approx(plain.mean("back_seconds"), abs=0.05)


@pytest.mark.parametrize("exercise", [None, "squat", "any"])
def test_the_public_counter_gets_the_count_from_the_stream_that_is_shown(exercise):
    poses = film(singles("squat", [0.2, 6, 0.2, 2]))
    workout = posecls.count(poses, exercise=exercise)
    (frames,) = workout.frames
    (name,) = frames.streams
    counter = posecls.RepCounter(thresholds=frames.thresholds)
    events = list(filter(None, map(counter.update, poses.time, frames.smoothed[name])))
    assert np.isfinite(frames.smoothed[name]).all()
    assert [rep.turn for rep in events] == pytest.approx([rep.turn for rep in workout.sets[0].reps], abs=0.3)
    assert len(events) == 4


def test_a_frame_is_labelled_with_the_exercise_that_it_is_scored_for():
    (frames,) = posecls.count(film(reps("squat").repeat(poses_of("curl"), 3).wait(1))).frames
    assert {"squat_up", "squat_down", "curl_up", "curl_down"} == set(frames.labels) - {"unknown"}
    for row, label in enumerate(frames.labels):
        assert label == "unknown" or np.isfinite(frames.smoothed[label.rpartition("_")[0]][row])


@pytest.mark.parametrize(
    ("motion", "missing"),
    [
        (Motion(UP).wait(1).move(DOWN, 1).wait(1), "does not come back from the turn"),
        (Motion(DOWN).wait(1).move(between(DOWN, UP, 0.35), 1).wait(1), "never reaches its start"),
        (Motion(UP).wait(3), "hardly moves"),
    ],
)
def test_with_no_count_the_stream_still_shows_and_the_advice_says_what_was_missing(motion, missing):
    workout = posecls.count(film(motion), exercise="squat")
    assert workout.count == 0 and missing in workout.advice
    assert workout.frames[0].streams == ("squat",)
    assert np.isfinite(workout.frames[0].smoothed["squat"]).all()


def test_any_keeps_every_set_that_repeats():
    poses = film(reps("squat", 4).wait(2).repeat(poses_of("pushup"), 3).wait(1))
    assert counted(poses, exercise="any") == [("any", 4), ("any", 3)]


def test_another_movement_does_not_join_the_only_exercise_that_is_known():
    Path("bow.toml").write_text('start = "up"\n[up]\n[down]\ntrunk = [40, 90]\n')
    motion = Motion().wait(1)
    for _ in range(4):
        motion.move(STANDING | {"trunk": 65}, 1).move(STANDING, 1)
    first, *others = counted(film(motion.repeat(poses_of("pushup"), 8).wait(1)), samples="bow.toml")
    assert first == ("bow", 4) and others in ([], [("unknown", 8)])
