"""No output replaces a file of the user's, and none is taken for an input."""

import os
import shutil
from pathlib import Path

import pytest
from PIL import Image

import posecls
from posecls.io import writing
from posecls.io.landmark_csv import write_landmark_csv
from tests.helpers import film, photo_of, reps, run, run_json

COMMANDS = [
    "classify numpy.mp4 --video out.mp4",
    "classify numpy.mp4 --plot out.png",
    "classify numpy.mp4 --report out.html",
    "classify numpy.mp4 --reps out.csv",
    "classify numpy.mp4 --frames out.csv",
    "classify numpy.mp4 --summary out.csv",
    "landmarks numpy.mp4 -o out.csv",
    "landmarks numpy.mp4 --format deeplabcut -o out.csv",
    "landmarks numpy.mp4 -o tables/ --summary out.csv",
    "measure numpy.mp4 --plot out.jpg",
    "measure numpy.mp4 --report out.html",
    "measure numpy.mp4 --series out.csv",
    "measure numpy.mp4 --summary out.csv",
    "gestures trace numpy.mp4 -o out.png",
    "library stances --draw out.jpg",
    "evaluate stances --test stances --plot out.png",
    "export stances -o out.csv",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_only_our_own_output_is_replaced(command, clip):
    shutil.copy(clip, "numpy.mp4")
    output, theirs = Path(command.split()[-1]), clip.read_bytes()[:3000]  # a video that has lost its index
    output.write_bytes(theirs)
    refused = run(*command.split())
    assert refused.exit_code == 1 and "--force" in refused.stderr
    assert output.read_bytes() == theirs
    assert run(*command.split(), "--force").exit_code == 0
    assert output.read_bytes() != theirs
    assert run(*command.split()).exit_code == 0


def test_an_output_of_another_kind_is_kept(clip):
    run("landmarks", clip, "-o", "a.csv")
    run("classify", clip, "--plot", "a.png", "--reps", "b.csv")
    for arguments in (
        ["classify", "--reps", "a.csv"],
        ["classify", "--summary", "b.csv"],
        ["measure", "--plot", "a.png"],
    ):
        assert "--force" in run(*arguments, clip).stderr


def test_the_demo_and_the_api_keep_to_the_rule(clip):
    shutil.copy(clip, "demo.mp4")
    assert "--force" in run("demo", "-o", ".").stderr
    with pytest.raises(posecls.InputError, match="force=True"):
        posecls.show(posecls.count(clip), video="demo.mp4")
    assert Path("demo.mp4").read_bytes() == clip.read_bytes()


def test_an_input_is_not_replaced_even_by_force(clip):
    shutil.copy(clip, "a.mp4")
    os.link("a.mp4", "same.csv")
    assert "is also an input" in run("landmarks", "a.mp4", "-o", "same.csv", "--force").stderr
    for option in ("--summary", "--reps", "--frames", "--report", "--plot"):
        assert run("classify", option, "a.mp4", clip).exit_code == 2
    assert Path("a.mp4").read_bytes() == clip.read_bytes()


def test_a_folder_does_not_count_our_outputs(clip):
    shutil.copy(clip, "video.mp4")
    Image.fromarray(photo_of("tree", 10)).save("photo.jpg")
    run("landmarks", "video.mp4", "-o", "tables/joints.csv")
    run("classify", "video.mp4", "--video", "counted.mp4", "--plot", "scores.png", "--frames", "frames.csv")
    run("teach", "bob", "video.mp4", "-o", "taught")
    assert [result["input"] for result in run_json("classify", ".")] == ["photo.jpg", "video.mp4"]
    assert [result["count"] for result in run_json("classify", "tables")] == [2]


def test_a_stray_table_among_the_samples_is_passed_over(clip):
    Path("pose_samples").mkdir()
    Path("pose_samples/labels.csv").write_text("file,count\na.mp4,4\n")
    for _ in range(2):
        result = run("classify", clip, "--reps", "pose_samples/reps.csv")
        assert "2 repetitions" in result.stdout and "Skipped" in result.stderr and result.exit_code == 0


def test_teach_writes_both_classes_or_neither(monkeypatch):
    write_landmark_csv("a.csv", film(reps("squat", 4)))
    write_bytes = Path.write_bytes

    def disk_fills(path, content):
        if "_up" in path.name:
            raise OSError(28, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(writing.Path, "write_bytes", disk_fills)
    with pytest.raises(posecls.InputError, match="No space"):
        posecls.teach("bob", "a.csv")
    assert not [path for path in Path("pose_samples").rglob("*") if path.is_file()]
