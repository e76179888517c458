import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import posecls
from posecls import InputError, bootstrap, load_samples
from posecls.training.outliers import find_outliers
from tests.helpers import photo_of, run, run_json

ANGLES = [25, 40, 55, 70, -30, -45, -60, -75]


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for label in ("squat_up", "squat_down"):
        (folder / label).mkdir()
        for number, around in enumerate(ANGLES):
            Image.fromarray(photo_of(label, around)).save(folder / label / f"{number}.jpg")
    return folder


@pytest.fixture(autouse=True)
def data(originals):
    shutil.copytree(originals, "data")


def fates(result):
    return {one.photo.key: one.status for one in result.verdicts if one.status != "kept"}


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_photos_become_samples_that_count(clip):
    before = contents("data")
    result = run("bootstrap", "data", "--mlkit", "all.csv")
    assert result.stdout.split()[-8:] == ["squat_up", "8", "0", "0", "0", "0", "0", "8"]
    assert contents("data") == before
    assert pd.read_csv("pose_samples/squat_up.csv", header=None).shape == (8, 100)
    assert pd.read_csv("all.csv", header=None).shape == (16, 101)
    assert Image.open("pose_samples/review/squat_up.jpg").width > 1000
    for samples in ("pose_samples", "all.csv"):
        assert run_json("classify", clip, "--samples", samples)[0]["count"] == 2
    assert "./pose_samples" in run("classify", "data/squat_down/1.jpg").stderr
    assert posecls.classify("data/squat_down/1.jpg").pose == "squat_down"


def test_each_fault_is_set_aside_with_its_reason():
    Path("data/squat_up/Thumbs.db").write_bytes(b"junk")
    Path("data/squat_up/broken.jpg").write_bytes(b"junk")
    Image.new("RGB", (200, 200), "white").save("data/squat_up/blank.png")
    Image.fromarray(photo_of("squat_down", 50)).save("data/squat_up/=misfiled.jpg")
    shutil.copy("data/squat_up/0.jpg", "data/squat_up/copy.jpg")
    shutil.copy("data/squat_up/1.jpg", "data/squat_down/both.jpg")
    assert fates(bootstrap("data")) == {
        "squat_up/broken.jpg": "unreadable",
        "squat_up/blank.png": "no_pose",
        "squat_up/=misfiled.jpg": "outlier",
        "squat_up/copy.jpg": "duplicate",
        "squat_up/1.jpg": "duplicate",
        "squat_down/both.jpg": "duplicate",
    }
    aside = pd.read_csv("pose_samples/review/set_aside.csv", index_col="photo")
    assert aside.loc["squat_up/=misfiled.jpg", "reason"] == "looks more like squat_down"

    bootstrap("data", keep=["squat_up/=misfiled.jpg"], reject=["data/squat_down/both.jpg"])
    remembered = fates(bootstrap("data"))
    assert remembered["squat_down/both.jpg"] == "rejected"
    assert not {"squat_up/=misfiled.jpg", "squat_up/1.jpg"} & set(remembered)
    assert "\n'=misfiled.jpg," in Path("pose_samples/squat_up.csv").read_text()


def test_a_second_run_mirrors_the_folder():
    assert bootstrap("data").newly_read == 16
    Path("data/squat_up/0.jpg").unlink()
    Image.fromarray(photo_of("squat_up", 10)).save("data/squat_up/1.jpg")
    Path("data/squat_down").rename("data/crouch")
    assert bootstrap("data").newly_read == 1
    assert sorted(path.name for path in Path("pose_samples").rglob("[a-z]*.*")) == [
        "crouch.csv",
        "crouch.jpg",
        "set_aside.csv",
        "squat_up.csv",
        "squat_up.jpg",
    ]
    assert load_samples("pose_samples/squat_up.csv").names.tolist() == [f"{number}.jpg" for number in range(1, 8)]


def test_what_it_did_not_write_survives():
    bootstrap("data")
    mine = "mine.jpg," + ",".join(str(10 * number) for number in range(99)) + "\n"
    for name in ("squat_up.csv", "squat_down.csv", "other.csv", "review/squat_up.jpg", "review/squat_down.jpg"):
        with Path("pose_samples", name).open("a") as file:
            file.write(mine)
    edited = contents("pose_samples/review")
    shutil.rmtree("data/squat_down")
    bootstrap("data")
    assert [len(load_samples(f"pose_samples/{name}.csv")) for name in ("squat_up", "squat_down", "other")] == [9, 1, 1]
    assert all(path.read_bytes() == content for path, content in edited.items() if path.suffix == ".jpg")


def test_taught_rows_stay_and_the_output_is_no_class(clip):
    posecls.teach("squat", clip, "data/pose_samples")
    taught = len(load_samples("data/pose_samples"))
    bootstrap("data", "data/pose_samples")
    assert len(load_samples("data/pose_samples")) == taught + 16
    assert posecls.evaluate("data").classes == ["squat_down", "squat_up"]


def test_it_refuses_to_take_over():
    Path("out").mkdir()
    Path("out/squat_up.csv").write_text("mine")
    for output, cause in [
        ("out", "not written by bootstrap"),
        ("data", "holds the photos"),
        ("data/squat_up/out", "inside a class"),
    ]:
        with pytest.raises(InputError, match=cause):
            bootstrap("data", output)
    assert contents("out") == {Path("out/squat_up.csv"): b"mine"}
    bootstrap("data")
    Path("other/tree").mkdir(parents=True)
    Image.fromarray(photo_of("tree", 10)).save("other/tree/a.png")
    with pytest.raises(InputError, match="mirrors the photos"):
        bootstrap("other")


def test_decisions_outlive_a_change_of_model():
    bootstrap("data", reject=["squat_up/0.jpg"])
    manifest = Path("pose_samples/.bootstrap.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"estimator": "an earlier one"}))
    again = bootstrap("data")
    assert (again.newly_read, fates(again), len(load_samples("pose_samples"))) == (
        16,
        {"squat_up/0.jpg": "rejected"},
        15,
    )


def test_small_classes_survive_beside_large_ones():
    library = load_samples("exercises")
    rows = np.concatenate(
        [np.flatnonzero(library.labels == "pushup_up"), np.flatnonzero(library.labels == "pushup_down")[5:37:4]]
    )
    assert not [one for one in find_outliers(library[rows]) if one.row >= len(rows) - 8]


def test_frames_of_one_moment_do_not_vouch_for_each_other():
    library = load_samples("exercises")
    up, down = (np.flatnonzero(library.labels == label) for label in ("squat_up", "squat_down"))
    samples = library[np.concatenate([up[:120], down[:119], [down[119]] * 12])]
    labels = samples.labels.copy()
    labels[-12:] = "squat_up"
    assert {one.row for one in find_outliers(replace(samples, labels=labels))} >= set(range(239, 251))
