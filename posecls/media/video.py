"""Timed, upright frames from a video, streamed."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple, Self

import av
import numpy as np
from av.container import InputContainer

from posecls.core.errors import InputError
from posecls.core.poses import Array
from posecls.core.types import Span
from posecls.media.clock import MAX_PAUSE_SECONDS, Clock
from posecls.media.container import main_video_stream, open_file
from posecls.media.damage import DamageLog
from posecls.media.limits import MAX_FRAME_PIXELS
from posecls.media.picture import Picture, VideoPicture
from posecls.media.skimming import Skimmer

FALLBACK_FPS = 30.0  # only for bare streams that carry no time at all
CUT_OFF_SECONDS = 0.5  # headers and streams disagree by a few frames even in whole files
DECODER_THREADS = 8  # more than two cores need: a skipped frame takes up a thread's turn, and leaves it idle
DECODER_PIXELS = 26_000_000  # each thread holds a frame of its own: three of 4K
TIMEOUT_SECONDS = 10.0  # a camera or stream that is silent this long has stopped
SLOW_MOTION_FPS = 100  # ordinary videos have the tag too, and drop frames in poor light
MIN_SLOWDOWN, MAX_SLOWDOWN = 1.9, 256
POLL_SECONDS = 0.005
SEEK_SECONDS = 1.0  # phones write a keyframe about this often, so a shorter way is quicker to decode through


class Frame(NamedTuple):
    number: int
    time: float
    picture: Picture


class Video:
    """Use in a `with` block. `seconds`, `cut_off` and `damaged` are final once `frames` has ended."""

    def __init__(self, container: InputContainer, name: Path | str, cores: int = 1) -> None:
        """`name` is a `Path` for a file, and a string for a camera or stream."""
        self.name = name
        self.container = container
        try:
            self.stream = stream = main_video_stream(container, name)
        except InputError:
            container.close()
            raise
        decoder = stream.codec_context
        decoder.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
        decoder.thread_type = "AUTO"
        self.frame_pixels = max(decoder.width * decoder.height, 1)
        decoder.thread_count = max(1, min(DECODER_PIXELS // self.frame_pixels, DECODER_THREADS)) if cores > 1 else 1
        # A bare stream's average rate is only the demuxer's default of 25. Its guessed rate comes from the codec.
        bare = av.format.Flags.no_timestamps in av.format.Flags(container.format.flags)
        usual_fps = float(stream.guessed_rate or stream.average_rate or FALLBACK_FPS)
        self.fps = usual_fps if bare else float(stream.average_rate or usual_fps)
        if stream.frames * (1 / self.fps - 1 / usual_fps) > MAX_PAUSE_SECONDS:  # a wild timestamp spoils the average
            self.fps = usual_fps
        self.stated_seconds = self._stated_seconds()
        self.seconds = 0.0
        self.cut_off = False
        self._clock = Clock(1 / max(usual_fps, self.fps))
        self._damage = DamageLog(container.format.name)
        self._end_of_packets = -math.inf

    @classmethod
    def open(cls, path: Path, cores: int = 1) -> Video:
        return cls(open_file(path), path, cores)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.container.close()

    @property
    def first_time(self) -> float:
        """The timestamp of the first frame, once it has been read."""
        return self._clock.origin

    @property
    def transfer(self) -> int:
        """FFmpeg's number for its transfer function, which tells HDR."""
        return self.stream.codec_context.color_trc

    @property
    def slowdown(self) -> float:
        """How many times slower than life it plays. Android stores the rate of capture; an iPhone keeps true times."""
        try:
            captured = float(self.container.metadata.get("com.android.capture.fps", "0").partition(";")[0])
        except ValueError:
            return 1.0
        ratio = captured / self.fps
        return float(round(ratio)) if captured >= SLOW_MOTION_FPS and MIN_SLOWDOWN <= ratio <= MAX_SLOWDOWN else 1.0

    @property
    def damaged(self) -> tuple[Span, ...]:
        """Where frames are missing or garbled, short of the very end, which `cut_off` tells of."""
        return tuple(span for span in self._damage.spans if span[0] < self.seconds - CUT_OFF_SECONDS)

    def frames(self, *, skim: bool = False) -> Iterator[Frame]:
        """Frames in display order. `skim` leaves undecoded those that the rest can do without."""
        # AVI stores no display times. Its frames leave the decoder in display order, with rising decoding times.
        stamp_name = "dts" if self.container.format.name == "avi" else "pts"
        number = -1
        for frame in self._decode(skim):
            if number < 0:
                orientation = _orientation(frame)
                pixel_aspect = float(self.stream.sample_aspect_ratio or 1)
                width, height = np.abs(orientation) @ (frame.width * pixel_aspect, frame.height)
                size = round(width), round(height)
            last_time = self._clock.time or 0.0
            time = self._clock.tick(self._in_seconds(getattr(frame, stamp_name)))
            if frame.is_corrupt:
                self._damage.mark(last_time, time)
            else:
                self._damage.show(time, keyframe=bool(frame.key_frame))
            number = max(number + 1, round(time * self.fps) if skim else 0)
            self.seconds = time + self._clock.step
            yield Frame(number, time, VideoPicture(frame, orientation, pixel_aspect, size))
        if number < 0:
            raise InputError(f"{self.name} has no frame that can be decoded")
        if self._end_of_packets - self.first_time - self.seconds <= MAX_PAUSE_SECONDS:  # or else a timestamp is wild
            self.seconds = max(self.seconds, self._end_of_packets - self.first_time)
            self.cut_off |= self.seconds < self.stated_seconds - CUT_OFF_SECONDS
        self.cut_off |= len(self.damaged) < len(self._damage.spans)
        self.cut_off |= isinstance(self.name, Path) and self._damage.ends_in_mid_packet(self.name)

    def has_true_timestamps(self, seconds: float) -> bool:
        """Whether the length that the header states is anywhere near the `seconds` that the frames came to."""
        return self.stated_seconds - seconds <= MAX_PAUSE_SECONDS

    def pictures_at(self, times: Iterable[float], *, seek: bool = True) -> Iterator[Picture]:
        """The frame that shows at each of these rising `times`, or the last one. In place of `frames`."""
        frames = self.frames()
        shown = next(frames)
        seekable = seek and self.container.format.name.startswith(("mov", "matroska")) and self.stream.time_base
        for time in times:
            if seekable and time - shown.time > SEEK_SECONDS:
                frames = self._frames_near(time, shown)
            while shown.time < time - 0.5 / self.fps and (following := next(frames, None)):
                shown = following
            yield shown.picture

    def _frames_near(self, time: float, like: Frame) -> Iterator[Frame]:
        """From the keyframe before `time` on."""
        assert isinstance(like.picture, VideoPicture) and self.stream.time_base
        self.container.seek(int((time + self.first_time) / self.stream.time_base), stream=self.stream)
        for frame in self._decode(skim=False):
            yield Frame(0, (self._in_seconds(frame.pts) or 0) - self.first_time, like.picture.with_frame(frame))

    def _in_seconds(self, stamp: int | None) -> float | None:
        """By the stream's time base: before PyAV 18.1.1, the frames that a flush yields have none of their own."""
        return None if stamp is None else float(stamp * (self.stream.time_base or 0))

    def _decode(self, skim: bool) -> Iterator[av.VideoFrame]:
        # Only these containers give each packet its display time, which skimming goes by.
        skim = skim and self.container.format.name.startswith(("mov", "matroska", "mpegts"))
        skimmer = Skimmer(self.fps)
        for packet in self._packets():
            optional = False
            if (stamp := self._in_seconds(packet.pts)) is not None:
                if self._damage.lost_between(self._end_of_packets, stamp) and self._clock.time is not None:
                    self._damage.mark(self._clock.time_of(self._end_of_packets), self._clock.time_of(stamp))
                # A packet's duration is the time to the next one in decoding order, so it goes with the decoding time.
                next_packet = self._in_seconds((packet.dts or 0) + (packet.duration or 0)) or 0
                self._end_of_packets = max(self._end_of_packets, stamp + self._clock.step, next_packet)
                optional = skim and skimmer.may_skip(stamp, shown=not packet.is_discard)
            self.stream.codec_context.skip_frame = "NONREF" if optional else "DEFAULT"
            yield from self._frames_of(packet)
        yield from self._frames_of(None)

    def _frames_of(self, packet: av.Packet | None) -> list[av.VideoFrame]:
        """None flushes the decoder."""
        try:
            return self.stream.codec_context.decode(packet)
        except av.FFmpegError:
            if self._clock.time is not None:  # a recording may begin anywhere, with packets that need earlier ones
                self._damage.mark(self._clock.time, self._clock.time)
            return []

    def _packets(self) -> Iterator[av.Packet]:
        last_packet = monotonic()
        while monotonic() - last_packet < TIMEOUT_SECONDS:
            try:
                for packet in self.container.demux():
                    self._damage.read(packet)
                    if packet.size and packet.stream_index == self.stream.index:
                        yield packet
                        last_packet = monotonic()
                return
            except BlockingIOError:  # EAGAIN: a camera on macOS has no new frame yet
                sleep(POLL_SECONDS)
            except (av.FFmpegError, IndexError):
                break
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
