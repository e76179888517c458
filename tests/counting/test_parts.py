"""The embedding, k-NN, smoother and counter, one by one."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

from posecls import Poses, RepCounter, Smoother, count as count_workout, load_samples
from posecls.classification.embedding import WHOLE_BODY
from posecls.classification.neighbours import Neighbours
from posecls.core.skeleton import OTHER_SIDE
from posecls.figure.motion import Motion
from tests.helpers import film, pose

SAMPLES = load_samples("exercises")[::40]
rows = st.integers(0, len(SAMPLES) - 1)


@given(rows, st.floats(0.05, 20), st.floats(-2, 2))
def test_the_embedding_ignores_place_and_size(row, scale, shift):
    points = SAMPLES.points[[row]]
    assert WHOLE_BODY(points * scale + shift).vectors == pytest.approx(WHOLE_BODY(points).vectors, abs=1e-4)


@given(rows)
def test_mirroring_features_is_mirroring_the_body(row):
    points = SAMPLES.points[[row]]
    mirrored = WHOLE_BODY(points[:, OTHER_SIDE] * [-1, 1, 1]).vectors
    assert WHOLE_BODY.mirror(WHOLE_BODY(points)).vectors == pytest.approx(mirrored, abs=1e-6)


def test_a_sample_is_found_from_its_mirror_image_and_from_behind():
    neighbours = Neighbours(WHOLE_BODY(SAMPLES.points), SAMPLES.labels)
    for points in (SAMPLES.points[:, OTHER_SIDE] * [-1, 1, 1], SAMPLES.points * [-1, 1, -1]):
        votes, nearest = neighbours.vote(WHOLE_BODY(points))
        assert (np.array(neighbours.classes)[votes.argmax(axis=1)] == SAMPLES.labels).all()
        assert nearest.max() < 0.01
        assert votes.sum(axis=1) == pytest.approx(1, abs=1e-5)


@given(st.integers(1, 240))
def test_smoothing_does_not_depend_on_the_frame_rate(fps):
    smoother = Smoother(0.5)
    smoother.update(0, 0)
    for frame in range(1, fps + 1):
        value = smoother.update(frame / fps, 1)
    assert value == pytest.approx(1 - np.exp(-2))


def test_a_missing_value_leaves_the_average_alone():
    smoother = Smoother(1)
    smoother.update(0, [1, 1])
    assert np.isnan(smoother.update(1, [np.nan, 0])[0])
    assert smoother.update(2, [1, 0]) == pytest.approx([1, np.exp(-2)])


@given(st.integers(1, 12), st.floats(0.5, 10), st.integers(10, 60), st.floats(0.15, 0.9), st.integers(0, 99))
def test_every_wave_is_counted_whatever_its_size(count, period, fps, size, seed):
    time = np.arange(0, count * period + 0.5, 1 / fps)
    wave = size * (1 - np.cos(2 * np.pi * np.minimum(time / period, count))) / 2
    noisy, counter = wave + np.random.default_rng(seed).uniform(-0.01, 0.01, len(time)), RepCounter(size)
    reps = list(filter(None, map(counter.update, time, noisy)))
    assert len(reps) == counter.count == count
    assert all(rep.start < rep.turn < rep.end for rep in reps)


@given(st.lists(st.floats(0, 1) | st.just(np.nan), min_size=1, max_size=60), st.sampled_from([None, "any"]))
def test_repetitions_are_in_order_whatever_the_body_does(depths, exercise):
    up, down = film(Motion(pose("squat_up")).move(pose("squat_down"), 1), time=np.arange(2.0)).points
    poses = Poses.from_array(up + np.array(depths)[:, None, None] * (down - up), fps=4)
    reps = [rep for one in count_workout(poses, exercise=exercise).sets for rep in one.reps]
    assert all(rep.start <= rep.turn <= rep.end for rep in reps)
    assert all(rep.turn <= later.start and rep.end <= later.turn for rep, later in pairwise(reps))


def test_lost_frames_in_a_hold_are_no_repetition():
    counter = RepCounter()
    for frame, score in enumerate([0.1] * 5 + [0.9] * 10 + [np.nan] * 5 + [0.9] * 10):
        assert counter.update(frame / 30, score) is None
    assert counter.update(1.1, 0.1).turn == 5 / 30
    assert counter.count == 1
