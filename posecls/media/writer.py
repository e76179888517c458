"""Writing H.264 video that browsers and phones play."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.container import OutputContainer

from posecls.core.marks import mark_of
from posecls.core.poses import Array
from posecls.media.sound import has_sound, sound_frames

TIME_BASE = Fraction(1, 90_000)  # divides every common frame rate
ENCODER_OPTIONS = {"preset": "superfast", "crf": "23"}
SOUND_RATE = 48_000
SOUND_OPTIONS = {"aac_coder": "fast"}  # FFmpeg 9's default coder can loop for ever on a pure tone
_BT601, _LIMITED_RANGE = 6, 1  # FFmpeg's numbers for what OpenCV's conversion yields


@contextmanager
def video_writer(
    path: Path, kind: str, size: tuple[int, int], fps: float, sound: tuple[Path, float] | None = None
) -> Iterator[Callable[[float, Array], None]]:
    """Yields a function that adds a time and its RGB frame of `size`, whose sides must be even, to an MP4.

    `kind` goes into its mark. `sound` is a file whose sound is carried over, and the time in it of the first frame.
    """
    with _as_os_error(), av.open(f"file:{path}", "w", "mp4", options={"movflags": "faststart"}) as output:
        stream = output.add_stream("libx264", Fraction(fps).limit_denominator(1001), options=ENCODER_OPTIONS)
        assert isinstance(stream, av.VideoStream)
        encoder = stream.codec_context
        encoder.width, encoder.height = size
        encoder.pix_fmt, encoder.thread_type = "yuv420p", "AUTO"
        stream.time_base = encoder.time_base = TIME_BASE
        encoder.colorspace, encoder.color_range = _BT601, _LIMITED_RANGE
        sounds = _sound_packets(output, *sound) if sound and has_sound(sound[0]) else iter(())
        waiting = next(sounds, None)
        last_stamp = -1

        def add(time: float, rgb: Array) -> None:
            nonlocal waiting, last_stamp
            planes: Array = cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420)
            frame = av.VideoFrame.from_numpy_buffer(planes, format="yuv420p")
            frame.pts = last_stamp = max(round(time / TIME_BASE), last_stamp + 1)
            frame.time_base = TIME_BASE
            output.mux(stream.encode(frame))
            while waiting is not None and (waiting.pts or 0) <= time * SOUND_RATE:
                output.mux(waiting)
                waiting = next(sounds, None)

        yield add
        output.mux(stream.encode(None))
        output.mux([] if waiting is None else [waiting, *sounds])
    # In a box of its own at the end, the mark is quick to find, and is gone once someone edits the video.
    mark = b"free" + mark_of(kind).encode()
    with path.open("ab") as file:
        file.write((len(mark) + 4).to_bytes(4) + mark)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except av.FFmpegError as error:
        raise OSError(error.errno, error.strerror) from error


def _sound_packets(output: OutputContainer, source: Path, first_time: float) -> Iterator[av.Packet]:
    stream = output.add_stream("aac", SOUND_RATE, layout="stereo", options=SOUND_OPTIONS)
    assert isinstance(stream, av.AudioStream)
    for frame in sound_frames(source, first_time, SOUND_RATE, "stereo"):
        yield from stream.encode(frame)
    yield from stream.encode(None)
