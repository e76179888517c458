"""Skimming saves work, and changes no pixel of the frames that it keeps."""

from functools import cache
from pathlib import Path

import av
import numpy as np
import pytest

from posecls.figure.drawing import draw_frames
from posecls.media import skimming
from posecls.media.picture import scaling
from posecls.media.video import Video
from tests.helpers import counted, encode, film, reps

SIZE = (240, 180)
B_FRAMES = "ref=1:bframes=3:b-adapt=0:b-pyramid=normal:keyint=41:scenecut=0"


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
    ("settings", "options"),
    [
        (B_FRAMES, {}),
        (B_FRAMES, {"name": "a.mkv"}),
        (B_FRAMES, {"name": "a.ts"}),
        (B_FRAMES, {"fps": 24}),
        (f"{B_FRAMES}:open-gop=1", {}),
        (f"{B_FRAMES}:interlaced=1", {}),
    ],
)
def test_unreferenced_frames_are_skipped(settings, options):
    times = skimmed_times(h264(settings, **options))
    assert 45 <= len(times) < 75 < len(frames())
    assert np.diff(times).max() <= skimming.MAX_SKIPPED_SECONDS


def test_no_frame_is_skipped_without_b_frames():
    assert len(skimmed_times(h264("bframes=0"))) == len(frames())


def test_a_trimmed_clip_keeps_its_first_frame():
    path = h264(B_FRAMES, times=np.arange(-5, len(frames()) - 5) / 30, container_options={"avoid_negative_ts": "0"})
    assert len(decoded(path, skim=False)) == len(frames()) - 5
    assert skimmed_times(path)[0] == 0


def test_a_damaged_clip_is_still_counted():
    path = h264(B_FRAMES)
    with av.open(path) as container:
        middle = [packet.pos + packet.size // 2 for packet in container.demux() if packet.size][77]
    content = path.read_bytes()
    path.write_bytes(content[:middle] + bytes(20) + content[middle + 20 :])
    assert counted(path) == [("squat", 2)]
