"""Counting slow motion at the speed of life, and giving its moments back on the file's clock."""

from __future__ import annotations

from dataclasses import replace

from posecls.core.poses import Poses
from posecls.core.results import Fault, FrameScores, Rep
from posecls.workflows.person_workout import PersonWorkout


def at_life_speed(poses: Poses) -> Poses:
    return replace(poses, time=poses.time / poses.slowdown)


def on_the_files_clock(workout: PersonWorkout, slowdown: float) -> PersonWorkout:
    if slowdown == 1:
        return workout
    sets = [replace(found, reps=tuple(_slow_rep(rep, slowdown) for rep in found.reps)) for found in workout.sets]
    holds = [
        replace(hold, start=slowdown * hold.start, end=slowdown * hold.end, faults=_slow_faults(hold.faults, slowdown))
        for hold in workout.holds
    ]
    timeline = [replace(part, start=slowdown * part.start, end=slowdown * part.end) for part in workout.timeline]
    return PersonWorkout(sets, holds, timeline, _slow_scores(workout.scores, slowdown), workout.advice)


def _slow_rep(rep: Rep, slowdown: float) -> Rep:
    start, turn, end = (slowdown * moment for moment in (rep.start, rep.turn, rep.end))
    return replace(rep, start=start, turn=turn, end=end, slowdown=slowdown, faults=_slow_faults(rep.faults, slowdown))


def _slow_faults(faults: tuple[Fault, ...], slowdown: float) -> tuple[Fault, ...]:
    return tuple(replace(fault, time=slowdown * fault.time) for fault in faults)


def _slow_scores(scores: FrameScores, slowdown: float) -> FrameScores:
    near = scores.neighbourhood and replace(scores.neighbourhood, time=slowdown * scores.neighbourhood.time)
    return replace(scores, poses=replace(scores.poses, time=slowdown * scores.poses.time), neighbourhood=near)
