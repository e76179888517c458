from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import posecls
from posecls.figure.motion import STANDING, Motion
from posecls.io.landmark_csv import write_landmark_csv
from tests.helpers import SIZE, film, run, run_json
from tests.io.test_landmarks import write_openpose

PATHS = {
    "left": lambda share: (40 - 80 * share, 0 * share),
    "right": lambda share: (80 * share - 40, 0 * share),
    "circle": lambda share: (30 * np.cos(2 * np.pi * share), 30 * np.sin(2 * np.pi * share)),
    "flail": lambda share: (200 * np.sin(19 * share), 200 * np.cos(23 * share)),
}


def gesture(name, seconds=1.0, hurry=1.0):
    poses = film(Motion().wait(seconds), 25, around=0)
    poses.points[:, 16, :2] = np.column_stack(PATHS[name]((poses.time / seconds) ** hurry)) + np.array([290, 200])
    return poses


@pytest.fixture
def learnt():
    for name in ("left", "right", "circle"):
        for number, (seconds, hurry) in enumerate([(0.8, 1), (1.4, 0.7), (1.1, 1.4)]):
            write_landmark_csv(f"examples/{name}/{number}.csv", gesture(name, seconds, hurry))
    assert run("gestures", "learn", "examples").exit_code == 0


@pytest.mark.parametrize("name", PATHS)
def test_direction_is_kept_but_pace_place_and_size_are_not(name, learnt):
    poses = gesture(name, 2.2, 1.25)
    write_landmark_csv("new.csv", replace(poses, points=poses.points * 1.5 + 30))
    assert run_json("gestures", "label", "new.csv")[0]["gesture"] == name.replace("flail", "unknown")


def test_unit_coordinates_are_not_compared_with_pixels(learnt):
    np.save("new.npy", gesture("left").points / [640, 480, 640])
    assert "--size" in run_json("gestures", "label", "new.npy")[0]["error"]
    assert run_json("gestures", "label", "new.npy", "--size", "640x480")[0]["gesture"] == "left"


def test_learning_replaces_only_its_own_file(learnt):
    Path("other.json").write_text("{}")
    with pytest.raises(posecls.InputError, match="force=True"):
        posecls.learn_gestures("examples", "other.json")
    assert Path("other.json").read_text() == "{}"


def test_traces_darken_with_time_and_skip_missing_joints():
    poses = gesture("right", 2)
    poses.points[20, 16], poses.visibility[20, 16] = 0, 0
    write_openpose("take", poses)
    assert run("gestures", "trace", "take", "-o", "a.png", "--size", "{}x{}".format(*SIZE)).exit_code == 0
    pixels = np.asarray(Image.open("a.png").convert("RGB"), int)[:-50]
    rows, columns = np.nonzero(pixels[:, :, 2] - pixels[:, :, 0] > 30)
    assert np.ptp(rows) < 30 < np.ptp(columns)
    assert np.corrcoef(columns, pixels[rows, columns, 0])[0, 1] < -0.7


def test_gestures_are_found_in_a_long_recording():
    wave = STANDING | {"right_upper_arm": 100, "right_upper_arm_out": 80, "right_forearm": 170}
    both_up = STANDING | {f"{side}_{part}": 150 for side in ("left", "right") for part in ("upper_arm", "forearm")}
    motion = Motion().wait(2).move(wave, 0.5).wait(1).move(STANDING, 0.5).wait(3).move(both_up, 0.6).move(STANDING, 0.6)
    first, second = posecls.measure(film(motion.wait(2), 25, around=0)).people[0].gestures
    assert (first.hand, second.hand, second.holds) == ("right", "both", ())
    assert [first.start, *first.holds[0], first.end] == pytest.approx([2, 2.5, 3.5, 4], abs=0.2)
    assert second.size > first.size > 1
