"""Learning gesture classes from folders of short clips, and labelling new ones."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from posecls.errors import InputError, as_input_error
from posecls.files import PathLike, check_outputs, written_whole
from posecls.formats.keypoint_json import read_json
from posecls.inputs import Progress, Reader, expand
from posecls.language.trajectories import STEPS, GestureSet, trajectory
from posecls.people import pick_person, select_person
from posecls.poses import Array
from posecls.samples import class_name

DEFAULT_FILE = Path("gestures.json")
FORMAT = "posecls gestures"
FORMAT_VERSION = 1
EVERY_FRAME = Reader(every_frame=True)


@dataclass(frozen=True)
class LearntGestures:
    """For each class, its examples, and how many of them are nearest to another of their class."""

    output: Path
    examples: dict[str, int]
    agreeing: dict[str, int]
    skipped: tuple[str, ...]


@dataclass(frozen=True)
class GestureLabel:
    input: str
    gesture: str
    confidence: float

    def to_dict(self) -> dict[str, Any]:
        return {"input": self.input, "gesture": self.gesture, "confidence": round(self.confidence, 3)}


def learn_gestures(
    folder: PathLike, output: PathLike = DEFAULT_FILE, *, reader: Reader = EVERY_FRAME, progress: Progress | None = None
) -> LearntGestures:
    """`folder` has a folder per class, of clips or landmark files with one gesture each."""
    from posecls.training.photo_folder import class_folders

    with as_input_error():
        examples = [(class_name(home.name), name) for home in class_folders(Path(folder)) for name in expand([home])]
        check_outputs([output], [name for _, name in examples])
        if Path(output).exists():
            _stored(Path(output))  # refuses to replace a file of any other kind
        labels, paths, kinds, skipped = [], [], set(), []
        for done, (label, name) in enumerate(examples, 1):
            try:
                path, stretched = _path_in(Path(name), reader, None)
            except InputError as error:
                skipped.append(str(error))
            else:
                labels.append(label)
                paths.append(path)
                kinds.add(stretched)
            if progress:
                progress(done, len(examples))
        if len(set(labels)) < 2:
            raise InputError(
                f"{folder} needs two or more class folders with clips in them"
                + "".join(f". {why}" for why in skipped[:1])
            )
        if len(kinds) > 1:
            raise InputError(
                f"{folder} mixes pixels with coordinates from 0 to 1: give the latter's frame with --size WxH"
            )
        known, agrees = GestureSet.learn(np.array(labels), np.round(paths, 4), stretched=kinds.pop())
        stored = {"format": FORMAT, "version": FORMAT_VERSION, "reach": known.reach, "stretched": known.stretched}
        with written_whole(output) as scratch:
            scratch.write_text(json.dumps(stored | {"labels": labels, "paths": known.paths.tolist()}), "utf-8")
    classes = sorted(set(labels))
    agreeing = {label: int(agrees[known.labels == label].sum()) for label in classes}
    return LearntGestures(Path(output), {label: labels.count(label) for label in classes}, agreeing, tuple(skipped))


def label_gesture(
    source: PathLike,
    gestures: PathLike | GestureSet = DEFAULT_FILE,
    *,
    person: int | None = None,
    reader: Reader = EVERY_FRAME,
) -> GestureLabel:
    with as_input_error():
        known = gestures if isinstance(gestures, GestureSet) else load_gestures(Path(gestures))
        path, stretched = _path_in(Path(source), reader, person)
    if stretched != known.stretched:
        which = source if stretched else "the examples"
        raise InputError(f"{source} cannot be compared: {which} had coordinates from 0 to 1, and no --size WxH")
    return GestureLabel(os.fspath(source), *known.label(path))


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
        return GestureSet(labels, paths, float(stored["reach"]), bool(stored["stretched"]))
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged: learn the gestures again") from error


def _stored(path: Path) -> dict[str, Any]:
    stored = read_json(path)
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise InputError(f"{path} is not a file of learnt gestures")
    return stored


def _path_in(source: Path, reader: Reader, person: int | None) -> tuple[Array, bool]:
    poses = reader.read(source)[1]
    path = trajectory(select_person(poses, pick_person(source, poses, person), joined=person is None))
    if path is None:
        raise InputError(f"{source} shows no shoulders and hand for long enough to hold a gesture")
    return path, poses.stretched
