"""Which samples come from one video, going by their names."""

import re

import numpy as np

from posecls.core.poses import Array
from posecls.core.samples import Samples

_FRAME_NAMES = [
    re.compile(r"frame__(?P<video>.+)__\d+(\D.*)?", re.IGNORECASE),  # Google's, and those that `teach` writes
    re.compile(r"(?P<video>.+\.(mp4|mov|mkv|avi|webm)).*\d.*", re.IGNORECASE),
    re.compile(r"(?P<video>.+)[-_ ]frame[-_ ]?\d+(\.\w+)?", re.IGNORECASE),
    re.compile(r"(?P<video>.+)/[^/]+"),  # photos in a subfolder of their class
]


def video_of(name: str) -> str | None:
    return next((match["video"] for pattern in _FRAME_NAMES if (match := pattern.fullmatch(name))), None)


def recording_of(samples: Samples) -> Array:
    """A number for each sample, shared by the frames of one video."""
    keys = [f"video {video}" if (video := video_of(name)) else f"photo {row}" for row, name in enumerate(samples.names)]
    return np.unique(keys, return_inverse=True)[1]


def is_taught(name: str) -> bool:
    return bool(re.fullmatch(r"frame__.+__\d{7,}_v\d+", name))
