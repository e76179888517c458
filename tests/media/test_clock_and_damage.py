"""A recording's true length, and a warning for whatever it lacks."""

import os
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given, strategies as st

import posecls
from posecls.media.clock import Clock
from tests.helpers import CLIP_FPS, encode, run, squat_frames, with_sound

SECONDS = len(squat_frames()) / CLIP_FPS
VP9 = {"codec": "libvpx-vp9", "deadline": "realtime", "cpu-used": "8"}


@given(st.lists(st.none() | st.floats(-1e4, 1e4), min_size=1))
def test_time_starts_at_zero_and_rises_whatever_the_stamps(stamps):
    times = list(map(Clock(0.04).tick, stamps))
    assert times[0] == 0 and (np.diff(times) > 0).all()


@pytest.mark.parametrize(
    ("stamps", "times"),
    [
        ([5, 7, 8, 8, 9, 10], [0, 2, 3, 3.5, 4, 5]),
        ([20, 21, 22, 0, 1], [0, 1, 2, 3, 4]),
        ([0, 1, 90, 91], [0, 1, 90, 91]),
    ],
    ids=["repeated", "joined", "paused"],
)
def test_odd_stamps(stamps, times):
    assert list(map(Clock(0.1).tick, np.divide(stamps, 10))) == pytest.approx(np.divide(times, 10))


@pytest.mark.parametrize("name", ["b_frames.avi", "a.mp4", "a.ts"])
def test_length(name):
    workout = posecls.count(encode(name, preset="veryfast"))
    assert (workout.seconds, workout.count, workout.warnings) == (pytest.approx(SECONDS, abs=0.01), 2, ())


def test_a_bare_stream_has_its_codecs_rate():
    encode("bare.h264", **{"x264-params": f"force-cfr=1:fps={CLIP_FPS}"})
    assert posecls.count("bare.h264").seconds == pytest.approx(SECONDS, abs=0.01)


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_still_stretch_is_counted_once_and_is_no_damage(name):
    times = np.arange(len(squat_frames())) / CLIP_FPS
    times[-3:] += 120
    workout = posecls.count(encode(name, times=times, preset="veryfast"))
    assert (workout.seconds, workout.warnings) == (pytest.approx(SECONDS + 120, abs=0.15), ())


def test_tags_that_are_not_utf8():
    path = Path(encode("a.mkv", prepare=lambda stream: stream.container.metadata.update(title="cafe")))
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert posecls.count(path).count == 2


def test_joined_recordings_keep_their_sound():
    part = Path(encode("1.ts", prepare=with_sound(np.full(round(16_000 * SECONDS), 0.1)))).read_bytes()
    Path("joined.ts").write_bytes(part * 2)
    workout = posecls.count("joined.ts")
    assert (workout.count, workout.warnings) == (4, ())
    posecls.show(workout, video="out.mp4")
    with av.open("out.mp4") as video:
        assert sum(frame.samples / frame.sample_rate for frame in video.decode(audio=0)) == pytest.approx(
            2 * SECONDS, abs=0.4
        )


@pytest.mark.parametrize(("name", "options"), [("a.mkv", {}), ("a.mp4", {}), ("a.ts", {}), ("a.webm", VP9)])
def test_damage_in_mid_file_is_named(name, options):
    path = Path(encode(name, squat_frames() * 3, g="10", **options))
    with av.open(path) as container:
        places = [packet.pos for packet in container.demux() if packet.size]
    content = bytearray(path.read_bytes())
    content[places[44] : places[55]] = bytes(places[55] - places[44])
    path.write_bytes(content)
    ((start, end),) = posecls.landmarks(path).damaged
    assert 3.5 < start < 4.7 and 5.3 < end < 7.1
    assert "Warning: Frames are missing or damaged from 0:0" in run("classify", path).stdout


@pytest.mark.parametrize(("name", "options"), [("a.ts", {}), ("a.webm", VP9 | {"container_options": {"live": "1"}})])
def test_a_file_that_states_no_length_can_still_be_cut_off(name, options):
    path = encode(name, squat_frames() * 2, **options)
    assert not posecls.count(path).cut_off
    os.truncate(path, Path(path).stat().st_size * 2 // 3 + 1)
    assert "cut off" in posecls.count(path).warnings[0]


@pytest.mark.parametrize(("name", "first_wild"), [("a.mp4", -1), ("a.mp4", 20), ("a.mkv", -1), ("a.mkv", 20)])
def test_a_wild_timestamp_is_no_pause(name, first_wild):
    times = np.arange(len(squat_frames())) / CLIP_FPS
    times[first_wild:] += 80_000
    workout = posecls.count(encode(Path(name), times=times))
    assert (workout.count, workout.warnings) == (2, ())
    assert workout.seconds == pytest.approx(len(times) / CLIP_FPS, abs=0.2)
    posecls.show(workout, report="page.html")
    assert Path("page.html").stat().st_size < 1e6
