import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import posecls
from tests.helpers import encode, film, photo_of, reps, run, run_json, squat_frames, start


def test_demo():
    (result,) = run_json("demo")
    assert [(one["exercise"], one["count"]) for one in result["sets"]] == [("squat", 4), ("pushup", 3)]
    assert len(list(Path("posecls_demo").iterdir())) == 5


def test_the_json_contract(clip):
    Image.fromarray(photo_of("tree", 10)).save("b.jpg")
    video, photo, missing = run_json("classify", clip, "b.jpg", "c.mp4")
    assert video.keys() >= {"input", "seconds", "count", "sets", "holds"}
    assert video["sets"][0].keys() >= {"exercise", "person", "start", "end", "count", "reps"}
    assert video["sets"][0]["reps"][0].keys() >= {"start", "turn", "end"}
    assert (video["count"], video["seconds"]) == (2, pytest.approx(3.8, abs=0.11))
    assert (photo["input"], photo["pose"]) == ("b.jpg", "tree") and photo["confidence"] > 0.5
    assert missing == {"input": "c.mp4", "error": "c.mp4 does not exist"}


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["classify"], 2),
        (["classify", "a.mp4", "--size", "big"], 2),
        (["classify", "a.mp4", "--fps", "nan"], 2),
        (["classify", "a.mp4", "--person", "me"], 2),
        (["classify", "a.mp4", "b.mp4", "--video", "c.mp4"], 2),
        (["classify", "a.mp4", "--exercise", "juggling"], 2),
        (["classify", "a.mp4"], 1),
        (["classify", "a.mp4", "--samples", "nowhere"], 1),
        (["classify", "camera:97"], 1),
        (["bootstrap", "."], 1),
    ],
)
def test_exit_status(arguments, status):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr


def test_library_lists_and_draws():
    listing = run("library", "--draw", "poses.png").stdout
    assert "shoulder_press" in listing and "warrior2" in listing
    assert np.asarray(Image.open("poses.png")).std() > 10


def test_classify_imports_nothing_heavy_and_says_nothing_else(clip):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "posecls", "classify", clip],
        capture_output=True,
        text=True,
        check=True,
    )
    lines = result.stderr.splitlines()
    assert not {line.split("|")[-1].strip() for line in lines} & {"sklearn", "pandas", "matplotlib", "PIL", "rich"}
    assert [line for line in lines if not line.startswith("import time")] == ["Using the built-in exercises."]


def test_a_folder_gives_a_summary_and_one_bad_file_stops_nothing(clip):
    Path("in/deep").mkdir(parents=True)
    shutil.copy(clip, "in/=a.mp4")
    shutil.copy(clip, "in/deep/a.mp4")
    Path("in/bad.mp4").write_text("no video")
    Path("in/notes.csv").write_text("not an input")
    result = run("classify", "in", "--summary", "summary.csv")
    assert result.exit_code == 1 and "3 inputs, 4 repetitions, 1 failed" in result.stdout
    assert pd.read_csv("summary.csv")["found"].tolist() == ["squat × 2", "failed", "squat × 2"]
    for _ in range(2):
        run("landmarks", "in", "-o", "in/out")
    assert sorted(path.as_posix() for path in Path("in/out").rglob("*.csv")) == [
        "in/out/=a.mp4.csv",
        "in/out/deep/a.mp4.csv",
    ]
    assert run_json("classify", "in/out/deep/a.mp4.csv")[0]["count"] == 2


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGKILL", None)])
def test_a_stopped_run_leaves_nothing_that_looks_whole(stop):
    encode("a.mp4", squat_frames() * 6, preset="ultrafast")
    Path("out.mp4").write_text("earlier")
    process = start("classify", "a.mp4", "--video", "out.mp4", "--force")
    while not list(Path().glob(".*.part")) and process.poll() is None:
        time.sleep(0.005)
    process.send_signal(stop)
    assert "Traceback" not in process.communicate(timeout=30)[1]
    assert Path("out.mp4").read_text() == "earlier"
    assert stop == signal.SIGKILL or not list(Path().glob(".*.part"))


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX limits")
@pytest.mark.parametrize("arguments", [["landmarks", "-o", "out.csv"], ["classify", "--video", "out.mp4"]])
def test_a_full_disk_leaves_nothing(clip, arguments):
    import resource

    process = start(*arguments, clip, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert "cannot write out" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert [path.name for path in Path().rglob("*") if path.is_file()] == []


def test_a_failed_output_does_not_cost_the_count(clip):
    Path("file").write_text("in the way")
    result = run("classify", clip, "--video", "file/out.mp4")
    assert "2 repetitions" in result.stdout and "cannot write" in result.stderr and result.exit_code == 1


def test_errors_name_options_here_and_arguments_in_python():
    np.save("a.npy", film(reps("squat")).points)
    assert "--fps RATE" in run_json("classify", "a.npy")[0]["error"]
    with pytest.raises(posecls.InputError, match="fps=RATE") as raised:
        posecls.count("a.npy")
    assert "--" not in str(raised.value)


def test_no_camera_is_said():
    assert "no camera" in run("classify", "camera:97").stderr
