"""Adding the voice to what `measure` found."""

from pathlib import Path

import numpy as np

from posecls.body_language.voice import RATE, STEP, Voice, analyse, decibels, voice_summary
from posecls.core.errors import InputError
from posecls.core.measures import PersonMeasures
from posecls.core.poses import Poses
from posecls.core.skeleton import JOINTS
from posecls.io.inputs import Kind
from posecls.media.sound import continuous_sound, has_sound, sound_only_seconds
from posecls.media.video import Video

ROWS_PER_SECOND = 25  # of a recording that has no frames
MAX_SECONDS = 12 * 3600


def rows_for_sound(path: Path) -> Poses:
    """Make the empty poses that give a sound file its rows."""
    seconds = sound_only_seconds(path) or 0
    if not 0 < seconds <= MAX_SECONDS:
        raise InputError(f"{path} must state a length of at most {MAX_SECONDS // 3600} hours")
    time = np.arange(0, seconds, 1 / ROWS_PER_SECOND)
    nothing = np.broadcast_to(np.float32(np.nan), (len(time), len(JOINTS), 3))
    return Poses(nothing, nothing[:, :, 0], time, np.arange(len(time)), np.zeros(len(time), int), seconds=seconds)


def add_voice(path: Path, kind: Kind, measured: list[PersonMeasures]) -> list[str]:
    """The same for everyone, since voices are not told apart. Returns notes."""
    poses, first_time = measured[0].poses, 0.0
    heard = kind == "sound" or (kind == "video" and has_sound(path))
    if heard and kind == "video":
        with Video.open(path) as video:
            next(video.frames())
            first_time = video.first_time
    voice = (
        analyse(lambda: continuous_sound(path, first_time, RATE, poses.seconds)) if heard else Voice(*np.zeros((2, 0)))
    )
    steps = np.minimum((poses.time * RATE / STEP).round().astype(int), len(voice.pitch))
    # Over a twentieth of a second, which spans several periods of any voice.
    level = decibels(np.convolve(np.append(voice.power, 0), np.ones(5) / 5)[2:-3])
    for one in measured:
        for name, values in (("pitch_hz", voice.pitch), ("intensity_db", level)):
            one.add_numbers(name, np.append(values, np.nan)[steps])
        one.summary |= voice_summary(voice)
    return [] if heard else ["There is no sound, so the voice was not measured."]
