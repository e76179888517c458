"""What a person is doing at this moment, for a display."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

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


def framing_hint(window: Poses, now: float) -> str | None:
    recent = window[(window.time > now - FRAMING_SECONDS) & window.found]
    if not len(recent):
        return NO_ONE
    seen = distrust_outside(recent).visibility.max(axis=0) >= IN_VIEW
    hidden = [part for part, joints in (("your head is", [NOSE]), ("your feet are", ANKLES)) if not seen[joints].any()]
    return f"Step back: {hidden[0]} out of view." if hidden else None
