"""Range, tempo and faults, on movements whose true angles and times are known."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import posecls
from posecls.core.skeleton import both
from posecls.figure.motion import STANDING, Motion, between
from posecls.reports.workout_text import describe_result
from tests.helpers import SHARED, film, pose, poses_of, reps

UP, DOWN = poses_of("squat").ends()


def repeated(start, turns, out=1.0, pause=0.01, back=1.0):
    motion = Motion(start).wait(1)
    for turn in turns:
        motion.move(turn, out).wait(pause).move(start, back).wait(0.5)
    return motion


def only_set(motion, name, around=90, **options):
    (one,) = posecls.count(
        film(motion, 30, around=around, noise=0.3), samples="exercises", exercise=name, **options
    ).sets
    return one


def faults_of(one):
    return [[fault.name for fault in rep.faults] for rep in one.reps]


def test_a_pause_is_not_moving_time():
    one = only_set(repeated(UP, [DOWN] * 3, 2, 1.5, 1), "squat")
    assert [one.mean(f"{part}_seconds") for part in ("out", "turn", "back")] == pytest.approx([2, 1.5, 1], rel=0.2)
    assert one.tension_seconds == pytest.approx(13.5, rel=0.1)
    assert one.words == ("down", "up")


def test_speed_loss():
    motion = Motion(UP).wait(1)
    for lift in (1, 1, 1.4, 2):
        motion.move(DOWN, 1).move(UP, lift).wait(0.4)
    assert only_set(motion, "squat", rough=True).speed_loss == pytest.approx(0.5, abs=0.1)
    assert only_set(motion, "squat").speed_loss is None


def test_the_joint_is_the_exercises_unless_another_is_asked_for():
    assert only_set(reps("squat"), "squat").joint == "knee"
    assert only_set(reps("squat"), "squat", joint="Hips").joint == "hip"
    with pytest.raises(posecls.InputError, match="one of elbow"):
        only_set(reps("squat"), "squat", joint="neck")


@pytest.mark.parametrize("around", [-70, 70])
def test_the_arm_that_works_is_measured(around):
    down, up = poses_of("curl").ends()
    left_only = down | {name: angle for name, angle in up.items() if name.startswith("left")}
    both_arms = only_set(repeated(down, [up] * 3), "curl", around).mean("range_degrees")
    assert only_set(repeated(down, [left_only] * 3), "curl", around).mean("range_degrees") == pytest.approx(
        both_arms, abs=15
    )


def test_left_and_right_are_given_where_both_show():
    down, up = poses_of("lateral_raise").ends()
    uneven = up | {name: angle for name, angle in between(down, up, 0.75).items() if name.startswith("left")}
    rep = only_set(repeated(down, [uneven] * 3), "lateral_raise", 0).reps[1]
    assert rep.left_range_degrees == pytest.approx(0.75 * rep.right_range_degrees, abs=6)
    assert only_set(reps("squat"), "squat").reps[1].left_range_degrees is None


def test_slow_motion_has_its_tempo_in_real_seconds_and_its_moments_on_the_files_clock():
    poses = film(repeated(UP, [DOWN] * 3), 30)
    slow = replace(poses, time=poses.time * 8, seconds=poses.seconds * 8, slowdown=8)
    (real,), (slowed,) = (posecls.count(version, samples="exercises").sets for version in (poses, slow))
    assert slowed.mean("out_seconds") == pytest.approx(real.mean("out_seconds"), abs=0.01)
    assert [rep.turn for rep in slowed.reps] == pytest.approx([8 * rep.turn for rep in real.reps], abs=0.05)


@pytest.mark.parametrize("around", [60, 90, 120])
def test_range_from_the_side(around):
    one = only_set(reps("squat"), "squat", around)
    assert one.mean("range_degrees") == pytest.approx(
        DOWN["left_thigh"] - DOWN["left_shin"], abs=8 if around == 90 else 12
    )
    assert one.reps[0].start_degrees > 165


def test_a_hidden_joint_has_no_angle():
    poses = film(reps("squat", 4), 30)
    poses.visibility[:, both("ankle")] = 0.05
    (one,) = posecls.count(poses, samples="exercises", exercise="squat").sets
    assert one.mean("range_degrees") is None
    assert "knee's angle" in one.view_advice


@pytest.mark.parametrize("name", ["squat", "pushup", "lunge", "curl", "deadlift", "shoulder_press"])
def test_good_form_has_no_fault(name):
    assert faults_of(only_set(reps(name), name, 70)) == [[]] * 3


def test_a_whole_set_of_half_squats_is_shallow():
    one = only_set(repeated(UP, [between(UP, DOWN, 0.6)] * 3), "squat")
    assert faults_of(one) == [["shallow"]] * 3
    fault = one.reps[1].faults[0]
    assert fault.value > fault.limit and one.reps[1].start < fault.time < one.reps[1].end


def test_no_lockout():
    start, turn = poses_of("curl").ends()
    assert faults_of(only_set(repeated(between(start, turn, 0.42), [turn] * 4), "curl")) == [["no_lockout"]] * 4


def test_swinging():
    start, turn = poses_of("curl").ends()
    one = only_set(repeated(start, [turn, turn, turn | {"trunk": -22}, turn]), "curl")
    assert faults_of(one) == [[], [], ["swinging"], []]


def test_knees_in_shows_from_the_front_alone():
    poses = film(reps("squat"), 30, around=0, noise=0.3)
    knees, bend = poses.points[:, both("knee"), :1], poses.points[:, 0, 1] - poses.points[:, 0, 1].min()
    caved = poses.points.copy()
    caved[:, both("knee"), :1] += (knees.mean(axis=1, keepdims=True) - knees) * (bend / bend.max())[:, None, None]
    (good,), (bad,) = (posecls.count(one, exercise="squat").sets for one in (poses, replace(poses, points=caved)))
    assert faults_of(good) == [[]] * 3
    assert all("knees_in" in names for names in faults_of(bad))
    assert only_set(reps("squat"), "squat").unchecked == ("knees_in",)


def test_a_holds_fault_has_its_share():
    poses = film(Motion(pose("plank")).wait(12), around=90)
    poses.points[np.ix_(poses.time > 6, both("hip"), [1])] += 26
    workout = posecls.count(poses, samples="exercises")
    (fault,) = workout.holds[0].faults
    assert (fault.name, fault.share) == ("hips_sag", pytest.approx(0.5, abs=0.1))
    assert "% of the time" in describe_result(workout) and fault.cue in describe_result(workout)


def test_a_check_of_ones_own():
    Path("bow.toml").write_text(
        'start = "up"\n[up]\n[down]\ntrunk = [40, 90]\n'
        '[check.too_low]\nmeasure = "hip"\nbelow = 110\ncue = "Stop sooner."'
    )
    turns = [STANDING | {"trunk": trunk} for trunk in (58, 58, 85, 58)]
    workout = posecls.count(film(repeated(STANDING, turns), around=90), samples="bow.toml")
    assert faults_of(workout.sets[0]) == [[], [], ["too_low"], []]
    assert "too_low #3" in describe_result(workout) and "Stop sooner." in describe_result(workout)
    assert workout.to_dataframe()["faults"].tolist() == ["", "", "too_low", ""]


def test_live_events_have_faults():
    poses, counter = film(repeated(UP, [between(UP, DOWN, 0.6)] * 3), around=90), posecls.LiveCounter(exercise="squat")
    events = [event for row in np.arange(len(poses)) for event in counter.update(poses[[row]])]
    assert [event.to_dict()["faults"] for event in events] == [["shallow"]] * 3


@pytest.mark.shared
@pytest.mark.parametrize(
    ("clip", "fault"), [("pushup_03", "hips_sag"), ("pushup_05", "hips_high"), ("pushup_09", None)]
)
def test_real_pushups(clip, fault):
    (names,) = faults_of(posecls.count(SHARED / "form" / f"{clip}.mp4").sets[0])
    assert fault in names if fault else not names
