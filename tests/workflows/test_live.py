import errno
import json
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import av
import pytest

import posecls
from posecls.media import camera
from posecls.media.camera import LiveSource, keep_up
from posecls.media.video import Frame, Video
from tests.helpers import CLIP_FPS, CLIP_SIZE, encode, film, pose, poses_of, reps, squat_frames, start


def test_each_repetition_is_announced_as_it_ends():
    poses = film(reps("squat", 3).repeat(poses_of("pushup"), 2).wait(1), 10)
    counter = posecls.LiveCounter("exercises")
    events = [event for row in range(len(poses)) for event in counter.update(poses[row])]
    assert [(event.exercise, event.count) for event in events] == [
        ("squat", 1),
        ("squat", 2),
        ("squat", 3),
        ("pushup", 1),
        ("pushup", 2),
    ]
    assert all(
        end - 0.6 < event.time <= end + 0.3 for event, end in zip(events, [2.5, 4.5, 6.5, 10.7, 12.7], strict=True)
    )
    assert counter.workout().sets == posecls.classify(poses, samples="exercises").sets
    with pytest.raises(ValueError, match="later time"):
        counter.update(poses[0])


def test_any_iterator_of_timed_frames():
    frames = ((100 + number / CLIP_FPS, rgb) for number, rgb in enumerate(squat_frames()))
    assert [(event.exercise, event.count) for event in posecls.count_stream(frames)] == [("squat", 1), ("squat", 2)]


def test_a_slow_reader_drops_frames_and_does_not_fall_behind():
    clock = SimpleNamespace(now=0.0)

    def filming():
        for number in range(300):
            clock.now = max(clock.now, number / 30)
            yield Frame(number, number / 30, None)

    lags = []
    for frame in keep_up(filming(), lambda: clock.now):
        lags.append(clock.now - frame.time)
        clock.now += 0.1
    assert len(lags) < 110 and max(lags) < 0.15


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
def test_a_paced_stream_through_the_capture_code_until_ctrl_c():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        process = start("classify", f"tcp://127.0.0.1:{server.getsockname()[1]}", "--json")
        connection, _ = server.accept()
        with connection, connection.makefile("wb", buffering=0) as wire:
            output = av.open(wire, "w", "nut", options={"flush_packets": "1"})
            stream = output.add_stream("mjpeg", CLIP_FPS, width=CLIP_SIZE[0], height=CLIP_SIZE[1], pix_fmt="yuvj420p")
            for rgb in squat_frames()[:1] * 15 + squat_frames():
                output.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, format="rgb24")))
                time.sleep(1 / CLIP_FPS)
            events = [json.loads(process.stdout.readline()) for _ in range(2)]
            assert process.poll() is None
            process.send_signal(signal.SIGINT)
            output.close()
    summary, messages = process.communicate(timeout=30)
    assert [(event["exercise"], event["count"]) for event in events] == [("squat", 1), ("squat", 2)]
    assert (json.loads(summary)["count"], process.returncode) == (2, 0)
    assert "Traceback" not in messages


def test_a_pause_by_the_sender_costs_only_a_frame():
    clock = SimpleNamespace(now=0.0)

    def filming():
        for number in range(300):
            clock.now = number / 30 + 0.5 * (number >= 100)
            yield Frame(number, number / 30, None)

    assert len(list(keep_up(filming(), lambda: clock.now))) >= 298


def test_a_busy_machine_still_announces():
    poses = film(reps("squat", 4, 3).wait(1), 3.5)
    counter = posecls.LiveCounter("exercises")
    assert [event.count for row in range(len(poses)) for event in counter.update(poses[row])] == [1, 2, 3, 4]


def test_a_stream_that_drops_is_joined_again_and_said(monkeypatch):
    monkeypatch.setattr(camera, "RECONNECT_SECONDS", 1.5)
    monkeypatch.setattr(camera, "keep_up", iter)
    content = Path(encode("a.ts")).read_bytes()
    server = socket.create_server(("127.0.0.1", 0))
    server.settimeout(30)

    def serve_twice():
        with server:
            for _ in range(2):
                with server.accept()[0] as connection:
                    connection.sendall(content)

    counter = posecls.LiveCounter("exercises")
    with ThreadPoolExecutor(1) as thread:
        thread.submit(serve_twice)
        with closing(LiveSource(f"tcp://127.0.0.1:{server.getsockname()[1]}")) as source:
            assert len(list(counter.watch(source.frames()))) == 4
    dropped, stopped = counter.workout(dropouts=source.dropouts, stopped=source.stopped).warnings
    assert "from 0:03.7" in dropped and "cut off" in stopped


def test_a_camera_that_says_try_again_has_not_ended(clip):
    with Video.open(clip) as video:
        container, packets = video.container, video.container.demux()

        def one_at_a_time():
            if packet := next(packets, None):
                yield packet
                raise av.error.BlockingIOError(errno.EAGAIN, "Resource temporarily unavailable")

        video.container = SimpleNamespace(demux=one_at_a_time, format=container.format, close=container.close)
        assert len(list(video.frames())) == len(squat_frames())


def test_a_mac_is_asked_for_a_mode_that_its_camera_has(clip, monkeypatch):
    container = av.open(clip)

    def only_one_mode(device, format, options):
        if options != {"framerate": "25", "video_size": "640x480"}:
            raise av.FFmpegError(errno.EIO, "Input/output error")
        return container

    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(av, "open", only_one_mode)
    with closing(LiveSource("camera")) as source:
        assert next(source.frames()).picture.size == CLIP_SIZE


def states_of(poses):
    counter = posecls.LiveCounter("exercises")
    for row in range(len(poses)):
        counter.update(poses[[row]])
        yield counter.state


def test_the_state_follows_a_set_a_rest_and_a_hold():
    poses = film(reps("squat", 4).wait(4).move(pose("plank"), 1).wait(10), 10)
    states = list(states_of(poses))
    assert (states[75].exercise, states[75].count, states[75].framing) == ("squat", 3, None)
    assert states[75].phase > 0.8 > 0.2 > states[86].phase
    assert states[125].rest_seconds == pytest.approx(4, abs=0.5)
    assert (states[-1].hold, states[-1].hold_seconds) == ("plank", pytest.approx(10, abs=1))


def test_a_framing_hint_comes_at_once():
    poses = film(reps("squat", 1), 10)[:6]
    poses.points[:, :, 1] += 150
    assert [state.framing for state in states_of(poses)] == ["Step back: your feet are out of view."] * 6


def test_the_display_moves_on_to_whoever_is_there():
    first, counter = film(reps("squat", 2), 10), posecls.LiveCounter("exercises")
    second = replace(first, time=first.time + first.time[-1] + 0.1, person=first.person + 1)[:30]
    for poses in (first, second):
        for row in range(len(poses)):
            counter.update(poses[row])
    assert counter.state.framing is None


def test_an_expected_exercise_comes_first_and_others_still_count():
    poses, counter = (
        film(reps("squat", 2).wait(1).repeat(poses_of("pushup"), 3).wait(1), 10),
        posecls.LiveCounter("exercises"),
    )
    counter.expect("Squats")
    names = [event.exercise for row in range(len(poses)) for event in counter.update(poses[row])]
    assert (names[:2], names[-2:]) == (["squat"] * 2, ["pushup"] * 2)
    assert [found.confidence is None for found in counter.workout().sets] == [True, False]
