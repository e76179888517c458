"""What `measure` is asked for beyond the body, and when the person is at rest."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecls.body_language.shoulders import shoulder_angle
from posecls.core.errors import InputError
from posecls.core.poses import Array, Poses
from posecls.core.types import PathLike
from posecls.estimation.reader import photo_poses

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


def resting_rows(path: Path, poses: Poses, neutral: NeutralSource) -> Array:
    if not isinstance(neutral, tuple):
        return np.full(len(poses), len(poses) >= MIN_RESTING_FRAMES)
    rows = (neutral[0] <= poses.time) & (poses.time <= neutral[1])
    if not rows.any():
        raise InputError(f"{path} has no frame from {neutral[0]:g} to {neutral[1]:g} s to take as neutral")
    return rows


def resting_angle(path: Path, poses: Poses, extras: Extras) -> float:
    """Only from a neutral that the user gave: in a clip of a shrug, the usual angle is the shrug's."""
    if extras.neutral is None or poses.unit_coordinates:
        return np.nan
    if not isinstance(extras.neutral, tuple):
        return float(shoulder_angle(photo_poses(Path(extras.neutral)))[0])
    angles = shoulder_angle(poses)[resting_rows(path, poses, extras.neutral)]
    return float(np.nanmedian(angles)) if np.isfinite(angles).any() else np.nan
