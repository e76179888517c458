"""The JSON that MoveNet and OpenPose write."""

from __future__ import annotations

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from posecls.core.errors import InputError
from posecls.core.people import number_people
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import FROM_BODY_25, FROM_COCO_17, JOINTS
from posecls.io.folders import is_hidden
from posecls.io.limits import MAX_JSON_FILE_BYTES, MAX_JSON_NESTING, check_file_size

OPENPOSE_SUFFIX = "_keypoints.json"
MOVENET_SQUARE = 1024  # pixels given to MoveNet's padded square when the frame's size is not known
MAX_PEOPLE_PER_FRAME = 127  # OpenPose's own limit
_BLOCK_BYTES = 2**20
_DEPTH_STEPS = np.zeros(256, np.int8)
_DEPTH_STEPS[list(b"[{")], _DEPTH_STEPS[list(b"]}")] = 1, -1


def read_json(path: Path) -> Any:
    check_file_size(path, MAX_JSON_FILE_BYTES)
    content = path.read_bytes()
    depth = 0
    for first in range(0, len(content), _BLOCK_BYTES):
        steps = _DEPTH_STEPS[np.frombuffer(content[first : first + _BLOCK_BYTES], np.uint8)]
        if depth + np.cumsum(steps[steps != 0]).max(initial=0) > MAX_JSON_NESTING:
            raise InputError(f"{path} is nested more than {MAX_JSON_NESTING} deep, above the limit")
        depth += int(steps.sum())
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}") from error


def _numbers(value: Any) -> Array:
    """An array, or an empty one if `value` is not a regular nest of numbers."""
    try:
        numbers = np.array(value, float)
    except (ValueError, TypeError, OverflowError):
        return np.empty(0)
    return np.where(np.abs(numbers) < 2**31, numbers, np.nan)


def _as_blazepose(keypoints: Array, joints: dict[int, int]) -> Poses:
    """From (n, k, 3) of x, y and confidence, with no times."""
    values = np.full((len(keypoints), len(JOINTS), 4), np.nan)
    values[np.ix_(range(len(keypoints)), list(joints.values()), [0, 1, 3])] = keypoints[:, list(joints)]
    return Poses.from_array(values, np.full(len(values), np.nan))


def read_movenet(path: Path, size: tuple[int, int] | None) -> Poses:
    document = read_json(path)
    if isinstance(document, dict) and "people" in document:
        raise InputError(f"{path} is one frame of OpenPose output: give its folder")
    values = _numbers(document)
    if values.ndim < 3 or values.shape[-2:] != (17, 3) or values.size != len(values) * 17 * 3:
        raise InputError(f"{path} is not MoveNet output: expected frames × 1 × 1 × 17 × (y, x, score)")
    keypoints = values.reshape(-1, 17, 3)[:, :, [1, 0, 2]]
    if np.nan_to_num(np.abs(keypoints[:, :, :2])).max() > 2:
        raise InputError(f"{path} is not MoveNet output: its coordinates do not run from 0 to 1")
    keypoints[~keypoints.any(axis=2)] = np.nan
    size = size or (MOVENET_SQUARE, MOVENET_SQUARE)
    keypoints[:, :, :2] = keypoints[:, :, :2] * max(size) - (max(size) - np.array(size)) / 2
    return replace(_as_blazepose(keypoints, FROM_COCO_17), size=size)


def openpose_files(folder: Path) -> list[Path]:
    return [
        path for path in folder.iterdir() if path.name.lower().endswith(OPENPOSE_SUFFIX) and not is_hidden(path.name)
    ]


def read_openpose(folder: Path) -> Poses:
    named = []
    for path in openpose_files(folder):
        match = re.fullmatch(r"(.*?)0*(\d{1,9})", path.name[: -len(OPENPOSE_SUFFIX)], re.DOTALL)
        if not match:
            raise InputError(f"{path} has no frame number before {OPENPOSE_SUFFIX}")
        named.append((int(match[2]), match[1], path))
    if len({recording for _, recording, _ in named}) > 1:
        raise InputError(f"{folder} holds the OpenPose files of several recordings: give each its own folder")
    frames, bodies = [], []
    for number, _, path in sorted(named):
        for body in _openpose_bodies(path) or [np.zeros((25, 3))]:
            frames.append(number)
            bodies.append(body)
    keypoints, frame = np.array(bodies), np.array(frames) - frames[0]
    keypoints[~(keypoints[:, :, 2] > 0)] = np.nan
    if -1 <= np.nan_to_num(keypoints[:, :, :2]).min() < -0.1 and np.nanmax(keypoints[:, :, :2]) <= 1:
        keypoints[:, :, :2] = (keypoints[:, :, :2] + 1) / 2  # --keypoint_scale 4 runs from -1 to 1
    poses = _as_blazepose(keypoints, FROM_BODY_25)
    person = number_people(frame, poses.points[:, :, :2])
    return replace(poses, frame=frame, person=person)[np.lexsort((person, frame))]


def _openpose_bodies(path: Path) -> list[Array]:
    document = read_json(path)
    people = document.get("people") if isinstance(document, dict) else None
    if not isinstance(people, list) or not all(isinstance(person, dict) for person in people):
        raise InputError(f'{path} is not OpenPose output: it has no list of "people"')
    if len(people) > MAX_PEOPLE_PER_FRAME:
        raise InputError(f"{path} has more than {MAX_PEOPLE_PER_FRAME} people, above the limit")
    bodies = [_numbers(person.get("pose_keypoints_2d")) for person in people]
    if any(body.shape != (75,) for body in bodies):
        raise InputError(f"{path}: pose_keypoints_2d must be the 75 numbers of the BODY_25 model")
    return [body.reshape(25, 3) for body in bodies]
