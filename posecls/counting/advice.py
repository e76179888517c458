"""Why nothing was counted, and what to try."""

import numpy as np

from posecls.classification.cleaning import distrust_outside
from posecls.core.poses import Poses
from posecls.core.skeleton import IN_VIEW

NO_PERSON = "No person found. Film in good light, with the whole body and the face in view."
MIN_FOUND_SHARE = 0.3  # of the frames


def advise(poses: Poses, exercise: str | None) -> str:
    """For one row a frame, in which nothing was counted."""
    found = poses[poses.found]
    if not len(found):
        return NO_PERSON
    if len(found) < MIN_FOUND_SHARE * len(poses):
        return "A person was found in few of the frames. Move the camera closer, or add light."
    if np.median(distrust_outside(found).knee_visibility) < IN_VIEW:
        return "The legs are out of frame or hidden. Move the camera back until the whole body shows."
    if exercise == "any":
        return "No movement repeats. It takes at least two alike repetitions."
    if exercise:
        return f"No repetition of {exercise} was seen. Try without --exercise, or with --exercise any."
    return "No known exercise was seen, and nothing clearly repeats. Try --exercise NAME, or --exercise any."
