"""Skimming saves work, and changes no pixel of the frames that it keeps."""

from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from posecls.figure.clips import draw_frames
from posecls.media import skimming
from posecls.media.h264 import Header, HeaderReader
from posecls.media.picture import scaling
from posecls.media.video import Video
from tests.helpers import counted, encode, film, reps

SIZE = (240, 180)
CHAINED = "ref=1:bframes=3:b-adapt=0:b-pyramid=normal:keyint=41:scenecut=0"
WITH_B_FRAMES, WITHOUT = range(45, 75), range(26, 36)  # frames kept, of 114


@cache
def frames():
    grain = np.random.default_rng(0).integers(0, 12, (3, *SIZE[::-1], 3), np.uint8)
    drawn = draw_frames(film(reps("squat", 2, 1.4), 30, noise=0, size=SIZE))
    return [rgb + grain[index % 3] for index, (_, rgb) in enumerate(drawn)]


def h264(settings, name="a.mp4", fps=30, **options):
    return Path(encode(name, frames(), fps=fps, preset="veryfast", **{"x264-params": settings}, **options))


def decoded(path, cores=1, *, skim):
    with Video.open(path, cores) as video:
        return {frame.time: frame.picture.crop(scaling(1, 1), SIZE) for frame in video.frames(skim=skim)}


def skimmed_times(path):
    whole, skimmed = decoded(path, skim=False), decoded(path, skim=True)
    assert all(np.array_equal(pixels, whole[time]) for time, pixels in skimmed.items())
    assert list(decoded(path, 2, skim=True)) == list(skimmed)
    assert (min(skimmed), max(skimmed)) == (min(whole), max(whole))
    return list(skimmed)


@pytest.mark.parametrize(
    ("settings", "options", "kept"),
    [
        (CHAINED, {}, WITHOUT),
        (CHAINED, {"name": "a.mkv"}, WITHOUT),
        (CHAINED, {"pixels": "yuv444p10le"}, WITHOUT),
        (f"{CHAINED}:slices=3:repeat-headers=1:aud=1", {}, WITHOUT),
        (f"{CHAINED}:b-pyramid=strict:direct=temporal", {}, WITHOUT),
        (f"{CHAINED}:open-gop=1", {}, WITHOUT),
        (f"{CHAINED}:ref=3", {}, WITH_B_FRAMES),
        (f"{CHAINED}:cabac=0", {}, WITH_B_FRAMES),
        (f"{CHAINED}:interlaced=1", {}, WITH_B_FRAMES),
        (CHAINED, {"name": "a.ts"}, WITH_B_FRAMES),
        (CHAINED, {"fps": 24}, WITH_B_FRAMES),
    ],
)
def test_b_frames_go_only_where_nothing_needs_them(settings, options, kept):
    times = skimmed_times(h264(settings, **options))
    assert len(times) in kept
    assert np.diff(times).max() <= skimming.MAX_SKIPPED_SECONDS


def test_a_group_too_large_to_read_ahead_is_not_thinned(monkeypatch):
    monkeypatch.setattr(skimming, "MAX_GROUP_BYTES", 2000)
    assert len(skimmed_times(h264(CHAINED))) in WITH_B_FRAMES


def test_a_trimmed_clip_keeps_its_first_frame():
    path = h264(CHAINED, times=np.arange(-5, len(frames()) - 5) / 30, container_options={"avoid_negative_ts": "0"})
    assert len(decoded(path, skim=False)) == len(frames()) - 5
    assert skimmed_times(path)[0] == 0


def test_a_damaged_clip_is_still_counted():
    path = h264(CHAINED)
    with av.open(path) as container:
        middle = [packet.pos + packet.size // 2 for packet in container.demux() if packet.size][77]
    content = path.read_bytes()
    path.write_bytes(content[:middle] + bytes(20) + content[middle + 20 :])
    assert counted(path) == [("squat", 2)]


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    with av.open(h264(CHAINED, tmp_path_factory.mktemp("h264") / "a.mp4")) as container:
        packets = [bytes(packet) for packet in container.demux() if packet.size]
        return container.streams.video[0].codec_context.extradata, packets


def test_headers(stream):
    configuration, packets = stream
    reader = HeaderReader(configuration)
    assert [reader.read(memoryview(packet)) for packet in packets[:4]] == [
        Header(restarts=True, chained=True),
        Header(chained=True),
        Header(between=True),
        Header(between=True, used=False),
    ]
    assert not reader.read(memoryview(packets[9])).chained  # the frame that it follows was never read


@given(st.integers(0, 40), st.binary(max_size=30), st.integers(0, 9))
def test_damaged_headers_raise_nothing(stream, place, junk, number):
    configuration, packets = stream
    for settings in (configuration, configuration[:place] + junk):
        reader = HeaderReader(settings)
        damaged = memoryview(packets[number][: place // 4] + junk)
        header = reader.read(damaged)
        assert not (header.between and header.chained)
        assert len(reader.hollowed(damaged)) <= len(damaged)
