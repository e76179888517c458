"""An athlete's sessions and progress, and the exports."""

from collections.abc import Iterator
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import Response

from posecls.app.charts import charts_of
from posecls.app.web import Form, go, page, read_id, studio_of
from posecls.core.errors import InputError
from posecls.core.results import Workout
from posecls.core.words import plural
from posecls.log import history
from posecls.log.athletes import DEFAULT_ATHLETE, athlete_name
from posecls.log.entries import Entry
from posecls.log.exports import FORMATS, exported
from posecls.log.settings import read_settings

BY_HAND = "entered by hand"
MOST_PAGES = 10**6


def show(request: Request) -> Response:
    log, asked = studio_of(request).log, request.query_params
    athletes, deleted = log.athletes(), asked.get("deleted")
    if not athletes and "athlete" not in asked:
        return page(request, "history", athlete=None, deleted=deleted)
    usual = (read_settings(log.path).get("athlete"), DEFAULT_ATHLETE, *athletes)
    name = asked["athlete"] if "athlete" in asked else next(name for name in usual if name in athletes)
    athlete, unit = history.find_athlete(log, athlete_name(name))
    done = history.exercises_of(log, athlete)
    exercise = asked["exercise"] if asked.get("exercise") in done else next(iter(done), "")
    older = min(read_id(asked.get("older", "0")), MOST_PAGES)
    sessions, more = history.recent(log, athlete, older)
    return page(
        request,
        "history",
        athletes=athletes,
        athlete=athlete,
        unit=unit,
        done=done,
        exercise=exercise,
        charts=charts_of(history.progress(log, athlete, exercise), unit),
        sessions=sessions,
        older=older,
        more=more,
        deleted=deleted,
    )


def change(request: Request, form: Form) -> Response:
    studio, athlete, kind = studio_of(request), athlete_name(form.get("athlete", "")), form.get("kind")
    if kind == "enter":
        return go(request, f"workouts/{studio.log.keep(Workout(BY_HAND, 0, (), ()), athlete).id}")
    if kind == "rename":
        studio.log.rename_athlete(athlete, form.get("name", ""))
        return go(request, "history", athlete=athlete_name(form["name"]))
    if kind != "delete":
        raise InputError("this page has no such form")
    held = []
    for number in list(studio.footage):
        with suppress(InputError):
            if studio.log.entry(number).athlete == athlete:
                held.append(number)
    deleted = studio.log.delete_athlete(athlete)
    studio.forget(held)
    return go(request, "history", deleted=f"{plural(deleted, 'workout')} of {athlete}")


def export(request: Request) -> Response:
    log, asked, layout = studio_of(request).log, request.query_params, request.path_params["format"]
    if layout not in FORMATS:
        raise InputError(f"the format must be one of {', '.join(FORMATS)}")
    session = read_id(asked["session"]) if "session" in asked else None
    athlete = athlete_name(asked.get("athlete", "")) if session is None else None
    missing = history.count_workouts(log, athlete=athlete, session=session)

    def readable() -> Iterator[Entry]:
        nonlocal missing
        for entry in log.entries(athlete, session=session):
            missing -= 1
            yield entry

    content = exported(readable(), layout)
    # A download has only its name in which to say so.
    remark = f" without {plural(missing, 'damaged workout')}" if missing > 0 else ""
    name = f"workout{remark}.fit" if layout == "fit" else f"{layout}{remark}.csv"
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")
