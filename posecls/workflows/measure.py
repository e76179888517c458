"""Measuring body language in a video, a photo or a landmark file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecls.body_language import action_units as facs
from posecls.body_language.body import measure_body
from posecls.body_language.expressions import NEUTRAL, expressions
from posecls.body_language.hand_shape import FIST, FLAT, OTHER, hand_shape
from posecls.body_language.movement import shoulder_scale
from posecls.body_language.shoulders import arms_raised, cues, shoulder_angle
from posecls.body_language.voice import RATE, require_praat, voice_by_second
from posecls.classification.library import load_library
from posecls.core.cores import one_core_arithmetic, usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.gaps import recording_warnings
from posecls.core.measures import Measures, PersonMeasures, mean_of
from posecls.core.people import Person, checked_person, pick_person, select_person
from posecls.core.poses import Array, Poses
from posecls.core.types import PathLike, Progress
from posecls.estimation.close_look import CloseLook, look_closely
from posecls.estimation.reader import PoseReader, name_of, photo_poses
from posecls.io.inputs import Kind
from posecls.media.picture import Picture

STANCE_SETS = {"stance": "stances", "expressive_posture": "expressive"}
MIN_RESTING_FRAMES = 10  # fewer show one moment, which cannot be told from rest

NeutralSource = PathLike | tuple[float, float] | None


@dataclass(frozen=True)
class Extras:
    """What to measure beyond the body. `neutral` is a photo of the person at rest, or the seconds in which they are."""

    face: bool = False
    hands: bool = False
    voice: bool = False
    neutral: NeutralSource = None


def measure(
    source: PathLike | Poses,
    *,
    face: bool = False,
    hands: bool = False,
    voice: bool = False,
    neutral: NeutralSource = None,
    person: Person = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
) -> Measures:
    """Measure a person's body language.

    Args:
        source: A video, a photo, a landmark file or `Poses`.
        face: Also Action Units and expressions.
        hands: Also hand shapes.
        voice: Also pitch and intensity. Needs the extra "voice".
        neutral: A photo of the person at rest, or the first and last second in which they are.
        person: A person's number, or "all"; by default the most prominent.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
    """
    with as_input_error():
        return measure_with(
            Extras(face, hands, voice, neutral),
            PoseReader(True, fps, size, jobs, cache),
            source,
            checked_person(person),
        )


def measure_with(
    extras: Extras, reader: PoseReader, source: PathLike | Poses, person: Person, progress: Progress | None = None
) -> Measures:
    path = Path(name_of(source))
    if extras.voice:
        require_praat()
    kind, poses = reader.read(source, progress)
    main = pick_person(path, poses, None if person == "all" else person)
    numbers = [main, *(one for one in poses.people if one != main and person == "all")]
    people = [select_person(poses, one, joined=person is None) for one in numbers]
    sets = {name: load_library(built_in).poses[0] for name, built_in in STANCE_SETS.items()}
    notes = _gaps(poses)
    if poses.found.any() and np.isnan(shoulder_scale(people[0])).all():
        notes.append("The person is side-on, so nothing was measured in shoulder widths.")
    with one_core_arithmetic():
        measured = [
            measure_body(one, sets, _resting_angle(path, one, extras), as_given=kind == "landmarks") for one in people
        ]
        if kind == "landmarks" and (extras.face or extras.hands or extras.voice):
            raise InputError(
                f"{path} holds only landmarks: `face=True`, `hands=True` and `voice=True` need the recording itself"
            )
        if extras.face or extras.hands:
            pictures = _pictures(path, kind, reader, progress)
            for one, look in zip(
                measured,
                look_closely(pictures, people, face_points=facs.USED_POINTS if extras.face else [], hands=extras.hands),
                strict=True,
            ):
                notes += _add_face(path, one, look, extras) if extras.face else []
                if extras.hands:
                    _add_hands(one, look)
    if extras.voice:
        notes += _add_voice(path, kind, measured)
    seconds = poses.seconds if poses.timed and kind != "photo" else None
    return Measures(
        name_of(source),
        seconds,
        tuple(measured),
        tuple(dict.fromkeys(notes)),
        poses.cut_off,
        tuple(recording_warnings(poses)),
    )


def _gaps(poses: Poses) -> list[str]:
    reasons = {
        "No body was found.": not poses.found.any(),
        "The frame rate is not known: give --fps for the measures per second.": not poses.timed,
        "The frame size is not known: give --size WxH for the measures that need it.": poses.size is None,
    }
    return [reason for reason, holds in reasons.items() if holds]


def _pictures(path: Path, kind: Kind, reader: PoseReader, progress: Progress | None) -> Iterator[Picture]:
    from posecls.media.photo import read_photo
    from posecls.media.video import Video

    if kind == "photo":
        yield read_photo(path)
        return
    with Video.open(path, usable_cores(reader.jobs)) as video:
        for frame in video.frames():
            yield frame.picture
            if progress:
                progress(frame.time, video.stated_seconds)


def _resting_rows(path: Path, poses: Poses, neutral: NeutralSource) -> Array:
    if not isinstance(neutral, tuple):
        return np.full(len(poses), len(poses) >= MIN_RESTING_FRAMES)
    rows = (neutral[0] <= poses.time) & (poses.time <= neutral[1])
    if not rows.any():
        raise InputError(f"{path} has no frame from {neutral[0]:g} to {neutral[1]:g} s to take as neutral")
    return rows


def _resting_angle(path: Path, poses: Poses, extras: Extras) -> float:
    """From the neutral photo if it shows the shoulders, else the median of the resting frames."""
    if isinstance(extras.neutral, str | os.PathLike) and np.isfinite(
        angle := shoulder_angle(photo_poses(Path(extras.neutral)))[0]
    ):
        return float(angle)
    angles = shoulder_angle(poses)[_resting_rows(path, poses, extras.neutral)]
    return float(np.nanmedian(angles)) if np.isfinite(angles).any() and not poses.unit_coordinates else np.nan


def _neutral_face(path: Path, look: CloseLook, neutral: NeutralSource) -> facs.Neutral | None:
    if isinstance(neutral, str | os.PathLike):
        from posecls.estimation.face import find_face
        from posecls.media.photo import read_photo

        if (mesh := find_face(read_photo(Path(neutral)))) is None:
            raise InputError(f"{neutral} shows no face to take as neutral")
        return facs.neutral_of(mesh[None, facs.USED_POINTS], all_calm=True)
    rows = _resting_rows(path, look.poses, neutral) & np.isfinite(look.faces[:, 0, 0])
    return facs.neutral_of(look.faces[rows], all_calm=neutral is not None) if rows.any() else None


def _add_face(path: Path, measured: PersonMeasures, look: CloseLook, extras: Extras) -> list[str]:
    seen = np.isfinite(look.faces[:, 0, 0])
    neutral = _neutral_face(path, look, extras.neutral)
    units = {name: np.full(len(seen), np.nan) for name in facs.NAMES}
    names = np.full(len(seen), None)
    if neutral and seen.any():
        found = facs.action_units(look.faces[seen], neutral)
        names[seen] = expressions(found, look.poses.time[seen])
        for name, values in found.items():
            units[name][seen] = values
    measured.add_labels("expression", names, [NEUTRAL])
    measured.series |= units
    measured.summary["action_units"] = (
        {name: mean_of(values) for name, values in units.items()} if names.any() else None
    )
    if not seen.any():
        return ["No face was found."]
    return [] if neutral else ["A face is measured against its neutral look: give a photo of that with --neutral."]


def _add_hands(measured: PersonMeasures, look: CloseLook) -> None:
    raised = arms_raised(look.poses, shoulder_scale(look.poses))
    shapes = np.array(
        [[None if np.isnan(hand).any() else hand_shape(hand) for hand in pair] for pair in look.hands], object
    )
    for index, side in enumerate(("left", "right")):
        measured.add_labels(f"{side}_hand", shapes[:, index], [FIST, FLAT, OTHER])
        arm = np.where(look.poses.found, raised[:, index], np.nan)
        measured.series[f"{side}_arm_raised"], measured.summary[f"{side}_arm_raised"] = arm, mean_of(arm)
    measured.add_labels("cue", cues(measured.series["shoulders"], shapes, raised))


def _add_voice(path: Path, kind: Kind, measured: list[PersonMeasures]) -> list[str]:
    from posecls.media.sound import has_sound, sound_by_second
    from posecls.media.video import Video

    poses = measured[0].poses
    heard = kind == "video" and has_sound(path)
    by_second = np.empty((0, 2))
    if heard:
        with Video.open(path) as video:
            next(video.frames())
            by_second = voice_by_second(sound_by_second(path, video.first_time, RATE, poses.seconds))
    rows = np.vstack([by_second, [np.nan, np.nan]])[np.minimum(poses.time.astype(int), len(by_second))]
    for one in measured:
        for name, values in zip(("pitch_hz", "intensity_db"), rows.T, strict=True):
            one.series[name], one.summary[name] = values, mean_of(values)
    return [] if heard else ["There is no sound, so the voice was not measured."]
