import math

import numpy as np
import pytest

from posecls.estimation.landmarks import find_landmarks
from posecls.estimation.search import find_person
from posecls.estimation.second_looks import RECONSIDER_SECONDS, TILT, reconsider, turns_over
from posecls.estimation.track import Track
from posecls.media.picture import RgbPicture
from tests.helpers import photo_of


@pytest.fixture(scope="module")
def picture():
    return RgbPicture(photo_of("standing", 20))


def misframed(sighting, angle, clarity=0.5):
    centre, reach = sighting.anchors[0], math.dist(*sighting.anchors)
    top = centre + reach * np.array([math.sin(angle), -math.cos(angle)])
    return sighting._replace(anchors=np.array([centre, top]), clarity=clarity)


def test_a_doubtful_headstand_is_set_upright(picture):
    wrong = misframed(find_person(picture), math.pi)
    assert abs(reconsider(picture, 0, Track(0, 0, wrong), wrong).region.angle) < 0.2


def test_a_real_headstand_stays(picture):
    turned = RgbPicture(np.rot90(picture.pixels, 2).copy())
    seen = find_landmarks(turned, misframed(find_person(turned), math.pi).region)._replace(clarity=0.79)
    assert reconsider(turned, 0, Track(0, 0, seen), seen) is seen


def test_an_unclear_body_is_looked_at_again_but_not_in_every_frame(picture):
    wrong = misframed(find_person(picture), TILT)
    track = Track(0, 0, wrong)
    assert abs(reconsider(picture, 0, track, wrong).region.angle) < 0.2
    assert reconsider(picture, RECONSIDER_SECONDS / 2, track, wrong) is wrong


def test_no_one_turns_over_in_a_moment_unless_plainly(picture):
    upright = find_person(picture)
    track = Track(0, 0, upright)
    assert turns_over(0.2, track, misframed(upright, math.pi))
    assert not turns_over(0.2, track, misframed(upright, math.pi, clarity=0.9))
    assert not turns_over(2, track, misframed(upright, math.pi))
