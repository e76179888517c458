"""Fitting a new count to what a person has entered."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from posecls.core.results import with_repetitions
from posecls.log.corrections import shared_load
from posecls.log.entries import LoggedSet, Part


def carry_over(recorded: Sequence[Part], proposed: Sequence[Part]) -> tuple[list[Part], list[Part]]:
    """Return the recorded parts that go, and the proposed ones with their loads and notes.

    What was entered by hand stays. So does a part with a load or a note for which the new count has no place.
    """
    filmed = [part for part in recorded if not part.by_hand]
    heirs = [max(proposed, key=lambda new: _overlap(old, new), default=None) for old in filmed]
    heirs = [heir if heir and _overlap(old, heir) > 0 else None for old, heir in zip(filmed, heirs, strict=True)]
    taken = []
    for new in proposed:
        sources = [old for old, heir in zip(filmed, heirs, strict=True) if heir is new]
        # A set that the new count has cut in two gives its load to both.
        loads = sources or [old for old in filmed if _overlap(old, new) > (new.end - new.start) / 2]
        note = " ".join(old.note for old in sources if old.note)
        taken.append(replace(new, load_kg=shared_load(loads), note=note))
    gone = [old for old, heir in zip(filmed, heirs, strict=True) if heir or (old.load_kg is None and not old.note)]
    return gone, taken


def outside(parts: Sequence[Part], claimed: Sequence[Part]) -> list[Part]:
    """Leave out the repetitions and holds that fall within the `claimed` parts."""
    claimed = [part for part in claimed if not part.by_hand]
    kept: list[Part] = []
    for part in parts:
        if isinstance(part, LoggedSet):
            reps = tuple(rep for rep in part.reps if not any(old.start <= rep.turn <= old.end for old in claimed))
            if reps:
                kept.append(part if len(reps) == part.count else with_repetitions(part, reps))
        elif not any(_overlap(old, part) > 0 for old in claimed):
            kept.append(part)
    return kept


def _overlap(first: Part, second: Part) -> float:
    """Seconds that both cover. A lone added repetition has no length, so it gets a millisecond."""
    return min(first.end, second.end) - max(first.start, second.start) + (1e-3 if first.start == first.end else 0)
