"""Writing DeepLabCut's CSV, which the `movement` package and other analysis tools read."""

import numpy as np

from posecls.core.poses import Poses
from posecls.core.skeleton import JOINTS
from posecls.core.types import PathLike
from posecls.io.tables import write_rows

COORDS = ("x", "y", "likelihood")


def write_deeplabcut(path: PathLike, poses: Poses) -> None:
    """A row for every frame. Several people get the `individuals` header row."""
    people = poses.people or [0]
    columns = [(f"person_{person}", joint, coord) for person in people for joint in JOINTS for coord in COORDS]
    header = [["scorer", *["posecls"] * len(columns)]]
    header += [[name, *cells] for name, *cells in zip(("individuals", "bodyparts", "coords"), *columns, strict=True)]
    if len(people) == 1:
        del header[1]
    found = poses[poses.found]
    values = found.joint_values()[:, :, [0, 1, 3]]

    def row(frame: int) -> list[object]:
        cells = np.full((len(people), len(JOINTS), len(COORDS)), np.nan)
        rows = slice(*np.searchsorted(found.frame, [frame, frame + 1]))
        cells[np.searchsorted(people, found.person[rows])] = values[rows]
        return [frame, *cells.ravel().round(4).tolist()]

    write_rows(path, (cells for part in (header, map(row, range(poses.frame.max() + 1))) for cells in part))
