"""Ways out of the landmark network's mistakes, which last because each pose frames the next look."""

import math

from posecls.estimation.landmarks import Sighting, find_landmarks
from posecls.estimation.search import BEYOND_DOUBT, confirm
from posecls.estimation.track import BREAK_SECONDS, PLAIN_CLARITY, Track
from posecls.media.picture import Picture

HEAD_DOWN = math.radians(120)  # from upright; lying, and bending for a bar, stay short of it
UPRIGHT = math.radians(45)
TILT = math.radians(25)  # about as far as the network follows a body that leans in its crop
RECONSIDER_SECONDS = 0.19  # between second looks at someone who is hard to see
CLEARER = 0.02  # in clarity: less is chance
MUCH_CLEARER = 0.05  # for live counts: a change of mind can look like a movement, and an announcement is final


def reconsider(picture: Picture, time: float, track: Track, sighting: Sighting, gain: float = CLEARER) -> Sighting:
    """The sighting, or a clearer one from a turned crop."""
    region, headstand = sighting.region, _is_doubtful_headstand(sighting)
    if (sighting.clarity >= PLAIN_CLARITY and not headstand) or time - track.last_reconsidered < RECONSIDER_SECONDS:
        return sighting
    track.last_reconsidered = time
    if headstand:  # legs taken for arms
        return confirm(picture, region._replace(angle=region.angle + math.pi), sighting.clarity) or sighting
    # With the legs behind a weight, a body that bends is still seen as upright, and shrinks.
    track.tilt_side *= -1
    tilted = find_landmarks(picture, region._replace(angle=region.angle + track.tilt_side * TILT))
    better = tilted and tilted.clarity > sighting.clarity + gain and tilted.is_same_body(sighting)
    return tilted if tilted and better else sighting


def turns_over(time: float, track: Track, sighting: Sighting) -> bool:
    """Whether a doubtful sighting has someone upside down who stood there a moment ago."""
    return (
        _is_doubtful_headstand(sighting)
        and time - track.last_seen <= BREAK_SECONDS
        and abs(track.region.angle) < UPRIGHT
        and math.dist(track.region[:2], sighting.region[:2]) < track.region.side / 2
    )


def _is_doubtful_headstand(sighting: Sighting) -> bool:
    return abs(sighting.region.angle) > HEAD_DOWN and sighting.clarity < BEYOND_DOUBT
