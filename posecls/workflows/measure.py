"""Measuring body language in a video, a photo or a landmark file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import numpy as np

from posecls.body_language import action_units as facs
from posecls.body_language.blinks import blinks
from posecls.body_language.body import MIN_FILE_CONFIDENCE, measure_body
from posecls.body_language.expressions import CHECKED_NAMES, UNCHECKED_NAMES, expressions
from posecls.body_language.gesture_finding import find_gestures
from posecls.body_language.hand_shape import FIST, FLAT, OTHER, hand_shape
from posecls.body_language.movement import in_picture, shoulder_scale
from posecls.body_language.readings import readings_of
from posecls.body_language.shoulders import CUES, arms_raised, cues, shoulder_angle
from posecls.body_language.voice import require_praat
from posecls.classification.library import load_library
from posecls.core.cores import one_core_arithmetic, usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.gaps import recording_warnings
from posecls.core.measures import Measures, PersonMeasures, mean_of
from posecls.core.people import Person, checked_person, pick_person, select_person
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import IN_VIEW, WRISTS
from posecls.core.types import PathLike, Progress
from posecls.estimation.close_look import CloseLook, look_closely
from posecls.estimation.reader import PoseReader, name_of, photo_poses
from posecls.estimation.shots import across_cuts
from posecls.io.inputs import Kind
from posecls.media.picture import Picture
from posecls.workflows.gestures import check_comparable, load_gestures
from posecls.workflows.measure_voice import add_voice, rows_for_sound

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
    gestures: PathLike | None = None
    readings: bool = False
    unchecked: bool = False


def measure(
    source: PathLike | Poses,
    *,
    face: bool = False,
    hands: bool = False,
    voice: bool = False,
    neutral: NeutralSource = None,
    gestures: PathLike | None = None,
    readings: bool = False,
    unchecked: bool = False,
    person: Person = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
) -> Measures:
    """Measure a person's body language.

    Args:
        source: A video, a photo, a sound file, a landmark file or `Poses`.
        face: Also Action Units and expressions.
        hands: Also hand shapes.
        voice: Also pitch and intensity. Needs the extra "voice".
        neutral: A photo of the person at rest, or the first and last second in which they are.
        gestures: A file from `learn_gestures`, to give each gesture its class.
        readings: Also how Singh, Bhall and Sharma's paper reads the postures.
        unchecked: With `face`, also the units and expressions that have not been shown to work.
        person: A person's number, or "all"; by default the most prominent.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
    """
    with as_input_error():
        return measure_with(
            Extras(face, hands, voice, neutral, gestures, readings, unchecked),
            PoseReader(True, fps, size, jobs, cache),
            source,
            checked_person(person),
        )


def measure_with(
    extras: Extras, reader: PoseReader, source: PathLike | Poses, person: Person, progress: Progress | None = None
) -> Measures:
    path = Path(name_of(source))
    known = load_gestures(Path(extras.gestures)) if extras.gestures else None
    silent_rows = None if isinstance(source, Poses) else rows_for_sound(path)
    if extras.voice or silent_rows:
        require_praat()
    kind: Kind
    kind, poses = ("video", silent_rows) if silent_rows else reader.read(source, progress)
    if kind == "landmarks" and (extras.face or extras.hands or extras.voice):
        raise InputError(
            f"{path} holds only landmarks: `face=True`, `hands=True` and `voice=True` need the recording itself"
        )
    if known:
        check_comparable(name_of(source), poses, known)
    filmed = kind == "video" and not silent_rows
    poses = across_cuts(poses, _pictures(path, kind, reader, progress)) if filmed else poses
    main = pick_person(path, poses, None if person == "all" else person)
    numbers = [main, *(one for one in poses.people if one != main and person == "all")]
    people = [select_person(poses, one, joined=person is None and not poses.cuts) for one in numbers]
    sets = {name: load_library(built_in).poses[0] for name, built_in in STANCE_SETS.items()}
    notes = ["It has only sound."] if silent_rows else _gaps(poses)
    if poses.found.any() and np.isnan(shoulder_scale(people[0])).all():
        notes.append("The person is side-on, so nothing was measured in shoulder widths.")
    if poses.cuts and len(poses.people) > len(people):
        notes.append(f"{len(poses.people)} people are in it, and this is person {main}; use --person all for everyone.")
    with one_core_arithmetic():
        measured = [
            measure_body(one, sets, _resting_angle(path, one, extras), as_given=kind == "landmarks") for one in people
        ]
        for one in (one for one in measured if poses.timed and _shows_hands(one)):
            one.gestures = find_gestures(one.poses, known, MIN_FILE_CONFIDENCE if kind == "landmarks" else IN_VIEW)
        if extras.face or extras.hands:
            pictures = iter(()) if silent_rows else _pictures(path, kind, reader, progress)
            points = facs.USED_POINTS if extras.face else []
            for one, look in zip(
                measured, look_closely(pictures, people, face_points=points, hands=extras.hands), strict=True
            ):
                notes += _add_face(path, one, look, extras) if extras.face else []
                if extras.hands:
                    _add_hands(one, look)
    if extras.voice or silent_rows:
        notes += add_voice(path, kind, measured)
    for one in measured if extras.readings else []:
        one.summary["paper_readings"] = readings_of(one.summary)
    return Measures(
        name_of(source),
        poses.seconds if poses.timed and kind != "photo" else None,
        tuple(measured),
        tuple(dict.fromkeys(notes)),
        poses.cut_off,
        tuple(recording_warnings(poses)),
        tuple(pairwise([0.0, *poses.cuts, poses.seconds])) if filmed else None,
        _made_with(extras, reader, person),
    )


def _shows_hands(measured: PersonMeasures) -> bool:
    poses = measured.poses
    return (in_picture(poses, WRISTS) | poses.unit_coordinates)[poses.found].any(axis=1).sum() > 1


def _made_with(extras: Extras, reader: PoseReader, person: Person) -> str:
    """Files by their names alone, since results get shared."""
    options = vars(extras) | {"person": person, "fps": reader.fps, "size": reader.size}
    given = [
        name if value is True else f"{name}={Path(value).name if isinstance(value, str | os.PathLike) else value}"
        for name, value in options.items()
        if value is not None and value is not False
    ]
    return f"posecls {version('posecls')}, {', '.join(given) or 'default options'}"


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
    """Only from a neutral that the user gave: in a clip of a shrug, the usual angle is the shrug's."""
    if extras.neutral is None or poses.unit_coordinates:
        return np.nan
    if not isinstance(extras.neutral, tuple):
        return float(shoulder_angle(photo_poses(Path(extras.neutral)))[0])
    angles = shoulder_angle(poses)[_resting_rows(path, poses, extras.neutral)]
    return float(np.nanmedian(angles)) if np.isfinite(angles).any() else np.nan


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

    def in_every_row(values: Array) -> Array:
        rows = np.full(len(seen), np.nan)
        rows[seen] = values
        return rows

    units = {name: np.full(len(seen), np.nan) for name in facs.NAMES}
    names = np.full(len(seen), None)
    if neutral and seen.any():
        found = facs.action_units(look.faces[seen], neutral)
        names[seen] = expressions(found, look.poses.time[seen], unchecked=extras.unchecked)
        units = {name: in_every_row(values) for name, values in found.items()}
    measured.add_labels("expression", names, CHECKED_NAMES + UNCHECKED_NAMES * extras.unchecked)
    given = {name: units.pop(name) for name in facs.CHECKED}
    given |= {f"{name}_unchecked": values for name, values in units.items() if extras.unchecked}
    measured.series |= given
    measured.classes["action_units"], measured.coverage["action_units"] = list(given), measured.coverage["expression"]
    measured.summary["action_units"] = (
        {name: mean_of(values) for name, values in given.items()} if names.any() else None
    )
    for name, degrees in facs.head_pose(look.faces[seen]).items():
        measured.add_numbers(name, in_every_row(degrees))
    blinked = blinks(in_every_row(facs.eye_opening(look.faces[seen])), look.poses.time)
    measured.add_numbers("blinks", blinked, int(np.nansum(blinked)) if np.isfinite(blinked).any() else None)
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
        arm = np.where(in_picture(look.poses, WRISTS)[:, index], raised[:, index], np.nan)
        measured.add_numbers(f"{side}_arm_raised", arm)
    measured.add_labels("cue", cues(shapes, raised), CUES)
