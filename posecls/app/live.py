"""Counting the frames that the browser sends from its camera. None is stored."""

from __future__ import annotations

import io
import math
import struct
from contextlib import suppress
from datetime import datetime
from typing import Any

import numpy as np
from PIL import Image
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from posecls.core.errors import InputError
from posecls.estimation.tracker import Tracker
from posecls.log.store import Log, athlete_name
from posecls.media.picture import RgbPicture
from posecls.media.video import Frame
from posecls.reports.review import drawn_points
from posecls.workflows.live import LiveCounter

MAX_FRAME_BYTES = 2**21
MAX_FRAME_SIDE = 2048  # pixels; the page sends 640
_TIME = struct.Struct("<d")


class Session:
    """A message is a frame's seconds, then its JPEG."""

    def __init__(self, athlete: str | None, exercise: str | None) -> None:
        self._athlete, self._counter = athlete_name(athlete), LiveCounter(exercise=exercise)
        self._tracker, self._began = Tracker(live=True), datetime.now()
        self._time = -1.0
        self._size: tuple[int, int] | None = None

    def see(self, message: bytes) -> dict[str, Any]:
        try:
            (time,) = _TIME.unpack_from(message)
            image = Image.open(io.BytesIO(message[_TIME.size :]), formats=["JPEG"])
            self._size = self._size or image.size
            if not self._time < time < math.inf or max(image.size) > MAX_FRAME_SIDE or image.size != self._size:
                raise ValueError
            picture = RgbPicture(np.asarray(image.convert("RGB")))
        except (struct.error, OSError, ValueError, Image.DecompressionBombError) as error:
            raise InputError("The camera sent a frame that cannot be used.") from error
        self._time = time
        (poses,) = self._tracker.follow([Frame(0, time, picture)])
        events = [
            event.to_dict() | {"cue": next((fault.cue for fault in event.rep.faults), None)}
            for event in self._counter.update(poses)
        ]
        return {"people": drawn_points(poses[poses.found]), "events": events, "state": self._counter.state.to_dict()}

    def keep(self, log: Log) -> int | None:
        """The number of the workout, as judged with hindsight; None if it holds nothing."""
        workout = self._counter.workout("") if self._time >= 0 else None
        return (
            log.keep(workout, self._athlete, date=self._began).id
            if workout and (workout.sets or workout.holds)
            else None
        )


async def watch(socket: WebSocket) -> None:
    """Each frame gets an answer. Text ends the workout, which is also kept if the page just goes away."""
    await socket.accept()
    session, ending = None, {}
    try:
        session = await run_in_threadpool(
            Session, *(socket.query_params.get(key) or None for key in ("athlete", "exercise"))
        )
        await socket.send_json({"ready": True})
        while frame := (await socket.receive()).get("bytes"):
            await socket.send_json(await run_in_threadpool(session.see, frame))
    except InputError as error:
        ending["error"] = str(error)
    except WebSocketDisconnect:
        pass
    try:
        kept = await run_in_threadpool(session.keep, socket.app.state.studio.log) if session else None
    except InputError as error:
        kept, ending["error"] = None, str(error)
    with suppress(WebSocketDisconnect, RuntimeError):
        await socket.send_json({"ended": True, "workout": kept} | ending)
        await socket.close()
