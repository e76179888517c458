"""Dropping videos in, and the list of what is being done with them."""

from dataclasses import asdict

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from posecls.app.pages.poses import start_suggesting
from posecls.app.studio import MAX_UPLOAD_BYTES
from posecls.app.uploads import file_name, receive_file
from posecls.app.web import Form, go, page, read_id, studio_of
from posecls.core.errors import InputError
from posecls.log.athletes import athlete_name
from posecls.log.settings import read_settings, write_settings


def show(request: Request) -> Response:
    studio = studio_of(request)
    kept = {"settings": read_settings(studio.log.path), "bytes_used": studio.copies.bytes_used()}
    return page(request, "videos", athletes=studio.log.athletes(), limit=MAX_UPLOAD_BYTES, **kept)


def choose_copies(request: Request, form: Form) -> Response:
    studio, choice = studio_of(request), form.get("kind")
    if choice == "delete":
        studio.drop_copies()
    else:
        write_settings(studio.log.path, {"keep_videos": choice == "keep"})
        studio.keep_copies()
    return go(request, "")


def list_jobs(request: Request) -> Response:
    return JSONResponse([asdict(job) for job in studio_of(request).jobs.all()])


def announce(request: Request, form: Form) -> Response:
    """List a file before it is sent, or say that it never will be. So leaving the page loses none in silence."""
    jobs = studio_of(request).jobs
    if "abandon" not in form:
        return JSONResponse(asdict(jobs.add(file_name(form.get("name", "")), form.get("page", "videos"))))
    if job := jobs.awaiting_file(form["abandon"]):
        job.fail(form.get("error") or "The page was left before it had been sent. Drop it again.")
    return JSONResponse({})


async def upload(request: Request) -> Response:
    """Take a new video; or, from their pages, one to suggest frames from or one that a workout has lost."""
    studio, asked = studio_of(request), request.query_params
    job = studio.jobs.awaiting_file(asked.get("job")) or studio.jobs.add(file_name(asked.get("name", "")), "videos")
    try:
        athlete, (section, _, number) = athlete_name(asked.get("athlete", "").strip() or None), job.page.partition("/")
        entry = studio.log.entry(read_id(number)) if section == "workouts" else None
        source = await receive_file(request, studio.new_folder(), MAX_UPLOAD_BYTES)
    except InputError as error:
        job.fail(str(error))
        raise
    if entry:
        studio.load(job, entry, source)
    elif section == "poses":
        start_suggesting(request, job, source)
    else:
        studio.add(job, source, athlete)
    return JSONResponse({})
