"""Learning gesture classes from folders of short clips, and labelling new ones."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from posecls.body_language.gesture_finding import MAX_CLASS_SECONDS
from posecls.body_language.trajectories import STEPS, GestureSet, trajectory
from posecls.core.errors import InputError, as_input_error
from posecls.core.people import one_person, pick_person, select_person
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.samples import class_name
from posecls.core.types import PathLike, Progress
from posecls.estimation.reader import PoseReader, name_of
from posecls.io.inputs import expand
from posecls.io.keypoint_json import read_json
from posecls.io.outputs import Output, check_outputs
from posecls.io.writing import written_whole

DEFAULT_FILE = Path("gestures.json")
FORMAT = "posecls gestures"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class LearntGestures:
    """For each class, its examples, and how many of them are nearest to another of their class."""

    output: Path
    examples: dict[str, int]
    agreeing: dict[str, int]
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class GestureLabel:
    """`gesture` is a learnt class, or "unknown". `confidence` is its share of the vote, from 0 to 1."""

    input: str
    gesture: str
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {"input": self.input, "gesture": self.gesture, "confidence": round(self.confidence, 3)}


def learn_gestures(
    folder: PathLike,
    output: PathLike = DEFAULT_FILE,
    *,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    force: bool = False,
    progress: Progress | None = None,
) -> LearntGestures:
    """Learn gesture classes from examples, and store them.

    Args:
        folder: Has a folder per class, of clips or landmark files with one gesture each.
        output: The JSON file to write.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
        force: Replace `output` even if posecls did not write it.
        progress: Called with the examples done, and the number in all.
    """
    from posecls.training.photo_folder import class_folders

    with as_input_error():
        reader = PoseReader(True, fps, size, jobs, cache)
        examples = [(class_name(home.name), name) for home in class_folders(Path(folder)) for name in expand([home])]
        check_outputs([(output, Output.GESTURES)], [name for _, name in examples], force=force)
        labels, paths, kinds, skipped = [], [], set(), []
        for done, (label, name) in enumerate(examples, 1):
            try:
                path, poses = _path_in(Path(name), reader, None)
            except InputError as error:
                skipped.append(str(error))
            else:
                labels.append(label)
                paths.append(path)
                kinds.add(poses.unit_coordinates)
            if progress:
                progress(done, len(examples))
        if len(set(labels)) < 2:
            raise InputError(
                f"{folder} needs two or more class folders with clips in them"
                + "".join(f". {why}" for why in skipped[:1])
            )
        if len(kinds) > 1:
            raise InputError(
                f"{folder} mixes pixels with coordinates from 0 to 1: give the latter's frame with `size=(W, H)`"
            )
        known = GestureSet(np.array(labels), np.round(paths, 4), unit_coordinates=kinds.pop())
        stored = {
            "format": FORMAT,
            "version": FORMAT_VERSION,
            "reach": float(known.reaches.max()),
            "stretched": known.unit_coordinates,
        }
        with written_whole(output) as scratch:
            scratch.write_text(json.dumps(stored | {"labels": labels, "paths": known.paths.tolist()}), "utf-8")
    classes = sorted(set(labels))
    agreeing = {label: int(known.agreeing[known.labels == label].sum()) for label in classes}
    return LearntGestures(Path(output), {label: labels.count(label) for label in classes}, agreeing, tuple(skipped))


def label_gesture(
    source: PathLike | Poses,
    gestures: PathLike | GestureSet = DEFAULT_FILE,
    *,
    person: int | None = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
) -> GestureLabel:
    """Say which learnt gesture a short clip shows.

    Args:
        source: A clip, a landmark file or `Poses`, with one gesture.
        gestures: The file that `learn_gestures` wrote.
        person: A person's number; by default the most prominent.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
    """
    name = name_of(source)
    with as_input_error():
        known = gestures if isinstance(gestures, GestureSet) else load_gestures(Path(gestures))
        path, poses = _path_in(source, PoseReader(True, fps, size, jobs, cache), one_person(person))
    check_comparable(name, poses, known)
    if np.ptp(poses.time) > MAX_CLASS_SECONDS:
        return GestureLabel(name, UNKNOWN, 0.0)
    return GestureLabel(name, *known.label(path[None]))


def check_comparable(name: str, poses: Poses, known: GestureSet) -> None:
    if poses.unit_coordinates != known.unit_coordinates:
        which = name if poses.unit_coordinates else "the examples"
        raise InputError(f"{name} cannot be compared: {which} had coordinates from 0 to 1, and no `size=(W, H)`")


def load_gestures(path: Path) -> GestureSet:
    if not path.exists():
        raise InputError(f"{path} does not exist: make it with posecls gestures learn DIR")
    stored = _stored(path)
    try:
        if stored["version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer posecls: upgrade it")
        labels = np.array([str(label) for label in stored["labels"]])
        paths = np.array(stored["paths"], float).reshape(len(labels), STEPS, 4)
        if not len(paths) or not (np.abs(paths) < 1e6).all():
            raise ValueError
        return GestureSet(labels, paths, bool(stored["stretched"]))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged: learn the gestures again") from error


def _stored(path: Path) -> dict[str, Any]:
    stored = read_json(path)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f"{path} is not a file of learnt gestures")
    return stored


def _path_in(source: PathLike | Poses, reader: PoseReader, person: int | None) -> tuple[Array, Poses]:
    poses = reader.read(source)[1]
    path = trajectory(select_person(poses, pick_person(name_of(source), poses, person), joined=person is None))
    if path is None:
        raise InputError(f"{name_of(source)} shows no shoulders and hand for long enough to hold a gesture")
    return path, poses
