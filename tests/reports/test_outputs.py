import re
import shutil
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import posecls
from posecls.io.sample_csv import write_sample_csv
from posecls.media.tone_mapping import HLG, PQ, tone_mapped
from posecls.media.video import Video
from posecls.media.writer import copy_if_playable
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


def test_the_page_in_a_browser(clip, browse):
    Path("samples").mkdir()
    for end in ("up", "down"):
        write_sample_csv(f"samples/{MARKUP}_{end}.csv", SQUATS[SQUATS.labels == f"squat_{end}"][::4])
    workout = posecls.classify(shutil.copy(clip, f"{MARKUP}.mp4"), samples="samples")
    posecls.show(workout, report="page.html", plot="plot.png")
    page, requests = browse(offline=True), []
    page.on("request", lambda request: request.url.startswith(("file:", "blob:", "data:")) or requests.append(request))
    page.goto(Path("page.html").resolve().as_uri())
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    page.locator("tr.rep").nth(1).click()
    page.wait_for_function("() => document.querySelector('video').paused")
    assert page.evaluate("() => document.querySelector('video').currentTime") == pytest.approx(
        workout.sets[0].reps[1].end, abs=0.1
    )
    expect(page.locator("tr.now th")).to_have_text(re.compile("^2"))
    assert MARKUP in page.inner_text("header") and "<img" in page.inner_text("h2")
    assert [page.locator(part).count() for part in ("#part1 img", ".reasons img", "img")] == [2, 3, 5]
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    assert not requests


def test_the_page_without_scripts_or_video(clip, browse):
    assert run("classify", clip, "--report", "page.html", "--no-report-video").exit_code == 0
    page = browse(java_script_enabled=False)
    page.goto(Path("page.html").resolve().as_uri())
    assert page.inner_text("h1") == "2 squats"
    assert [page.locator(part).count() for part in ("tr.rep", ".stills img", "video", "script")] == [2, 2, 0, 0]


def test_a_folder_gives_a_page_each_and_an_index(clip, browse):
    Path("clips").mkdir()
    for name in ("a #1.mp4", "b.mp4"):
        shutil.copy(clip, Path("clips", name))
    Path("clips/c.mp4").write_bytes(b"no video")
    assert run("classify", "clips", "--report", "pages", "--jobs", 1).exit_code == 1
    links = re.findall(r'href="\./([^"]+)"', Path("pages/index.html").read_text("utf-8"))
    assert links == ["a%20%231.mp4.html", "b.mp4.html"]
    assert "2 squats" in Path("pages/a #1.mp4.html").read_text("utf-8")
    page = browse()
    page.goto(Path("pages/index.html").resolve().as_uri())
    assert all(words in page.inner_text("body") for words in ("4 squats", "1 failed", "c.mp4 is not a video"))
    page.get_by_role("button", name="Count").click()
    assert page.locator("tbody th").all_inner_texts() == ["c.mp4", "a #1.mp4", "b.mp4"]


def test_a_copy_for_the_page_stays_upright_and_loses_its_place():
    def prepare(stream):
        stream.set_display_rotation(90)
        stream.container.metadata["location"] = "+48.8577+002.2950/"

    encode("a.mp4", prepare=prepare)
    assert copy_if_playable(Path("a.mp4"), Path("copy.mp4"), 4)
    with av.open("a.mp4") as original, av.open("copy.mp4") as copy:
        assert "location" in original.metadata and "location" not in copy.metadata
        assert [(one.time, one.rotation) for one in copy.decode(video=0)] == [
            (one.time, one.rotation) for one in original.decode(video=0)
        ]
    assert not copy_if_playable(encode(Path("b.mp4"), codec="mpeg4"), Path("other.mp4"), 4)


@pytest.mark.parametrize("name", ["a.mp4", "a.ts"])
def test_stills_are_of_their_moments(name):
    encode(name, [np.full((64, 64, 3), 2 * number, np.uint8) for number in range(120)], g="25")
    with Video.open(Path(name)) as video:
        greys = [one.resized((8, 8)).mean() for one in video.pictures_at([0, 0.3, 4.1, 4.1, 9, 50])]
    assert greys == pytest.approx([0, 6, 82, 82, 180, 238], abs=2)


@pytest.mark.parametrize(("transfer", "white"), [(HLG, 0.75), (PQ, 0.58)])
def test_hdr_reference_white_is_nearly_white(transfer, white):
    greys = np.repeat(np.uint8([[0, 255 * white, 255]])[:, :, None], 3, axis=2)
    black, reference, peak = tone_mapped(greys, transfer)[0, :, 0]
    assert black == 0 and 230 < reference < peak
