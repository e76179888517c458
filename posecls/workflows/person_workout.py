"""One person's sets and holds, with the scores behind them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.labels import label_rows
from posecls.classification.sample_index import SampleIndex
from posecls.core.poses import Array, Poses
from posecls.core.results import ANY, UNKNOWN, ExerciseSet, FrameScores, Hold
from posecls.counting.any_movement import count_any
from posecls.counting.candidates import Candidate, find_candidates
from posecls.counting.holds import find_holds
from posecls.counting.membership import Group
from posecls.counting.phase import PhasedPoses
from posecls.counting.sets import REST_SECONDS, choose_sets
from posecls.counting.smoothing import VOTE_SECONDS, smooth
from posecls.form.repetitions import measure_set

HOLD_MERIT = 0.9  # the most that holding earns, less than one clean repetition: a bystander may sit still
MIN_REP_MERIT = 0.1
PROBE_ROWS = 12  # poses tried on their side before a whole recording is
AT_HOME_DISTANCE = 0.3  # poses this near the library are the right way up
TURNED_NEARER = 0.7  # turned poses must be this much nearer to the library
TURNED_MERIT = 1.5  # and their sets this much better, since most recordings are upright


@dataclass(frozen=True, eq=False)
class PersonWorkout:
    """`merit` grows with the exercise done, and with how sure it is."""

    sets: list[ExerciseSet]
    holds: list[Hold]
    merit: float
    scores: FrameScores


def find_known(poses: Poses, library: Sequence[SampleIndex], exercise: str | None) -> PersonWorkout:
    seen = clean(poses[poses.found])
    upright = _find(poses, seen, library, exercise)
    if turned := _turned_upright(seen, library[-1]):
        findings = _find(poses, turned, library, exercise)
        if findings.sets and findings.merit > TURNED_MERIT * (upright.merit + 1):
            return findings
    return upright


def all_candidates(scenes: Sequence[PhasedPoses], exercise: str | None) -> list[Candidate]:
    """From these views of one person, for the exercise named or else for all."""
    return [
        candidate
        for scene in scenes
        for known in scene.samples_index.exercises
        if exercise in (None, known.name)
        for candidate in find_candidates(scene, known)
    ]


def measure_group(group: Group) -> ExerciseSet:
    scene, exercise = group[0].scene, group[0].exercise
    swings, amounts = [one.swing for one in group], [one.amount for one in group]
    return measure_set(exercise.name, scene.poses, swings, amounts, scene.samples_index.working_joint(exercise))


def _find(poses: Poses, seen: Poses, library: Sequence[SampleIndex], exercise: str | None) -> PersonWorkout:
    scenes = [PhasedPoses(seen, samples_index) for samples_index in library]
    groups = choose_sets(all_candidates(scenes, exercise))
    sets = [measure_group(group) for group in groups]
    holds = find_holds(scenes, [one for one in sets if one.count > 1], int(seen.person[0]))
    holds = [hold for hold in holds if exercise in (None, hold.pose)]
    # Going into a held pose and out again is no repetition.
    sets = [
        one for one in sets if one.count > 1 or not any(hold.start <= one.reps[0].turn <= hold.end for hold in holds)
    ]
    merit = sum(max(one.fit, MIN_REP_MERIT) for group in groups for one in group)
    merit += HOLD_MERIT * sum(hold.end - hold.start for hold in holds) / max(poses.seconds, seen.time[-1], 1)
    return PersonWorkout(sets, holds, merit, _scores(poses, scenes, groups))


def _turned_upright(seen: Poses, samples_index: SampleIndex) -> Poses | None:
    """The poses turned, if they look filmed sideways or upside down with no note of it in the file."""
    if not samples_index.needs_legs:  # only the built-in exercises have enough poses to judge by
        return None

    def turned(poses: Poses, quarters: int) -> Poses:
        flat = (poses.points[:, :, 0] + 1j * poses.points[:, :, 1]) * 1j**quarters
        return replace(poses, points=np.stack([flat.real, flat.imag, poses.points[:, :, 2]], axis=2))

    probe = seen[np.linspace(0, len(seen) - 1, min(PROBE_ROWS, len(seen))).astype(int)]
    distances = [float(np.mean(PhasedPoses(probe, samples_index).nearest))]
    if distances[0] < AT_HOME_DISTANCE:
        return None
    distances += [float(np.mean(PhasedPoses(turned(probe, quarters), samples_index).nearest)) for quarters in (1, 2, 3)]
    return turned(seen, int(np.argmin(distances))) if min(distances) < TURNED_NEARER * distances[0] else None


def _scores(poses: Poses, scenes: Sequence[PhasedPoses], groups: Sequence[Group]) -> FrameScores:
    smoothed_votes = [smooth(scene.poses.time, scene.votes, VOTE_SECONDS) for scene in scenes]
    raw: dict[str, Array] = {}
    smoothed: dict[str, Array] = {}
    # The user's samples come first, so going backwards lets their names win.
    for scene, votes in zip(scenes[::-1], smoothed_votes[::-1], strict=True):
        raw |= zip(scene.samples_index.classes, scene.votes.T, strict=True)
        smoothed |= zip(scene.samples_index.classes, votes.T, strict=True)
        names = [exercise.name for exercise in scene.samples_index.exercises]
        raw |= zip(names, scene.raw_phases.T, strict=True)
        smoothed |= zip(names, scene.phases.T, strict=True)
    for scene, exercise, *_ in (group[0] for group in groups):
        raw[exercise.name], smoothed[exercise.name] = (
            scene.phase_of(exercise, raw=True),
            scene.phase_of(exercise),
        )
    return _on_every_row(poses, label_rows(scenes, smoothed_votes)[0], raw, smoothed)


def find_any(poses: Poses) -> PersonWorkout:
    seen = clean(poses[poses.found])
    raw, smoothed, swings = count_any(seen)
    pauses = [
        index
        for index in range(1, len(swings))
        if seen.time[swings[index].start] - seen.time[swings[index - 1].end] > REST_SECONDS
    ]
    sets = [
        measure_set(ANY, seen, part, [smoothed[swing.turn] - smoothed[swing.before] for swing in part])
        for first, last in zip([0, *pauses], [*pauses, len(swings)], strict=True)
        if (part := swings[first:last])
    ]
    low, extent = np.min(smoothed), np.ptp(smoothed) or 1.0
    scores = {ANY: (raw - low) / extent}, {ANY: (smoothed - low) / extent}
    return PersonWorkout(sets, [], len(swings), _on_every_row(poses, np.full(len(seen), UNKNOWN), *scores))


def _on_every_row(poses: Poses, labels: Array, raw: dict[str, Array], smoothed: dict[str, Array]) -> FrameScores:
    found = poses.found

    def spread(values: Array, missing: object = np.nan) -> Array:
        every = np.full(len(poses), missing, object if isinstance(missing, str) else float)
        every[found] = values
        return every

    spread_out = [{name: spread(values) for name, values in scores.items()} for scores in (raw, smoothed)]
    return FrameScores(poses, spread(labels, UNKNOWN), *spread_out)
