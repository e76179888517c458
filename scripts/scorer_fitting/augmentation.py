"""More examples than there are clips: excerpts of real sets, and generated motion for the rarer exercises."""

import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from labelled import Clip, projected

import posecls
from posecls.classification.cleaning import clean
from posecls.counting.smoothing import moving_mean
from posecls.figure.pose_file import read_pose_file
from posecls.figure.repetitions import SIDE_TO_SIDE, generate_repetitions
from posecls.figure.sample_sets import EVERYDAY_SET
from scorer_fitting.examples import Example, main_person


def with_repetitions(clip: Clip, poses: posecls.Poses, times: np.ndarray, *, in_pairs: bool = False) -> list[Example]:
    """With the swings nearest to these starts, turns and ends as its repetitions; nothing if one is missing."""
    if not (example := Example.of(clip._replace(counts=(len(times) * (1 + in_pairs),)), poses)):
        return []
    apart = np.abs(example.times - times[:, None]) @ (1, 2, 1) / (times[:, 2] - times[:, 0])[:, None]
    if (apart.min(axis=1) >= 1).any():
        return []
    example.true = np.where(apart < 1, apart - 0.15 * np.log(example.swings.weight), np.inf).argmin(axis=1)
    example.invented, example.in_pairs = True, in_pairs
    return [example]


def excerpts(example: Example) -> list[Example]:
    """One repetition, a few, and all, each a little faster or slower and noisier. Other views of a motion capture."""
    clip = example.clip
    rng = np.random.default_rng(zlib.crc32(clip.path.name.encode()))
    if clip.folder == "cmu":
        views = (projected(np.load(clip.path), float(clip.label("fps")), around) for around in rng.uniform(0, 360, 2))
        return [one for view in views for one in with_repetitions(clip, clean(view[view.found][::3]), np.zeros((0, 3)))]
    if clip.folder not in ("exercises", "workouts") or clip.kind in ("unlisted", "mixed"):
        return []
    poses, times, found = main_person(clip), example.times[example.true], []
    for count in (1, rng.integers(1, 4), len(times)) if len(times) else (0, 0):
        if count > len(times) or (example.in_pairs and count < 3):
            continue
        first = rng.integers(len(times) - count + 1)
        own, earlier, later = times[first : first + count], times[:first], times[first + count :]
        start, end = (own[0, 0], own[-1, 2]) if count else np.quantile(poses.time, (0.3, 0.7))
        start = rng.uniform(min(earlier[-1, 1:].mean(), start) if len(earlier) else -1, start)
        end = rng.uniform(end, max(later[0, :2].mean(), end) if len(later) else poses.time[-1] + 1)
        part, pace = poses[(start - 0.1 <= poses.time) & (poses.time <= end + 0.1)], np.exp(rng.normal(0, 0.15))
        if len(part) >= 5:
            noise = rng.normal(0, np.median(example.series.size) * rng.uniform(0, 0.015), part.points.shape)
            if rng.random() < 0.1:  # a camera in the hand
                sway = np.sin(part.time[:, None] * rng.uniform(1, 3.5, 2) + rng.uniform(0, 6, 2)) * rng.uniform(
                    0, 0.7, 2
                )
                noise[:, :, :2] += sway[:, None] * np.median(example.series.size)
            part = replace(part, time=part.time * pace, points=part.points + noise.astype(np.float32))
            found += with_repetitions(clip, part, own * pace, in_pairs=example.in_pairs)
    return found


def spliced(first: Example, second: Example) -> list[Example]:
    """A few repetitions of one exercise and, after a cut, a single one of another."""
    parts, times, now = [], [], 0.0
    for example, count in ((first, 4), (second, 1)):
        poses, own = main_person(example.clip), example.times[example.true][-count:]
        part = poses[(own[0, 0] - 0.25 <= poses.time) & (poses.time <= own[-1, 2] + 0.25)]
        shift, scale = now - part.time[0], 200 / np.median(example.series.size)
        parts.append(replace(part, time=part.time + shift, points=part.points * np.float32(scale), size=None))
        times.append(own + shift)
        now = parts[-1].time[-1] + 0.1
    notes = f"{first.clip.exercise} {len(times[0])}; {second.clip.exercise} 1"
    return with_repetitions(
        first.clip._replace(kind="mixed", row=(("notes", notes),)),
        posecls.Poses.concatenate(parts),
        np.concatenate(times),
    )


def generated(path: Path) -> list[Example]:
    """A few sets from a pose file, with the noise and the sparse frames of real tracking."""
    poses, everyday = read_pose_file(path), path.parent.name == EVERYDAY_SET
    if not poses.exercise:
        return []
    rng, groups, found = poses.random_source(), list(generate_repetitions(poses)), []
    for number in range(20 if everyday else 8):
        group = groups[rng.integers(len(groups))]
        person, in_pairs = rng.integers(len(group.points)), group.side == SIDE_TO_SIDE
        seconds = max(group.seconds[person], 0.45)
        rest = rng.choice([0, 0, 0.4]) * seconds * (not in_pairs)
        keys, times = [(0, 0), (rng.uniform(0.2, 2), 0)], []
        for _ in range(6 if everyday or in_pairs else rng.choice([1, 2, 3, 6])):
            now, lasts = keys[-1][0], seconds * rng.uniform(0.88, 1.12)
            keys += [(now + lasts / 2, rng.uniform(0.8, 1.05)), (now + lasts, 0), (now + lasts + rest + 1e-3, 0)]
            times.append(now + lasts * np.array([0.1, 0.5, 0.9]))
        moments, depths = np.array([*keys, (keys[-1][0] + rng.uniform(0.2, 2), 0)]).T
        time = np.arange(0, moments[-1], 1 / (rng.choice([7, 12, 30]) if seconds > 1 else 12))
        place = np.interp(time, moments, range(len(moments)))
        eased = np.floor(place) + (1 - np.cos(np.pi * (place % 1))) / 2
        depth = np.interp(eased, range(len(moments)), depths)[:, None, None]
        start, half, turn = group.points[person]
        points = start + depth * (turn - start) + 4 * depth * (1 - depth) * (half - (start + turn) / 2)
        jitter, drift, bias = rng.normal(0, rng.choice([0.005, 0.012, 0.025]), (3, *points.shape))
        points += jitter + 3 * moving_mean(drift, len(time) / moments[-1]) + 3 * bias[0]
        clip = Clip(
            Path("generated", path.name),
            poses.name,
            "negative" if everyday else "listed",
            (),
            f"generated {number}",
            (),
        )
        filmed = posecls.Poses.from_array(points * 150 + 400, time)
        found += with_repetitions(
            clip, filmed, np.zeros((0, 3)) if everyday else np.array(times), in_pairs=in_pairs and not everyday
        )
    return found
