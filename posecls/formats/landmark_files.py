"""Reading any landmark file as poses."""

from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from posecls.errors import InputError
from posecls.formats.keypoint_json import read_movenet, read_openpose
from posecls.formats.landmark_csv import read_landmark_csv
from posecls.limits import MAX_LANDMARK_FILE_BYTES, check_file_size
from posecls.poses import Poses, span
from posecls.skeleton import HIPS

PLAUSIBLE_FPS = (0.5, 2000)  # beyond these, the times are in another unit
MIN_FRAMES_TO_JUDGE = 10
HIP_CENTRED = 0.02  # of the body's reach, from the origin
UNIT_EXTENT = 3.0  # a body smaller than this is not in pixels


def read_landmarks(path: Path, fps: float | None = None, size: tuple[int, int] | None = None) -> Poses:
    """`fps` and `size` fill in for a file that lacks them. Failing both, times are NaN, or `stretched` is set."""
    if path.is_dir():
        poses = read_openpose(path)
    elif path.suffix.lower() == ".npy":
        poses = _read_npy(path)
    elif path.suffix.lower() == ".json":
        poses = read_movenet(path, size)
    else:
        poses = read_landmark_csv(path)
    if poses.timed and poses.frame[-1] - poses.frame[0] >= MIN_FRAMES_TO_JUDGE:
        rate = (poses.frame[-1] - poses.frame[0]) / (poses.time[-1] - poses.time[0])
        if not PLAUSIBLE_FPS[0] <= rate <= PLAUSIBLE_FPS[1]:
            if not fps:
                raise InputError(
                    f"{path} has {rate:.3g} frames a second: time is in seconds and timestamp in ms. Or give --fps"
                )
            poses = replace(poses, time=np.full(len(poses), np.nan))
    flat = poses.points[poses.found, :, :2]
    if len(flat) and np.abs(flat[:, HIPS].sum(axis=1)).max() < HIP_CENTRED * np.abs(flat).max():
        raise InputError(
            f"{path} is centred on the hips, like MediaPipe's world landmarks, and so hides how the body moves: "
            "give the landmarks in the picture"
        )
    if fps and not poses.timed:
        poses = replace(poses, time=poses.frame / fps, seconds=span(poses.frame / fps))
    size = poses.size or size
    flat = poses.points[poses.found, :, :2]
    if not len(flat) or np.median((np.nanmax(flat, axis=1) - np.nanmin(flat, axis=1)).max(axis=1)) >= UNIT_EXTENT:
        return replace(poses, size=size)
    if size is None:
        return replace(poses, stretched=True)
    return replace(poses, points=poses.points * np.array([*size, size[0]], np.float32), size=size)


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
