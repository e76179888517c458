"""The app's pages, and what their forms do."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

import jinja2
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from posecls.app.charts import charts_of
from posecls.app.studio import MAX_UPLOAD_BYTES, Studio
from posecls.app.uploads import receive_file
from posecls.classification.library import load_library
from posecls.core.errors import InputError, UnknownExerciseError
from posecls.figure.sample_sets import USER_FOLDER
from posecls.log.exports import FORMATS, exported
from posecls.log.history import exercises_of, progress, recent
from posecls.log.store import DEFAULT_ATHLETE, athlete_name
from posecls.reports.page import templates
from posecls.reports.review import SKELETON, review_values
from posecls.reports.stills import Stills

MAX_FORM_BYTES = 2**16
_TEMPLATES = templates(jinja2.PackageLoader("posecls.app"))
Form = dict[str, str]


def _studio(request: Request) -> Studio:
    return request.app.state.studio


def _page(request: Request, name: str, **values: Any) -> Response:
    html = _TEMPLATES.get_template(f"{name}.html").render(root=request.app.state.root, page=name, **values)
    return HTMLResponse(html.encode(errors="replace"), 400 if name == "error" else 200)


def _go(request: Request, where: str) -> Response:
    return RedirectResponse(request.app.state.root + where, 303)


def _number(text: str | None, kind: type = float) -> Any:
    try:
        return kind(text or "")
    except ValueError as error:
        raise InputError(f"{text!r} is not a number") from error


def _with_form(handle: Callable[[Request, Form], Response]) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        if not 0 <= int(request.headers.get("content-length", -1)) <= MAX_FORM_BYTES:
            raise InputError("the form is too long")
        form = dict(parse_qsl((await request.body()).decode(errors="replace")))
        return await run_in_threadpool(handle, request, form)

    return endpoint


def _known_names() -> dict[str, list[str]]:
    library = load_library()
    holds = {hold for index in library.poses for hold in index.holds if hold not in index.samples.resting}
    return {"exercises": sorted(library.exercises), "holds": sorted(holds)}


def show_error(request: Request, error: Exception) -> Response:
    if request.method == "PUT":
        return JSONResponse({"error": str(error)}, 400)
    return _page(request, "error", message=str(error))


def videos(request: Request) -> Response:
    return _page(request, "videos", athletes=_studio(request).log.athletes(), limit=MAX_UPLOAD_BYTES)


def live(request: Request) -> Response:
    return _page(request, "live", athletes=_studio(request).log.athletes(), skeleton=SKELETON, **_known_names())


def jobs(request: Request) -> Response:
    return JSONResponse([asdict(job) for job in _studio(request).jobs])


async def upload(request: Request) -> Response:
    """A new video, or with `workout` the one that a kept workout has lost."""
    studio, asked = _studio(request), request.query_params
    athlete = athlete_name(asked.get("athlete"))
    entry = studio.log.entry(_number(asked["workout"], int)) if asked.get("workout") else None
    source = await receive_file(request, studio.new_folder())
    studio.load(entry, source) if entry else studio.add(source, athlete)
    return JSONResponse({})


def history(request: Request) -> Response:
    log, asked = _studio(request).log, request.query_params
    athletes = log.athletes()
    athlete = next(
        name for name in (asked.get("athlete"), DEFAULT_ATHLETE, *athletes) if name in (athletes or [DEFAULT_ATHLETE])
    )
    done = exercises_of(log, athlete or "")
    exercise = asked["exercise"] if asked.get("exercise") in done else next(iter(done), "")
    older = min(max(_number(asked.get("older", "0"), int), 0), 10**6)
    workouts, more = recent(log, athlete or "", older)
    charts = charts_of(progress(log, athlete or "", exercise))
    values = {"athletes": athletes, "athlete": athlete, "done": done, "exercise": exercise, "charts": charts}
    return _page(request, "history", workouts=workouts, older=older, more=more, **values)


def review(request: Request) -> Response:
    studio = _studio(request)
    entry = studio.log.entry(request.path_params["number"])
    footage, filmed = (
        studio.footage.get(entry.id),
        entry.digest and not entry.workout.input.lower().endswith((".csv", ".json")),
    )
    if filmed and not footage and not studio.job_for(entry.id) and entry.path and Path(entry.path).is_file():
        studio.load(entry, Path(entry.path))
    workout = replace(entry.workout, frames=footage.counted.frames) if footage else entry.workout
    values = review_values(workout, footage.stills if footage else Stills()) | _known_names()
    taught = Path(USER_FOLDER).resolve() if "taught" in request.query_params else None
    return _page(
        request,
        "kept",
        entry=entry,
        video=bool(footage),
        filmed=filmed,
        job=studio.job_for(entry.id),
        taught=taught,
        **values,
    )


def video(request: Request) -> Response:
    footage = _studio(request).footage.get(request.path_params["number"])
    return FileResponse(footage.playable, media_type="video/mp4") if footage else Response(status_code=404)


def change(request: Request, form: Form) -> Response:
    studio, kind, after = _studio(request), form.get("kind", ""), ""
    entry = studio.log.entry(request.path_params["number"])
    if kind == "delete":
        studio.log.delete(entry.id)
        studio.forget(entry.id)
        return _go(request, f"history?{urlencode({'athlete': entry.athlete})}")
    if kind == "undo":
        studio.log.undo(entry.id)
    elif kind == "recount" and entry.id in studio.footage:
        person = _number(form["person"], int) if "person" in form else None
        studio.load(replace(entry, person=person), studio.footage[entry.id].source, recount=True)
    elif kind == "teach":
        studio.teach(entry, _number(form.get("time")))
        after = "?taught"
    else:
        value = form.get("value", "")
        with suppress(UnknownExerciseError):
            value = load_library().find(value) if kind == "rename" else value
        studio.log.correct(entry.id, kind, _number(form.get("time")), value)
    return _go(request, f"workouts/{entry.id}{after}")


def delete_athlete(request: Request, form: Form) -> Response:
    studio, athlete = _studio(request), athlete_name(form.get("athlete"))
    for entry in list(studio.log.entries(athlete)):
        studio.forget(entry.id)
    studio.log.delete_athlete(athlete)
    return _go(request, "history")


def export(request: Request) -> Response:
    log, asked, format = _studio(request).log, request.query_params, request.path_params["format"]
    if format not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}")
    entries = [log.entry(_number(asked["workout"], int))] if "workout" in asked else log.entries(asked.get("athlete"))
    name = "workout.fit" if format == "fit" else f"{format}.csv"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(exported(entries, format), headers=headers, media_type="application/octet-stream")


ROUTES = [
    Route("/", videos),
    Route("/live", live),
    Route("/jobs", jobs),
    Route("/upload", upload, methods=["PUT"]),
    Route("/history", history),
    Route("/history", _with_form(delete_athlete), methods=["POST"]),
    Route("/export/{format}", export),
    Route("/workouts/{number:int}", review),
    Route("/workouts/{number:int}", _with_form(change), methods=["POST"]),
    Route("/workouts/{number:int}/video.mp4", video),
]
