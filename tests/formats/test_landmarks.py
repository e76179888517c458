import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import posecls
from posecls import InputError, Poses
from posecls.formats.deeplabcut import write_deeplabcut
from posecls.formats.landmark_csv import write_landmark_csv
from posecls.skeleton import FROM_BODY_25, FROM_COCO_17
from tests.helpers import SHARED, SIZE, counted, film, reps

POSES = film(reps("squat"))
POSES.points[5] = POSES.visibility[5] = np.nan
RIGHT = [("squat", 3)]


def write_movenet(path, poses):
    yx = (np.nan_to_num(poses.points[:, list(FROM_COCO_17.values()), 1::-1]) + np.array([80, 0])) / 640
    values = np.dstack([yx, np.full((len(poses), 17), 0.7)]) * poses.found[:, None, None]
    Path(path).write_text(json.dumps(values[:, None, None].tolist()))


def write_openpose(folder, *people):
    Path(folder).mkdir()
    rng = np.random.default_rng(0)
    for frame in range(len(people[0])):
        bodies = np.zeros((len(people), 25, 3))
        bodies[:, list(FROM_BODY_25)] = [
            one.joint_values()[frame][list(FROM_BODY_25.values())][:, [0, 1, 3]] for one in people
        ]
        listed = [
            {"pose_keypoints_2d": body.ravel().tolist()} for body in rng.permutation(bodies) if np.isfinite(body).all()
        ]
        Path(folder, f"take_{frame:012d}_keypoints.json").write_text(json.dumps({"people": listed}))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: "\ufeffMy squats\r\n\r\n" + text.upper().replace("\n", "\r\n") + "end of file\r\n",
        lambda text: text.replace(",", ";").replace(".", ","),
        lambda text: "\n".join([text.splitlines()[0], *text.splitlines()[:0:-1]]),
    ],
)
def test_our_csv_comes_back(change):
    write_landmark_csv("a.csv", POSES)
    Path("a.csv").write_text(change(Path("a.csv").read_text()), "utf-8", newline="")
    poses = posecls.landmarks("a.csv")
    np.testing.assert_allclose(poses.joint_values(), POSES.joint_values(), atol=1e-3)
    np.testing.assert_allclose(poses.time, POSES.time, atol=1e-6)
    assert poses.size == SIZE


def test_our_csv_has_the_documented_columns():
    write_landmark_csv("a.csv", POSES)
    table = pd.read_csv("a.csv")
    assert list(table.columns[:9]) == [
        "frame",
        "time",
        "person",
        "width",
        "height",
        "nose_x",
        "nose_y",
        "nose_z",
        "nose_visibility",
    ]
    assert table.shape == (len(POSES), 5 + 33 * 4)
    assert Path("a.csv").read_text().splitlines()[6].endswith("," * 132)
    pd.testing.assert_frame_equal(table, POSES.to_dataframe(), check_dtype=False, atol=1e-3)


@pytest.mark.parametrize("values", [POSES.points, POSES.joint_values(), np.nan_to_num(POSES.points).reshape(-1, 99)])
def test_npy(values):
    np.save("a.npy", values)
    assert counted("a.npy", fps=15) == RIGHT
    with pytest.raises(InputError, match="--fps"):
        counted("a.npy")


def test_unit_coordinates_are_never_misread():
    np.save("a.npy", POSES.points / [640, 480, 640])
    with pytest.raises(InputError, match="--size"):
        counted("a.npy", fps=15)
    np.testing.assert_allclose(posecls.landmarks("a.npy", size=SIZE).points, POSES.points, atol=1e-2)


def test_hip_centred_landmarks_are_refused():
    np.save("a.npy", (POSES.points - POSES.points[:, 23:25].mean(axis=1, keepdims=True)) / 200)
    with pytest.raises(InputError, match="centred on the hips"):
        counted("a.npy", fps=15, size=SIZE)


def test_times_in_another_unit_are_not_believed():
    write_landmark_csv("a.csv", replace(POSES, time=POSES.time * 1000))
    with pytest.raises(InputError, match="time is in seconds"):
        counted("a.csv")
    assert counted("a.csv", fps=15) == RIGHT


def test_a_pickle_is_not_loaded():
    np.save("a.npy", np.array([{"a": 1}], object))
    with pytest.raises(InputError, match="array of numbers"):
        counted("a.npy", fps=15)


def test_movenet():
    write_movenet("a.json", POSES)
    assert counted("a.json", fps=15) == RIGHT
    np.testing.assert_allclose(
        posecls.landmarks("a.json", size=SIZE).points[:, 11, :2], POSES.points[:, 11, :2], atol=1e-2
    )


def test_openpose_people_keep_their_numbers():
    other = film(reps("curl"))
    write_openpose("take", POSES, replace(other, points=other.points + np.float32([300, 0, 0])))
    sets = posecls.classify("take", fps=15, person="all").sets
    assert sorted((one.person, one.exercise, one.count) for one in sets) == [(0, "squat", 3), (1, "curl", 3)]


def test_deep_json_is_refused():
    Path("a.json").write_text("[" * 100_000)
    with pytest.raises(InputError, match="nested"):
        counted("a.json")


@pytest.mark.parametrize("people", [1, 2])
def test_deeplabcut(people):
    poses = Poses.concatenate([replace(POSES, person=POSES.person + number) for number in range(people)])
    write_deeplabcut("a.csv", poses[np.argsort(poses.frame, kind="stable")])
    table = pd.read_csv("a.csv", header=list(range(2 + people)), index_col=0)
    assert table.columns.names == ["scorer", *["individuals"] * (people - 1), "bodyparts", "coords"]
    knees = table.xs(("left_knee", "y"), level=("bodyparts", "coords"), axis=1)
    np.testing.assert_allclose(knees, POSES.points[:, [25] * people, 1], atol=1e-3)


@pytest.mark.shared
def test_real_openpose_folder():
    poses = posecls.landmarks(SHARED / "openpose" / "back_then", person="all")
    assert len(poses.of_person(0)) == 60
