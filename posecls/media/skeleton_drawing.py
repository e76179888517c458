"""Drawing a pose over a picture."""

from typing import Any

import cv2
import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import CROSS_BONES, LEFT_BONES, LIMB_JOINTS, RIGHT_BONES

# Orange and sky blue can be told apart with any colour vision.
LEFT, RIGHT, MIDDLE, OUTLINE = (255, 166, 43), (64, 196, 255), (255, 255, 255), (24, 24, 28)
MIN_VISIBILITY = 0.3
_FRACTION_BITS = 3


def draw_skeleton(pixels: Array, points: Array, visibility: Array | None = None) -> None:
    """Onto RGB pixels, from (33, 2) in the same pixels. Joints that were not seen are left out."""
    seen: Any = (np.abs(points) < 2**20).all(axis=1) & (True if visibility is None else visibility >= MIN_VISIBILITY)
    if not seen.any():
        return
    width = max(2, round(min(np.ptp(points[seen], axis=0).max(), max(pixels.shape)) / 130))
    at = (np.where(seen[:, None], points, 0) * 2**_FRACTION_BITS).astype(int).tolist()
    bones = [
        (a, b, colour)
        for group, colour in ((CROSS_BONES, MIDDLE), (RIGHT_BONES, RIGHT), (LEFT_BONES, LEFT))
        for a, b in group
        if seen[a] and seen[b]
    ]
    for a, b, _ in bones:
        cv2.line(pixels, at[a], at[b], OUTLINE, width + 1, cv2.LINE_AA, _FRACTION_BITS)
    for a, b, colour in bones:
        cv2.line(pixels, at[a], at[b], colour, width, cv2.LINE_AA, _FRACTION_BITS)
    for joint in LIMB_JOINTS:
        if seen[joint]:
            cv2.circle(
                pixels,
                at[joint],
                width << _FRACTION_BITS,
                MIDDLE,
                cv2.FILLED,
                cv2.LINE_AA,
                _FRACTION_BITS,
            )
