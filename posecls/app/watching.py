"""Counting the frames that the browser sends from its camera. None is stored.

A message of bytes is a frame's seconds and then its JPEG, and gets an answer. One of text is a command, in JSON.
"""

from __future__ import annotations

import io
import json
import math
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Protocol

import numpy as np
from PIL import Image
from starlette.concurrency import run_in_threadpool
from starlette.websockets import WebSocket, WebSocketDisconnect

from posecls.app.planned_sets import PlannedSets
from posecls.app.web import studio_of
from posecls.app.wording import in_app_words
from posecls.classification.cleaning import clean
from posecls.classification.library import load_library
from posecls.classification.scores import ScoredPoses
from posecls.core.errors import InputError
from posecls.core.poses import Poses
from posecls.counting.smoothing import Smoother
from posecls.counting.timeline import MEMORY_SECONDS
from posecls.estimation.tracker import Tracker
from posecls.figure.sample_sets import USER_FOLDER
from posecls.log.live import LiveRecord
from posecls.log.store import Log
from posecls.media.picture import RgbPicture
from posecls.media.video import Frame
from posecls.reports.review import drawn_points
from posecls.workflows.live import LiveCounter

MAX_FRAME_BYTES = 2**21
MAX_FRAME_SIDE = 2048  # pixels; the page sends 640
_TIME = struct.Struct("<d")
Answer = dict[str, Any]


class Camera:
    """Finds the poses in the frames of one connection."""

    def __init__(self) -> None:
        self._tracker = Tracker(live=True)
        self._time = -1.0
        self._size: tuple[int, int] | None = None

    def poses_in(self, message: bytes) -> Poses:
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
        return poses


class Watcher(Protocol):
    def see(self, poses: Poses) -> Answer: ...

    def obey(self, command: Answer) -> None: ...

    def finish(self) -> Answer: ...


class Training:
    """A workout, which is written to the log as it goes."""

    def __init__(self, log: Log, athlete: str | None) -> None:
        self._record, self._counter, self._planned = LiveRecord(log, athlete), LiveCounter(), PlannedSets()
        self._has_begun = False

    def see(self, poses: Poses) -> Answer:
        events = [
            event.to_dict() | {"cue": next((fault.cue for fault in event.rep.faults), None)}
            for event in self._counter.update(poses)
        ]
        self._has_begun = True
        self._record.update(self._planned.apply_to(self._counter.announced()))
        return {"events": events, "state": self._counter.state.to_dict()}

    def obey(self, command: Answer) -> None:
        match command:
            case {"expect": str() | None as exercise}:
                self._counter.expect(exercise)
            case {"begin": int() | float() as time}:
                self._planned.beginnings.append(time)
            case {"discard": [int() | float() as start, int() | float() as end]}:
                self._planned.discarded.append((start, end))

    def finish(self) -> Answer:
        if not self._has_begun:
            return {}
        self._record.update(self._planned.apply_to(self._counter.announced()))
        entry = self._record.finish(self._planned.apply_to(self._counter.workout("")))
        return {"workout": entry and entry.id}


class Trial:
    """The votes of the user's own classes, and the count of an order of them. Nothing is kept."""

    def __init__(self, order: str | None) -> None:
        self._index = max(load_library(USER_FOLDER).poses, key=lambda index: len(index.samples))
        self._counter = LiveCounter(USER_FOLDER, count=order) if order else None
        self._smoother, self._count = Smoother(MEMORY_SECONDS), 0

    def see(self, poses: Poses) -> Answer:
        self._count += len(self._counter.update(poses)) if self._counter else 0
        votes, seen = np.zeros(len(self._index.classes)), poses[poses.found][:1]
        if len(seen) and (scored := ScoredPoses(clean(seen), self._index)).known[0]:
            votes = scored.votes[0]
        shares = self._smoother.update(float(poses.time[0]), votes).round(2).tolist()
        return {"votes": dict(zip(self._index.classes, shares, strict=True)), "count": self._count}

    def obey(self, command: Answer) -> None:
        """It has no plan to follow."""

    def finish(self) -> Answer:
        return {}


async def train(socket: WebSocket) -> None:
    athlete = socket.query_params.get("athlete", "").strip() or None
    await _watch(socket, lambda: Training(studio_of(socket).log, athlete))


async def try_classes(socket: WebSocket) -> None:
    await _watch(socket, lambda: Trial(socket.query_params.get("order")))


async def _watch(socket: WebSocket, make_watcher: Callable[[], Watcher]) -> None:
    """The watcher finishes on the command to do so, and also if the page just goes away."""
    await socket.accept()
    watcher, ending = None, {"ended": True}
    try:
        watcher, camera = await run_in_threadpool(lambda: (make_watcher(), Camera()))
        await socket.send_json({"ready": True})
        while True:
            message = await socket.receive()
            if frame := message.get("bytes"):
                await socket.send_json(await run_in_threadpool(_answer, watcher, camera, frame))
            elif command := _command_in(message.get("text")):
                watcher.obey(command)
            else:
                break
    except InputError as error:
        ending |= _error(error)
    except WebSocketDisconnect:
        pass
    try:
        ending |= await run_in_threadpool(watcher.finish) if watcher else {}
    except InputError as error:
        ending |= _error(error)
    with suppress(WebSocketDisconnect, RuntimeError):
        await socket.send_json(ending)
        await socket.close()


def _answer(watcher: Watcher, camera: Camera, frame: bytes) -> Answer:
    poses = camera.poses_in(frame)
    return watcher.see(poses) | {"people": drawn_points(poses[poses.found])}


def _command_in(text: str | None) -> Answer | None:
    """Any other text means to finish."""
    with suppress(ValueError, RecursionError):
        if isinstance(command := json.loads(text or ""), dict):
            return command
    return None


def _error(error: InputError) -> Answer:
    return {"error": in_app_words(str(error))}
