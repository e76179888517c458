"""Videos as they come: each gives the clean file's count."""

import os
import socket
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import posecls
from posecls.media.picture import scaling
from posecls.media.video import Video
from tests.helpers import CLIP_COUNT, CLIP_FPS, CLIP_SIZE, counted, encode, run, squat_frames, with_sound

RIGHT = [("squat", CLIP_COUNT)]
QUIET_HEVC = {"codec": "libx265", "preset": "ultrafast", "x265-params": "log-level=none"}


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("a.mov", {}),
        ("a.mkv", {}),
        ("a.ts", {}),
        ("a.avi", {"codec": "mpeg4"}),
        ("mjpeg.avi", {"codec": "mjpeg", "pixels": "yuvj422p"}),
        ("a.webm", {"codec": "libvpx-vp9", "deadline": "realtime"}),
        ("a.gif", {"codec": "gif", "pixels": "rgb8"}),
        ("hevc.mp4", QUIET_HEVC),
        ("av1.mp4", {"codec": "libsvtav1", "preset": "12"}),
        ("hdr.mov", QUIET_HEVC | {"pixels": "yuv420p10le", "color_trc": "arib-std-b67", "colorspace": "bt2020nc"}),
        ("grey.mkv", {"codec": "ffv1", "pixels": "gray"}),
        ("interlaced.mp4", {"flags": "+ildct+ilme"}),
        ("Séance 100% %03d: a b.MP4", {"format": "mp4"}),
        ("really_a_video.jpg", {"format": "mp4"}),
    ],
)
def test_containers_codecs_and_names(name, options):
    workout = posecls.classify(encode(name, **options))
    assert [(one.exercise, one.count) for one in workout.sets] == RIGHT
    assert not workout.cut_off


def test_odd_size():
    assert counted(encode("a.mp4", [rgb[:239, :317] for rgb in squat_frames()], pixels="yuv444p")) == RIGHT


def first_picture(path):
    with Video.open(Path(path)) as video:
        return next(video.frames()).picture


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation(degrees, mirrored):
    stored = [np.rot90(rgb[:, ::-1] if mirrored else rgb, -degrees // 90) for rgb in squat_frames()]
    path = encode("a.mp4", stored, prepare=lambda stream: stream.set_display_rotation(degrees, hflip=mirrored))
    picture = first_picture(path)
    assert picture.size == CLIP_SIZE
    for upright in (picture.resized(CLIP_SIZE), picture.crop(scaling(1, 1), CLIP_SIZE)):
        assert np.abs(upright.astype(int) - squat_frames()[0]).mean() < 2.5
    assert counted(path) == RIGHT


def test_pixels_that_are_not_square():
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(2)

    path = encode(
        "a.mp4", [cv2.resize(rgb, (160, 240), interpolation=cv2.INTER_AREA) for rgb in squat_frames()], prepare=widen
    )
    assert first_picture(path).size == CLIP_SIZE
    assert counted(path) == RIGHT


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_real_timestamps_from_a_late_start(name):
    kept = [index for index in range(len(squat_frames())) if index < 15 or index % 2]
    times = np.array(kept) / CLIP_FPS
    path = encode(name, [squat_frames()[index] for index in kept], times=times + 7)
    poses = posecls.landmarks(path)
    assert poses.time == pytest.approx(times, abs=1e-3)
    assert not poses.cut_off
    assert counted(path) == RIGHT


def test_cover_art_is_not_the_video():
    with av.open("song.mp3", "w") as output:
        sound = output.add_stream("mp3", 16_000, layout="mono")
        cover = output.add_stream("mjpeg", width=320, height=240, pix_fmt="yuvj420p")
        output.mux(cover.encode(av.VideoFrame.from_ndarray(squat_frames()[0], format="rgb24")))
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16_000), np.float32), format="flt", layout="mono")
        silence.sample_rate = 16_000
        output.mux(sound.encode(silence) + sound.encode(None))
    with pytest.raises(posecls.InputError, match=r"song\.mp3 has no video stream"):
        counted("song.mp3")

    def attach_cover(stream):
        stream.container.add_attachment(
            "cover.jpg", "image/jpeg", cv2.imencode(".jpg", np.zeros((64, 64, 3), np.uint8))[1].tobytes()
        )

    assert counted(encode("a.mkv", prepare=attach_cover)) == RIGHT


def test_a_size_change_in_mid_stream():
    frames = squat_frames()
    larger = [cv2.resize(rgb, (480, 360)) for rgb in frames[15:]]
    parts = encode("1.ts", frames[:15], bf="0"), encode("2.ts", larger, bf="0")
    Path("a.ts").write_bytes(b"".join(Path(part).read_bytes() for part in parts))
    assert counted("a.ts") == RIGHT


@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", {"container_options": {"movflags": "faststart"}}), ("a.mkv", {}), ("a.avi", {"codec": "mpeg4"})],
)
def test_a_cut_off_recording_is_counted_as_far_as_it_goes(name, options):
    path = encode(name, squat_frames() * 3, g="5", **options)
    os.truncate(path, Path(path).stat().st_size * 72 // 100)
    workout = posecls.classify(path)
    assert workout.cut_off
    assert CLIP_COUNT < workout.count < 3 * CLIP_COUNT
    assert "cut off" in run("classify", path).stdout


def test_sound_that_outlasts_the_pictures_is_no_cut():
    assert not posecls.classify(encode("a.mkv", prepare=with_sound(np.zeros(16_000 * 9)))).cut_off


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "is empty"), (b"just words\n" * 50, "is not a video"), (None, "cut off")]
)
def test_one_line_names_the_cause(content, cause, clip):
    Path("bad.mp4").write_bytes(clip.read_bytes()[:3000] if content is None else content)
    result = run("classify", "bad.mp4", "--samples", "exercises")
    assert (result.exit_code, result.stdout) == (1, "")
    (line,) = result.stderr.splitlines()
    assert "bad.mp4" in line and cause in line


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4", "list.ffconcat"])
def test_a_playlist_opens_nothing(name):
    encode("secret.ts")
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        entries = [
            f"#EXTM3U\n#EXT-X-TARGETDURATION:9\n#EXTINF:4,\n{entry}\n#EXT-X-ENDLIST\n"
            for entry in ("secret.ts", address)
        ]
        for content in (*entries, "ffconcat version 1.0\nfile secret.ts\n"):
            Path(name).write_text(content)
            with pytest.raises(posecls.InputError, match="not a video"):
                counted(name)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_name_is_never_a_protocol():
    encode("a.ts")
    with pytest.raises(posecls.InputError, match="does not exist"):
        counted("concat:a.ts|a.ts")


def test_frames_past_the_limit_are_refused():
    Path("huge.y4m").write_bytes(b"YUV4MPEG2 W9000 H9000 F25:1 Ip A1:1 C420\nFRAME\n" + bytes(1000))
    with pytest.raises(posecls.InputError, match="above the limit"):
        counted("huge.y4m")
