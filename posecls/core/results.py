"""What posecls found in a recording or a photo."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, Any, TypeVar

from posecls.core.poses import Array, Poses

if TYPE_CHECKING:
    import pandas as pd

    from posecls.core.neighbourhood import Neighbourhood

UNKNOWN = "unknown"
ANY = "any"
MIN_REST_SECONDS = 1.0
REP_COLUMNS = [
    *("exercise", "person", "set", "rep", "start", "turn", "end", "out_seconds", "back_seconds"),
    *(
        "joint",
        "range_degrees",
        "shallow",
        "side",
        "turn_seconds",
        "start_degrees",
        "turn_degrees",
        "faults",
        "unchecked",
        "left_range_degrees",
        "right_range_degrees",
    ),
]


def _rounded(value: float | None, digits: int | None = None) -> float | None:
    return None if value is None else round(value, digits)


@dataclass(frozen=True)
class Fault:
    """A check that failed.

    Attributes:
        name: Such as "shallow" or "hips_sag".
        value: What was measured, in `unit`.
        limit: The most, or the least, that the exercise's file allows.
        time: The moment, in seconds; in a hold, the worst one.
        cue: What to do about it, in a line.
        share: In a hold, the share of the time for which it lasted.
    """

    name: str
    value: float
    unit: str
    limit: float
    time: float
    cue: str
    share: float | None = None

    def to_dict(self) -> dict[str, Any]:
        rounded = {"value": round(self.value, 2), "time": round(self.time, 3), "share": _rounded(self.share, 2)}
        return vars(self) | rounded


def _fault_keys(faults: tuple[Fault, ...]) -> dict[str, Any]:
    return {"faults": [one.name for one in faults], "fault_details": [one.to_dict() for one in faults]}


@dataclass(frozen=True)
class Rep:
    """One repetition. Times are seconds from the first frame.

    Attributes:
        start: When the body leaves the start pose.
        turn: When it arrives at the turn.
        end: When it is back.
        turn_seconds: The pause at the turn. This and the other lengths of time are real seconds, even in slow motion.
        start_degrees: The inner angle of the set's `joint` at the start; None where the view does not show it.
        turn_degrees: That angle at the turn.
        side: "left" or "right", if one side works or leads and that can be seen.
        left_range_degrees: The left joint's range, where both sides face the camera.
        right_range_degrees: The right one's.
        slowdown: How many times slower than life the recording plays.
    """

    start: float
    turn: float
    end: float
    turn_seconds: float = 0.0
    start_degrees: float | None = None
    turn_degrees: float | None = None
    side: str | None = None
    faults: tuple[Fault, ...] = ()
    left_range_degrees: float | None = None
    right_range_degrees: float | None = None
    slowdown: float = 1.0

    @property
    def seconds(self) -> float:
        """From leaving the start pose to being back."""
        return (self.end - self.start) / self.slowdown

    @property
    def departure(self) -> float:
        """When it leaves the turn."""
        return self.turn + self.turn_seconds * self.slowdown

    @property
    def out_seconds(self) -> float:
        """Spent moving to the turn."""
        return (self.turn - self.start) / self.slowdown

    @property
    def back_seconds(self) -> float:
        """Spent moving back."""
        return (self.end - self.turn) / self.slowdown - self.turn_seconds

    @property
    def range_degrees(self) -> float | None:
        """Between the two angles."""
        return (
            None
            if self.start_degrees is None or self.turn_degrees is None
            else abs(self.turn_degrees - self.start_degrees)
        )

    @property
    def shallow(self) -> bool:
        """Whether that is among its faults."""
        return any(fault.name == "shallow" for fault in self.faults)

    def to_dict(self) -> dict[str, Any]:
        times = {
            name: round(getattr(self, name), 3)
            for name in ("start", "turn", "end", "out_seconds", "turn_seconds", "back_seconds")
        }
        angles = {name: _rounded(getattr(self, name)) for name in ("start_degrees", "turn_degrees", "range_degrees")}
        angles |= {name: _rounded(getattr(self, name)) for name in ("left_range_degrees", "right_range_degrees")}
        judged = _fault_keys(self.faults) | {"shallow": self.shallow}
        return times | {"slowdown": self.slowdown, "side": self.side} | angles | judged


@dataclass(frozen=True)
class ExerciseSet:
    """One person's repetitions of one exercise, with no long pause.

    Attributes:
        exercise: Its name, or "unknown" for a movement that clearly repeats and has no sure name.
        joint: The one whose range is measured, which is always the same for an exercise. A shrug has none.
        confidence: The chance, from 0 to 1, that `nearest` is right. None if you named the exercise.
        nearest: The exercise that fits best, which is the name unless that is "unknown".
        unchecked: The faults that the exercise has and this view cannot show.
        view_advice: From where to film, if an angle or a fault could not be seen.
        words: For the way out and the way back, such as "down" and "up".
        speed_loss: The share by which the last repetition was lifted more slowly than the fastest.
        left_minus_right_degrees: In the range, where both sides show.
    """

    exercise: str
    person: int
    reps: tuple[Rep, ...]
    joint: str | None = None
    confidence: float | None = None
    nearest: str | None = None
    unchecked: tuple[str, ...] = ()
    view_advice: str | None = None
    words: tuple[str, str] = ("out", "back")
    speed_loss: float | None = None
    left_minus_right_degrees: float | None = None

    @property
    def name(self) -> str:
        return self.exercise

    @property
    def start(self) -> float:
        return self.reps[0].start

    @property
    def end(self) -> float:
        return self.reps[-1].end

    @property
    def count(self) -> int:
        return len(self.reps)

    @property
    def tension_seconds(self) -> float:
        """Time under tension: all of it away from the start pose."""
        return sum(rep.seconds for rep in self.reps)

    def mean(self, name: str) -> float | None:
        """Of the repetitions' attribute of that `name`, such as "out_seconds", over those that have it."""
        known = [value for rep in self.reps if (value := getattr(rep, name)) is not None]
        return sum(known) / len(known) if known else None

    def to_dict(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            **({"nearest": self.nearest} if self.exercise == UNKNOWN else {}),
            "confidence": _rounded(self.confidence, 2),
            "person": self.person,
            "start": round(self.start, 3),
            "end": round(self.end, 3),
            "count": self.count,
            "joint": self.joint,
            "words": list(self.words),
            **{
                f"mean_{name}": _rounded(self.mean(name), 3) for name in ("out_seconds", "turn_seconds", "back_seconds")
            },
            "mean_range_degrees": _rounded(self.mean("range_degrees")),
            "tension_seconds": round(self.tension_seconds, 3),
            "speed_loss": _rounded(self.speed_loss, 2),
            "left_minus_right_degrees": _rounded(self.left_minus_right_degrees),
            "unchecked": list(self.unchecked),
            "view_advice": self.view_advice,
            "reps": [rep.to_dict() for rep in self.reps],
        }


AnySet = TypeVar("AnySet", bound=ExerciseSet)


def with_repetitions(exercise_set: AnySet, reps: tuple[Rep, ...]) -> AnySet:
    """Give a set these repetitions, and drop the figures that compare its repetitions with each other."""
    return replace(exercise_set, reps=reps, speed_loss=None, left_minus_right_degrees=None)


@dataclass(frozen=True)
class Hold:
    """A pose that one person kept from `start` to `end`, in seconds. `faults` and `unchecked` are as for a set."""

    pose: str
    person: int
    start: float
    end: float
    faults: tuple[Fault, ...] = ()
    unchecked: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.pose

    def to_dict(self) -> dict[str, Any]:
        head = {"pose": self.pose, "person": self.person, "start": round(self.start, 3), "end": round(self.end, 3)}
        return head | _fault_keys(self.faults) | {"unchecked": list(self.unchecked)}


@dataclass(frozen=True)
class Stretch:
    """From `start` to `end`, in seconds, one person's smoothed label was the class `pose`."""

    pose: str
    person: int
    start: float
    end: float

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"start": round(self.start, 3), "end": round(self.end, 3)}


@dataclass(frozen=True, eq=False)
class FrameScores:
    """One person's poses, labels and scores, a row a frame. Scores are NaN where there is no pose.

    Attributes:
        raw: Each class's share of the vote; and each of the `streams`' phase, 0 at its start pose and 1 at its turn.
        smoothed: The same after the EMA. A stream's is what the counter was fed. It is NaN in the part of the
            recording that belongs to another, and where the pose is far from all of its samples.
        streams: The exercises that were counted, or else the nearest one.
        thresholds: The counter's: the phase at which the turn is entered, and that at which the body is back.
        neighbourhood: The nearest of your own samples, if you have any.
    """

    poses: Poses
    labels: Array
    raw: dict[str, Array]
    smoothed: dict[str, Array]
    streams: tuple[str, ...]
    thresholds: tuple[float, float]
    neighbourhood: Neighbourhood | None = None

    @property
    def person(self) -> int:
        return int(self.poses.person[0])


@dataclass(frozen=True)
class Workout:
    """What was counted in a video or landmark file.

    Attributes:
        input: The file's name as it was given.
        seconds: The recording's length.
        sets: In time order.
        holds: In time order.
        advice: Why there are no sets or holds, if so, and what to try.
        cut_off: Whether the recording ends before it should.
        people: The numbers of everyone who was seen.
        warnings: Whatever makes the result doubtful or partial.
        frames: The poses and scores of each person who was counted.
        timeline: The stretches of the label among your own classes, or among `stances` or `expressive`.
    """

    input: str
    seconds: float
    sets: tuple[ExerciseSet, ...]
    holds: tuple[Hold, ...]
    advice: str | None = None
    cut_off: bool = False
    people: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()
    frames: tuple[FrameScores, ...] = field(default=(), repr=False, compare=False)
    timeline: tuple[Stretch, ...] = ()

    @property
    def count(self) -> int:
        return sum(one.count for one in self.sets)

    def parts(self) -> list[ExerciseSet | Hold]:
        """Sets and holds, in time order."""
        parts: list[ExerciseSet | Hold] = [*self.sets, *self.holds]
        return sorted(parts, key=lambda part: part.start)

    def rests(self) -> list[tuple[int, float, float]]:
        """Person, start and end of each pause between one set or hold and that person's next."""
        pairs = pairwise(sorted(self.parts(), key=lambda part: part.person))
        return [
            (a.person, a.end, b.start) for a, b in pairs if a.person == b.person and b.start - a.end >= MIN_REST_SECONDS
        ]

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "input": self.input,
            "seconds": round(self.seconds, 3),
            "count": self.count,
            "sets": [one.to_dict() for one in self.sets],
            "holds": [hold.to_dict() for hold in self.holds],
            "rests": [{"person": who, "start": round(a, 3), "end": round(b, 3)} for who, a, b in self.rests()],
            "timeline": [stretch.to_dict() for stretch in self.timeline],
            "people": list(self.people),
            "cut_off": self.cut_off,
            "advice": self.advice,
            "warnings": list(self.warnings),
        }

    def to_dataframe(self) -> pd.DataFrame:
        """One row per repetition."""
        import pandas as pd

        return pd.DataFrame(self.rep_rows(), columns=REP_COLUMNS)

    def rep_rows(self) -> list[list[Any]]:
        """One row per repetition, with the cells of `REP_COLUMNS`."""
        rows = (
            {"exercise": one.exercise, "person": one.person, "joint": one.joint, "set": set_number, "rep": number}
            | rep.to_dict()
            | {"faults": " ".join(fault.name for fault in rep.faults), "unchecked": " ".join(one.unchecked)}
            for set_number, one in enumerate(self.sets, 1)
            for number, rep in enumerate(one.reps, 1)
        )
        return [[row[column] for column in REP_COLUMNS] for row in rows]


@dataclass(frozen=True)
class NearSample:
    """A sample's `name` and class. A `distance` of 0.1 is the same pose but for noise, and 0.5 is another pose."""

    name: str
    pose: str
    distance: float

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"distance": round(self.distance, 3)}


@dataclass(frozen=True)
class PhotoLabel:
    """`pose` is a class, or "unknown". `confidence` is its share of the vote. `advice` says why it is unknown.

    `nearest` has the samples that are most like the photo.
    """

    input: str
    pose: str
    confidence: float
    advice: str | None = None
    nearest: tuple[NearSample, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "pose": self.pose,
            "confidence": round(self.confidence, 3),
            "advice": self.advice,
            "nearest": [sample.to_dict() for sample in self.nearest],
        }

    def to_dataframe(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame([self.to_dict()]).drop(columns="nearest")


@dataclass(frozen=True)
class LandmarkFile:
    """What `posecls landmarks` wrote for one input."""

    input: str
    output: str
    frames: int
    with_pose: int
    people: int
    cut_off: bool
    warnings: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"warnings": list(self.warnings)}
