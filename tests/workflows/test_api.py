"""The promises of docs/python.md."""

from importlib.metadata import version

import pytest
from PIL import Image

import posecls
from tests.helpers import film, photo_of, reps


def test_count_and_label_each_have_one_kind_of_result(clip):
    Image.fromarray(photo_of("tree", 10)).save("a.jpg")
    assert (posecls.count(clip).count, posecls.label("a.jpg").pose) == (2, "tree")
    with pytest.raises(posecls.InputError, match="use label"):
        posecls.count("a.jpg")
    with pytest.raises(posecls.InputError, match="use count"):
        posecls.label(clip)


def test_an_array_needs_times_or_a_rate():
    points = film(reps("squat"), 15).points
    with pytest.raises(posecls.InputError, match="fps="):
        posecls.count(posecls.Poses.from_array(points))
    assert posecls.count(posecls.Poses.from_array(points), fps=15).count == 3
    assert posecls.count(posecls.Poses.from_array(points, fps=15)).count == 3


def test_poses_are_measured_as_their_file_is(clip):
    assert posecls.measure(posecls.landmarks(clip)).posture == pytest.approx(posecls.measure(clip).posture, abs=0.01)


def test_version():
    assert posecls.__version__ == version("posecls")
