"""Timed, upright frames from a video, streamed."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, Self

import av
import numpy as np
from av.container import InputContainer

from posecls.errors import InputError
from posecls.limits import MAX_FRAME_PIXELS
from posecls.media import skimming
from posecls.media.container import main_video_stream, open_file
from posecls.media.picture import Picture, VideoPicture
from posecls.media.skimming import Order
from posecls.poses import Array

FALLBACK_FPS = 30.0  # only for bare streams that carry no time at all
CUT_OFF_SECONDS = 0.5  # headers and streams disagree by a few frames even in whole files
DECODER_THREADS = 8  # more than two cores need: a skipped frame takes up a thread's turn, and leaves it idle
DECODER_PIXELS = 26_000_000  # each thread holds a frame of its own: three of 4K


class Frame(NamedTuple):
    number: int
    time: float
    picture: Picture


class Video:
    """Use in a `with` block. `seconds` and `cut_off` are final once `frames` has ended."""

    def __init__(self, container: InputContainer, name: object, cores: int = 1) -> None:
        self.name = name
        self.container = container
        try:
            self.stream = main_video_stream(container, name)
        except InputError:
            container.close()
            raise
        # Damage is still patched, but the patches are not smoothed: on hollow frames that is a sixth of the decoding.
        self.stream.codec_context.options = {"max_pixels": str(MAX_FRAME_PIXELS), "ec": "guess_mvs"}
        self.stream.codec_context.thread_type = "AUTO"
        self.fps = float(self.stream.average_rate or self.stream.guessed_rate or FALLBACK_FPS)
        self.frame_pixels = max(self.stream.codec_context.width * self.stream.codec_context.height, 1)
        room = DECODER_PIXELS // self.frame_pixels
        self.stream.codec_context.thread_count = max(1, min(room, DECODER_THREADS)) if cores > 1 else 1
        self.stated_seconds = self._stated_seconds()
        self.first_time = 0.0
        self.seconds = 0.0
        self.cut_off = False
        self._end_of_packets = 0.0

    @classmethod
    def open(cls, path: Path, cores: int = 1) -> Video:
        return cls(open_file(path), path, cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.container.close()

    def frames(self, *, skim: bool = False) -> Iterator[Frame]:
        """Frames in display order. `skim` leaves undecoded those that the rest can do without."""
        last_time = -1.0
        for number, frame in enumerate(self._decode(skim)):
            stamp = None if frame.pts is None else float(frame.pts * (self.stream.time_base or 0))
            if number == 0:
                self.first_time = stamp or 0.0
                orientation = _orientation(frame)
                pixel_aspect = float(self.stream.sample_aspect_ratio or 1)
                width, height = np.abs(orientation) @ (frame.width * pixel_aspect, frame.height)
                size = round(width), round(height)
            time = number / self.fps if stamp is None else stamp - self.first_time
            if time <= last_time:  # joined recordings restart their clocks
                self.first_time -= last_time + 1 / self.fps - time
                time = last_time + 1 / self.fps
            last_time = time
            self.seconds = time + 1 / self.fps
            picture = VideoPicture(frame, orientation, pixel_aspect, size)
            yield Frame(round(time * self.fps) if skim else number, time, picture)
        if last_time < 0:
            raise InputError(f"{self.name} has no frame that can be decoded")
        self.seconds = max(self.seconds, self._end_of_packets - self.first_time)
        self.cut_off |= self.seconds < self.stated_seconds - CUT_OFF_SECONDS

    def _decode(self, skimmed: bool) -> Iterator[av.VideoFrame]:
        decoder = self.stream.codec_context
        # Only these containers give each packet its display time, which skimming goes by.
        skimmed = skimmed and self.container.format.name.startswith(("mov", "matroska", "mpegts"))
        hollow = set()
        for order in skimming.skim(self._packets(), self.stream, self.fps) if skimmed else map(Order, self._packets()):
            decoder.skip_frame = "NONREF" if order.optional else "DEFAULT"
            if order.hollow:
                hollow.add(order.packet.pts)
            yield from (frame for frame in self._frames_of(order.packet) if frame.pts not in hollow)
        yield from (frame for frame in self._frames_of(None) if frame.pts not in hollow)

    def _frames_of(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        """None flushes the decoder."""
        try:
            return self.stream.codec_context.decode(packet)
        except av.FFmpegError:
            return []  # a damaged packet costs its own frames only

    def _packets(self) -> Iterator[av.Packet]:
        try:
            for packet in self.container.demux(self.stream):
                if packet.size:
                    end = skimming.display_time(packet) + float((packet.duration or 0) * (packet.time_base or 0))
                    self._end_of_packets = max(self._end_of_packets, end)
                    yield packet
        except (av.FFmpegError, IndexError):
            self.cut_off = True

    def _stated_seconds(self) -> float:
        """The length that the header promises, or 0 if it promises none for the pictures."""
        stream = self.stream
        if self.container.format.name == "avi":
            return stream.frames / self.fps
        if stream.duration and stream.time_base:
            return float(stream.duration * stream.time_base)
        start = float((stream.start_time or 0) * (stream.time_base or 0))
        if clock := stream.metadata.get("DURATION"):  # Matroska's way
            try:
                hours, minutes, seconds = map(float, clock.split(":"))
            except ValueError:
                return 0.0
            return hours * 3600 + minutes * 60 + seconds - start
        alone = len(self.container.streams) == 1
        return (self.container.duration or 0) / av.time_base - start if alone else 0.0


def _orientation(frame: av.VideoFrame) -> Array:
    """The map from displayed to stored directions: quarter turns and mirroring."""
    side_data = frame.side_data.get("DISPLAYMATRIX")
    if side_data is None:
        return np.eye(2)
    matrix = np.frombuffer(bytes(side_data), np.int32).reshape(3, 3)[:2, :2].astype(float)
    straight = abs(matrix[0, 0]) >= abs(matrix[0, 1])
    turn = np.sign(matrix) * (np.eye(2) if straight else 1 - np.eye(2))
    return turn if np.linalg.det(turn) else np.eye(2)
