"""A video's cuts, and who is who across them. Place says nothing there, so people are known by their colours."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from posecls.core.people import match_nearest_first, only_rows
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import SHOULDERS, both
from posecls.media.cuts import CutDetector
from posecls.media.picture import Picture

LOOK_SECONDS = 0.25  # between two looks at a person's colours
MIN_SHOT_SECONDS = 0.2  # a flash changes the picture twice, and is no shot
MIN_LOOKS = 2  # after a cut, the tracker may cling for a moment to where someone was
SETTLING_SECONDS = 0.3  # after a cut, the smoothed joints are still on their way from the last shot
SAME_PERSON = 10.0  # CIELAB units, for the mean over hair, face and chest
_PATCH = (12, 18)  # pixels, from above the head down to the chest

Appearance = tuple[int, int]  # a shot, and the tracker's number in it


def across_cuts(poses: Poses, pictures: Iterable[Picture]) -> Poses:
    """`poses` has rows for every picture. The result has `cuts`, and numbers that hold across them."""
    detector, cuts = CutDetector(), [-np.inf]
    looks: dict[Appearance, list[Array]] = defaultdict(list)
    looked, found = -np.inf, poses.found
    frames = np.split(np.arange(len(poses)), np.flatnonzero(np.diff(poses.frame)) + 1)
    for rows, picture in zip(frames, pictures, strict=False):
        time = float(poses.time[rows[0]])
        if detector.begins_shot(picture) and time - max(cuts[-1], 0) >= MIN_SHOT_SECONDS:
            cuts.append(time)
        elif time - looked >= LOOK_SECONDS:
            looked = time
            for row in rows[found[rows]]:
                looks[len(cuts) - 1, int(poses.person[row])].append(_colours(picture, poses.points[row, :, :2]))
    if len(cuts) == 1:
        return poses
    numbers = _numbered({key: np.median(seen, axis=0) for key, seen in looks.items() if len(seen) >= MIN_LOOKS})
    shots = np.searchsorted(cuts[1:], poses.time, side="right")
    person = np.array([numbers.get(key, -1) for key in zip(shots.tolist(), poses.person.tolist(), strict=True)])
    settled = poses.time - np.take(cuts, shots) >= SETTLING_SECONDS
    kept = only_rows(replace(poses, person=person.clip(0), cuts=tuple(cuts[1:])), found & settled & (person >= 0))
    return kept[np.lexsort((kept.person, kept.frame))]


def _colours(picture: Picture, points: Array) -> Array:
    """A coarse picture of head and chest, in CIELAB. It is narrow, so that the background counts for little."""
    head, neck = points[both("ear")].mean(axis=0), points[SHOULDERS].mean(axis=0)
    down = (neck - head) * 2.4 / _PATCH[1]
    across = np.array([down[1], -down[0]]) * 0.45
    to_picture = np.eye(3)
    to_picture[:2] = np.column_stack([across, down, head - 0.55 * (neck - head) - across * _PATCH[0] / 2])
    patch = cv2.resize(picture.crop(to_picture, _PATCH), (2, 6), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(patch.astype(np.float32) / 255, cv2.COLOR_RGB2LAB)


def _numbered(looks: dict[Appearance, Array]) -> dict[Appearance, int]:
    """Each takes the number of whoever looked most alike in an earlier shot, or else a new one."""
    numbers: dict[Appearance, int] = {}
    for shot in sorted({shot for shot, _ in looks}):
        present = sorted(track for its_shot, track in looks if its_shot == shot)
        pairs = [
            (float(np.linalg.norm(looks[shot, track] - looks[earlier], axis=2).mean()), track, number)
            for track in present
            for earlier, number in numbers.items()
        ]
        known = match_nearest_first(pairs, SAME_PERSON)
        for track in present:
            numbers[shot, track] = known.get(track, max(numbers.values(), default=-1) + 1)
    return numbers
