"""Following everyone in view from frame to frame."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from posecls.core.people import match_nearest_first
from posecls.core.poses import Poses
from posecls.core.skeleton import JOINTS
from posecls.estimation import search
from posecls.estimation.detector import Detection, detect
from posecls.estimation.landmarks import Sighting, find_landmarks
from posecls.estimation.region import Region
from posecls.estimation.sampling import EARLY_SHARE, LONGEST_LIVE_STEP, LONGEST_STEP
from posecls.estimation.second_looks import CLEARER, MUCH_CLEARER, reconsider, turns_over
from posecls.estimation.track import PLAIN_CLARITY, Track
from posecls.media.video import Frame

MAX_PEOPLE = 6  # in view at once; each costs a network run a frame
REFRAME_OFFSET = 0.14  # a body this far off its region is looked at again, properly framed
STALE_OFFSET = 0.015  # and so is an unclear one, if the frame before has moved its region this far
WAIT_SECONDS = 1.5  # how long the place of someone lost is still watched, as in a crossing
FIRST_SCAN_SECONDS = 1.0
SCAN_SECONDS = 2.5  # between looks for more people, in the long run; costs about a twentieth of the tracking
RETRY_VIEWS_PER_SECOND = 10  # the rate at which an empty scene is searched in turned and tiled views
MAX_MISMATCH = 1.1  # a sighting less like every absent person than this is someone new

NetworkCall = Callable[[], Any]
Runner = Callable[[Sequence[NetworkCall]], list[Any]]


def run_in_turn(calls: Sequence[NetworkCall]) -> list[Any]:
    return [call() for call in calls]


class Tracker:
    """Feed it frames in order. `run` may make its network calls in parallel; the poses are the same either way."""

    def __init__(self, run: Runner = run_in_turn, *, live: bool = False) -> None:
        self._run = run
        self._gain = MUCH_CLEARER if live else CLEARER
        self._longest_step = LONGEST_LIVE_STEP if live else LONGEST_STEP
        self._tracks: list[Track] = []
        self._in_view: list[Track] = []
        self._scans = 0
        self._next_scan = -math.inf
        self._retries = 0
        self._last_retry = -math.inf

    def next_step(self) -> float:
        """Return the seconds until a frame is worth a pose, going by the quickest person in view."""
        return EARLY_SHARE * min([self._longest_step, *(track.pace.step for track in self._in_view)])

    def follow(self, frames: Sequence[Frame]) -> Iterator[Poses]:
        """The rows of each of a few consecutive frames.

        All of them are first cropped where people were before the first, so that the crops can run side by side.
        """
        # Each pose frames the next crop, so on a still picture the pose would wander by itself.
        unchanged = {
            (frame.time, track): track.stillness.update(frame.picture, track.region)
            for frame, track in product(frames, self._in_view)
        }
        ahead = [(frame, track) for frame, track in product(frames, self._in_view) if not unchanged[frame.time, track]]
        regions = [track.region for _, track in ahead]
        views = self._scan_views(frames[0])
        results = self._run(
            [partial(find_landmarks, frame.picture, track.region) for frame, track in ahead]
            + [partial(detect, frames[0].picture, view) for view in views]
        )
        tried = {
            (frame.time, track): (region, found)
            for (frame, track), region, found in zip(ahead, regions, results, strict=False)
        }
        detections = [detection for found in results[len(ahead) :] for detection in found]
        for frame in frames:
            watched = [track for track in self._tracks if frame.time - track.last_seen <= WAIT_SECONDS]
            watched = sorted({*watched, *self._in_view}, key=lambda track: (-track.last_seen, track.number))
            sightings: list[Sighting] = []
            for track in watched:
                taken = any(track.region.offset(other.region) < REFRAME_OFFSET for other in sightings)
                if track not in self._in_view and (taken or frame is not frames[0]):
                    continue
                looks: list[Sighting | None] = [track.sighting]
                if not (track in self._in_view and unchanged.get((frame.time, track))):
                    first = self._look_for(track, frame, tried.get((frame.time, track)))
                    looks = [first and reconsider(frame.picture, frame.time, track, first, self._gain)]
                if frame is frames[0] and (place := track.place_left_behind(frame.time)):
                    looks.append(search.confirm(frame.picture, place, search.SURE_CLARITY))
                for found in looks:
                    if found and track.is_credible(found) and not any(map(found.is_same_body, sightings)):
                        sightings.append(found)
            for found in self._search(frame, sightings, detections):
                if not any(turns_over(frame.time, track, found) for track in watched):
                    sightings.append(found)
            detections = []
            self._assign(frame.time, sightings[:MAX_PEOPLE])
            yield self._rows(frame)

    def _look_for(self, track: Track, frame: Frame, tried: tuple[Region, Sighting | None] | None) -> Sighting | None:
        if track not in self._in_view:
            return search.confirm(frame.picture, track.region, search.SURE_CLARITY)
        region, found = tried or (track.region, find_landmarks(frame.picture, track.region))
        if found is None:
            return find_landmarks(frame.picture, track.region) if region != track.region else None
        if region.offset(found.region) > REFRAME_OFFSET:
            return find_landmarks(frame.picture, found.region)
        if found.clarity < PLAIN_CLARITY and region.offset(track.region) > STALE_OFFSET:
            return find_landmarks(frame.picture, track.region) or found
        return found

    def _scan_views(self, frame: Frame) -> list[Region]:
        """The views in which to look for more people now: the whole and its ends at first, later one at a time."""
        if frame.time < self._next_scan:
            return []
        size = frame.picture.size
        tiles = search.tiles(size) if size[0] > size[1] else []
        self._scans += 1
        self._next_scan = frame.time + min(self._scans * FIRST_SCAN_SECONDS, SCAN_SECONDS)
        if self._scans == 1:
            return [search.whole(size), *tiles[:1], *tiles[1:][-1:]]
        return [tiles[self._scans // 2 % len(tiles)] if tiles and self._scans % 2 else search.whole(size)]

    def _search(self, frame: Frame, known: list[Sighting], detections: list[Detection]) -> list[Sighting]:
        picture = frame.picture
        if len(known) >= MAX_PEOPLE:
            return []
        if not known or len(known) < len(self._in_view):
            detections = detect(picture, search.whole(picture.size)) + detections
        found = [] if known else list(search.newcomers(picture, detections[:1], [], search.FAIR_CLARITY))
        found += search.newcomers(picture, detections[0 if known else 1 :], known + found, search.SURE_CLARITY)
        if known or found:
            return found
        views = search.retry_views(picture.size)
        # Time with someone in view saves up tries, so that a loss is answered with all the views at once.
        due = int(min((frame.time - self._last_retry) * RETRY_VIEWS_PER_SECOND, len(views)))
        if due == len(views):
            self._retries = 0
        if due:
            self._last_retry = frame.time
        chosen = [views[(self._retries + turn) % len(views)] for turn in range(due)]
        self._retries += due
        return list(filter(None, [search.retry(picture, chosen)]))

    def _assign(self, time: float, sightings: list[Sighting]) -> None:
        """Give each sighting to the person whom it fits best, or to a new one."""
        # With no one else about, a jump in place or look is a cut or a change of light, not another person.
        recent = [track for track in self._tracks if time - track.last_seen <= WAIT_SECONDS]
        alone = recent[0] if len(sightings) == len(recent) == 1 else None
        pairs = (
            (0.0 if track is alone else track.mismatch(sighting), index, track.number)
            for (index, sighting), track in product(enumerate(sightings), self._tracks)
        )
        owners = {index: self._tracks[number] for index, number in match_nearest_first(pairs, MAX_MISMATCH).items()}
        for index, track in owners.items():
            track.update(time, sightings[index])
        # People who arrive together are numbered from left to right.
        for index in sorted(set(range(len(sightings))) - set(owners), key=lambda i: sightings[i].region.x):
            owners[index] = Track(len(self._tracks), time, sightings[index])
            self._tracks.append(owners[index])
        self._in_view = sorted(owners.values(), key=lambda track: track.number)

    def _rows(self, frame: Frame) -> Poses:
        tracks = self._in_view
        points = [track.points for track in tracks] or [np.full((len(JOINTS), 3), np.nan)]
        visibility = [track.visibility for track in tracks] or [np.full(len(JOINTS), np.nan)]
        return Poses(
            np.array(points, np.float32),
            np.array(visibility, np.float32),
            np.full(len(points), frame.time),
            np.full(len(points), frame.number),
            np.array([track.number for track in tracks] or [0]),
            frame.picture.size,
        )
