"""Frames from a camera or a stream address, as they come."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator

import av

from posecls.errors import InputError
from posecls.media.video import Frame, Video

MAX_LAG_SECONDS = 0.1  # a frame later than this is dropped, which keeps a repetition's news within 0.3 s
MAX_DROPPED_SECONDS = 0.25  # however late, frames must not get so far apart that a repetition fits between
TIMEOUT_SECONDS = 10.0
# A stream must not be able to name local files. Little probing, or the first frames would be stale.
_STREAM_OPTIONS = {
    "protocol_whitelist": "tcp,udp,rtp,tls,http,https,rtmp,rtmps,srt,crypto",
    "analyzeduration": "300000",
}


def open_live(name: str) -> Video:
    """`name` is "camera", "camera:N", a device such as /dev/video1, or a stream address."""
    try:
        if "://" in name:
            return Video(av.open(name, options=_STREAM_OPTIONS, timeout=TIMEOUT_SECONDS), name)
        device, driver, options = _camera(name)
        return Video(av.open(device, format=driver, options=options), name)
    except (av.FFmpegError, ValueError) as error:
        raise InputError(f"cannot open {name}: {getattr(error, 'strerror', error)}") from error


def _camera(name: str) -> tuple[str, str, dict[str, str]]:
    choice = name.partition(":")[2]
    if sys.platform == "darwin":
        return choice or "0", "avfoundation", {"framerate": "30"}
    if sys.platform == "win32":
        if not choice:
            raise InputError('name the camera as Windows does, such as "camera:Integrated Camera"')
        return f"video={choice}", "dshow", {}
    return name if name.startswith("/") else f"/dev/video{choice or 0}", "video4linux2", {}


def keep_up(frames: Iterable[Frame], clock: Callable[[], float] = time.monotonic) -> Iterator[Frame]:
    """Drop the frames that have queued up while the caller was busy."""
    least_delay = float("inf")
    taken = float("-inf")
    for frame in frames:
        delay = clock() - frame.time
        least_delay = min(least_delay, delay)
        if delay - least_delay <= MAX_LAG_SECONDS or frame.time - taken >= MAX_DROPPED_SECONDS:
            taken = frame.time
            yield frame
