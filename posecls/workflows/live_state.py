"""What a person is doing at this moment, for a display."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from posecls.classification.cleaning import distrust_outside
from posecls.core.poses import Poses
from posecls.core.skeleton import ANKLES, IN_VIEW, NOSE

FRAMING_SECONDS = 0.4  # a hint holds for all of this time, so that one bad frame gives none
NO_ONE = "Step into view."


@dataclass(frozen=True)
class LiveState:
    """What the counted person is doing now.

    Attributes:
        exercise: Of the set that is under way, if any.
        count: Its repetitions so far.
        phase: From 0 at its start pose to 1 at its turn.
        hold: The pose that is being held, once it has been for three seconds.
        hold_seconds: For how long.
        rest_seconds: Since the last repetition or hold ended.
        framing: What to change so that the whole body shows, if anything.
    """

    exercise: str | None = None
    count: int = 0
    phase: float | None = None
    hold: str | None = None
    hold_seconds: float | None = None
    rest_seconds: float | None = None
    framing: str | None = NO_ONE

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class LiveChange:
    """A set or a hold, by `kind`, `began` or else ended, as was noticed at `time` seconds.

    A set begins with its first repetition, and ends after 10 s without one, or when something else begins.
    """

    kind: Literal["set", "hold"]
    name: str
    began: bool
    time: float


def changes_between(before: LiveState, now: LiveState, time: float) -> list[LiveChange]:
    def activity(state: LiveState) -> LiveChange | None:
        if state.hold:
            return LiveChange("hold", state.hold, True, time)
        return LiveChange("set", state.exercise, True, time) if state.exercise else None

    earlier, current = activity(before), activity(now)
    if earlier == current and now.count >= before.count:
        return []
    return [change for change in (earlier and replace(earlier, began=False), current) if change]


def framing_hint(window: Poses, now: float) -> str | None:
    recent = window[(window.time > now - FRAMING_SECONDS) & window.found]
    if not len(recent):
        return NO_ONE
    seen = distrust_outside(recent).visibility.max(axis=0) >= IN_VIEW
    hidden = [part for part, joints in (("your head is", [NOSE]), ("your feet are", ANKLES)) if not seen[joints].any()]
    return f"Step back: {hidden[0]} out of view." if hidden else None
