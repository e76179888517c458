"""Repetitions made up from samples of an exercise's two poses, such as photos, which show no movement."""

from collections.abc import Iterator

import numpy as np

from posecls.classification.movement import HIP_PLACES, MOVING_JOINTS, body_size
from posecls.classification.neighbours import HALF_TURN
from posecls.core.poses import Array
from posecls.core.sample_names import is_taught
from posecls.core.samples import Samples
from posecls.core.skeleton import DEPTH_EXAGGERATION, HIPS, LEFT_BONES, OTHER_SIDE, RIGHT_BONES
from posecls.figure.repetitions import DEPTH, PER_VIEW, Repetitions, random_seconds

MOST_PAIRS = 2400
SECONDS = (0.6, 6.0)  # of one repetition, since samples do not tell
_BONES = np.array([*LEFT_BONES[:5], *RIGHT_BONES[:5]]).T


def paired_repetitions(up: Samples, down: Samples) -> Iterator[Repetitions]:
    """Groups of like repetitions, from either pose to the other."""
    rng = np.random.default_rng(0)
    taught = [np.array([is_taught(name) for name in part.names.tolist()]) for part in (up, down)]
    if taught[0].any() and taught[0].sum() == taught[1].sum():  # a lesson's rows come in pairs
        pairs = np.stack([up.points[taught[0]], down.points[taught[1]]], axis=1)
        up, down = up[~taught[0]], down[~taught[1]]
        yield from _grouped(pairs[:: len(pairs) // MOST_PAIRS + 1].astype(float), rng)
    if len(up) and len(down):
        yield from _grouped(_by_view(up.points, down.points, rng), rng)


def _by_view(up: Array, down: Array, rng: np.random.Generator) -> Array:
    """(n, 2, 33, 3): random samples of either pose, each with one of the other that is seen from a like side."""
    count = min(max(2 * (len(up) + len(down)), PER_VIEW), MOST_PAIRS)
    up, down = (_normalised(points[rng.permutation(len(points))[:MOST_PAIRS]]) for points in (up, down))
    pairs = []
    for step, (ours, theirs) in ((1, (up, down)), (-1, (down, up))):
        ours = ours[np.resize(np.arange(len(ours)), count // 2)]
        theirs = np.concatenate([theirs, theirs[:, OTHER_SIDE] * (-1, 1, 1)])
        first, second = _view(ours), _view(theirs)
        apart = (second**2).sum(axis=1) - 2 * first @ second.T
        nearest = np.argsort(apart, axis=1)[
            np.arange(len(ours)), rng.integers(min(3, len(theirs) // 2), size=len(ours))
        ]
        pairs.append(np.stack([ours, theirs[nearest]][::step], axis=1))
    joined = np.concatenate(pairs)
    # Photos do not show what stays fixed, so the hips, the hands or the feet may be.
    fixed = np.array(MOVING_JOINTS)[np.array([HIP_PLACES, [5, 6], [11, 12]])[rng.integers(3, size=len(joined))]]
    anchors = joined[np.arange(len(joined))[:, None], :, fixed].mean(axis=1)
    return joined - anchors[:, :, None] + rng.normal(0, 0.02, joined.shape)


def _normalised(points: Array) -> Array:
    """About the hips, and scaled by the length of the bones, which the pose does not change."""
    points = np.nan_to_num(points - points[:, HIPS].mean(axis=1, keepdims=True))
    bones = (points[:, _BONES[0]] - points[:, _BONES[1]]) / (1, 1, 2 * DEPTH_EXAGGERATION)
    return points / np.maximum(1.5 * np.linalg.norm(bones, axis=2).mean(axis=1), 1e-6)[:, None, None]


def _view(points: Array) -> Array:
    """Mostly the way that the shoulders and hips face, and a little the pose, so that styles are not mixed."""
    joints = points[:, MOVING_JOINTS] / (1, 1, DEPTH_EXAGGERATION)
    across = joints[:, [1, 7]] - joints[:, [2, 8]]
    return np.column_stack([3 * across.reshape(len(points), -1), 0.5 * joints.reshape(len(points), -1)])


def _grouped(pairs: Array, rng: np.random.Generator) -> Iterator[Repetitions]:
    """Halved again and again along their main axis, until each group is about as narrow as a generated one."""
    joints = pairs[:, :, MOVING_JOINTS, :2]
    shapes = (joints - joints[:, :, HIP_PLACES].mean(axis=2, keepdims=True)) / body_size(joints)[:, :, None, None]
    shapes = shapes.reshape(len(pairs), -1)
    waiting = [np.arange(len(pairs))]
    while waiting:
        rows = waiting.pop()
        if len(rows) > 1.5 * PER_VIEW:
            centred = shapes[rows] - shapes[rows].mean(axis=0)
            waiting += np.array_split(rows[np.argsort(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -1])], 2)
            continue
        for starts_up, (start, turn) in ((True, pairs[rows].swapaxes(0, 1)), (False, pairs[rows].swapaxes(0, 1)[::-1])):
            way = (turn - start) * rng.uniform(*DEPTH, (len(rows), 1, 1))
            seconds = random_seconds(rng, SECONDS, len(rows))
            points = np.stack([start, start + way / 2, start + way], axis=1)
            for seen in (
                points,
                points * HALF_TURN,
                points[:, :, OTHER_SIDE],
            ):  # also from behind, and with the other side
                yield Repetitions(seen, seconds, 0, starts_up)
