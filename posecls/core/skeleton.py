"""BlazePose's 33 joints: names, bones, left and right, and the maps from other skeletons."""

import numpy as np

_PAIRED = (
    "shoulder",
    "elbow",
    "wrist",
    "pinky",
    "index",
    "thumb",
    "hip",
    "knee",
    "ankle",
    "heel",
    "foot_index",
)
JOINTS = (
    "nose",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("eye_inner", "eye", "eye_outer")),
    "left_ear",
    "right_ear",
    "mouth_left",
    "mouth_right",
    *(f"{side}_{part}" for part in _PAIRED for side in ("left", "right")),
)
INDEX = {name: index for index, name in enumerate(JOINTS)}


def both(*parts: str) -> list[int]:
    """The left and then the right joint of each part."""
    return [INDEX[f"{side}_{part}"] for part in parts for side in ("left", "right")]


NOSE = INDEX["nose"]
SHOULDERS, WRISTS, HIPS, KNEES, ANKLES = map(both, ("shoulder", "wrist", "hip", "knee", "ankle"))
LIMB_JOINTS = both("shoulder", "elbow", "wrist", "hip", "knee", "ankle")

IN_VIEW = 0.5  # the visibility from which a joint is plainly seen, as in MediaPipe

# points[OTHER_SIDE] exchanges left and right.
OTHER_SIDE = np.array(
    [INDEX[name.replace("left", "right") if "left" in name else name.replace("right", "left")] for name in JOINTS]
)

_SIDE_BONES = (
    ("shoulder", "elbow"),
    ("elbow", "wrist"),
    ("shoulder", "hip"),
    ("hip", "knee"),
    ("knee", "ankle"),
    ("ankle", "foot_index"),
)
LEFT_BONES = [(INDEX[f"left_{a}"], INDEX[f"left_{b}"]) for a, b in _SIDE_BONES]
RIGHT_BONES = [(INDEX[f"right_{a}"], INDEX[f"right_{b}"]) for a, b in _SIDE_BONES]
CROSS_BONES = [(SHOULDERS[0], SHOULDERS[1]), (HIPS[0], HIPS[1])]

# The three joints that make each named angle, the vertex in the middle.
ANGLES = {
    "elbow": ("shoulder", "elbow", "wrist"),
    "shoulder": ("hip", "shoulder", "elbow"),
    "hip": ("shoulder", "hip", "knee"),
    "knee": ("hip", "knee", "ankle"),
}

# Index in the other skeleton -> BlazePose index.
FROM_COCO_17 = dict(enumerate([0, 2, 5, 7, 8, 11, 12, 13, 14, 15, 16, 23, 24, 25, 26, 27, 28]))
FROM_BODY_25 = {
    **{0: 0, 2: 12, 3: 14, 4: 16, 5: 11, 6: 13, 7: 15, 9: 24, 10: 26, 11: 28},
    **{12: 23, 13: 25, 14: 27, 15: 5, 16: 2, 17: 8, 18: 7, 19: 31, 21: 29, 22: 32, 24: 30},
}

# BlazePose's z spreads about this much wider than a body is deep: bones keep their length best when it is undone.
DEPTH_EXAGGERATION = 3.0
