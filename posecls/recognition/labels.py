"""A label for each pose, from whichever sample set knows it best."""

from collections.abc import Sequence

import numpy as np

from posecls.poses import Array
from posecls.recognition.scene import Scene
from posecls.workout import UNKNOWN

OWN_MARGIN = 0.1  # how much nearer a built-in class must be to win over the user's


def deciding_scene(scenes: Sequence[Scene]) -> Array:
    """For each row, the index of the scene that labels it, or -1 if the pose is unknown to all."""
    nearest = np.array([scene.nearest for scene in scenes])
    ranked = nearest - np.array([[OWN_MARGIN * scene.recogniser.own] for scene in scenes])
    known = np.array([(scene.distances <= scene.recogniser.reach).any(axis=1) for scene in scenes])
    return np.where(known.any(axis=0), np.where(known, ranked, np.inf).argmin(axis=0), -1)


def label_rows(scenes: Sequence[Scene], votes: Sequence[Array]) -> tuple[Array, Array]:
    """Labels and their shares of the vote, given each scene's raw or smoothed votes."""
    deciding = deciding_scene(scenes)
    labels, shares = np.full(len(deciding), UNKNOWN, object), np.zeros(len(deciding))
    for index, (scene, vote) in enumerate(zip(scenes, votes, strict=True)):
        rows = deciding == index
        labels[rows] = np.array(scene.recogniser.classes)[vote[rows].argmax(axis=1)]
        shares[rows] = vote[rows].max(axis=1)
    return labels, shares
