"""Fist, flat hand or other, from a hand's 21 landmarks."""

import numpy as np

from posecls.core.poses import Array

FIST, FLAT, OTHER = "fist", "flat", "other"
# A finger's tip against its middle joint, by distance from the wrist: about 1.3 straight, 0.7 curled.
STRAIGHT, CURLED = 1.12, 1.0
_MIDDLE_JOINTS, _TIPS = [6, 10, 14, 18], [8, 12, 16, 20]


def hand_shape(hand: Array) -> str:
    """The thumb is ignored, so a spread palm is flat too."""
    from_wrist = np.linalg.norm(hand - hand[0], axis=1)
    reach = from_wrist[_TIPS] / np.maximum(from_wrist[_MIDDLE_JOINTS], 1e-9)
    return FLAT if (reach >= STRAIGHT).all() else FIST if (reach <= CURLED).all() else OTHER
