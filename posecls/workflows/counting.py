"""The streams of one person's poses: of the user's orders of classes, and of what is discovered."""

from __future__ import annotations

from typing import NamedTuple

from posecls.classification.library import Library
from posecls.classification.movement_index import MovementIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Poses
from posecls.core.results import ExerciseSet, Rep, with_repetitions
from posecls.counting.library_samples import nearest_samples
from posecls.counting.order_stream import count_order
from posecls.counting.pipeline import Stream, count_repetitions, count_with
from posecls.counting.series import Series
from posecls.counting.settings import Settings
from posecls.counting.upright import turned_upright
from posecls.form.repetitions import measure_set
from posecls.form.tempo import time_repetitions

SURELY_TURNED = 0.9  # the confidence asked of a set that is found only in turned poses
REST_SECONDS = 10.0  # a longer pause ends a set


class Counting(NamedTuple):
    """`poses` are cleaned. `discovered` has all that was counted, whether the user asked for it or not."""

    poses: Poses
    series: Series
    library: Library
    settings: Settings
    ordered: list[Stream]
    discovered: list[Stream]

    @classmethod
    def of(cls, poses: Poses, library: Library, settings: Settings) -> Counting:
        series, index = Series.from_poses(poses), _index_for(poses, library, settings)
        orders = [*settings.orders, *(order for order in library.orders if settings.wants(order.name))]
        scored = {samples: ScoredPoses(poses, samples) for samples in set(map(library.index_of, orders))}
        ordered = [count_order(order, scored[library.index_of(order)], series, settings) for order in orders]
        found = count_repetitions(series, index, settings) if index or settings.anything else []
        if settings.others_too:  # what a plan expects comes even before the user's orders
            expected = [rep for stream in found if stream.naming.name in settings.exercises for rep in stream.reps]
            ordered = [
                stream
                if stream.naming.name in settings.exercises
                else _outside(stream, expected) or stream._replace(reps=[])
                for stream in ordered
            ]
        taken = [rep for stream in ordered for rep in stream.reps]
        discovered = [rest for stream in found if (rest := _outside(stream, taken))]
        return cls(poses, series, library, settings, ordered, discovered)

    @classmethod
    def upright(cls, poses: Poses, library: Library, settings: Settings) -> Counting:
        """Also try the poses turned, in case the camera was."""
        counting = cls.of(poses, library, settings)
        if not settings.anything and not settings.orders and (turned := turned_upright(poses, library)):
            other = cls.of(turned, library, settings)
            if other.sureness > max(counting.sureness, SURELY_TURNED):
                return other
        return counting

    @property
    def asked_for(self) -> list[Stream]:
        wanted = [stream for stream in self.discovered if self.settings.wants(stream.naming.name)]
        return [stream for stream in self.ordered if stream.reps] + wanted

    @property
    def not_asked_for(self) -> list[str]:
        names = dict.fromkeys(stream.naming.name for stream in self.discovered)
        return [name for name in names if not self.settings.wants(name)]

    @property
    def sureness(self) -> float:
        namings = [stream.naming for stream in [*self.ordered, *self.discovered] if len(stream.reps) > 1]
        return max((1 if naming.confidence is None else naming.confidence for naming in namings), default=0)

    def nearest_stream(self) -> Stream | None:
        """That of the user's order, or else of the library's samples for the exercise that fits best."""
        index = _index_for(self.poses, self.library, self.settings)
        if self.ordered or not index:
            return next(iter(self.ordered), None)
        samples = nearest_samples(self.series, index, [name for name in self.settings.exercises if name in index.names])
        return count_with(samples, self.series, memory=self.settings.smoothing)

    def measure_sets(self, stream: Stream) -> list[ExerciseSet]:
        """Split a stream's repetitions at the long rests, and measure each set."""
        name, order = stream.naming.name, stream.order
        # A way through three classes is no straight line, so it keeps the counter's times.
        winding = order and len(order.classes) > 2
        reps = stream.reps if winding else time_repetitions(self.series, stream.reps)
        firsts = [row for row, rep in enumerate(reps) if not row or rep.start - reps[row - 1].end > REST_SECONDS]
        exercise = self.library.exercises.get(name) if stream.samples else None
        checks = self.library.checks.get(name, ()) if stream.samples else ()
        joint = self.settings.joint or self.library.joint_of(name, order)
        sets = [
            measure_set(reps[first:last], stream.naming, self.series, self.poses, exercise, checks, joint)
            for first, last in zip(firsts, [*firsts[1:], len(reps)], strict=True)
        ]
        if self.settings.rough:
            return sets
        return [with_repetitions(found, found.reps) for found in sets]


def _index_for(poses: Poses, library: Library, settings: Settings) -> MovementIndex | None:
    """The library's movements, unless only holds or orders are asked for, or the body's proportions are lost."""
    wanted = settings.anything or any(map(settings.wants, library.exercises))
    return library.movements if wanted and not poses.unit_coordinates else None


def _outside(stream: Stream, taken: list[Rep]) -> Stream | None:
    """A moment belongs to one set. A stream that is mostly `taken` is lost altogether."""
    reps = [rep for rep in stream.reps if not any(rep.start < other.end and other.start < rep.end for other in taken)]
    return stream._replace(reps=reps) if 2 * len(reps) > len(stream.reps) else None
