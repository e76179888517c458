from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import posecls
from posecls.figure.motion import STANDING, Motion
from posecls.figure.sample_sets import DATASETS
from posecls.io.landmark_csv import write_landmark_csv
from posecls.io.sample_csv import write_sample_csv
from tests.helpers import counted, film, photo_of, reps, run, run_json

KICK = STANDING | {"left_thigh": 85, "left_thigh_out": 0, "left_shin": 80, "right_upper_arm": 80, "right_forearm": 90}
LIBRARY = posecls.load_samples("exercises")


def kicks(count, around):
    motion = Motion().wait(1)
    for _ in range(count):
        motion.move(KICK, 0.7).move(STANDING, 0.7)
    return film(motion.wait(1), around=around)


def test_a_taught_exercise_is_counted_from_another_angle():
    write_landmark_csv("lesson.csv", kicks(3, 80))
    assert "3 repetitions" in run("teach", "High Kick", "lesson.csv").stdout
    assert counted(kicks(5, -45), samples=None) == [("high_kick", 5)]
    up = posecls.load_samples("pose_samples/high_kick_up.csv").points[0]
    assert up[27, 1] < up[28, 1] - 80  # the raised foot


def test_lessons_add_up_but_one_clip_counts_once():
    write_landmark_csv("a.csv", kicks(3, 80))
    write_landmark_csv("b.csv", kicks(3, 30))
    sizes = []
    for clip in ("a.csv", "a.csv", "b.csv"):
        posecls.teach("kick", clip)
        sizes.append(len(posecls.load_samples("pose_samples")))
    assert sizes[0] == sizes[1] < sizes[2]


def test_a_held_pose():
    write_landmark_csv("lesson.csv", film(Motion().wait(1).move(KICK, 1).wait(6)))
    with pytest.raises(posecls.InputError, match="hold=True"):
        posecls.teach("balance", "lesson.csv")
    posecls.teach("balance", "lesson.csv", hold=True)
    (hold,) = posecls.classify(film(Motion().wait(5).move(KICK, 1).wait(4), around=50)).holds
    assert (hold.pose, hold.start) == ("balance", pytest.approx(6, abs=0.7))


def test_teaching_from_a_video_shows_its_picks(clip):
    lesson = posecls.teach("dip", clip, "out")
    assert Image.open(lesson.sheet).height > 400
    assert counted(clip, samples="out") == [("dip", 2)]


@pytest.mark.parametrize("name", ["../escape", "any", "=1+1", ""])
def test_a_name_is_no_path(name, clip):
    with pytest.raises(posecls.InputError, match="cannot be a name"):
        posecls.teach(name, clip)


def samples_of(*labels):
    samples = LIBRARY[np.isin(LIBRARY.labels, labels)][::3]
    return replace(samples, points=samples.points * 100, names=np.array([f"{row}.jpg" for row in range(len(samples))]))


def test_cross_validation_names_the_wrong_sample():
    samples = samples_of("tree", "plank")
    samples.labels[0] = "tree"
    write_sample_csv("all.csv", samples, with_class=True)
    (result,) = run_json("evaluate", "all.csv", "--plot", "confusion.png")
    assert result["most_confused"][0]["name"] == "0.jpg"
    assert result["classes"]["plank"]["precision"] < 1 and result["classes"]["tree"]["recall"] < 1
    assert 0.9 < result["accuracy"] < 1
    assert Image.open("confusion.png").format == "PNG"
    assert "0.jpg" in run("evaluate", "all.csv").stdout


def test_frames_of_one_video_stay_together():
    """The labels are arbitrary, so only a frame's own twins could give it away."""
    samples = samples_of("squat_down")[np.repeat(np.arange(60), 4)]
    labels = np.repeat(np.random.default_rng(0).choice(["a", "b"], 60), 4)
    names = np.array([f"frame__video{row // 4}__{row}.jpg" for row in range(240)])
    assert posecls.evaluate(replace(samples, labels=labels, names=names)).accuracy < 0.7
    assert posecls.evaluate(replace(samples, labels=labels, names=np.arange(240).astype(str))).accuracy > 0.95


def test_a_photo_with_no_pose_is_wrong():
    Path("test/tree").mkdir(parents=True)
    Image.fromarray(photo_of("tree", 10)).save("test/tree/a.png")
    Image.new("RGB", (99, 99)).save("test/tree/b.png")
    result = posecls.evaluate(samples_of("tree", "plank"), "test").to_dict()
    assert (result["accuracy"], result["needs_more"]) == (0.5, ["tree"])


def test_a_score_that_would_mean_nothing_is_not_given():
    write_landmark_csv("a.csv", kicks(3, 80))
    posecls.teach("kick", "a.csv", cache=False)
    assert posecls.evaluate("pose_samples").accuracy is None
    assert "pose file" in run("evaluate", "stances", "--plot", "a.png").stdout
    write_sample_csv("pose_samples/photos.csv", samples_of("tree", "plank"), with_class=True)
    scored = posecls.evaluate("pose_samples")
    assert scored.accuracy > 0.95 and scored.class_scores()["kick_up"].recall is None
    assert "kick_down, kick_up; all the samples come from one video" in scored.warnings[0]
    assert "flatters" in posecls.evaluate("pose_samples", "pose_samples").warnings[0]


@pytest.mark.parametrize("output", ["colab", "mlkit.csv"])
def test_any_samples_can_be_exported_and_counted_with(output):
    write_landmark_csv("a.csv", kicks(3, 80))
    posecls.teach("kick", "a.csv")
    assert run("export", "pose_samples", DATASETS / "exercises" / "squat.toml", "-o", output).exit_code == 0
    assert posecls.load_samples(output).classes == ["kick_down", "kick_up", "squat_down", "squat_up"]
    assert counted(film(reps("squat")), samples=output) == [("squat", 3)]
