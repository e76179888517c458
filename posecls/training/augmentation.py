"""From the poses of one person at one camera to those of other builds at nearby cameras."""

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import DEPTH_EXAGGERATION, HIPS, INDEX, JOINTS, SHOULDERS
from posecls.figure.body import rotation

TURN_SPREAD = 45.0  # degrees around the person, either way; BlazePose's depth supports no more
TILT_SPREAD = 15.0
ROLL_SPREAD = 8.0
LENGTH_SPREAD = 0.14  # share by which a limb's length varies, either way
LIMB_WOBBLE = 7.0  # degrees, as a standard deviation: people hold the same pose differently

# Each limb's root joint, and the joints that it carries, the first being its own end.
_HAND, _FOOT = ("wrist", "pinky", "index", "thumb"), ("ankle", "heel", "foot_index")
_LIMBS = [("shoulder", ("elbow", *_HAND)), ("elbow", _HAND), ("hip", ("knee", *_FOOT)), ("knee", _FOOT)]


def augment(points: Array, copies: int, rng: np.random.Generator) -> Array:
    """(n, copies, 33, 3) in the same pixels. The first copy of each pose is the pose itself."""
    count = len(points) * copies
    true_to_scale = np.array([1, 1, 1 / DEPTH_EXAGGERATION])
    originals = np.repeat(np.nan_to_num(points), copies, axis=0) * true_to_scale
    centre = originals[:, HIPS].mean(axis=1, keepdims=True)
    body = originals - centre
    for root, carried in _LIMBS:
        stretch = rng.uniform(1 - LENGTH_SPREAD, 1 + LENGTH_SPREAD, (count, 1))
        wobble = rotation(2, rng.normal(0, LIMB_WOBBLE, count)) @ rotation(0, rng.normal(0, LIMB_WOBBLE, count))
        for side in ("left", "right"):
            joints = [INDEX[f"{side}_{part}"] for part in carried]
            limb = body[:, joints[0]] - body[:, INDEX[f"{side}_{root}"]]
            body[:, joints] += (stretch * np.einsum("nij,nj->ni", wobble, limb) - limb)[:, None]
    upper_body = np.arange(len(JOINTS)) < HIPS[0]
    trunk = body[:, SHOULDERS].mean(axis=1, keepdims=True)
    body[:, upper_body] += trunk * rng.uniform(-LENGTH_SPREAD, LENGTH_SPREAD, (count, 1, 1))
    roll, tilt, turn = (rng.uniform(-spread, spread, count) for spread in (ROLL_SPREAD, TILT_SPREAD, TURN_SPREAD))
    view = rotation(2, roll) @ rotation(0, tilt) @ rotation(1, turn)
    widened = ((body @ view.transpose(0, 2, 1) + centre) / true_to_scale).reshape(len(points), copies, len(JOINTS), 3)
    widened[:, 0] = np.nan_to_num(points)
    return widened
