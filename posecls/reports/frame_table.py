"""Each frame's label and scores as a CSV."""

from collections.abc import Iterator

import numpy as np

from posecls.core.results import Workout
from posecls.core.types import PathLike
from posecls.io.tables import write_rows


def write_frames(path: PathLike, workout: Workout) -> None:
    people = workout.frames
    names = sorted(people[0].raw) if people else []

    def rows() -> Iterator[list[object]]:
        yield [
            "frame",
            "time",
            "person",
            "label",
            *(f"{name}_{kind}" for name in names for kind in ("raw", "smoothed")),
        ]
        for one in people:
            columns = [scores[name] for name in names for scores in (one.raw, one.smoothed)]
            values = np.reshape(columns, (len(columns), len(one.poses))).T.round(4)
            heads = zip(
                one.poses.frame.tolist(),
                one.poses.time.round(6).tolist(),
                one.poses.person.tolist(),
                one.labels,
                strict=True,
            )
            yield from ([*head, *row.tolist()] for head, row in zip(heads, values, strict=True))

    write_rows(path, rows())
