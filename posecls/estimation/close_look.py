"""A second pass over the pixels, for what the body's landmarks are too coarse for: faces and hands."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import NOSE
from posecls.estimation.face import find_face, follow_face
from posecls.estimation.hands import find_hand
from posecls.media.picture import Picture

HAND_SECONDS = 0.15  # between looks at a person's hands; a shape lasts longer
FACE_SEARCH_SECONDS = 0.2  # between searches for a face that is not in view
MESH_NOSE = 1
HAND_POINTS = 21


@dataclass(eq=False)
class CloseLook:
    """For each row of one person's poses. faces: (n, face points, 3). hands: (n, 2, 21, 3). NaN where not seen."""

    poses: Poses
    faces: Array
    hands: Array
    face_points: Sequence[int]
    _mesh: Array | None = None
    _last_search: float = -np.inf
    _last_hands: float = -np.inf

    def look_at_face(self, row: int, picture: Picture, *, alone: bool) -> None:
        """Someone `alone` keeps their face where no body is found, as in a close-up."""
        time, body = self.poses.time[row], self.poses.points[row]
        has_body = np.isfinite(body[NOSE, 0])
        mesh = None if self._mesh is None or time in self.poses.cuts else follow_face(picture, self._mesh)
        if (
            mesh is not None
            and not alone
            and not np.linalg.norm(mesh[MESH_NOSE, :2] - body[NOSE, :2]) < np.ptp(mesh[:, 0])
        ):
            mesh = None
        if mesh is None and (self._mesh is not None or time - self._last_search >= FACE_SEARCH_SECONDS):
            self._last_search = time
            mesh = find_face(picture, body) if has_body else None
            mesh = find_face(picture) if mesh is None and alone and not has_body else mesh
        self._mesh = mesh
        if mesh is not None:
            self.faces[row] = mesh[self.face_points]

    def look_at_hands(self, row: int, picture: Picture) -> None:
        time, points, visibility = self.poses.time[row], self.poses.points[row], self.poses.visibility[row]
        if time - self._last_hands < HAND_SECONDS and time not in self.poses.cuts:
            self.hands[row] = self.hands[row - 1]
            return
        self._last_hands = time
        for place, side in enumerate(("left", "right")):
            if (hand := find_hand(picture, points, visibility, side)) is not None:
                self.hands[row, place] = hand


def look_closely(
    pictures: Iterable[Picture], people: Sequence[Poses], *, face_points: Sequence[int], hands: bool
) -> list[CloseLook]:
    """Each person's poses have a row for every picture. Only the `face_points` of the mesh are kept, if any."""
    looks = [
        CloseLook(
            poses,
            np.full((len(poses), len(face_points), 3), np.nan, np.float32),
            np.full((len(poses), 2, HAND_POINTS * hands, 3), np.nan, np.float32),
            face_points,
        )
        for poses in people
    ]
    for row, picture in zip(range(len(people[0])), pictures, strict=False):
        for look in looks:
            if len(face_points):
                # Past a cut, a face with no body may be anyone's.
                look.look_at_face(row, picture, alone=len(people) == 1 and not look.poses.cuts)
            if hands:
                look.look_at_hands(row, picture)
    return looks
