"""Measuring body language in a video, a photo or a landmark file."""

from __future__ import annotations

import os
from collections.abc import Iterator
from importlib.metadata import version
from itertools import pairwise
from pathlib import Path

import numpy as np

from posecls.body_language import action_units as facs
from posecls.body_language.body import measure_body
from posecls.body_language.movement import shoulder_scale
from posecls.body_language.readings import readings_of
from posecls.body_language.voice import require_praat
from posecls.classification.library import load_library
from posecls.core.cores import one_core_arithmetic, usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.gaps import recording_warnings
from posecls.core.measures import Measures
from posecls.core.people import Person, checked_person, pick_person, select_person
from posecls.core.poses import Poses
from posecls.core.types import PathLike, Progress
from posecls.estimation.close_look import look_closely
from posecls.estimation.reader import PoseReader, name_of
from posecls.estimation.shots import across_cuts
from posecls.io.inputs import Kind, kind_of
from posecls.media.picture import Picture
from posecls.workflows.gestures import check_comparable, load_gestures
from posecls.workflows.measure_close import add_face, add_hands
from posecls.workflows.measure_extras import Extras, NeutralSource, resting_angle
from posecls.workflows.measure_voice import add_voice, rows_for_sound

STANCE_SETS = {"stance": "stances", "expressive_posture": "expressive"}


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
    only_sound = not isinstance(source, Poses) and kind_of(path, sound=True) == "sound"
    if extras.voice or only_sound:
        require_praat()
    kind: Kind
    kind, poses = ("sound", rows_for_sound(path)) if only_sound else reader.read(source, progress)
    if kind == "landmarks" and (extras.face or extras.hands or extras.voice):
        raise InputError(
            f"{path} holds only landmarks: `face=True`, `hands=True` and `voice=True` need the recording itself"
        )
    if known:
        check_comparable(name_of(source), poses, known)
    filmed = kind == "video"
    poses = across_cuts(poses, _pictures(path, kind, reader, progress)) if filmed else poses
    main = pick_person(path, poses, None if person == "all" else person)
    numbers = [main, *(one for one in poses.people if one != main and person == "all")]
    people = [select_person(poses, one, joined=person is None and not poses.cuts) for one in numbers]
    sets = {name: load_library(built_in).poses[0] for name, built_in in STANCE_SETS.items()}
    notes = ["It has only sound."] if only_sound else _gaps(poses)
    if poses.found.any() and np.isnan(shoulder_scale(people[0])).all():
        notes.append("The person is side-on, so nothing was measured in shoulder widths.")
    if poses.cuts and len(poses.people) > len(people):
        notes.append(f"{len(poses.people)} people are in it, and this is person {main}; use --person all for everyone.")
    with one_core_arithmetic():
        measured = [
            measure_body(one, sets, resting_angle(path, one, extras), known, as_given=kind == "landmarks")
            for one in people
        ]
        if extras.face or extras.hands:
            pictures = iter(()) if only_sound else _pictures(path, kind, reader, progress)
            points = facs.USED_POINTS if extras.face else []
            for one, look in zip(
                measured, look_closely(pictures, people, face_points=points, hands=extras.hands), strict=True
            ):
                notes += add_face(path, one, look, extras) if extras.face else []
                if extras.hands:
                    add_hands(one, look)
    if extras.voice or only_sound:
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
