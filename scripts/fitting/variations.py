"""More recordings than there are clips: excerpts of them, at other paces, from other cameras, and joined."""

from dataclasses import replace

import numpy as np
from replays import at_times, between, size_of, uneven_clock, with_pauses

from fitting.recordings import Recording, alternates
from posecls import Poses
from posecls.core.skeleton import FROM_COCO_17, HIPS, JOINTS, OTHER_SIDE

MAX_SECONDS = 30.0
MAX_REPETITIONS = 16
FROM_THE_TURN_SHARE = 0.1
WHOLE_SHARE = 0.75  # of the time of each way, from which a repetition that is cut short still counts


def vary(recording: Recording, rng: np.random.Generator) -> Recording:
    if rng.random() < FROM_THE_TURN_SHARE:
        recording = _from_the_turn(recording, rng)
    recording = excerpt(recording, rng, whole=rng.random() < 0.5)
    return _refilm(_change_pace(recording, rng), rng)


def excerpt(recording: Recording, rng: np.random.Generator, *, whole: bool, most: int = 6) -> Recording:
    """Cut out up to `most` repetitions. One end may fall within a repetition, as it does while counting live."""
    poses, times = recording.poses, recording.times
    first, last = poses.time[[0, -1]]
    if len(times):
        count = min(len(times), MAX_REPETITIONS) if whole else rng.integers(1, min(len(times), most) + 1)
        skipped = rng.integers(len(times) - count + 1)
        own, earlier, later = times[skipped : skipped + count], times[:skipped], times[skipped + count :]
        loose_end = rng.choice(["start", "end", "end", "neither"])
        if len(earlier):
            first = rng.uniform(*sorted([earlier[-1, 0 if loose_end == "start" else 2], own[0, 0]]))
        elif not whole:
            first = rng.uniform(min(first, own[0, 0]), own[0, 0])
        if len(later):
            last = rng.uniform(*sorted([own[-1, 2], later[0, 2 if loose_end == "end" else 0]]))
        elif not whole:
            last = rng.uniform(own[-1, 2], max(last, own[-1, 2]))
        first, last = max(first, own[0, 0] - MAX_SECONDS / 2), min(last, own[-1, 2] + MAX_SECONDS / 2)
    else:
        length = min(last - first, MAX_SECONDS) * (1 if whole else rng.uniform(0.3, 1))
        first = rng.uniform(first, max(last - length, first))
        last = first + length
    start, turn, end = times.T
    kept = (first <= turn - WHOLE_SHARE * (turn - start)) & (turn + WHOLE_SHARE * (end - turn) <= last)
    rows = (first - 0.05 <= poses.time) & (poses.time <= last + 0.05)
    if rows.sum() < 4:
        return recording
    return replace(recording, poses=poses[rows], times=times[kept], names=recording.names[kept])


def splice(first: Recording, second: Recording, rng: np.random.Generator) -> Recording:
    """Follow one recording with another, after a cut or a quick change of posture."""
    ours, theirs = first.poses, second.poses
    scale = size_of(ours) / size_of(theirs) * rng.uniform(0.8, 1.25)
    our_place, their_place = (np.nan_to_num(poses.points[:, HIPS]).mean(axis=(0, 1)) for poses in (ours, theirs))
    points = (theirs.points - their_place) * scale + our_place
    delay = ours.time[-1] - theirs.time[0] + rng.choice([0.1, 0.1, 1.2])
    poses = Poses.concatenate([ours, replace(theirs, points=points.astype(np.float32), time=theirs.time + delay)])
    times, names = np.concatenate([first.times, second.times + delay]), np.append(first.names, second.names)
    return replace(first, poses=poses, times=times, names=names, complete=first.complete and second.complete)


def _from_the_turn(recording: Recording, rng: np.random.Generator) -> Recording:
    """Cut a set so that it begins and ends at its turn, from which people then count it."""
    times, names = recording.times, recording.names
    if len(times) < 3 or len(set(names)) > 1 or alternates(names[0]) or not recording.complete:
        return recording
    first = rng.integers(len(times) - 2)
    times = times[first : first + rng.integers(3, 6)]
    start, turn, end = times.T
    if (start[1:] - end[:-1] > 0.5 * (end - start)[1:]).any():
        return recording
    poses = recording.poses[(turn[0] - 0.05 <= recording.poses.time) & (recording.poses.time <= turn[-1] + 0.05)]
    backwards = np.column_stack([turn[:-1], between(times), turn[1:]])
    return (
        replace(recording, poses=poses, times=backwards, names=names[: len(backwards)]) if len(poses) > 3 else recording
    )


def _change_pace(recording: Recording, rng: np.random.Generator) -> Recording:
    poses, times = recording.poses, recording.times
    changes = between(times)
    stretches = np.exp(rng.normal(0, 0.2) + rng.normal(0, rng.choice([0, 0, 0.35]), len(changes) + 1))
    if (np.diff(changes) > 0).all():
        times = uneven_clock(times, changes, stretches)
        poses = replace(poses, time=uneven_clock(poses.time, changes, stretches))
    where = rng.choice(["nowhere", "between", "around", "turn"], p=[0.5, 0.25, 0.15, 0.1])
    if where == "nowhere":
        return replace(recording, poses=poses, times=times)
    ends = poses.time[[0, -1]] + (1e-3, -1e-3)
    moments = np.sort(
        {"between": between(times), "around": np.append(between(times), ends), "turn": times[:, 1]}[where]
    )
    longest = rng.choice([1, 4] if where == "turn" else [1, 3, 6, 15])
    seconds = longest * rng.uniform(rng.choice([0, 1]), 1, len(moments))
    poses = with_pauses(poses, moments, seconds, rng, restlessness=rng.uniform(0, 2))
    delays = np.append(0, np.cumsum(seconds))
    # A turn stays in the middle of its pause, and the ends stay with the movement.
    before, after = (delays[np.searchsorted(moments, times, side)] for side in ("left", "right"))
    return replace(
        recording, poses=poses, times=times + np.column_stack([after[:, 0], (before + after)[:, 1] / 2, before[:, 2]])
    )


def _refilm(recording: Recording, rng: np.random.Generator) -> Recording:
    poses = recording.poses
    if rng.random() < 0.3:
        time = np.arange(poses.time[0], poses.time[-1], 1 / rng.uniform(7, 30))
        poses = at_times(poses, time) if len(time) > 3 else poses
    size = size_of(poses)
    points, visibility = poses.points.astype(float), poses.visibility
    points += rng.normal(0, size * rng.choice([0, 0.005, 0.015]), points.shape)
    if rng.random() < 0.08:  # a camera in the hand
        sway = np.sin(poses.time[:, None] * rng.uniform(0.5, 3.5, 2) + rng.uniform(0, 6, 2)) * rng.uniform(0, 0.8, 2)
        points[:, :, :2] += sway[:, None] * size
    flat = (points[:, :, 0] * np.exp(rng.normal(0, 0.08)) + 1j * points[:, :, 1]) * np.exp(1j * rng.normal(0, 0.08))
    points[:, :, 0], points[:, :, 1] = flat.real, flat.imag
    if rng.random() < 0.5:
        points, visibility = points[:, OTHER_SIDE] * (-1, 1, 1), visibility[:, OTHER_SIDE]
    if rng.random() < 0.08:
        points[:, :, 2] = points[:, np.setdiff1d(range(len(JOINTS)), list(FROM_COCO_17.values()))] = np.nan
    if rng.random() < 0.08:
        visibility = np.ones_like(visibility)
    return replace(recording, poses=replace(poses, points=points.astype(np.float32), visibility=visibility))


def lose_proportions(recording: Recording) -> Recording:
    """Scale each frame to run from 0 to 1 on each axis, as some tools store landmarks."""
    poses = recording.poses
    low, high = (extreme.reduce(poses.points, axis=1, keepdims=True) for extreme in (np.fmin, np.fmax))
    points = (poses.points - low) / (high - low + 1e-6)
    poses = replace(poses, points=points, visibility=np.ones_like(poses.visibility), size=None, unit_coordinates=True)
    return replace(recording, poses=poses)
