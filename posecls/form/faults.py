"""Judging repetitions and holds by the checks in their exercise's file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from posecls.core.checks import MEASURES, SHALLOW_FOR_THE_SET, Check
from posecls.core.poses import Array, Poses
from posecls.core.results import Fault, Hold
from posecls.form.filmed import END, MEDIAN, START, TURN, Filmed, limbs_at, ranked
from posecls.form.measures import MEASURERS

MIN_FAULTY_SHARE = 0.3  # of a hold; less is getting into it, or a wobble


def check_reps(
    filmed: Sequence[Filmed], depths: Array, checks: Sequence[Check], *, up_first: bool
) -> tuple[list[tuple[Fault, ...]], list[Check]]:
    """Each repetition's faults, and the checks that the view does not allow."""
    if all(check.fault != SHALLOW_FOR_THE_SET.fault for check in checks):
        checks = [*checks, SHALLOW_FOR_THE_SET]
    faults: list[list[Fault]] = [[] for _ in filmed]
    unchecked = []
    for check in checks:
        readings = [_reading(check, one, depth, up_first) for one, depth in zip(filmed, depths, strict=True)]
        # A check that most repetitions hide is left out for all: the few that seem to show are the doubtful ones.
        if np.isnan([value for value, _ in readings]).mean() > 0.5:
            unchecked.append(check)
            continue
        for found, (value, time) in zip(faults, readings, strict=True):
            found += [_fault(check, value, time)] if _fails(check, value) else []
    return list(map(tuple, faults)), unchecked


def check_hold(hold: Hold, poses: Poses, checks: Sequence[Check]) -> Hold:
    """The hold with its faults, each with its share of the time in which it could be checked."""
    time = np.linspace(hold.start, hold.end, 200)
    limbs, faults, unchecked = limbs_at(poses, time), [], []
    for check in (check for check in checks if check.measure in MEASURERS):
        values = MEASURERS[check.measure](limbs)
        failing = np.flatnonzero(_fails(check, values))
        if np.isfinite(values).mean() < MIN_FAULTY_SHARE:
            unchecked.append(check.fault)
        elif (share := len(failing) / np.isfinite(values).sum()) >= MIN_FAULTY_SHARE:
            worst = float(time[failing[(check.sign * values[failing]).argmax()]])
            faults.append(_fault(check, float(np.median(values[failing])), worst, float(share)))
    return replace(hold, faults=tuple(faults), unchecked=tuple(unchecked))


def _reading(check: Check, filmed: Filmed, depth: float, up_first: bool) -> tuple[float, float]:
    """The value and its moment. Of the two visits to the start, the better one counts."""
    if check.measure not in MEASURERS:
        return depth, float(filmed.time[TURN][MEDIAN])
    badness = check.sign * MEASURERS[check.measure](filmed.limbs)
    if check.at == "any":
        worst = np.argsort(-badness)[MEDIAN]
        return float(check.sign * ranked(badness)), float(filmed.time[worst])
    parts = [TURN] if (check.at == "up") != up_first else [START, END]
    best = min(parts, key=lambda part: float(np.nan_to_num(ranked(badness[part]), nan=np.inf)))
    return float(check.sign * ranked(badness[best])), float(filmed.time[best][MEDIAN])


def _fails(check: Check, values: Array | float) -> Array:
    return np.asarray(check.sign * (values - check.limit) > 0)


def _fault(check: Check, value: float, time: float, share: float | None = None) -> Fault:
    return Fault(check.fault, float(value), MEASURES[check.measure], check.limit, time, check.cue, share)
