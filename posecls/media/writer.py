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
from posecls.media.tone_mapping import HLG, PQ
from posecls.media.video import Video

TIME_BASE = Fraction(1, 90_000)  # divides every common frame rate
# The quickest preset takes half the time of the next. Deblocking keeps its picture smooth.
ENCODER_OPTIONS = {"preset": "ultrafast", "crf": "25", "x264-params": "deblock=0,0:keyint=60"}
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


def copy_if_playable(source: Path, target: Path, seconds: float) -> bool:
    """Copy the pictures and sound as they are, without tags such as the place, if every browser plays them so."""
    with Video.open(source) as video:
        tracks = [video.stream, *video.container.streams.audio[:1]]
        formats = [track.codec_context and track.codec_context.name for track in tracks]
        plain = video.stream.codec_context.pix_fmt in ("yuv420p", "yuvj420p") and video.transfer not in (PQ, HLG)
        if not plain or formats not in (["h264"], ["h264", "aac"]) or not video.container.format.name.startswith("mov"):
            return False
        if not video.has_true_timestamps(seconds):
            return False
        next(video.frames())
        video.container.seek(0)
        with _as_os_error(), av.open(f"file:{target}", "w", "mp4", options={"movflags": "faststart"}) as output:
            copies = {track.index: output.add_stream_from_template(track) for track in tracks}
            try:
                for packet in video.container.demux(*tracks):
                    if packet.pts is not None and packet.dts is not None:
                        shift = round(video.first_time / (packet.time_base or 1))
                        packet.pts, packet.dts = packet.pts - shift, packet.dts - shift
                        packet.stream = copies[packet.stream_index]
                        output.mux(packet)
            except av.FFmpegError:
                return False  # a damaged file, which decoding gets past
    return True
