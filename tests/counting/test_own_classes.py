"""Counting a user's classes, whatever they are called, and their timeline."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import posecls
from posecls.core.orders import Order
from posecls.figure.motion import STANDING, Motion
from posecls.io.order_file import keep_orders
from posecls.io.sample_csv import write_sample_csv
from posecls.reports.workout_text import describe_result
from tests.helpers import CLIP_FPS, counted, film, pose, poses_of, reps, run, squat_frames

ARMS_UP = {f"{side}_{part}": 175 for side in ("left", "right") for part in ("upper_arm", "forearm")}
LEFT_ARM = STANDING | {"left_upper_arm": 95, "left_forearm": 95, "left_upper_arm_out": 90, "left_forearm_out": 90}
RIGHT_ARM = STANDING | {name.replace("left", "right"): LEFT_ARM[name] for name in LEFT_ARM if name.startswith("left")}
CLASSES = {"standing": STANDING, "squatting": pose("squat_down"), "reaching": STANDING | ARMS_UP}


def write_samples(classes, around=65):
    for label, angles in classes.items():
        points = np.concatenate([film(Motion(angles).wait(0.2), around=around + turn).points for turn in (-15, 0, 15)])
        write_sample_csv(Path("own", f"{label}.csv"), posecls.Samples.of_class(label, points, f"{label}.jpg"))


@pytest.fixture(autouse=True)
def own_samples():
    write_samples(CLASSES)


def through(*labels):
    motion = Motion().wait(1)
    for label in labels:
        motion.move(CLASSES[label], 0.7).wait(0.4)
    return film(motion.wait(0.5))


THRUSTERS = through(*["squatting", "standing", "reaching", "standing"] * 3)


@pytest.mark.parametrize(
    ("order", "name"),
    [("squatting", "squatting"), ("Standing, Squatting", "squatting"), ("go=standing,squatting,reaching", "go")],
)
@pytest.mark.parametrize("settings", [{}, {"enter": 0.7, "exit": 0.3, "neighbours": 3, "smoothing": 0.1}])
def test_a_class_or_an_order_is_counted(order, name, settings):
    assert counted(THRUSTERS, samples="own", count=order, **settings) == [(name, 3)]


def test_an_order_needs_each_class_in_its_turn():
    workout = posecls.count(through(*["squatting", "standing"] * 3), samples="own", count="standing,squatting,reaching")
    assert workout.count == 0 and "reaching was not entered" in workout.advice
    assert counted(THRUSTERS, samples="own", count="standing,reaching,squatting") == [("squatting", 2)]


def test_what_a_plan_expects_comes_before_a_kept_order():
    keep_orders(Path("own/count.txt"), [Order.parse("bend=standing,squatting")])
    squats = through(*["squatting", "standing"] * 3)
    assert counted(squats, samples=["own", "exercises"]) == [("bend", 3)]
    counter = posecls.LiveCounter(["own", "exercises"])
    counter.expect("squat")
    events = [event for row in range(len(squats)) for event in counter.update(squats[row : row + 1])]
    assert [event.exercise for event in events] == ["squat"] * 3
    assert [(done.exercise, done.count) for done in counter.workout().sets] == [("squat", 3)]


def test_given_thresholds_are_kept_to_on_the_votes():
    (frames,) = posecls.count(
        THRUSTERS, samples="own", count="deep=squatting", enter=0.9, exit=0.1, every_frame=True
    ).frames
    assert frames.thresholds == (0.9, 0.1)
    assert frames.raw["deep"] == pytest.approx(frames.raw["squatting"], abs=1e-6)


def test_without_the_mirror_left_and_right_are_told_apart():
    write_samples({"left": LEFT_ARM, "right": RIGHT_ARM}, around=0)
    motion = Motion().wait(1)
    for arm in (LEFT_ARM, RIGHT_ARM, LEFT_ARM):
        motion.move(arm, 0.7).wait(0.4).move(STANDING, 0.7).wait(0.4)
    workout = posecls.count(film(motion, around=0), samples="own", count=["left", "right"], mirror=False)
    assert [(done.exercise, done.count) for done in workout.sets] == [("left", 2), ("right", 1)]


def test_a_kept_order_is_counted_and_a_moment_belongs_to_one_set():
    keep_orders(Path("own/count.txt"), [Order.parse("thruster=standing,squatting,reaching")])
    assert counted(THRUSTERS, samples=["own", "exercises"]) == [("thruster", 3)]


def test_keeping_an_order_keeps_the_users_lines():
    file = Path("own/count.txt")
    file.write_text("\ufeff# mine\r\n\r\nbob = standing, squatting\r\nup=reaching\r\n", "utf-8")
    keep_orders(file, [Order.parse("up=standing,reaching")])
    assert file.read_text("utf-8").splitlines() == ["# mine", "", "bob = standing, squatting", "up=standing,reaching"]
    file.write_text("\nbob=standing,kneeling\n")
    with pytest.raises(posecls.InputError, match=r"count.txt, line 2: .*'kneeling'.*reaching, squatting, standing"):
        posecls.count(THRUSTERS, samples="own")


@given(st.text("ab_=, ", max_size=8))
def test_an_order_is_refused_or_reads_back_the_same(text):
    try:
        order = Order.parse(text)
    except posecls.InputError:
        return
    assert Order.parse(str(order)) == order


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"count": "sqatting"}, "choose from reaching, squatting, standing"),
        ({"count": "standing,standing"}, "twice in a row"),
        ({"count": "squatting", "enter": 6, "exit": 4}, "shares from 0 to 1"),
        ({"enter": 0.7}, "something to count"),
        ({"neighbours": 0}, "neighbours"),
        ({"smoothing": float("nan")}, "smoothing"),
        ({"count": ["squatting", "standing,squatting"]}, "one name"),
    ],
)
def test_wrong_settings_name_the_cause(settings, message):
    with pytest.raises(posecls.InputError, match=message):
        posecls.count(THRUSTERS, samples="own", **settings)


def test_the_timeline_and_the_hint_to_count():
    workout = posecls.count(through(*["squatting", "standing"] * 2), samples="own")
    assert [stretch.pose for stretch in workout.timeline] == ["standing", "squatting"] * 2 + ["standing"]
    assert (workout.timeline[1].start, workout.timeline[1].end) == pytest.approx((1.45, 2.55), abs=0.3)
    assert workout.to_dict()["timeline"][0].keys() == {"pose", "person", "start", "end"}
    assert "--count standing,squatting" in workout.advice
    assert "entered" in describe_result(workout)
    posecls.show(workout, plot="plot.png", report="page.html")
    assert "2 times" in Path("page.html").read_text("utf-8")


def test_a_photo_lists_its_nearest_samples():
    nearest = posecls.label(film(Motion(CLASSES["reaching"]).wait(0.1))[0], samples="own").to_dict()["nearest"]
    assert [sample["name"] for sample in nearest] == ["reaching.jpg"] * 5
    assert [sample["distance"] for sample in nearest] == sorted(sample["distance"] for sample in nearest)


def test_a_list_of_exercises():
    poses = film(reps("squat").repeat(poses_of("curl"), 3).repeat(poses_of("pushup"), 2).wait(1))
    assert counted(poses, exercise=["squat", "press-ups"]) == [("squat", 3), ("pushup", 2)]


def test_live_counts_an_order_from_landmark_arrays():
    counter = posecls.LiveCounter("own", count="go=standing,squatting,reaching")
    events = [event for row in zip(THRUSTERS.points, THRUSTERS.time, strict=True) for event in counter.update(*row)]
    assert [(event.exercise, event.count) for event in events] == [("go", 1), ("go", 2), ("go", 3)]


def test_live_counts_a_pass_that_takes_a_minute():
    poses = film(Motion().wait(2).move(CLASSES["squatting"], 1).wait(60).move(STANDING, 1).wait(2), 5)
    counter = posecls.LiveCounter("own", count="squatting")
    assert [event.count for row in range(len(poses)) for event in counter.update(poses[row])] == [1]


def test_live_takes_pictures():
    counter = posecls.LiveCounter("exercises")
    events = [event for number, rgb in enumerate(squat_frames()) for event in counter.update(rgb, number / CLIP_FPS)]
    assert [event.count for event in events] == [1, 2]


def test_live_reports_sets_and_holds_beginning_and_ending():
    poses = film(reps("squat", 2).move(pose("plank"), 1).wait(6).move(STANDING, 1).wait(3), 10)
    counter, changes = posecls.LiveCounter("exercises"), []
    for row in range(len(poses)):
        counter.update(poses[row])
        changes += [(change.kind, change.name, change.began) for change in counter.changes()]
    assert changes == [
        ("set", "squat", True),
        ("set", "squat", False),
        ("hold", "plank", True),
        ("hold", "plank", False),
    ]


def test_milliseconds_and_huge_coordinates_are_refused_and_size_may_be_an_array():
    poses = film(reps("squat"))
    with pytest.raises(posecls.InputError, match="milliseconds"):
        posecls.count(replace(poses, time=poses.time * 1000))
    with pytest.raises(posecls.InputError, match="in pixels"):
        posecls.count(replace(poses, points=poses.points * np.float32(1e28)))
    size = np.array(poses.size)
    assert posecls.count(posecls.Poses.from_array(poses.points, poses.time, size)).count == 3
    assert posecls.count(posecls.Poses.from_array(poses.points / size[[0, 1, 0]], poses.time), size=size).count == 3


def test_only_some_exercises_are_exported():
    assert run("export", "-o", "kit.csv", "--exercise", "press-ups", "--exercise", "plank").exit_code == 0
    assert posecls.load_samples("kit.csv").classes == ["plank", "pushup_down", "pushup_up"]


def test_suggested_frames_are_those_that_the_samples_lack(clip):
    Path("own/squatting.csv").unlink()
    saved = posecls.suggest(clip, "more", samples="own")
    assert 0 < len(saved) < 6 and all(suggestion.path.parent.parent == Path("more") for suggestion in saved)
    assert "squat_down" in {posecls.label(suggestion.path).pose for suggestion in saved}
    saved[0].path.write_text("mine")
    assert posecls.suggest(clip, "more", samples="own") == saved and saved[0].path.read_text() == "mine"


def test_from_drawn_photos_to_a_count():
    assert run("demo", "--photos", "-o", "demo").exit_code == 0
    made = run("bootstrap", "demo/photos", "--count", "knee_bend=standing,squatting")
    assert "Counted: knee_bend (standing → squatting)" in made.stderr
    assert counted("demo/demo.mp4", samples=None) == [("knee_bend", 4), ("pushup", 3)]


def test_choosing_a_moment_on_the_page_shows_its_votes_and_nearest_samples(browse):
    posecls.show(posecls.count(through("squatting", "standing"), samples="own"), report="page.html")
    page = browse(offline=True)
    page.goto(Path("page.html").resolve().as_uri())
    assert "standing 100%" in page.inner_text(".reasons output")
    page.click(".timeline")  # its middle, where the figure squats
    assert "squatting 100%" in page.inner_text(".reasons output")
    assert ["squatting.jpg" in text for text in page.locator(".reasons figcaption").all_inner_texts()] == [True] * 3


def test_a_class_of_many_views_does_not_take_in_another_pose():
    views = [film(Motion(pose("plank")).wait(0.05), around=around).points for around in (0, 90)]
    write_sample_csv(Path("wide", "plank.csv"), posecls.Samples.of_class("plank", np.concatenate(views), "a.jpg"))
    timelines = [
        posecls.count(film(Motion(pose(name)).wait(2)), samples="wide").timeline for name in ("plank", "kneeling")
    ]
    assert [len(timeline) for timeline in timelines] == [1, 0]
