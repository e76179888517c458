"""Opening a video file so that it can name no other file or address."""

from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from posecls.core.errors import InputError
from posecls.media.limits import MAX_FRAME_PIXELS, check_pixels

# Self-contained formats only: playlists (hls, concat, dash) and image patterns open other files.
# The sound formats are here so that such a file is told apart from an unknown one.
_DEMUXERS = (
    "mov,matroska,avi,gif,apng,mpegts,mpeg,mpegvideo,flv,asf,ogg,mxf,dv,ivf,m4v,h264,hevc,yuv4mpegpipe,"
    "wav,mp3,flac,aac,aiff"
)
_MP4_START = b"ftyp"
# Before version 19, PyAV refuses a file whose tags are not UTF-8. Since then it has no such option.
ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}


def open_file(path: Path) -> InputContainer:
    options = {
        "format_whitelist": _DEMUXERS,
        "protocol_whitelist": "file",
        "max_pixels": str(MAX_FRAME_PIXELS),
    }
    try:
        return av.open(f"file:{path.resolve()}", options=options, **ANY_TAGS)
    except av.FFmpegError as error:
        with path.open("rb") as file:
            if file.read(8).endswith(_MP4_START):
                raise InputError(f"{path} is cut off or damaged: the index of its frames is missing") from error
        raise InputError(f"{path} is not a video or photo in a format that posecls reads") from error


def main_video_stream(container: InputContainer, name: object) -> av.VideoStream:
    """The first stream of moving pictures; cover art is not one."""
    for stream in container.streams.video:
        if not stream.disposition & Disposition.attached_pic:
            if stream.codec_context is None:
                raise InputError(f"{name} uses a video codec that posecls cannot decode")
            check_pixels(name, stream.codec_context.width, stream.codec_context.height, MAX_FRAME_PIXELS)
            return stream
    raise InputError(f"{name} has no video stream")
