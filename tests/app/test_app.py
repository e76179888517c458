"""Who gets in, and how the app starts and stops."""

import mimetypes
import os
import signal
import struct
import sys
from pathlib import Path, PureWindowsPath

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import posecls
from posecls.app import door
from posecls.app.pages import videos
from posecls.app.wording import in_app_words
from posecls.counting.advice import FAR_FROM_SAMPLES
from posecls.counting.doubts import left_out_warnings
from posecls.training.bootstrapping import path_from
from tests.app.serving import ask, origin_of, post, running
from tests.helpers import film, reps, run, start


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
    assert "run <code>posecls app</code>" in refused[1].text
    assert ask("GET", f"{address}static/%2e%2e/guard.py").status_code == 404
    for url, sent in ((socket, "http://example.test"), (socket, None), (f"ws{origin[4:]}/wrong/watch", origin)):
        with pytest.raises(InvalidStatus):
            connect(url, origin=sent, proxy=None).close()
    with connect(socket, origin=origin, proxy=None) as connection:
        assert "ready" in connection.recv()
        connection.send(struct.pack("<d", 0) + b"no JPEG")
        assert "cannot be used" in connection.recv()


@pytest.mark.skipif(not door.SOCKET_TABLE.exists(), reason="only Linux tells whose a socket is")
def test_the_door_opens_only_to_this_user(app, monkeypatch):
    address, way_in, _ = app.entrance
    assert origin_of(address) + ask("GET", way_in).headers["location"] == address
    assert ask("GET", way_in, headers={"host": "example.test"}).status_code == 403
    someone_else = os.getuid() + 1
    monkeypatch.setattr(os, "getuid", lambda: someone_else)
    assert ask("GET", way_in).status_code == 403


def test_an_upload_above_the_limit(address, monkeypatch):
    monkeypatch.setattr(videos, "MAX_UPLOAD_BYTES", 100)
    for content in (b"x" * 101, iter([b"x" * 60] * 2)):
        answer = ask("PUT", f"{address}upload?name=../a.mp4", content=content, headers={"origin": origin_of(address)})
        assert answer.json()["error"].startswith("_a.mp4 is above the limit")
    assert ["limit" in job["error"] for job in ask("GET", f"{address}jobs").json()] == [True, True]


def test_a_file_that_was_never_sent_stays_listed(address):
    post(f"{address}jobs", abandon=post(f"{address}jobs", name="a.mp4")["id"])
    (job,) = ask("GET", f"{address}jobs").json()
    assert (job["name"], job["doing"]) == ("a.mp4", "") and "Drop it again" in job["error"]


def test_the_port_stays_and_the_token_does_not():
    with running() as first:
        assert ask("GET", first.entrance.address).status_code == 200
    with running() as second:
        assert origin_of(second.entrance.address) == origin_of(first.entrance.address)
        assert ask("GET", first.entrance.address).status_code == 403


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGHUP")
def test_one_app_at_a_time_and_no_videos_left_behind(monkeypatch, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    folders = []
    for stop in (signal.SIGKILL, signal.SIGHUP):
        with start("app", "--no-browser") as process:
            try:
                address = process.stdout.readline()
                assert run("app", "--no-browser").stdout == address and ask("GET", address.strip()).status_code == 200
                (folder,) = temporary.glob("posecls*")
                folders.append(folder)
            finally:
                process.send_signal(stop)
    assert folders[0] != folders[1] and not list(temporary.glob("posecls*"))


def test_scripts_are_scripts_whatever_the_system_says():
    mimetypes.add_type("text/plain", ".mjs")
    with running() as app:
        assert "javascript" in ask("GET", f"{app.entrance.address}static/live.mjs").headers["content-type"]


def test_photos_may_be_on_another_drive():
    assert path_from(PureWindowsPath("C:/samples"), PureWindowsPath("D:/photos")) == "D:\\photos"
    assert path_from(Path("/a/samples"), Path("/a/photos")) == str(Path("../photos"))


def test_advice_names_the_apps_controls():
    advice = posecls.count(film(reps("squat")), samples="exercises", exercise="pullup").advice
    for text in (advice, FAR_FROM_SAMPLES, *left_out_warnings(1)):
        assert in_app_words(text) != text and "--" not in in_app_words(text) and "run:" not in in_app_words(text)
