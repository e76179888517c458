"""Finding the frames of a video that a set of samples most lacks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.library import load_library
from posecls.classification.neighbours import distances_between
from posecls.classification.sample_index import SampleIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.cores import usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.people import choose_people, one_person
from posecls.core.poses import Array, Poses
from posecls.core.types import PathLike, Progress
from posecls.estimation.reader import PoseReader
from posecls.figure.sample_sets import Sources
from posecls.io.cache import file_digest
from posecls.io.inputs import expand_paths, kind_of
from posecls.io.writing import written_whole
from posecls.media.tone_mapping import tone_mapped
from posecls.media.video import Video

MOST_FRAMES = 24  # from each video
SAME_POSE = 0.15  # a frame this near a sample, or an earlier pick, adds nothing
SPLIT_WEIGHT = 0.3  # what a wholly split vote is worth, in distance
PASSING_SHARE = 0.5  # of the frames, the fastest, are on the way between poses and belong to no class


@dataclass(frozen=True)
class Suggestion:
    """A saved frame: its `time` in seconds, its likely class, and its `distance` from the nearest sample."""

    path: Path
    video: Path
    time: float
    pose: str
    distance: float


def suggest(
    videos: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    samples: Sources = None,
    person: int | None = None,
    jobs: int | None = None,
    cache: bool = True,
    progress: Progress | None = None,
) -> list[Suggestion]:
    """Save the frames that are most worth adding to your photos, in a folder per likely class.

    Args:
        videos: Videos, or folders of them.
        output: The folder to save in. No file in it is replaced.
        samples: Your own samples; by default `./pose_samples`.
        person: A person's number; by default the one who moves most.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
        progress: Called with the seconds of a video done, and its seconds in all.
    """
    reader, person = PoseReader(jobs=jobs, cache=cache), one_person(person)
    with as_input_error():
        own = [index for index in load_library(samples).poses if index.own]
        if not own:
            raise InputError("there are no samples of your own to add to: run bootstrap, or give `samples=PATH`")
        paths = expand_paths(videos)
        if others := [path for path in paths if kind_of(path) != "video"]:
            raise InputError(f"{others[0]} is not a video, and has no frames to save")
        index = max(own, key=lambda rival: len(rival.samples))
        suggestions: list[Suggestion] = []
        for path in paths:
            poses = choose_people(path, reader.read(path, progress)[1], person)
            if not poses.found.any():
                raise InputError(f"{path}: no person was found")
            suggestions += _save_frames(path, clean(poses[poses.found]), index, Path(output), usable_cores(jobs))
        return suggestions


def most_lacking(scored: ScoredPoses, most: int = MOST_FRAMES) -> list[int]:
    """Pick rows that are far from every sample or split the vote, the best first, and no two alike."""
    features, nearest = scored.features, scored.nearest_samples(1)[1][:, 0]
    doubt = np.where(_is_passing(scored), -np.inf, SPLIT_WEIGHT * (1 - scored.votes.max(axis=1)))
    picks: list[int] = []
    while len(picks) < most and (worth := nearest + doubt).max() >= SAME_POSE:
        picks.append(int(worth.argmax()))
        apart = distances_between(features, features.vectors[picks[-1:]])[:, 0]
        nearest, doubt = np.minimum(nearest, apart), np.where(apart < SAME_POSE, -np.inf, doubt)
    return picks


def _is_passing(scored: ScoredPoses) -> Array:
    time, trust = scored.poses.time, scored.features.trust
    before, after = (np.clip(np.arange(len(time)) + step, 0, len(time) - 1) for step in (-1, 1))
    speed = scored.change(before, after, trust) / np.maximum(time[after] - time[before], 1e-3)
    return np.asarray(speed > np.quantile(speed, 1 - PASSING_SHARE))


def _save_frames(path: Path, poses: Poses, index: SampleIndex, output: Path, cores: int) -> Iterator[Suggestion]:
    scored = ScoredPoses(poses, index)
    rows, name = sorted(most_lacking(scored)), f"{path.stem}-{file_digest(path)[:6]}"
    distances = scored.nearest_samples(1)[1][:, 0]
    with Video.open(path, cores) as video:
        pictures = video.pictures_at(poses.time[rows].tolist(), seek=video.has_true_timestamps(poses.seconds))
        for row, picture in zip(rows, pictures, strict=True):
            pose = index.classes[scored.votes[row].argmax()]
            # Names like this keep a video's frames in one fold of `evaluate`.
            target = output / re.sub(r"\W", "_", pose) / f"frame__{name}__{poses.frame[row]:07d}.jpg"
            if not target.exists():
                pixels = tone_mapped(picture.resized(picture.size), video.transfer)
                with written_whole(target) as scratch:
                    scratch.write_bytes(cv2.imencode(".jpg", pixels[:, :, ::-1])[1].tobytes())
            yield Suggestion(target, path, float(poses.time[row]), pose, float(distances[row]))
