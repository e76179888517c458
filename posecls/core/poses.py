"""The array-backed type that every stage speaks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from posecls.core.skeleton import JOINTS, KNEES
from posecls.core.types import Span

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]
ROW_FIELDS = ("points", "visibility", "time", "frame", "person")
ROWS_PER_BLOCK = 512  # rows are joined early, since an object a frame would outweigh its numbers
JOINT_COLUMNS = [f"{joint}_{value}" for joint in JOINTS for value in ("x", "y", "z", "visibility")]


@dataclass(frozen=True, eq=False)
class Poses:
    """One row per person per frame, in time order. What is not known is NaN.

    Attributes:
        points: (n, 33, 3) in pixels of the upright frame, y down; z is NaN from a 2-D source.
        visibility: (n, 33) from 0 to 1.
        time: (n,) seconds from the first frame.
        frame: (n,) numbers from 0.
        person: (n,) numbers from 0.
        size: the frame's width and height, if known.
        seconds: the length of the recording.
        unit_coordinates: whether x and y run from 0 to 1 over a frame of unknown shape, so proportions are lost.
        cut_off: whether the recording ends before its header says.
        damaged: the stretches in which its frames are missing or garbled.
        cuts: the seconds at which a new shot begins; only `measure` looks for them.
        slowdown: how many times slower than life the recording plays.
    """

    points: Array
    visibility: Array
    time: Array
    frame: Array
    person: Array
    size: tuple[int, int] | None = None
    seconds: float = 0.0
    unit_coordinates: bool = False
    cut_off: bool = False
    damaged: tuple[Span, ...] = ()
    cuts: tuple[float, ...] = ()
    slowdown: float = 1.0

    def __post_init__(self) -> None:
        if self.size is not None and not isinstance(self.size, tuple):
            object.__setattr__(self, "size", tuple(map(int, self.size)))
        rows = len(self.points)
        shapes = [(rows, len(JOINTS), 3), (rows, len(JOINTS)), (rows,), (rows,), (rows,)]
        for name, shape in zip(ROW_FIELDS, shapes, strict=True):
            if getattr(self, name).shape != shape:
                raise ValueError(f"{name} has shape {getattr(self, name).shape}, not {shape}")

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: int | slice | Array | list[int]) -> Poses:
        chosen = [rows] if isinstance(rows, int | np.integer) else rows
        return replace(self, **{name: getattr(self, name)[chosen] for name in ROW_FIELDS})

    @property
    def found(self) -> Array:
        """Which rows hold a pose."""
        return np.asarray(np.isfinite(self.points[:, :, 0]).any(axis=1))

    @property
    def timed(self) -> bool:
        """Whether every row has a time."""
        return bool(np.isfinite(self.time).all())

    @property
    def knee_visibility(self) -> Array:
        """(n,) of the clearer knee, which tells whether the legs are in view. 0 where there is no pose."""
        return np.asarray(np.nan_to_num(self.visibility[:, KNEES]).max(axis=1))

    @property
    def people(self) -> list[int]:
        """The numbers of those who were found."""
        return sorted(set(self.person[self.found].tolist()))

    def of_person(self, person: int) -> Poses:
        """The rows in which the person of that number was found."""
        return self[(self.person == person) & self.found]

    @classmethod
    def from_array(
        cls,
        landmarks: ArrayLike,
        time: ArrayLike | None = None,
        size: tuple[int, int] | None = None,
        *,
        fps: float | None = None,
    ) -> Poses:
        """One person's poses from an array. Counting needs either `time` or `fps`.

        Args:
            landmarks: (n, 33, 2), (n, 33, 3), (n, 33, 4) with visibility, or (n, 99), in pixels with y down.
                A frame of all zeros or NaN has no pose.
            time: (n,) seconds.
            size: The frame's width and height in pixels.
            fps: Frames a second, in place of `time`.
        """
        values = np.asarray(landmarks, np.float32)
        if values.ndim == 2 and values.shape[1] in (3 * len(JOINTS), 4 * len(JOINTS)):
            values = values.reshape(len(values), len(JOINTS), values.shape[1] // len(JOINTS))
        if values.ndim != 3 or values.shape[1] != len(JOINTS) or not 2 <= values.shape[2] <= 4:
            raise ValueError(f"expected frames × 33 × 3 (or 2, or 4) or frames × 99 numbers, not {values.shape}")
        rows = len(values)
        points = np.full((rows, len(JOINTS), 3), np.nan, np.float32)
        points[:, :, : values.shape[2]] = values[:, :, :3]
        points[~np.isfinite(points[:, :, :2]).all(axis=2)] = np.nan
        points[~values[:, :, :2].any(axis=(1, 2))] = np.nan
        points[~np.nan_to_num(points[:, :, 2]).any(axis=1), :, 2] = np.nan
        given = values[:, :, 3] if values.shape[2] == 4 else np.float32(1)
        visibility = np.where(np.isnan(points[:, :, 0]), np.float32(np.nan), np.nan_to_num(given, nan=1))
        times = np.arange(rows) / (fps or np.nan) if time is None else np.asarray(time, float)
        return cls(points, visibility, times, np.arange(rows), np.zeros(rows, int), size, span(times))

    @classmethod
    def from_mediapipe(cls, result: Any, size: tuple[int, int], time: float = 0.0) -> Poses:
        """One row, for the first person in a result of MediaPipe's.

        Args:
            result: From Pose or Holistic, in the Solutions or the Tasks API.
            size: The frame's width and height in pixels.
            time: The frame's time in seconds.
        """
        found = result.pose_landmarks
        values = np.full((len(JOINTS), 4), np.nan)
        if found:
            marks = getattr(found, "landmark", found)
            marks = marks if hasattr(marks[0], "x") else marks[0]  # the Tasks API's Pose gives a list for each person
            values = np.array([(mark.x, mark.y, mark.z, mark.visibility) for mark in marks], float)
        width, height = size
        return cls.from_array(values[None] * (width, height, width, 1), [time], size)

    @classmethod
    def concatenate(cls, parts: Sequence[Poses]) -> Poses:
        """The rows of all `parts` in turn, with the size and length of the last."""
        if not parts:
            return cls.from_array(np.empty((0, len(JOINTS), 3)))
        rows: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in ROW_FIELDS}
        return replace(parts[-1], **rows)

    def at_rate(self, fps: float) -> Poses:
        """The same rows, timed by their frame numbers at `fps` frames a second."""
        return replace(self, time=self.frame / fps, seconds=span(self.frame / fps))

    def joint_values(self) -> Array:
        """(n, 33, 4): x, y, z and visibility."""
        return np.concatenate([self.points, self.visibility[:, :, None]], axis=2)

    def to_dataframe(self) -> pd.DataFrame:
        """The columns of the landmark CSV."""
        import pandas as pd

        width, height = self.size or (None, None)
        head = {
            "frame": self.frame,
            "time": self.time,
            "person": self.person,
            "width": width,
            "height": height,
        }
        joints = pd.DataFrame(self.joint_values().reshape(len(self), len(JOINT_COLUMNS)), columns=JOINT_COLUMNS)
        return pd.concat([pd.DataFrame(head), joints], axis=1)


def span(time: Array) -> float:
    """Seconds until the last of these frames ends."""
    distinct = sorted(set(time.tolist()))
    if len(distinct) < 2 or not np.isfinite(time).all():
        return 0.0
    return float(distinct[-1] + (distinct[-1] - distinct[0]) / (len(distinct) - 1))
