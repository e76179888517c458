"""One HTML page that holds all that it shows, and so works offline."""

from __future__ import annotations

import base64
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from posecls.core.marks import mark_of
from posecls.core.poses import Array
from posecls.core.results import Workout
from posecls.core.types import PathLike
from posecls.core.words import clock, plural
from posecls.io.outputs import Output
from posecls.io.writing import written_whole
from posecls.reports.traces import colours, set_trace

VIDEO_SIDE = 960  # pixels
LONG_VIDEO_SIDE = 480  # keeps an hour within what a browser will load
LONG_SECONDS = 300
MAX_TRACE_POINTS = 4000
_CHUNK_BYTES = 3 * 2**18  # a multiple of three, so that the chunks' base64 joins up

_TEMPLATE_NAMES = {Output.WORKOUT_PAGE: "workout.html", Output.MEASURE_PAGE: "measures.html"}
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("posecls.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.filters |= {"clock": clock, "plural": plural}


def video_side(seconds: float) -> int:
    return LONG_VIDEO_SIDE if seconds > LONG_SECONDS else VIDEO_SIDE


def write_page(path: PathLike, kind: Output, name: str, seconds: float, video: Path | None, **values: Any) -> None:
    """Only the input's name goes in, not its folders: pages get shared."""
    pieces = _TEMPLATES.get_template(_TEMPLATE_NAMES[kind]).generate(
        mark=mark_of(kind), name=Path(name).name, seconds=max(seconds, 1e-3), video=video and _base64(video), **values
    )
    with written_whole(path) as scratch, scratch.open("w", encoding="utf-8", errors="replace") as file:
        file.writelines(pieces)


def write_workout_page(path: PathLike, workout: Workout, video: Path | None) -> None:
    traces = {one.person: svg_path(one.poses.time, set_trace(workout, one)) for one in workout.frames}
    values = {"workout": workout, "colours": colours(workout), "traces": traces}
    write_page(path, Output.WORKOUT_PAGE, workout.input, workout.seconds, video, **values)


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
