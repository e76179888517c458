"""The page for the user's own poses: classes of photos, orders, suggested frames and lessons."""

from __future__ import annotations

import shutil
import threading
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from posecls.app.jobs import Job
from posecls.app.uploads import receive_file
from posecls.app.web import Form, go, page, studio_of
from posecls.core.errors import InputError, as_input_error
from posecls.core.orders import Order
from posecls.core.poses import Array
from posecls.core.words import plural
from posecls.estimation.reader import photo_poses
from posecls.figure.sample_sets import USER_FOLDER
from posecls.media.photo import is_still_photo, read_photo
from posecls.media.sheet import thumbnail
from posecls.reports.review import SKELETON
from posecls.reports.stills import jpeg_bytes
from posecls.training.lessons import list_lessons, remove_lesson, rename_lesson
from posecls.training.photo_classes import PhotoClasses
from posecls.training.suggesting import Suggestion, suggest

MAX_PHOTO_BYTES = 100 * 2**20
CHANGES_OF_PHOTOS = ("add", "rename", "remove", "learn", "keep", "reject", "take frame")


@dataclass
class Workbench:
    """`pictures` has the file and landmarks of each photo that the page may show. `lock` guards the folders."""

    pictures: dict[str, tuple[Path, Array | None]] = field(default_factory=dict)
    suggestions: dict[str, Suggestion] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


def _bench(request: Request) -> Workbench:
    return request.app.state.workbench


def show(request: Request) -> Response:
    bench = _bench(request)
    with bench.lock, as_input_error():
        classes, photos = PhotoClasses(), defaultdict(list)
        for verdict in classes.verdicts():
            photos[verdict.photo.label].append(verdict)
            bench.pictures[verdict.photo.digest] = verdict.photo.path, verdict.landmarks
        return page(
            request,
            "poses",
            classes={name: photos[name] for name in classes.names()},
            filled=[name for name in classes.names() if any(verdict.is_kept for verdict in photos[name])],
            lost=classes.lost_classes(),
            folder=classes.folder,
            samples=USER_FOLDER.resolve(),
            orders=classes.orders(),
            lessons=list_lessons(USER_FOLDER),
            suggestions=dict(bench.suggestions),
            skeleton=SKELETON,
        )


def picture(request: Request) -> Response:
    if not (shown := _bench(request).pictures.get(request.query_params.get("id", ""))):
        return Response(status_code=404)
    path, landmarks = shown
    with as_input_error():
        return Response(jpeg_bytes(thumbnail(read_photo(path), landmarks), quality=80), media_type="image/jpeg")


async def add_photo(request: Request) -> Response:
    photo = await receive_file(request, studio_of(request).new_folder(), MAX_PHOTO_BYTES)

    def file_it() -> None:
        try:
            if not is_still_photo(photo):
                raise InputError(f"{photo.name} is not a photo")
            with _bench(request).lock, as_input_error():
                classes = PhotoClasses()
                classes.check_nothing_lost()
                classes.add_photo(request.query_params.get("class", ""), photo)
        finally:
            shutil.rmtree(photo.parent)

    await run_in_threadpool(file_it)
    return JSONResponse({})


def change(request: Request, form: Form) -> Response:
    bench, label, name = _bench(request), form.get("class", ""), form.get("name", "")
    with bench.lock:
        classes = PhotoClasses()
        if form.get("kind") in CHANGES_OF_PHOTOS:
            classes.check_nothing_lost()
        match form.get("kind"):
            case "add":
                classes.add_class(name)
            case "rename":
                classes.rename_class(label, name)
            case "remove":
                classes.remove_class(label)
            case "learn" | "forget":
                classes.learn()
            case "keep":
                classes.learn(keep=[form.get("photo", "")])
            case "reject":
                classes.learn(reject=[form.get("photo", "")])
            case "keep order":
                classes.keep_order(Order.parse(f"{name}={form.get('order', '')}"))
            case "drop order":
                classes.drop_order(name)
            case "take frame" if frame := bench.suggestions.get(form.get("frame", "")):
                classes.add_photo(label, frame.path)
                del bench.suggestions[form["frame"]]
                classes.learn()
            case "drop frames":
                _drop_suggestions(bench)
            case "rename lesson":
                rename_lesson(USER_FOLDER, label, name)
            case "remove lesson":
                remove_lesson(USER_FOLDER, label)
            case _:
                raise InputError("that is no longer on this page. Reload it")
    return go(request, "poses")


def start_suggesting(request: Request, job: Job, source: Path) -> None:
    studio, bench = studio_of(request), _bench(request)

    def work() -> None:
        frames = suggest(source, studio.new_folder(), progress=studio.jobs.progress(job, "Looking for frames"))
        found = {frame.path.name: (frame.path, photo_poses(frame.path)) for frame in frames}
        with bench.lock:
            bench.suggestions |= {frame.path.name: frame for frame in frames}
            for name, (path, poses) in found.items():
                bench.pictures[name] = path, poses.points[0] if poses.found[0] else None
        job.result = plural(len(frames), "frame") if frames else "Your photos cover all of its poses"

    studio.jobs.start(job, source, work, source.unlink)


def _drop_suggestions(bench: Workbench) -> None:
    while bench.suggestions:
        bench.suggestions.popitem()[1].path.unlink(missing_ok=True)
