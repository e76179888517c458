"""Samples from the library, for a recording in which discovery finds nothing."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from posecls.classification.movement_index import MovementIndex
from posecls.classification.prototypes import Origin, Prototypes
from posecls.counting.naming import Naming
from posecls.counting.series import Series, shape_of, shape_trust
from posecls.counting.stream import SetSamples, plain_metric
from posecls.figure.repetitions import SIDE_TO_SIDE

PROBES = 24  # poses of the recording by which the library's movements are compared
VISIT_WEIGHT = 0.5  # of how near the body ever comes to the start and to the turn, against how near it stays


def nearest_samples(series: Series, index: MovementIndex, exercises: Sequence[str]) -> SetSamples:
    """Take the poses of the variant and view that fit the recording best: of those `exercises`, or of any."""
    known = index.prototypes
    wanted = np.isin(known.names, exercises) if exercises else known.origin != Origin.EVERYDAY
    known = known.take(wanted & (known.side != SIDE_TO_SIDE))
    known = Prototypes.concatenate([known, known._replace(movements=known.movements.mirrored())])
    movements = known.movements
    ways = shape_of(np.stack([movements.start, movements.half, movements.turn], axis=1)) * series.size
    weights = shape_trust(series.trust).mean(axis=0)
    weights[-1] = 0  # the library does not know at what height the body is
    probes = shape_of(series.points[np.linspace(0, len(series.time) - 1, PROBES).astype(int)])
    ours, theirs = (probes * weights).reshape(PROBES, -1), (ways * weights).reshape(*ways.shape[:2], -1)
    distances = np.sqrt(((theirs**2).sum(axis=2)[..., None] - 2 * theirs @ ours.T + (ours**2).sum(axis=1)).clip(0))
    best = (distances.min(axis=1).mean(axis=1) + VISIT_WEIGHT * distances[:, ::2].min(axis=2).mean(axis=1)).argmin()
    name, (start, _, turn) = str(known.names[best]), ways[best, :, None]
    naming = Naming(name, name, starts_up=bool(known.starts_up[best]))
    seconds = float(movements.seconds[best])
    return SetSamples(naming, start, turn, ways[best], np.zeros(1), weights, plain_metric(weights), np.inf, seconds)
