"""One HTML page that holds all that it shows, and so works offline."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import numpy as np

from posecls.core.marks import mark_of
from posecls.core.poses import Array
from posecls.core.results import Workout
from posecls.core.types import PathLike
from posecls.core.words import clock, plural, spaced
from posecls.io.outputs import Output
from posecls.io.writing import written_whole
from posecls.reports.reasons import reasons_of
from posecls.reports.review import review_values
from posecls.reports.stills import Stills
from posecls.reports.workout_text import amount, tempo_text

MAX_VIDEO_BYTES = 100 * 2**20  # a larger one is made smaller before it goes into a page
MAX_TRACE_POINTS = 4000
_CHUNK_BYTES = 3 * 2**18  # a multiple of three, so that the chunks' base64 joins up

_TEMPLATE_NAMES = {
    Output.WORKOUT_PAGE: "workout.html",
    Output.MEASURE_PAGE: "measures.html",
    Output.PAGE_INDEX: "index.html",
}


def templates(*loaders: jinja2.BaseLoader) -> jinja2.Environment:
    """Those of the pages, and of further `loaders`."""
    own = jinja2.PackageLoader("posecls.reports"), jinja2.PackageLoader("posecls.reports", "static")
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, *own]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.filters |= {"clock": clock, "plural": plural, "spaced": spaced, "tempo": tempo_text, "amount": amount}
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def write_page(path: PathLike, kind: Output, name: str, seconds: float, video: Path | None, **values: Any) -> None:
    """Only the input's name goes in, not its folders: pages get shared."""
    pieces = (
        templates()
        .get_template(_TEMPLATE_NAMES[kind])
        .generate(
            mark=mark_of(kind),
            name=Path(name).name,
            seconds=max(seconds, 1e-3),
            video=video and _base64(video),
            **values,
        )
    )
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(pieces)


def write_workout_page(path: PathLike, workout: Workout, video: Path | None, stills: Stills) -> None:
    values = review_values(workout, stills) | {"reasons": reasons_of(workout, with_photos=bool(video))}
    write_page(path, Output.WORKOUT_PAGE, workout.input, workout.seconds, video, **values)


def write_index(path: Path, rows: Iterable[tuple[Path | None, list[Any]]]) -> None:
    """`rows` are each input's page, if it has one, and its row of the summary."""
    listed = [
        (page and quote(page.relative_to(path.parent).as_posix(), errors="surrogateescape"), Path(name).name, found)
        for page, (name, found, *_) in rows
    ]
    write_page(path, Output.PAGE_INDEX, "Workouts", 0, None, listed=listed)


def svg_path(time: Array, values: Array) -> str:
    """A line with x in seconds and y from 100 (for 0) to 0 (for 1), broken where a value is NaN."""
    step = len(time) // MAX_TRACE_POINTS + 1
    time, values = time[::step], values[::step]
    known = np.isfinite(values)
    joined = np.concatenate([[False], known[:-1]])
    points = zip(joined[known], time[known], 100 - 100 * values[known], strict=True)
    return "".join(f"{'L' if join else 'M'}{x:.2f} {y:.1f}" for join, x, y in points)


def _base64(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield base64.b64encode(chunk).decode()
