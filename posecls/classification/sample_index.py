"""A sample set made ready to search."""

from functools import cached_property

import numpy as np

from posecls.classification.embedding import UPPER_BODY, WHOLE_BODY
from posecls.classification.neighbours import Neighbours, distances_between, neighbours_for
from posecls.core.poses import Array
from posecls.core.samples import Samples

MIN_REACH, MAX_REACH = 0.5, 0.85  # standing is about 1.2 from a push-up
REACH_PER_SPREAD = 1.5
SPREAD_PROBES = 40  # samples of a class by which its spread is judged


class SampleIndex:
    """`own` marks the user's samples, which win over built-in ones where both fit."""

    def __init__(self, samples: Samples, *, own: bool = True, voters: int | None = None, mirror: bool = True) -> None:
        self.own = own
        self.voters = voters
        self.needs_legs = not own and not samples.upper_body
        self.samples = samples
        self.embedding = UPPER_BODY if samples.upper_body else WHOLE_BODY
        self.neighbours = Neighbours(
            self.embedding(samples.points), samples.labels, self.embedding, from_behind=own, mirror=mirror
        )
        self.classes = self.neighbours.classes
        moving = {f"{exercise.name}_{pose}" for exercise in samples.exercises for pose in ("up", "down")}
        self.holds = [label for label in self.classes if label not in moving]

    @cached_property
    def reach(self) -> Array:
        """For each class, the distance past which a pose is not of it. A class that varies much reaches far."""
        reach = np.full(len(self.classes), MIN_REACH)
        for index, label in enumerate(self.classes if self.own else []):
            points = self.samples.points[self.samples.labels == label]
            probes = self.embedding(points[:: len(points) // SPREAD_PROBES + 1])
            apart = np.sort(distances_between(probes, self.neighbours.members(label)), axis=1)
            spread = np.percentile(apart[:, 1 : 1 + neighbours_for(len(points))].mean(axis=1), 90)
            reach[index] = np.clip(REACH_PER_SPREAD * spread, MIN_REACH, MAX_REACH)
        return reach
