from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

import posecls
from posecls import InputError, load_samples
from posecls.core.skeleton import JOINTS
from posecls.io.sample_csv import write_sample_csv
from posecls.io.tables import as_text, from_text, to_number
from tests.helpers import SHARED, counted, film, reps

LIBRARY = load_samples("exercises")
SQUATS = LIBRARY[np.char.startswith(LIBRARY.labels, "squat")]
SQUATS = replace(SQUATS, points=(SQUATS.points * 100 + 300).round(2), names=np.full(len(SQUATS), "a.jpg"))
FEW = SQUATS[:4]
HEADER = "name," + ",".join(f"{joint}_{axis}" for joint in JOINTS for axis in "xyz") + "\n"


def clean_text():
    write_sample_csv("clean.csv", FEW)
    return Path("clean.csv").read_text()


@pytest.mark.parametrize(
    "change",
    [
        lambda text: HEADER + text,
        lambda text: "My squats, March\n\n" + HEADER.upper() + text + "Total: 4\n",
        lambda text: text.replace(",", ";").replace(".", ",").replace("a,jpg", "a.jpg"),
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace("a.jpg,", ",a.jpg,,") + "Total," + ",".join(["1234.5"] * 99),
        lambda text: text.replace(",", ", "),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r\r\n"),
        lambda text: text.replace("\n", ",,\n" + "," * 101 + "\n"),
        lambda text: ",".join(map(str, range(100))) + "\n" + text,
        lambda text: text.replace("a.jpg,", "a.jpg,Squat Up,", 2),
    ],
)
def test_as_people_save_it(change):
    Path("Squat-Up.CSV").write_text(change(clean_text()), "utf-8", newline="")
    samples = load_samples("Squat-Up.CSV")
    assert samples.points == pytest.approx(FEW.points, abs=1e-3)
    assert samples.classes == ["squat_up"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text[:-300], "line 4: its .. numbers are not BlazePose's 99"),
        (lambda text: text + "b.jpg,1.5,2.5\n", "line 5: its 2 numbers"),
        (lambda text: "a.png," + ",".join(["10.5"] * 51), "51 numbers .*17 joints"),
        (lambda text: "a.png," + ",".join(["0.25", "0.75"] * 49) + ",0.5", "proportions"),
        (lambda text: text.replace(",", ",oops", 3), "not a number"),
        (lambda text: HEADER, "no samples"),
        (lambda text: HEADER.replace("nose_y", "nose_z") + text, "x, y, z"),
        (lambda text: text.encode("utf-16").decode("latin-1"), "UTF-8"),
        (lambda text: "1," * 100_000, "limit"),
    ],
)
def test_refusals_name_the_file_and_the_cause(change, cause):
    Path("bad.csv").write_text(change(clean_text()), "latin-1")
    with pytest.raises(InputError, match=rf"bad\.csv.*{cause}"):
        load_samples("bad.csv")


def test_a_file_past_the_limit_is_refused():
    with Path("big.csv").open("wb") as file:
        file.truncate(2**29)
    with pytest.raises(InputError, match="above the limit"):
        load_samples("big.csv")


@pytest.mark.parametrize("cell", ["-1234.5", "-1234,5", "-1,234.5", "-1.234,5", "−1\xa0234,5"])
def test_numbers_in_any_locale(cell):
    assert to_number(cell) == -1234.5


@given(st.text())
def test_text_never_becomes_a_formula_and_comes_back(text):
    assert not as_text(text).startswith(("=", "+", "-", "@"))
    assert from_text(as_text(text)) == text


@pytest.mark.parametrize("start", ["up", "down"])
def test_own_samples_win_and_start_where_the_set_does(start):
    Path("pose_samples").mkdir()
    other = "down" if start == "up" else "up"
    write_sample_csv(f"pose_samples/Knee-Bend_{start}.csv", SQUATS[SQUATS.labels == "squat_up"][::6])
    write_sample_csv(f"pose_samples/knee_bend {other}.csv", SQUATS[SQUATS.labels == "squat_down"][::6])
    assert counted(film(reps("squat", 4)), samples=None) == [("knee_bend", 4)]
    assert counted(film(reps("pushup", 2)), samples=None) == [("pushup", 2)]
    assert posecls.classify(film(reps("pushup", 2)), samples="pose_samples").frames[0].labels[0] == "unknown"


POSE_FILE = """start = "down"
[down]
[up]
side_bend = [30, 50]
right_upper_arm = [140, 175]
right_forearm = [180, 230]
"""


def test_a_new_exercise_is_one_short_file():
    from posecls.figure.motion import Motion
    from posecls.figure.pose_file import read_pose_file

    Path("reach.toml").write_text(POSE_FILE)
    motion = Motion().repeat(read_pose_file(Path("reach.toml")), 3).wait(1)
    assert counted(film(motion, around=20), samples=["reach.toml", "exercises"]) == [("reach", 3)]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("side_bend", "sidebend", "not an angle"),
        ("[30, 50]", '"far"', "degrees"),
        ('"down"', '"left"', "start"),
        ("[down]", "", "table"),
        ("[up]", "[up", "line 3"),
    ],
)
def test_faulty_pose_files(old, new, cause):
    Path("reach.toml").write_text(POSE_FILE.replace(old, new))
    with pytest.raises(InputError, match=rf"reach\.toml.*{cause}"):
        load_samples("reach.toml")


@pytest.mark.shared
@pytest.mark.parametrize(("name", "rows"), [("mlkit", 812), ("lunges", 179), ("tiny", 17), ("mixed_columns", 552)])
def test_real_sets_load_whole(name, rows):
    assert len(load_samples(SHARED / "samples" / name)) == rows


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("wrong_skeleton", "51 numbers"),
        ("ten_classes", "no samples"),
        ("ten_classes/landmarks.csv", "no class"),
        ("body25_stances", "no sample CSVs"),
        ("body25_stances/T", "BODY_25"),
    ],
)
def test_other_layouts_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        load_samples(SHARED / "samples" / name)
