"""The benchmark's videos and photos, made once from real clips."""

import os
from collections.abc import Iterator
from fractions import Fraction
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from posecls.core.errors import InputError
from posecls.io.folders import visible_files
from posecls.io.writing import written_whole
from posecls.media.photo import read_photo
from posecls.media.video import Video

# Slow and fast work, with cuts and fades.
CIRCUIT = ["squat_02", "jumping_jack_03", "pushup_08"]
LARGE_EVERY = 10  # one photo in so many has 12 megapixels


class Encoding(NamedTuple):
    size: tuple[int, int]
    fps: int
    seconds: int
    megabits: float
    codec: str = "libx264"


def _circuit(data: Path, encoding: Encoding) -> Iterator[np.ndarray]:
    """Twenty seconds of each clip in turn, at its true speed, with grain to give the encoder a camera's work."""
    rng = np.random.default_rng(0)
    grain = [rng.integers(0, 7, (*encoding.size[::-1], 3), np.uint8) for _ in range(5)]
    for name in cycle(CIRCUIT):
        shown = 0
        with Video.open(data / "workouts" / f"{name}.mp4") as video:
            for frame in video.frames():
                pixels = frame.picture.resized(encoding.size) if 3 <= frame.time < 23 else None
                while pixels is not None and shown <= (frame.time - 3) * encoding.fps:
                    yield cv2.add(pixels, grain[shown % len(grain)])
                    shown += 1


def make_video(path: Path, data: Path, encoding: Encoding) -> Path:
    if path.exists():
        return path
    # As most phones record: no B-frames, so no frame can be skipped, and a keyframe every second.
    options = (
        {"preset": "veryfast", "x264-params": f"bframes=0:keyint={encoding.fps}"}
        if encoding.codec == "libx264"
        else {"preset": "ultrafast", "x265-params": f"log-level=none:bframes=0:keyint={encoding.fps}"}
    )
    with written_whole(path) as scratch, av.open(str(scratch), "w", "mp4") as output:
        stream = output.add_stream(encoding.codec, encoding.fps, options=options)
        encoder = stream.codec_context
        (encoder.width, encoder.height), encoder.bit_rate = encoding.size, int(encoding.megabits * 1e6)
        encoder.thread_type = "AUTO"
        for rgb in islice(_circuit(data, encoding), encoding.fps * encoding.seconds):
            output.mux(
                stream.encode(av.VideoFrame.from_numpy_buffer(cv2.cvtColor(rgb, cv2.COLOR_RGB2YUV_I420), "yuv420p"))
            )
        output.mux(stream.encode(None))
    return path


def repeat_video(path: Path, source: Path, times: int) -> Path:
    """The same packets again and again, with no new encoding."""
    if path.exists():
        return path
    with written_whole(path) as scratch, av.open(str(scratch), "w", "mp4") as output:
        for turn in range(times):
            with av.open(str(source)) as container:
                original = container.streams.video[0]
                stream = output.streams[0] if turn else output.add_stream_from_template(original)
                shift = round(turn * original.frames / Fraction(original.average_rate) / original.time_base)
                for packet in (packet for packet in container.demux(original) if packet.size):
                    packet.pts, packet.dts, packet.stream = packet.pts + shift, packet.dts + shift, stream
                    output.mux(packet)
    return path


def make_photos(folder: Path, data: Path, count: int) -> Path:
    """The yoga photos again and again, each copy at its own size so that none is a duplicate."""
    if not folder.exists():
        scratch = folder.with_suffix(".part")
        for number, path in enumerate(islice(cycle(visible_files(data / "images" / "yoga")), count)):
            try:
                photo = read_photo(path)
            except InputError:
                continue
            width, height = photo.size
            scale = (12e6 / (width * height)) ** 0.5 if number % LARGE_EVERY == 0 else 1 + number / count / 4
            (scratch / path.parent.name).mkdir(parents=True, exist_ok=True)
            pixels = cv2.resize(photo.pixels, (round(width * scale), round(height * scale)))
            cv2.imwrite(str(scratch / path.parent.name / f"{number}.jpg"), pixels[:, :, ::-1])
        scratch.rename(folder)
    return folder


def link_clips(folder: Path, source: Path, count: int) -> Path:
    folder.mkdir(exist_ok=True)
    for path in (folder / f"{number:04d}.mp4" for number in range(count)):
        if not path.exists():
            os.link(source, path)
    return folder
