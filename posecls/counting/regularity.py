"""Telling an exercise from walking, gesturing and dancing, which pass through the same poses by chance."""

from collections.abc import Sequence
from statistics import median

import numpy as np

from posecls.classification.neighbours import unit
from posecls.counting.candidates import Candidate

# Real sets wander about 0.25 and flailing about 0.7. Whole-body movements blur the landmarks, but are no gestures.
MAX_WANDERING = (0.52, 0.85)
MIN_UPRIGHT_FIT = 0.2  # steps are regular too, and many poor lunges must not add up to a set
DETOUR_WEIGHT = 1.5  # brings the mean detour to the scale of the miss


def is_regular(group: Sequence[Candidate]) -> bool:
    whole_body = median(one.whole_body for one in group)
    if not whole_body and median(one.fit for one in group) < MIN_UPRIGHT_FIT:
        return False
    return bool(median(map(_wandering, group)) <= np.interp(whole_body, (0, 1), MAX_WANDERING))


def _wandering(candidate: Candidate) -> float:
    """How far a movement strays from the straight way, and ends from where it began, as shares of its size."""
    swing, features = candidate.swing, candidate.scene.features
    trust = np.minimum(features.trust[swing.before], features.trust[swing.turn])
    rows = [swing.before, swing.turn, swing.after, *range(swing.start, swing.end + 1)]
    poses = (unit(features.vectors[rows], trust) * np.sqrt(trust)).reshape(len(rows), -1)
    moved = poses[1:] - poses[0]
    size = max(float(np.linalg.norm(moved[0])), 1e-9)
    way = moved[0] / size
    miss = float(np.linalg.norm(moved[1])) / size
    detour = float(np.linalg.norm(moved[2:] - np.outer(moved[2:] @ way, way), axis=1).mean()) / size
    return (min(miss, 1) + DETOUR_WEIGHT * detour) / 2
