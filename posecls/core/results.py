"""What posecls found in a recording or a photo."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from posecls.core.poses import Array, Poses

if TYPE_CHECKING:
    import pandas as pd

UNKNOWN = "unknown"
ANY = "any"
MIN_REST_SECONDS = 1.0
REP_COLUMNS = [
    *("exercise", "person", "set", "rep", "start", "turn", "end"),
    *("out_seconds", "back_seconds", "joint", "range_degrees", "shallow", "side"),
]


@dataclass(frozen=True)
class Rep:
    """Times are seconds from the first frame. `range_degrees` is how far the set's `joint` moved."""

    start: float
    turn: float
    end: float
    range_degrees: float | None = None
    shallow: bool = False
    side: str | None = None

    @property
    def out_seconds(self) -> float:
        return self.turn - self.start

    @property
    def back_seconds(self) -> float:
        return self.end - self.turn

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": round(self.start, 3),
            "turn": round(self.turn, 3),
            "end": round(self.end, 3),
            "side": self.side,
            "out_seconds": round(self.out_seconds, 3),
            "back_seconds": round(self.back_seconds, 3),
            "range_degrees": None if self.range_degrees is None else round(self.range_degrees),
            "shallow": self.shallow,
        }


@dataclass(frozen=True)
class ExerciseSet:
    """One person's repetitions of one exercise, with no long pause.

    Attributes:
        exercise: Its name, or "unknown" for a movement that clearly repeats and has no sure name.
        joint: The one whose range is measured.
        confidence: The chance, from 0 to 1, that `nearest` is right. None if you named the exercise.
        nearest: The exercise that fits best, which is the name unless that is "unknown".
    """

    exercise: str
    person: int
    reps: tuple[Rep, ...]
    joint: str | None = None
    confidence: float | None = None
    nearest: str | None = None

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

    def to_dict(self) -> dict[str, Any]:
        return {
            "exercise": self.exercise,
            **({"nearest": self.nearest} if self.exercise == UNKNOWN else {}),
            "confidence": None if self.confidence is None else round(self.confidence, 2),
            "person": self.person,
            "start": round(self.start, 3),
            "end": round(self.end, 3),
            "count": self.count,
            "joint": self.joint,
            "reps": [rep.to_dict() for rep in self.reps],
        }


@dataclass(frozen=True)
class Hold:
    """A pose that one person kept from `start` to `end`, in seconds."""

    pose: str
    person: int
    start: float
    end: float

    @property
    def name(self) -> str:
        return self.pose

    def to_dict(self) -> dict[str, Any]:
        return {
            "pose": self.pose,
            "person": self.person,
            "start": round(self.start, 3),
            "end": round(self.end, 3),
        }


@dataclass(frozen=True, eq=False)
class FrameScores:
    """One person's poses, labels and scores, a row a frame. Scores are NaN where there is no pose.

    `raw` and `smoothed` map a class to its share of the vote, and each exercise that was counted to its phase:
    0 at the start pose, 1 at the turn, NaN away from its sets.
    """

    poses: Poses
    labels: Array
    raw: dict[str, Array]
    smoothed: dict[str, Array]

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

    @property
    def count(self) -> int:
        return sum(one.count for one in self.sets)

    def rests(self) -> list[tuple[int, float, float]]:
        """Person, start and end of each pause between one set or hold and that person's next."""
        parts: list[ExerciseSet | Hold] = [*self.sets, *self.holds]
        parts.sort(key=lambda part: (part.person, part.start))
        pairs = pairwise(parts)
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
            for set_number, one in enumerate(self.sets, 1)
            for number, rep in enumerate(one.reps, 1)
        )
        return [[row[column] for column in REP_COLUMNS] for row in rows]


@dataclass(frozen=True)
class PhotoLabel:
    """`pose` is a class, or "unknown". `confidence` is its share of the vote. `advice` says why it is unknown."""

    input: str
    pose: str
    confidence: float
    advice: str | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "input": self.input,
            "pose": self.pose,
            "confidence": round(self.confidence, 3),
            "advice": self.advice,
        }

    def to_dataframe(self) -> pd.DataFrame:
        import pandas as pd

        return pd.DataFrame([self.to_dict()])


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
