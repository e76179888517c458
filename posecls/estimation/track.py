"""What is remembered of one person from frame to frame."""

import math

import numpy as np

from posecls.core.skeleton import LIMB_JOINTS
from posecls.estimation.landmarks import Sighting
from posecls.estimation.one_euro import OneEuro
from posecls.estimation.region import Region
from posecls.estimation.sampling import Pace
from posecls.estimation.stillness import Stillness

LANDMARK_FILTER = (0.05, 80.0)  # minimum cutoff in Hz, and beta; MediaPipe's own
REGION_FILTER = (0.01, 10.0)
VISIBILITY_SECONDS = 0.15  # visibility flickers more than positions do
CLARITY_SECONDS = 0.4  # rides out a blurred frame or two
MIN_CLARITY = 0.47
LOOK_SECONDS = 5.0  # slow, so that a passer-by does not become the person's look
PLAIN_CLARITY = 0.78  # below it the person is partly hidden, and easily lost between sparse frames
BREAK_SECONDS = 0.6  # after a longer absence, the last pose says nothing about the next
SAME_LOOK, OTHER_LOOK = 0.06, 0.1  # mean change of RGB, from 0 to 1
DOUBT_SECONDS = 2.0  # a new look that lasts longer, with no one left behind, was a cut or a change of light
MOVED_OFF = 0.12  # of a region's side
LOOK_WEIGHT = 3.0  # clothes a third of the RGB range apart weigh like a place a whole region away


class Track:
    def __init__(self, number: int, time: float, sighting: Sighting) -> None:
        self.number = number
        self.last_seen = -math.inf
        self.look = sighting.look
        self.pace = Pace()
        self.last_reconsidered, self.tilt_side = -math.inf, 1
        self.stillness = Stillness()
        self.update(time, sighting)

    def update(self, time: float, sighting: Sighting) -> None:
        """Take a new sighting; `points`, `visibility` and `region` are then its smoothed values."""
        step = time - self.last_seen
        if step > BREAK_SECONDS:
            self._point_filter, self._anchor_filter = OneEuro(*LANDMARK_FILTER), OneEuro(*REGION_FILTER)
            self.visibility, self._clarity = sighting.visibility, sighting.clarity
        else:
            self.visibility = _ease(self.visibility, sighting.visibility, step / VISIBILITY_SECONDS)
            self._clarity += (sighting.clarity - self._clarity) * -math.expm1(-step / CLARITY_SECONDS)
            if not self._is_in_doubt(time, sighting):
                self.look = _ease(self.look, sighting.look, step / LOOK_SECONDS)
            moved = (sighting.points - self.sighting.points)[LIMB_JOINTS, :2] * self.visibility[LIMB_JOINTS, None]
            self.pace.update(moved / sighting.region.side, step)
            if sighting is self.sighting:  # the pixels have not changed, so the filters must not creep
                self.last_seen = time
                return
        if self._clarity < PLAIN_CLARITY:
            self.pace.doubt()
        extent = max(float(np.ptp(sighting.points[:, :2], axis=0).mean()), 1.0)
        self.points = self._point_filter.update(time, sighting.points, extent)
        self.region = Region.around(self._anchor_filter.update(time, sighting.anchors, extent))
        if self._look_change(sighting) <= SAME_LOOK:
            self._last_as_usual = time, self.region
        self.sighting: Sighting = sighting
        self.last_seen = time

    def place_left_behind(self, time: float) -> Region | None:
        """Where the person still is, if the track has just walked off on a passer-by in other clothes."""
        region = self._last_as_usual[1]
        moved_off = region.offset(self.region) > MOVED_OFF
        return region if moved_off and self._is_in_doubt(time, self.sighting) else None

    def _is_in_doubt(self, time: float, sighting: Sighting) -> bool:
        return self._look_change(sighting) > OTHER_LOOK and time - self._last_as_usual[0] <= DOUBT_SECONDS

    def _look_change(self, sighting: Sighting) -> float:
        return float(np.abs(self.look - sighting.look).mean())

    def is_credible(self, sighting: Sighting) -> bool:
        """False once the track has slipped from the person onto a thing, where it could stay for ever."""
        return max(self._clarity, sighting.clarity) >= MIN_CLARITY

    def mismatch(self, sighting: Sighting) -> float:
        """How unlike this person a sighting is, by place and by clothes."""
        place = min(self.region.offset(sighting.region), self._last_as_usual[1].offset(sighting.region), 1.0)
        return place + LOOK_WEIGHT * self._look_change(sighting)


def _ease(old: np.ndarray, new: np.ndarray, time_constants: float) -> np.ndarray:
    return new + (old - new) * math.exp(-time_constants)
