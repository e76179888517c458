"""Each way that real recordings go wrong, on landmark sequences whose true count is known."""

from dataclasses import replace
from statistics import geometric_mean

import numpy as np
import pytest

import posecls
from posecls.classification.library import load_library
from posecls.core.skeleton import OTHER_SIDE, both
from posecls.figure.motion import STANDING, Motion, between
from posecls.reports.workout_text import describe_result
from tests.helpers import SIZE, counted, film, pose, poses_of, reps

EXERCISES = [exercise.name for exercise in posecls.load_samples("exercises").exercises]
UP, DOWN = poses_of("squat").ends()
BENT_OVER = STANDING | {"trunk": 85, "left_thigh": 15, "right_thigh": 15, "left_thigh_out": 0, "right_thigh_out": 0}


def walk(motion, steps, stride=25):
    for step in range(steps):
        swing = stride if step % 2 else -stride
        limbs = {"left_thigh": swing, "right_thigh": -swing, "left_shin": swing - 15, "right_shin": -swing - 15}
        limbs |= {
            "left_upper_arm": -swing,
            "right_upper_arm": swing,
            "left_forearm": 20 - swing,
            "right_forearm": 20 + swing,
        }
        motion.move(STANDING | limbs | {name: 0 for name in STANDING if name.endswith("_out")}, 0.55)
    return motion.move(STANDING, 0.4)


def other_side(angles):
    return {
        name.replace("left", "x").replace("right", "left").replace("x_", "right_"): angle
        for name, angle in angles.items()
    }


def edited(poses, points):
    return replace(poses, points=points.astype(np.float32))


def test_the_library_has_43_exercises():
    assert len(EXERCISES) == 43


@pytest.mark.parametrize(
    ("name", "variant"), [(name, variant) for name in EXERCISES for variant in poses_of(name).variants]
)
def test_every_variant_is_named_and_counted(name, variant):
    manner = poses_of(name).manners[variant]
    motion = reps(name, 5, max(geometric_mean(manner.seconds), 0.6), variant)
    assert counted(
        film(motion, 30, around=50, noise=0.5, hanging=manner.fixed == "hands" and name != "mountain_climber")
    ) == [(name, 5)]


@pytest.mark.parametrize("around", [0, 90, 180, -135])
@pytest.mark.parametrize("name", ["pushup", "squat", "pullup"])
def test_any_side(name, around):
    assert counted(film(reps(name), around=around, hanging=name == "pullup")) == [(name, 3)]


def test_alternating_sides_count_one_each():
    start, left = poses_of("curl").ends("one_arm")
    right = other_side(left)
    motion = Motion(start)
    for arm in (left, right, left, right):
        motion.move(arm, 1).move(start, 1)
    assert counted(film(motion.wait(0.5), around=30)) == [("curl", 4)]


def test_a_circuit_gives_its_sets_rests_and_holds():
    motion = Motion().repeat(poses_of("squat"), 4).repeat(poses_of("lunge"), 3).wait(15).repeat(poses_of("lunge"), 2)
    motion.repeat(poses_of("pushup"), 3).move(pose("kneeling"), 1).wait(3).move(pose("plank"), 1).wait(9)
    workout = posecls.classify(film(motion), samples="exercises")
    assert [(one.exercise, one.count) for one in workout.sets] == [
        ("squat", 4),
        ("lunge", 3),
        ("lunge", 2),
        ("pushup", 3),
    ]
    assert [(hold.pose, round(hold.end - hold.start)) for hold in workout.holds] in ([("plank", 9)], [("plank", 10)])
    assert max(end - start for _, start, end in workout.rests()) == pytest.approx(15, abs=1)


def test_times_range_and_shallowness():
    motion = Motion(UP).wait(1)
    for depth in (1, 1, 0.55, 1):
        motion.move(between(UP, DOWN, depth), 2).move(UP, 1).wait(0.5)
    (one,) = posecls.classify(film(motion, 30, around=90, noise=0.2), samples="exercises").sets
    assert [rep.shallow for rep in one.reps] == [False, False, True, False]
    assert [rep.turn for rep in one.reps] == pytest.approx([3, 6.5, 10, 13.5], abs=0.25)
    assert [rep.start for rep in one.reps] == pytest.approx([1, 4.5, 8, 11.5], abs=0.85)
    assert [rep.end for rep in one.reps] == pytest.approx([4, 7.5, 11, 14.5], abs=0.35)
    assert one.joint == "knee"
    assert one.reps[0].range_degrees == pytest.approx(DOWN["left_thigh"] - DOWN["left_shin"], abs=15)


def test_walking_in_and_to_the_camera():
    motion = walk(walk(Motion(), 6).repeat(poses_of("squat"), 3).move(STANDING, 1), 6)
    poses = film(motion)
    entering = np.interp(poses.time, [0, 3.5], [-300, 0])[:, None, None] * [1, 0, 0]
    nearing = np.interp(poses.time, [motion.seconds - 3.5, motion.seconds], [1, 3])[:, None, None]
    centre = np.array([*SIZE, 0]) / 2
    assert counted(edited(poses, (poses.points + entering - centre) * nearing + centre)) == [("squat", 3)]


@pytest.mark.parametrize("name", ["pushup", "situp", "bench_press"])
def test_lying_down_and_getting_up(name):
    low = pose("kneeling") if name == "pushup" else pose("sitting", "on_the_floor")
    motion = (
        Motion()
        .wait(1)
        .move(DOWN, 1)
        .move(low, 1)
        .repeat(poses_of(name), 3)
        .move(low, 1)
        .move(DOWN, 1)
        .move(STANDING, 1)
    )
    assert counted(film(motion.wait(1))) == [(name, 3)]


def test_jumping_to_the_bar():
    hang = pose("pullup_down")
    ground = Motion().wait(1).move(between(STANDING, DOWN, 0.5), 0.4).move(hang, 0.4)
    on_the_bar = film(reps("pullup"), hanging=True)
    poses = posecls.Poses.concatenate([film(ground), on_the_bar])
    assert counted(posecls.Poses.from_array(poses.points, np.arange(len(poses)) / 15, SIZE)) == [("pullup", 3)]


@pytest.mark.parametrize("name", ["curl", "squat"])
def test_bending_for_a_weight(name):
    motion = Motion().wait(1).move(BENT_OVER, 1).move(STANDING, 1).repeat(poses_of(name), 4)
    assert counted(film(motion.move(STANDING, 1).move(BENT_OVER, 1).move(STANDING, 1).wait(1))) == [(name, 4)]


def test_trembling_half_way():
    motion = reps("squat", 2)
    for depth in [0.55, 0.42] * 5:
        motion.move(between(UP, DOWN, depth), 0.2)
    motion.move(DOWN, 0.6).move(UP, 1).repeat(poses_of("squat"), 1).wait(0.5)
    assert counted(film(motion, 30)) == [("squat", 4)]


def test_a_struggle_with_two_humps():
    hang, top = poses_of("pullup").ends()
    motion = (
        reps("pullup").move(between(hang, top, 0.85), 1).move(between(hang, top, 0.55), 0.6).move(top, 1).move(hang, 1)
    )
    assert counted(film(motion.wait(0.5), hanging=True)) == [("pullup", 4)]


@pytest.mark.parametrize("pause", [6, 25])
def test_a_long_pause_before_the_last(pause):
    assert (
        posecls.classify(
            film(reps("squat").wait(pause).repeat(poses_of("squat"), 1).wait(1)), samples="exercises"
        ).count
        == 4
    )


def test_a_flicker_of_the_model_between_repetitions():
    straight, bent = poses_of("curl").ends()
    slip = between(straight, bent, 0.65) | {"trunk": 25}
    motion = reps("curl", 2, 2.5).move(slip, 0.15).move(straight, 0.15).wait(0.5).repeat(poses_of("curl"), 2, 2.5)
    assert counted(film(motion.wait(0.5), 30)) == [("curl", 4)]


def test_a_pause_at_the_turn():
    assert counted(film(reps("squat", 2).move(DOWN, 1).wait(8).move(UP, 1).wait(1))) == [("squat", 3)]


@pytest.mark.parametrize(("way_back", "count"), [(0, 3), (0.4, 3), (0.85, 4)])
def test_a_frozen_last_frame_counts_from_three_quarters_back(way_back, count):
    assert counted(film(reps("squat").move(DOWN, 1).move(between(DOWN, UP, way_back), 0.7).wait(3))) == [
        ("squat", count)
    ]


def test_beginning_at_the_turn_is_no_repetition():
    assert counted(film(Motion(DOWN).move(UP, 1).repeat(poses_of("squat"), 3).wait(0.5))) == [("squat", 3)]


@pytest.mark.parametrize("lost_from", [2.8, 3.3, 3.8])
def test_lost_tracking_in_mid_repetition(lost_from):
    poses = film(reps("pushup"), 30)
    poses.points[(poses.time > lost_from) & (poses.time < lost_from + 0.4)] = np.nan
    assert counted(poses) == [("pushup", 3)]


@pytest.mark.parametrize("cut", [4.5, 5.1])
def test_a_cut_to_another_camera(cut):
    first, second = (film(reps("squat", 5), around=around) for around in (85, -10))
    points = np.where((first.time < cut)[:, None, None], first.points, second.points * 0.8 + 40)
    assert counted(edited(first, points)) == [("squat", 5)]


@pytest.mark.parametrize("every", [2, 7])
def test_left_and_right_swapped_in_odd_frames(every):
    poses = film(reps("lunge", 4), around=35)
    poses.points[1::every] = poses.points[1::every][:, OTHER_SIDE]
    assert counted(poses) == [("lunge", 4)]


@pytest.mark.parametrize(("name", "hidden"), [("curl", range(25, 33)), ("squat", range(27, 33)), ("pullup", range(11))])
def test_invented_joints_out_of_frame(name, hidden):
    poses = film(reps(name), hanging=name == "pullup")
    poses.points[:, hidden] += np.random.default_rng(1).normal(0, 45, (len(poses), len(hidden), 3))
    poses.visibility[:, hidden] = 0.05
    assert counted(poses) == [(name, 3)]


def test_a_small_person():
    poses = film(reps("squat"), noise=4)
    assert counted(edited(poses, poses.points / 6 + 100)) == [("squat", 3)]


@pytest.mark.parametrize(("seconds", "fps"), [(0.5, 15), (0.5, 120), (10, 30), (2, 5), (2, 60)])
def test_any_tempo_and_frame_rate(seconds, fps):
    assert counted(film(reps("pushup", 4, seconds), fps)) == [("pushup", 4)]


def test_a_variable_frame_rate():
    time = np.cumsum(np.random.default_rng(2).choice([1 / 60, 1 / 30, 1 / 5], 200))
    assert counted(film(reps("squat", 5), time=time)) == [("squat", 5)]


def test_mirrored():
    poses = film(reps("lunge"))
    assert counted(edited(poses, poses.points[:, OTHER_SIDE] * [-1, 1, 1] + [SIZE[0], 0, 0])) == [("lunge", 3)]


@pytest.mark.parametrize("quarters", [1, 2, 3])
@pytest.mark.parametrize("name", ["squat", "curl"])
def test_filmed_sideways(name, quarters):
    poses = film(reps(name, 4))
    flat = (poses.points[:, :, 0] + 1j * poses.points[:, :, 1]) * 1j**quarters
    turned = posecls.Poses.from_array(np.stack([flat.real, flat.imag, poses.points[:, :, 2]], axis=2), poses.time)
    assert counted(turned) == [(name, 4)]


def flail(seed, spreads, beat):
    rng, motion = np.random.default_rng(seed), Motion()
    for _ in range(40):
        angles = {
            name: rng.uniform(*limits) for part, limits in spreads.items() for name in STANDING if name.endswith(part)
        }
        motion.move(STANDING | angles, beat * rng.uniform(0.7, 1.4))
    return motion


TALKING = {"upper_arm": (0, 35), "forearm": (40, 125), "forearm_out": (-60, 60), "head_turn": (-30, 30)}
DANCING = {"upper_arm": (10, 120), "forearm": (40, 170), "forearm_out": (-70, 90), "thigh": (0, 35), "shin": (-25, 10)}
DANCING |= {"twist": (-40, 40), "side_bend": (-18, 18)}


@pytest.mark.parametrize("around", [10, 80])
@pytest.mark.parametrize(
    "motion",
    [
        Motion().wait(20),
        walk(Motion(), 30),
        *(flail(seed, TALKING, 0.5) for seed in range(3)),
    ],
    ids=["standing", "walking", *["talking"] * 3],
)
def test_no_repetitions(motion, around):
    workout = posecls.classify(film(motion, around=around, noise=2), samples="exercises")
    assert (workout.sets, workout.holds) == ((), ())
    assert "No known exercise" in workout.advice


@pytest.mark.parametrize("around", [10, 80])
@pytest.mark.parametrize("seed", range(3))
def test_dancing_gets_no_name(seed, around):
    assert counted(film(flail(seed, DANCING, 0.45), around=around, noise=2)) in ([], [("unknown", 2)])


def test_a_single_clear_lift_counts_alone_and_beside_a_set():
    assert counted(film(reps("squat", 1))) == [("squat", 1)]
    assert counted(film(reps("squat", 1).repeat(poses_of("curl"), 3).wait(1))) == [("squat", 1), ("curl", 3)]


@pytest.mark.parametrize(("name", "seconds"), [("high_knees", 0.35), ("mountain_climber", 0.5), ("bird_dog", 3)])
def test_each_side_is_a_repetition(name, seconds):
    rest, left = poses_of(name).ends()
    motion = Motion(rest).wait(1)
    for turn in [left, other_side(left)] * 5:
        motion.move(turn, seconds) if seconds < 1 else motion.move(turn, seconds / 2).move(rest, seconds / 2)
    (one,) = posecls.count(film(motion.move(rest, seconds).wait(1), 30, around=50)).sets
    assert (one.exercise, [rep.side for rep in one.reps]) == (name, ["left", "right"] * 5)


def test_what_repeats_and_is_not_in_the_library_is_unknown():
    reach = STANDING | {
        "trunk": 70,
        "twist": 80,
        "left_thigh": 120,
        "left_thigh_out": 0,
        "left_shin": -60,
        "left_upper_arm": 170,
    }
    reach |= {"left_forearm": 170, "right_upper_arm": 90, "right_forearm": 90, "right_forearm_out": 90}
    motion = Motion().wait(1)
    for _ in range(6):
        motion.move(reach, 1).move(STANDING, 1)
    workout = posecls.count(film(motion.wait(1), around=50))
    (one,) = workout.to_dict()["sets"]
    assert (one["exercise"], one["count"], workout.count) == ("unknown", 6, 6)
    assert one["nearest"] in EXERCISES and one["confidence"] <= 0.5
    assert "posecls teach" in describe_result(workout)
    assert counted(workout.frames[0].poses, exercise="row") == [("row", 6)]


def test_a_camera_in_the_hand():
    poses = film(reps("pullup", 8), hanging=True)
    sway = np.column_stack([40 * np.sin(2.1 * poses.time), 75 * np.sin(2.9 * poses.time), 0 * poses.time])
    assert counted(replace(edited(poses, poses.points + sway[:, None]), size=None)) == [("pullup", 8)]


@pytest.mark.parametrize("variant", poses_of("sitting").variants)
def test_sitting_is_no_wall_sit(variant):
    assert not posecls.count(film(Motion(pose("sitting", variant)).wait(10))).holds


@pytest.mark.parametrize(
    ("spelling", "name"),
    [
        ("press-ups", "pushup"),
        ("RDL", "deadlift"),
        ("Triceps Extensions", "tricep_extension"),
        ("chest flies", "chest_fly"),
        ("crunches", "situp"),
    ],
)
def test_other_names(spelling, name):
    assert load_library("exercises").find(spelling) == name


@pytest.mark.parametrize(
    "name", ["plank", "side_plank", "wall_sit", "downward_dog", "goddess", "tree", "triangle", "warrior2"]
)
def test_holds(name):
    motion = Motion().wait(4).move(pose(name), 1).wait(6).move(STANDING, 1).wait(1)
    workout = posecls.classify(film(motion, around=40), samples="exercises")
    assert workout.count == 0
    assert [hold.pose for hold in workout.holds] == [name]
    assert (workout.holds[0].start, workout.holds[0].end) == pytest.approx((5, 11), abs=1)


def test_a_crouching_walk_is_no_hold():
    crouch = pose("wall_sit")
    motion = Motion(crouch)
    for swing in [20, -20] * 6:
        legs = {"left_thigh": swing, "left_shin": swing, "right_thigh": -swing, "right_shin": -swing}
        motion.move(crouch | {name: crouch[name] + change for name, change in legs.items()}, 0.5)
    assert not posecls.classify(film(motion), samples="exercises").holds


def test_advice_names_the_cause():
    poses = film(Motion().wait(3))
    poses.visibility[:, both("knee", "ankle")] = 0.05
    assert "legs" in posecls.classify(poses).advice
    poses.points[:] = np.nan
    assert "No person" in posecls.classify(poses).advice


def test_only_the_named_exercise_is_counted():
    poses = film(reps("squat").repeat(poses_of("pushup"), 2).wait(1))
    assert counted(poses, exercise="Push-Ups") == [("pushup", 2)]
    with pytest.raises(posecls.InputError, match=r"juggling.*squat"):
        counted(poses, exercise="juggling")


class TestAny:
    def side_bends(self, tempos):
        motion = Motion().wait(2)
        for seconds in tempos:
            motion.move(STANDING | {"side_bend": 40, "right_upper_arm": 160, "right_forearm": 200}, seconds / 2).move(
                STANDING, seconds / 2
            )
        return film(motion.wait(2), around=15)

    def test_it_follows_a_changing_tempo(self):
        assert counted(self.side_bends(np.linspace(0.8, 4, 10)), exercise="any") == [("any", 10)]

    def test_axes_scaled_per_frame(self):
        points = self.side_bends([1.5] * 6).points
        np.save("scaled.npy", (points - points.min(axis=1, keepdims=True)) / np.ptp(points, axis=1, keepdims=True))
        assert counted("scaled.npy", exercise="any", fps=15) == [("any", 6)]

    def test_keeping_still_is_nothing(self):
        assert counted(film(Motion().wait(30), noise=2), exercise="any") == []

    def test_the_joint_that_moves_most_is_measured(self):
        poses = film(reps("curl", 4), around=90)
        assert posecls.classify(poses, exercise="any").sets[0].joint == "elbow"


def test_a_person_lost_within_a_set_is_a_warning():
    poses = film(reps("squat", 6))
    assert posecls.count(poses).warnings == ()
    poses.points[(poses.time > 4.5) & (poses.time < 8.5)] = np.nan
    (warning,) = posecls.count(poses).warnings
    assert "lost from 0:04.5 to 0:08.5" in warning


@pytest.mark.parametrize(("other", "warnings"), [(reps("curl", 2).wait(2), 1), (Motion().wait(7), 0)])
def test_someone_who_exercised_and_was_left_out_is_a_warning(other, warnings):
    first, second = film(reps("squat")), film(other)
    both_people = posecls.Poses.concatenate(
        [first, replace(edited(second, second.points + 300), person=second.person + 1)]
    )
    poses = replace(both_people[np.argsort(both_people.frame, kind="stable")], size=None)
    assert posecls.count(poses).warnings == ("1 other person also exercised; use --person all",) * warnings
    assert posecls.count(poses, person="ALL").count == 3 + 2 * warnings
    assert posecls.count(poses, person=np.int64(1)).count == 2 * warnings
    with pytest.raises(posecls.InputError, match="person must be"):
        posecls.count(poses, person="me")
