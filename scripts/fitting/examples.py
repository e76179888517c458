"""The judge's examples: variations of labelled and generated recordings, as swings with their truth."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fitting.invented import invent_exercises
from fitting.movements import UNLISTED_FILE
from fitting.recordings import Recording, is_listed, truth_of
from fitting.scenes import aimless_scene, exercise_scene
from fitting.variations import excerpt, lose_proportions, splice, vary
from posecls.classification.prebuilt import built_in_files
from posecls.counting.evidence import Candidates
from posecls.counting.series import Series
from posecls.figure.key_poses import KeyPoses
from posecls.figure.pose_file import read_pose_file

VARIATIONS = {"exercises": 24, "workouts": 20, "titled": 7, "repcount_sets": 10, "cmu": 5}  # of each recording
SPEAKER_VARIATIONS = 6
LONG_SET = 12  # repetitions; such clips are few, so they are varied twice as often
SCENES_PER_EXERCISE, UNLISTED_SCENES, INVENTED_SCENES, AIMLESS_SCENES = 70, 200, 400, 400
SPLICED_SHARE, ANY_SHARE = 0.15, 0.25


class Example(NamedTuple):
    """`repetitions` is how many each swing is. `anything` is whether the user asked for whatever repeats."""

    candidates: Candidates
    repetitions: np.ndarray
    complete: bool
    anything: bool
    proportions: bool
    source: str
    folder: str


def real_examples(recording: Recording, companions: Sequence[Recording], seed: int) -> list[Example]:
    """`companions` are other recordings of the same source, which may follow this one."""
    rng = np.random.default_rng(seed)
    examples = []
    is_long = recording.folder == "exercises" and len(recording.times) > LONG_SET
    for _ in range(VARIATIONS.get(recording.folder, SPEAKER_VARIATIONS) * (2 if is_long else 1)):
        varied = vary(recording, rng)
        if companions and rng.random() < SPLICED_SHARE:
            parts = [varied, excerpt(companions[rng.integers(len(companions))], rng, whole=False)]
            varied = splice(*parts[:: rng.choice([1, -1])], rng)
        examples += _example(varied, rng)
    return examples


def generated_examples() -> list[Example]:
    rng, files = np.random.default_rng(0), built_in_files()
    scenes = [
        exercise_scene(file, rng, counted=is_listed(file.name))
        for file in files
        for _ in range(SCENES_PER_EXERCISE * (3 if _is_intricate(file) else 1))
    ]
    scenes += [exercise_scene(file, rng) for file in invent_exercises(INVENTED_SCENES)]
    unlisted = read_pose_file(UNLISTED_FILE)
    scenes += [exercise_scene(unlisted, rng) for _ in range(UNLISTED_SCENES)]
    scenes += [aimless_scene(rng) for _ in range(AIMLESS_SCENES)]
    examples = []
    for scene in scenes:
        varied = vary(scene, rng)
        if rng.random() < 2 * SPLICED_SHARE:  # half of them beside a single lift
            parts = [varied, excerpt(scenes[rng.integers(len(scenes))], rng, whole=False, most=rng.choice([1, 6]))]
            varied = splice(*parts[:: rng.choice([1, -1])], rng)
        examples += _example(varied, rng)
    return examples


def _is_intricate(file: KeyPoses) -> bool:
    """Whether a part of a repetition, or two of them, could pass for one."""
    return file.exercise.alternates or any(manner.via for manner in file.manners.values())


def _example(recording: Recording, rng: np.random.Generator) -> list[Example]:
    """Nothing, if too few of the repetitions are among the swings."""
    # A user who asks for whatever repeats expects steps to count too, so motion captures say nothing against it.
    may_ask = len(recording.times) > 1 or (
        not len(recording.times) and recording.folder != "cmu" and rng.random() < 0.3
    )
    anything = may_ask and rng.random() < ANY_SHARE
    if anything and (rng.random() < 0.6 or recording.folder == "repcount_sets"):
        recording = lose_proportions(recording)
    candidates = Candidates.from_series(Series.from_poses(recording.poses))
    truth = truth_of(candidates.swings, recording)
    if not len(truth.number) or len(set(truth.number[truth.repetitions > 0])) < 0.6 * len(recording.times):
        return []
    proportions = not recording.poses.unit_coordinates
    return [
        Example(
            candidates, truth.repetitions, recording.complete, anything, proportions, recording.source, recording.folder
        )
    ]
