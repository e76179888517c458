"""A kept workout's page, its video and its report."""

from dataclasses import replace
from pathlib import Path

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import FileResponse, Response

from posecls.app.studio import Footage
from posecls.app.web import known_names, page, studio_of
from posecls.app.wording import in_app_words
from posecls.core.cores import usable_cores
from posecls.core.results import Workout
from posecls.figure.sample_sets import USER_FOLDER
from posecls.log.entries import Entry
from posecls.log.history import workouts_in
from posecls.log.moments import next_of_its_kind
from posecls.reports.page import MAX_VIDEO_BYTES, write_workout_page
from posecls.reports.reasons import reasons_of
from posecls.reports.rendering import make_playable
from posecls.reports.review import review_values
from posecls.reports.stills import Stills
from posecls.reports.workout_text import headline


def show(request: Request) -> Response:
    studio = studio_of(request)
    entry = studio.log.entry(request.path_params["number"])
    filmed = entry.digest and not entry.workout.input.lower().endswith((".csv", ".json"))
    if filmed:
        studio.find_video(entry)
    job, footage = studio.jobs.latest(f"workouts/{entry.id}"), studio.footage_for(entry)
    workout = _as_shown(entry, footage)
    advice = workout.advice and in_app_words(workout.advice)
    workout = replace(workout, advice=advice, warnings=tuple(map(in_app_words, workout.warnings)))
    return page(
        request,
        "kept",
        **review_values(workout, footage.stills if footage else Stills()),
        **known_names(),
        entry=entry,
        unit=entry.unit,
        proposed=entry.proposal and headline(entry.proposal),
        following={part.id: next_of_its_kind(entry.parts(), part) for part in entry.parts()},
        session=workouts_in(studio.log, entry.session),
        athletes=studio.log.athletes(),
        followed=studio.followed_person(entry),
        reasons=reasons_of(workout, with_photos=True),
        video=bool(footage),
        filmed=filmed,
        job=job,
        taught=Path(USER_FOLDER).resolve() if "taught" in request.query_params else None,
    )


def video(request: Request) -> Response:
    footage = studio_of(request).footage.get(request.path_params["number"])
    return (
        FileResponse(footage.playable, media_type="video/mp4")
        if footage and footage.playable
        else Response(status_code=404)
    )


def report(request: Request) -> Response:
    """The page that `classify --report` writes, with the corrections."""
    studio = studio_of(request)
    entry = studio.log.entry(request.path_params["number"])
    footage, folder = studio.footage_for(entry), studio.new_folder()
    embedded, path = folder / "video.mp4", folder / "report.html"
    if footage:
        make_playable(
            footage.playable or footage.source, embedded, entry.workout.seconds, MAX_VIDEO_BYTES, usable_cores(None)
        )
    stills = footage.stills if footage else Stills()
    workout = replace(_as_shown(entry, footage), input=entry.workout.input or "live")
    write_workout_page(path, workout, embedded if footage else None, stills, entry.unit)
    embedded.unlink(missing_ok=True)
    return FileResponse(path, filename=f"workout-{entry.id}.html", background=BackgroundTask(path.unlink))


def _as_shown(entry: Entry, footage: Footage | None) -> Workout:
    return replace(entry.workout, frames=footage.counted.frames) if footage else entry.workout
