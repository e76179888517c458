"""A recording's landmarks replayed at another pace or frame rate, or with stray frames."""

from dataclasses import replace

import numpy as np

from posecls import Poses
from posecls.classification.movement import MOVING_JOINTS, body_size
from posecls.core.skeleton import ANKLES
from posecls.counting.series import interpolate

SWAY = 0.02  # of a joint's height above the feet
SWAY_SECONDS = (2.0, 6.0)
JITTER = 0.008  # body sizes
RESTING_FPS = 8


def size_of(poses: Poses) -> float:
    return float(np.nanmedian(body_size(np.nan_to_num(poses.points[:, MOVING_JOINTS]))))


def at_times(poses: Poses, time: np.ndarray) -> Poses:
    points, visibility = (interpolate(time, poses.time, values) for values in (poses.points, poses.visibility))
    rows = np.arange(len(time))
    return replace(poses, points=points, visibility=visibility, time=time, frame=rows, person=np.zeros_like(rows))


def at_rate(poses: Poses, fps: float) -> Poses:
    return at_times(poses, np.arange(poses.time[0], poses.time[-1], 1 / fps))


def with_pauses(
    poses: Poses, moments: np.ndarray, seconds: np.ndarray, rng: np.random.Generator, restlessness: float = 1.0
) -> Poses:
    """Hold the pose at each of the `moments` for so many `seconds`, with a little sway and noise."""
    seconds = np.broadcast_to(seconds, len(moments))
    delays = np.append(0, np.cumsum(seconds))
    parts = [replace(poses, time=poses.time + delays[np.searchsorted(moments, poses.time)])]
    size = size_of(poses)
    for moment, length, delay in zip(moments, seconds, delays, strict=False):
        elapsed = np.arange(1 / RESTING_FPS, length - 0.02, 1 / RESTING_FPS)
        held = at_times(poses, np.full(len(elapsed), moment))
        fading = np.minimum(elapsed, length - elapsed).clip(max=1)
        sway = SWAY * fading * np.sin(2 * np.pi * elapsed / rng.uniform(*SWAY_SECONDS))
        shifts = rng.normal(0, JITTER * size, held.points.shape)
        heights = held.points[:, ANKLES, 1].mean(axis=1, keepdims=True) - held.points[:, :, 1]
        shifts[:, :, 0] += sway[:, None] * np.nan_to_num(heights)
        points = (held.points + restlessness * shifts).astype(np.float32)
        parts.append(replace(held, points=points, time=moment + delay + elapsed))
    joined = Poses.concatenate(parts)
    rows = np.arange(len(joined))
    joined = joined[np.argsort(joined.time, kind="stable")]
    return replace(joined, frame=rows, person=np.zeros_like(rows), seconds=poses.seconds + delays[-1])


def between(times: np.ndarray) -> np.ndarray:
    """The moments between repetitions with these (n, 3) starts, turns and ends."""
    return (times[:-1, 2] + times[1:, 0]) / 2


def uneven_clock(time: np.ndarray, changes: np.ndarray, stretches: np.ndarray) -> np.ndarray:
    """Stretch the time before the first of the `changes`, between each two, and after the last."""
    edges = np.concatenate([[-1e3], changes, [1e4]])
    stretched = np.append(0, np.cumsum(np.diff(edges) * stretches))
    return np.interp(time, edges, stretched) - np.interp(0, edges, stretched)


def with_strays(poses: Poses, times: np.ndarray) -> Poses:
    """Replace the frame at each turn by the one at that repetition's start."""
    starts, turns = np.abs(poses.time - times[:, :2].T[:, :, None]).argmin(axis=2)
    points = poses.points.copy()
    points[turns] = points[starts]
    return replace(poses, points=points)
