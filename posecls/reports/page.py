"""One HTML page that holds all that it shows, and so works offline."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from posecls.core.loads import in_unit, load_text
from posecls.core.marks import mark_of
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
_CHUNK_BYTES = 3 * 2**18  # a multiple of three, so that the chunks' base64 joins up
_VENDORED = Path(__file__).with_name("static") / "vendor"  # not written for templates, so read as it is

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
    environment.filters |= {"in_unit": in_unit, "load": load_text}
    environment.globals["vendored"] = lambda name: (_VENDORED / name).read_text("utf-8")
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


def write_workout_page(path: PathLike, workout: Workout, video: Path | None, stills: Stills, unit: str = "kg") -> None:
    values = review_values(workout, stills) | {"reasons": reasons_of(workout, with_photos=bool(video)), "unit": unit}
    write_page(path, Output.WORKOUT_PAGE, workout.input, workout.seconds, video, **values)


def write_index(
    path: Path, rows: Iterable[tuple[Path | None, dict[str, Any]]], totals: list[str], failures: int
) -> None:
    """`rows` are each input's page, if it has one, and its cells of the summary."""
    listed = []
    for page, cells in rows:
        link = page and quote(page.relative_to(path.parent).as_posix(), errors="surrogateescape")
        name = Path(cells["input"]).name
        listed.append(
            cells | {"link": link, "input": name, "note": (cells["note"] or "").replace(cells["input"], name)}
        )
    write_page(path, Output.PAGE_INDEX, "Workouts", 0, None, listed=listed, totals=totals, failures=failures)


def _base64(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield base64.b64encode(chunk).decode()
