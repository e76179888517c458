"""The app as a browser meets it, on a loopback server of the test's own."""

import shutil
import struct
import threading
from pathlib import Path

import httpx
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import posecls
from posecls.app import uploads
from posecls.app.server import prepared
from posecls.figure.drawing import draw_frames
from tests.helpers import encode, film, reps, run

MARKUP = "<img src=x onerror=alert(1)>"
PATIENCE = 60_000  # milliseconds


@pytest.fixture
def address():
    with prepared(0) as (address, _, serve, server):
        thread = threading.Thread(target=serve)
        thread.start()
        yield address
        server.should_exit = True
        thread.join()


def origin_of(address):
    return "/".join(address.split("/")[:3])


def ask(method, url, **options):
    return httpx.request(method, url, trust_env=False, **options)


def test_only_its_own_pages_get_in(address):
    origin, socket = origin_of(address), address.replace("http", "ws", 1) + "watch"
    assert ask("GET", address).status_code == 200
    refused = [
        ask("GET", f"{origin}/"),
        ask("GET", f"{origin}/wrong/static/app.css"),
        ask("GET", address, headers={"host": "example.test"}),
        ask("GET", address, headers={"origin": "http://example.test"}),
        ask("POST", f"{address}history", data={"athlete": "me"}),
    ]
    assert [answer.status_code for answer in refused] == [403] * 5
    assert ask("GET", f"{address}static/%2e%2e/guard.py").status_code == 404
    for url, sent in ((socket, "http://example.test"), (socket, None), (f"ws{origin[4:]}/wrong/watch", origin)):
        with pytest.raises(InvalidStatus):
            connect(url, origin=sent, proxy=None).close()
    with connect(socket, origin=origin, proxy=None) as connection:
        assert "ready" in connection.recv()
        connection.send(struct.pack("<d", 0) + b"no JPEG")
        assert "cannot be used" in connection.recv()


def test_an_upload_above_the_limit(address, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", 100)
    for content in (b"x" * 101, iter([b"x" * 60] * 2)):
        answer = ask("PUT", f"{address}upload?name=../a.mp4", content=content, headers={"origin": origin_of(address)})
        assert answer.json()["error"].startswith("_a.mp4 is above the limit")


def test_drop_in_correct_teach_and_export(address, browse):
    frames = [rgb for _, rgb in draw_frames(film(reps("squat", 4, 1.4), 10, noise=0, size=(320, 240)))]
    Path("bad.mp4").write_text("no video")
    page = browse()
    page.goto(address)
    page.get_by_label("Athlete").fill(MARKUP)
    page.set_input_files("input[type=file]", [encode("深蹲.mov", frames, codec="libx265"), "bad.mp4"])
    expect(page.locator("#jobs .danger")).to_contain_text("bad.mp4 is not", timeout=PATIENCE)
    page.get_by_role("link", name="4 squats").click()
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    assert MARKUP in page.inner_text("header") and "深蹲.mov" in page.inner_text("header")
    page.click("summary")
    page.get_by_label("Name").fill("sit back")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Teach").click()
    expect(page.get_by_role("status")).to_contain_text("Taught", timeout=PATIENCE)
    assert Path("pose_samples/sit_back_up.csv").exists()
    page.get_by_label("Strike out repetition 2").click()
    expect(page.locator("h1")).to_have_text("3 sit backs")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert ",sit_back," in Path(download.value.path()).read_text("utf-8")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("4 sit backs")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="Log").click()
    expect(page.locator("td")).to_have_text("4 sit backs")


def test_a_moved_video_is_found_again(address, browse, clip):
    run("classify", shutil.copy(clip, "a.mp4"), "--log")
    Path("a.mp4").rename("b.mp4")
    page = browse()
    page.goto(f"{address}workouts/1")
    assert page.inner_text("h1") == "2 squats"
    page.set_input_files("input[type=file]", encode("other.mp4", [np.zeros((64, 64, 3), np.uint8)]))
    expect(page.get_by_role("alert")).to_contain_text("other.mp4 is not the video", timeout=PATIENCE)
    page.set_input_files("input[type=file]", "b.mp4")
    expect(page.locator(".stills img")).to_have_count(2, timeout=PATIENCE)


def test_a_planned_workout_from_the_camera(address, browse):
    frames = [rgb for _, rgb in draw_frames(film(reps("squat", 8, 2.4), 15, noise=0, size=(480, 360)))]
    page = browse(camera=Path(encode("camera.y4m", frames, codec="wrapped_avframe", fps=15)).resolve())
    page.add_init_script("""
        const voices = [{lang: "en", localService: false}, {lang: "en", localService: true}];
        speechSynthesis.getVoices = () => voices;
        window.SpeechSynthesisUtterance = function (text) { this.text = text; };
        speechSynthesis.speak = (words) => console.log("said", words.voice.localService, words.text);""")
    said = []
    page.on("console", lambda message: said.append(message.text))
    page.goto(f"{address}live")
    page.get_by_role("button", name="Add a set").click()
    page.get_by_label("Exercise").select_option("squat")
    page.get_by_label("Target").fill("2")
    page.get_by_label("Rest").fill("1")
    page.get_by_role("button", name="Add a set").click()
    page.get_by_role("button", name="Start").click()
    page.wait_for_url("**/workouts/1", timeout=PATIENCE)
    assert {"said true 2. Rest 1 seconds.", "said true Go: squat.", "said true 2. Done."} <= set(said)
    (entry,) = posecls.Log().entries()
    assert entry.workout.sets[0].exercise == "squat" and entry.workout.count >= 3 and entry.digest is None
