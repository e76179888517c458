"""A jointed body: angles in, BlazePose's 33 joints out.

The body's axes are x to its left, y up and z forward, in torso lengths from the middle of the hips.
A limb's angle is measured from straight down, and its `_out` angle is the way it swings: 0 forward,
90 to its own side, 180 back. Angles against gravity, unlike those between neighbouring limbs, can be
drawn at random one by one and still leave the feet under the body.
"""

from collections.abc import Mapping

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import INDEX, JOINTS

Range = tuple[float, float]
SIDES = {"left": 1.0, "right": -1.0}

# Standing at ease, in degrees: what holds for every angle that a pose does not name.
TRUNK_ANGLES: dict[str, Range] = {
    "trunk": (-4, 6),
    "side_bend": (-3, 3),
    "twist": (-6, 6),
    "head": (-10, 15),
    "head_turn": (-15, 15),
    "shrug": (-4, 4),
    "shoulders_in": (-5, 8),
    "roll": (0, 0),
}
LIMB_ANGLES: dict[str, Range] = {
    "upper_arm": (2, 15),
    "upper_arm_out": (40, 120),
    "forearm": (0, 20),
    "forearm_out": (0, 60),
    "thigh": (0, 10),
    "thigh_out": (30, 110),
    "shin": (0, 7),
    "shin_out": (-10, 10),
}

# Adult proportions between BlazePose's joints, in torso lengths.
LENGTHS = {"shoulder": 0.31, "hip": 0.19, "upper_arm": 0.52, "forearm": 0.49, "thigh": 0.74, "shin": 0.73}
NECK_LENGTH = 0.36
_FACE = {  # from the middle of the head; the right side mirrors the left
    "nose": (0, -0.01, 0.21),
    "left_eye_inner": (0.035, 0.06, 0.18),
    "left_eye": (0.06, 0.06, 0.175),
    "left_eye_outer": (0.085, 0.06, 0.16),
    "left_ear": (0.14, 0.03, 0),
    "mouth_left": (0.05, -0.08, 0.175),
}


def rotation(axis: int, degrees: Array) -> Array:
    """(n, 3, 3) right-handed turns about x, y or z."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    matrices = np.zeros((len(degrees), 3, 3))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices[:, axis, axis] = 1
    matrices[:, first, first] = matrices[:, second, second] = cos
    matrices[:, first, second], matrices[:, second, first] = -sin, sin
    return matrices


def _direction(angle: Array, out: Array, side: float) -> Array:
    angle, out = np.radians(angle), np.radians(out)
    return np.stack([side * np.sin(angle) * np.sin(out), -np.cos(angle), np.sin(angle) * np.cos(out)], axis=1)


def build_body(angles: Mapping[str, Array], build: Mapping[str, Array] | None = None) -> Array:
    """(n, 33, 3) joints. `angles` has each trunk angle, and each limb angle with `left_` and `right_`.

    `build` multiplies the lengths that it names.
    """
    count = len(angles["trunk"])
    length = {name: np.reshape(value * (build or {}).get(name, 1.0), (-1, 1)) for name, value in LENGTHS.items()}
    joints = np.zeros((count, len(JOINTS), 3))
    chest = rotation(0, angles["trunk"]) @ rotation(2, -angles["side_bend"]) @ rotation(1, angles["twist"])
    head = chest @ rotation(1, angles["head_turn"]) @ rotation(0, angles["head"])
    pelvis = rotation(2, -angles["side_bend"] / 2)
    neck = chest[:, :, 1]
    skull = neck + NECK_LENGTH * (0.35 * chest[:, :, 1] + 0.65 * head[:, :, 1])
    for name, side in SIDES.items():
        for feature, (x, y, z) in _FACE.items():
            joints[:, INDEX[feature.replace("left", name)]] = skull + head @ (side * x, y, z)
        collar = _direction(90 + angles["shrug"], 90 - angles["shoulders_in"], side)
        way = {
            limb: _direction(angles[f"{name}_{limb}"], angles[f"{name}_{limb}_out"], side)
            for limb in ("upper_arm", "forearm", "thigh", "shin")
        }
        shoulder = neck + length["shoulder"] * np.einsum("nij,nj->ni", chest, collar)
        elbow = shoulder + length["upper_arm"] * way["upper_arm"]
        wrist = elbow + length["forearm"] * way["forearm"]
        hip = side * length["hip"] * pelvis[:, :, 0]
        knee = hip + length["thigh"] * way["thigh"]
        ankle = knee + length["shin"] * way["shin"]
        toes = np.cross(way["shin"], (1, 0, 0)) + np.array([0.2 * side, 0, 0])
        placed = {
            "shoulder": shoulder,
            "elbow": elbow,
            "wrist": wrist,
            "pinky": wrist + 0.14 * way["forearm"] + (0.03 * side, 0, 0),
            "index": wrist + 0.16 * way["forearm"],
            "thumb": wrist + 0.09 * way["forearm"] - (0.03 * side, 0, 0),
            "hip": hip,
            "knee": knee,
            "ankle": ankle,
            "heel": ankle + 0.09 * way["shin"] - 0.06 * toes,
            "foot_index": ankle + 0.12 * way["shin"] + 0.27 * toes,
        }
        for part, position in placed.items():
            joints[:, INDEX[f"{name}_{part}"]] = position
    return joints @ rotation(2, -angles["roll"]).transpose(0, 2, 1)
