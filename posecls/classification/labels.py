"""A label for each pose, from whichever sample set knows it best."""

from collections.abc import Sequence

import numpy as np

from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array
from posecls.core.results import UNKNOWN

OWN_MARGIN = 0.1  # how much nearer a built-in class must be to win over the user's


def deciding_set(scored: Sequence[ScoredPoses]) -> Array:
    """For each row, the index of the sample set that labels it, or -1 if the pose is unknown to all."""
    nearest = np.array([one.nearest for one in scored])
    ranked = nearest - np.array([[OWN_MARGIN * one.index.own] for one in scored])
    known = np.array([rival.known for rival in scored])
    return np.where(known.any(axis=0), np.where(known, ranked, np.inf).argmin(axis=0), -1)


def label_rows(scored: Sequence[ScoredPoses], votes: Sequence[Array]) -> tuple[Array, Array]:
    """Labels and their shares of the vote, given each set's raw or smoothed votes."""
    deciding = deciding_set(scored)
    labels, shares = np.full(len(deciding), UNKNOWN, object), np.zeros(len(deciding))
    for index, (one, vote) in enumerate(zip(scored, votes, strict=True)):
        rows = deciding == index
        labels[rows] = np.array(one.index.classes)[vote[rows].argmax(axis=1)]
        shares[rows] = vote[rows].max(axis=1)
    return labels, shares
