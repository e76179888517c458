"""Frames from a camera or a stream address, as they come."""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import av

from posecls.core.errors import InputError
from posecls.core.types import Span
from posecls.media.container import ANY_TAGS
from posecls.media.video import TIMEOUT_SECONDS, Frame, Video

MAX_LAG_SECONDS = 0.1  # a frame later than this is dropped, which keeps a repetition's news within 0.3 s
MAX_DROPPED_SECONDS = 0.25  # however late, frames must not get so far apart that a repetition fits between
RECONNECT_SECONDS = 10.0
RETRY_SECONDS = 0.5
_STREAM_OPTIONS = {
    "protocol_whitelist": "tcp,udp,rtp,tls,http,https,rtmp,rtmps,srt,crypto",  # a stream must not name local files
    "analyzeduration": "300000",  # little probing, or the first frames would be stale
    "rtsp_flags": "prefer_tcp",  # UDP does not get through most routers and containers
}
# AVFoundation opens only a size and rate that the device has, and FFmpeg cannot list them, so we try the usual ones.
_MACOS_MODES = [
    {"framerate": rate} | ({"video_size": size} if size else {})
    for rate in ("30", "29.97", "25", "60", "15")
    for size in ("1280x720", "640x480", "1920x1080", None)
]


class LiveSource:
    """`name` is "camera", "camera:N", a device such as /dev/video1, or a stream address.

    `dropouts` are the stretches for which it was away. `stopped` says that it went, and did not come back.
    """

    def __init__(self, name: str) -> None:
        self.dropouts: list[Span] = []
        self.stopped = False
        self._name = name
        self._video: Video | None = _open(name)

    def close(self) -> None:
        if self._video:
            self._video.container.close()

    def frames(self) -> Iterator[Frame]:
        """On one clock across reconnections, without the frames that queue up while the caller is busy."""
        number, began, latest, seen_at = 0, 0.0, 0.0, time.monotonic()
        while video := self._video:
            recorded = video.stated_seconds > 0  # a file on a server: it loses no frames, and is not played twice
            try:
                for frame in video.frames() if recorded else keep_up(video.frames()):
                    if number and not frame.number:
                        began = latest + time.monotonic() - seen_at
                        self.dropouts.append((latest, began))
                    latest, seen_at = began + frame.time, time.monotonic()
                    yield Frame(number, latest, frame.picture)
                    number += 1
            except InputError:
                if not number:
                    raise
            self.dropouts += [(began + start, began + end) for start, end in video.damaged]
            self.close()
            finished = not video.cut_off and (recorded or self._name.lower().startswith("http"))
            self._video = None if finished or recorded else self._reopen(seen_at + TIMEOUT_SECONDS * video.cut_off)
            self.stopped = not finished and not self._video

    def _reopen(self, lost_at: float) -> Video | None:
        while time.monotonic() < lost_at + RECONNECT_SECONDS:
            time.sleep(RETRY_SECONDS)
            with suppress(InputError):
                return _open(self._name)
        return None


def _open(name: str) -> Video:
    if "://" in name:
        try:
            return Video(av.open(name, options=_STREAM_OPTIONS, timeout=TIMEOUT_SECONDS, **ANY_TAGS), name)
        except (av.FFmpegError, ValueError) as error:
            raise InputError(f"cannot open {name}: {getattr(error, 'strerror', error)}") from error
    device, driver, modes = _camera(name)
    for mode in modes:
        try:
            return Video(av.open(device, format=driver, options=mode), name)
        except (av.FFmpegError, ValueError) as error:
            cause = getattr(error, "strerror", error)
    raise InputError(f"no camera could be opened as {name} ({cause}): check that it is connected, free and allowed")


def _camera(name: str) -> tuple[str, str, list[dict[str, str]]]:
    """The device, FFmpeg's driver for it, and the options to try in turn."""
    choice = name.partition(":")[2]
    if sys.platform == "darwin":
        return choice or "0", "avfoundation", _MACOS_MODES
    if sys.platform == "win32":
        if not choice:
            raise InputError('name the camera as Windows does, such as "camera:Integrated Camera"')
        return f"video={choice}", "dshow", [{}]
    device = name if name.startswith("/") else f"/dev/video{choice or 0}"
    if not Path(device).exists():
        raise InputError(f"no camera was found at {device}: connect one, or name another as camera:N")
    return device, "video4linux2", [{}]


def keep_up(frames: Iterable[Frame], clock: Callable[[], float] = time.monotonic) -> Iterator[Frame]:
    """Drop the frames that have queued up while the caller was busy."""
    usual_delay, taken = math.inf, -math.inf
    dropped: tuple[float, float] | None = None  # the time of the frame just dropped, and when it was read
    for frame in frames:
        now = clock()
        # Queued frames come faster than they were filmed. Once they do not, the delay that is left is the sender's.
        caught_up = dropped and now - dropped[1] > (frame.time - dropped[0]) / 2
        usual_delay = now - frame.time if caught_up else min(usual_delay, now - frame.time)
        if now - frame.time - usual_delay <= MAX_LAG_SECONDS or frame.time - taken >= MAX_DROPPED_SECONDS:
            taken, dropped = frame.time, None
            yield frame
        else:
            dropped = frame.time, now
