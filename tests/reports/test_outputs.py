import shutil
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import posecls
from posecls.io.sample_csv import write_sample_csv
from posecls.reports.skeleton_path import SkeletonPath
from tests.helpers import CLIP_FPS, encode, film, reps, run, run_json, squat_frames, with_sound
from tests.io.test_samples import SQUATS

MARKUP = "<img src=x onerror=alert(1)>$^$"


def test_all_outputs_in_one_run():
    rate, beep_at = 16_000, 2.0
    time = np.arange(rate * 3.5) / rate
    sound = with_sound(np.sin(2 * np.pi * 440 * time) * (time > beep_at))

    def prepare(stream):
        stream.set_display_rotation(90)
        return sound(stream)

    encode("a.mp4", [np.rot90(rgb, -1) for rgb in squat_frames()], prepare=prepare)
    outputs = [
        "--video",
        "out.mp4",
        "--plot",
        "out.png",
        "--report",
        "out.html",
        "--reps",
        "reps.csv",
        "--frames",
        "frames.csv",
    ]
    (result,) = run_json("classify", "a.mp4", *outputs)
    with av.open("out.mp4") as video:
        frames = list(video.decode(video=0))
        codec = video.streams.video[0].codec_context
        assert (codec.name, codec.pix_fmt, codec.width, codec.height, frames[0].rotation) == (
            "h264",
            "yuv420p",
            480,
            360,
            0,
        )
    assert [frame.time for frame in frames] == pytest.approx(np.arange(len(squat_frames())) / CLIP_FPS, abs=1e-3)
    assert frames[-1].to_ndarray(format="rgb24")[15:25, 20:70].mean() < 160  # the panel
    with av.open("out.mp4") as video:
        loud = next(frame.time for frame in video.decode(audio=0) if np.abs(frame.to_ndarray()).max() > 0.3)
    assert loud == pytest.approx(beep_at, abs=0.05)
    assert Image.open("out.png").width > 1000
    assert pd.read_csv("reps.csv")["turn"].tolist() == [rep["turn"] for rep in result["sets"][0]["reps"]]
    table = pd.read_csv("frames.csv")
    assert table["frame"].tolist() == list(range(len(frames)))
    assert table["label"][table["squat_smoothed"].idxmax()] == "squat_down"
    assert (table["squat_raw"] != table["squat_smoothed"]).any()


def test_the_skeleton_moves_smoothly_between_samples():
    truth = film(reps("squat"), 30, noise=0)
    path = SkeletonPath(truth[::6])
    errors = [
        np.abs(path.at(time)[0] - points[:, :2]).max()
        for time, points in zip(truth.time[:-6], truth.points, strict=False)
    ]
    assert max(errors) < 5 < np.abs(np.diff(truth.points[::6, :, :2], axis=0)).max() / 4


def test_outputs_with_no_one_in_view():
    encode("a.mp4", [np.zeros((64, 64, 3), np.uint8)] * 3)
    result = run("classify", "a.mp4", "--video", "o.mp4", "--plot", "o.png", "--report", "o.html", "--frames", "o.csv")
    assert result.exit_code == 0
    assert "No person found" in result.stdout and "No person found" in Path("o.html").read_text("utf-8")


@pytest.fixture
def page():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        browser = playwright.chromium.launch(executable_path=chromium, args=quiet)
        yield browser.new_page(viewport={"width": 360, "height": 740}, offline=True)
        browser.close()


def test_the_page_in_a_browser(clip, page):
    Path("samples").mkdir()
    for end in ("up", "down"):
        write_sample_csv(f"samples/{MARKUP}_{end}.csv", SQUATS[SQUATS.labels == f"squat_{end}"][::4])
    workout = posecls.classify(shutil.copy(clip, f"{MARKUP}.mp4"), samples="samples")
    posecls.show(workout, report="page.html", plot="plot.png")
    problems = []
    page.on("request", lambda request: request.url.startswith(("file:", "blob:")) or problems.append(request))
    for event in ("dialog", "pageerror"):
        page.on(event, lambda problem: problems.append(problem))
    page.goto(Path("page.html").resolve().as_uri())
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    page.locator("tr.rep").nth(1).click()
    assert page.evaluate("() => document.querySelector('video').currentTime") == pytest.approx(
        workout.sets[0].reps[1].start, abs=0.01
    )
    assert MARKUP in page.inner_text("header") and "<img" in page.inner_text("h2")
    assert page.locator("img").count() == 0
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    assert not problems
