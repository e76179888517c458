"""Reading any landmark file as poses."""

from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import Poses
from posecls.core.skeleton import HIPS
from posecls.io.keypoint_json import read_movenet, read_openpose
from posecls.io.landmark_csv import read_landmark_csv
from posecls.io.limits import MAX_LANDMARK_FILE_BYTES, check_file_size

HIP_CENTRED = 0.02  # of the body's reach, from the origin
UNIT_EXTENT = 3.0  # a body smaller than this is not in pixels


def read_landmarks(path: Path, fps: float | None = None, size: tuple[int, int] | None = None) -> Poses:
    """`fps` and `size` fill in for a file that lacks them. Else times are NaN, or `unit_coordinates` is set."""
    if path.is_dir():
        poses = read_openpose(path)
    elif path.suffix.lower() == ".npy":
        poses = _read_npy(path)
    elif path.suffix.lower() == ".json":
        poses = read_movenet(path, size)
    else:
        poses = read_landmark_csv(path, fps)
    flat = poses.points[poses.found, :, :2]
    if len(flat) and np.abs(flat[:, HIPS].sum(axis=1)).max() < HIP_CENTRED * np.abs(flat).max():
        raise InputError(
            f"{path} is centred on the hips, like MediaPipe's world landmarks, and so hides how the body moves: "
            "give the landmarks in the picture"
        )
    return completed(poses, fps, size)


def completed(poses: Poses, fps: float | None, size: tuple[int, int] | None) -> Poses:
    """With the times and the pixels that `fps` and `size` give, where the poses lack them."""
    if fps and not poses.timed:
        poses = poses.at_rate(fps)
    size = poses.size or size
    flat = poses.points[poses.found, :, :2]
    if not len(flat) or np.median((np.nanmax(flat, axis=1) - np.nanmin(flat, axis=1)).max(axis=1)) >= UNIT_EXTENT:
        return replace(poses, size=size)
    if size is None:
        return replace(poses, unit_coordinates=True)
    return replace(
        poses, points=poses.points * np.array([*size, size[0]], np.float32), size=size, unit_coordinates=False
    )


def _read_npy(path: Path) -> Poses:
    check_file_size(path, MAX_LANDMARK_FILE_BYTES)
    try:
        values = np.lib.format.open_memmap(path, mode="r")
    except (ValueError, OverflowError, SyntaxError, TypeError, TokenError) as error:
        raise InputError(f"{path} is not a whole .npy array of numbers") from error
    if values.dtype.kind not in "fiu" or not values.ndim or not values.size:
        raise InputError(f"{path} holds no array of numbers")
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            numbers = np.array(values, np.float32)
        numbers[~(np.abs(numbers) < 2**31)] = np.nan
        return Poses.from_array(numbers, np.full(len(values), np.nan))
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
