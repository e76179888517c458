"""The app's addresses, below its token."""

import mimetypes

from starlette.routing import BaseRoute, Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles

from posecls.app import watching
from posecls.app.pages import editing, history, live, poses, review, videos
from posecls.app.web import with_form

_MEDIA_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css"}


def routes() -> list[BaseRoute]:
    # On Windows these come from the registry, where they are often wrong. A browser then refuses the scripts.
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    return [
        Route("/", videos.show),
        Route("/", with_form(videos.choose_copies), methods=["POST"]),
        Route("/jobs", videos.list_jobs),
        Route("/jobs", with_form(videos.announce), methods=["POST"]),
        Route("/upload", videos.upload, methods=["PUT"]),
        Route("/live", live.show),
        Route("/settings", live.remember, methods=["PUT"]),
        WebSocketRoute("/watch", watching.train),
        Route("/poses", poses.show),
        Route("/poses", with_form(poses.change), methods=["POST"]),
        Route("/poses/photo", poses.picture),
        Route("/poses/photo", poses.add_photo, methods=["PUT"]),
        WebSocketRoute("/poses/try", watching.try_classes),
        Route("/history", history.show),
        Route("/history", with_form(history.change), methods=["POST"]),
        Route("/export/{format}", history.export),
        Route("/workouts/{number:int}", review.show),
        Route("/workouts/{number:int}", with_form(editing.change), methods=["POST"]),
        Route("/workouts/{number:int}/video.mp4", review.video),
        Route("/workouts/{number:int}/report.html", review.report),
        Mount("/static", StaticFiles(packages=[("posecls.app", "static"), ("posecls.reports", "static")])),
    ]
