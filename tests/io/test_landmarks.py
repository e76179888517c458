import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import posecls
from posecls import InputError, Poses
from posecls.core.skeleton import FROM_BODY_25, FROM_COCO_17, JOINTS
from posecls.io.deeplabcut import write_deeplabcut
from posecls.io.landmark_csv import write_landmark_csv
from tests.helpers import SHARED, SIZE, counted, film, reps, run_json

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
    with pytest.raises(InputError, match="fps="):
        counted("a.npy")


def test_unit_coordinates_are_never_misread():
    np.save("a.npy", POSES.points / [640, 480, 640])
    with pytest.raises(InputError, match="size="):
        counted("a.npy", fps=15)
    np.testing.assert_allclose(posecls.landmarks("a.npy", size=SIZE).points, POSES.points, atol=1e-2)


def test_hip_centred_landmarks_are_refused():
    np.save("a.npy", (POSES.points - POSES.points[:, 23:25].mean(axis=1, keepdims=True)) / 200)
    with pytest.raises(InputError, match="centred on the hips"):
        counted("a.npy", fps=15, size=SIZE)


def write_table(path, head, spell=lambda number, joint, value: f"{joint}_{value}", rows=slice(None), **options):
    names = [
        spell(number, joint, value) for number, joint in enumerate(JOINTS) for value in ("x", "y", "z", "visibility")
    ]
    joints = pd.DataFrame((POSES.joint_values() / [640, 480, 640, 1]).reshape(len(POSES), -1), columns=names)
    pd.concat([pd.DataFrame(head), joints], axis=1)[rows].to_csv(path, index=False, **options)


def assert_same(path, rows=slice(None), **options):
    poses = posecls.landmarks(path, size=SIZE, **options)
    np.testing.assert_allclose(poses.joint_values(), POSES.joint_values()[rows], atol=1e-2)
    np.testing.assert_allclose(poses.time, POSES.time[rows], atol=2e-3)


@pytest.mark.parametrize(
    "spell",
    [
        lambda number, joint, value: f"{value[0]}{number + 1}",
        lambda number, joint, value: f"landmark_{number}_{value}",
        lambda number, joint, value: f"{value}_{number}",
        lambda number, joint, value: f"{value}_{joint}",
        lambda number, joint, value: f"PoseLandmark.{joint.upper()}_{value}",
    ],
)
def test_the_tutorials_spellings(spell):
    write_table("a.csv", {"class": ["squat"] * len(POSES)}, spell)
    assert_same("a.csv", fps=15)


@pytest.mark.parametrize(("name", "options"), [("a.csv", {"header": False}), ("a.txt", {"sep": "\t"})])
def test_no_header_and_tabs(name, options):
    write_table(name, {}, rows=POSES.found, **options)
    assert counted(name, fps=15, size=SIZE) == RIGHT
    assert run_json("classify", ".", "--fps", 15, "--size", "640x480")[0]["count"] == 3


@pytest.mark.parametrize("labels", [range(33), range(1, 34), [f"PoseLandmark.{joint.upper()}" for joint in JOINTS]])
def test_a_row_per_joint(labels):
    table = pd.DataFrame(POSES.joint_values().reshape(-1, 4), columns=["x", "y", "z", "visibility"])
    table.assign(frame=np.repeat(POSES.frame, 33), landmark=list(labels) * len(POSES)).dropna().to_csv("a.csv")
    assert_same("a.csv", POSES.found, fps=15)


def test_another_skeleton_is_refused():
    Path("a.csv").write_text(",".join(f"x{number},y{number}" for number in range(17)) + "\n" + "1," * 33 + "1")
    with pytest.raises(InputError, match="17 joints"):
        posecls.landmarks("a.csv")


@pytest.mark.parametrize("column", ["time", "timestamp"])
@pytest.mark.parametrize(("origin", "unit"), [(0, 1), (0, 1e3), (1.7e9, 1), (1.7e9, 1e3), (1.7e9, 1e6)])
def test_times_in_any_unit(column, origin, unit):
    write_table("a.csv", {column: (origin + POSES.time) * unit})
    assert_same("a.csv")
    assert posecls.landmarks("a.csv", fps=30).time[30] == 1


@pytest.mark.parametrize("column", ["time", "timestamp", "frame_number", "Frame ID"])
def test_frame_numbers_with_gaps_are_no_times(column):
    rows = POSES.frame % 7 != 3
    write_table("a.csv", {column: POSES.frame}, rows=rows)
    with pytest.raises(InputError, match="fps="):
        counted("a.csv", size=SIZE)
    assert_same("a.csv", rows, fps=15)


def test_the_times_that_we_wrote_stand():
    write_landmark_csv("a.csv", POSES.at_rate(1))
    assert posecls.landmarks("a.csv", fps=30).time.tolist() == POSES.frame.tolist()


def test_another_encoding_is_refused_by_name():
    write_table("a.csv", {"class": ["liegestütz"] * len(POSES)}, encoding="cp1252")
    with pytest.raises(InputError, match=r"a\.csv is not UTF-8"):
        posecls.landmarks("a.csv")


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
