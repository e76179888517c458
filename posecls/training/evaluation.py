"""How well a sample set labels poses that it has not seen."""

from __future__ import annotations

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedGroupKFold

from posecls.classification.labels import label_rows
from posecls.classification.sample_index import SampleIndex
from posecls.classification.scores import ScoredPoses
from posecls.core.errors import InputError, as_input_error
from posecls.core.poses import Array, Poses
from posecls.core.sample_names import recording_of
from posecls.core.samples import Samples
from posecls.core.skeleton import JOINTS
from posecls.core.types import PathLike, Progress
from posecls.figure.sample_sets import holds_samples, load_samples
from posecls.training.photo_folder import NO_POSE, find_poses, list_photos
from posecls.training.sorting import DUPLICATE, KEPT, as_samples, sort_photos

if TYPE_CHECKING:
    import pandas as pd

FOLDS = 10
ENOUGH_SAMPLES = 20  # a class with fewer rarely covers the ways that people stand to a camera
GOOD_RECALL = 0.9
NAMED_MISTAKES = 10


class Guess(NamedTuple):
    name: str
    label: str
    predicted: str
    confidence: float


class ClassScore(NamedTuple):
    samples: int
    tested: int
    precision: float | None
    recall: float | None


@dataclass(frozen=True, eq=False)
class Evaluation:
    """How well a sample set labelled poses that it had not seen.

    Attributes:
        method: How samples were held out.
        guesses: The name, true class, label given and confidence of each sample tested.
        trained: The number of samples of each class.
        warnings: Which classes could not be scored, or have a score that flatters, and why.
    """

    method: str
    guesses: tuple[Guess, ...]
    trained: dict[str, int]
    warnings: tuple[str, ...] = ()

    @property
    def accuracy(self) -> float | None:
        """The share of the tested samples that got their own class; None if none could be tested."""
        return _share(len(self.guesses) - len(self.mistakes), len(self.guesses))

    @property
    def classes(self) -> list[str]:
        """Those of the samples and of the test set, in order."""
        return sorted({*self.trained, *(guess.label for guess in self.guesses)})

    @property
    def mistakes(self) -> list[Guess]:
        """The wrong guesses, surest first."""
        return sorted((one for one in self.guesses if one.label != one.predicted), key=lambda one: -one.confidence)

    def confusion(self) -> tuple[list[str], Array]:
        """The columns' names, and counts with a row per true class. `unknown` and `no_pose` come last."""
        true, given = [guess.label for guess in self.guesses], [guess.predicted for guess in self.guesses]
        columns = self.classes + sorted(set(given) - set(self.classes))
        counts = confusion_matrix(true, given, labels=columns) if true else np.zeros((len(columns),) * 2, int)
        return columns, counts[: len(self.classes)]

    def class_scores(self) -> dict[str, ClassScore]:
        """For each class: its samples, how many were tested, and its precision and recall, or None."""
        counts = self.confusion()[1]
        right, tested, given = counts.diagonal().tolist(), counts.sum(axis=1).tolist(), counts.sum(axis=0).tolist()
        return {
            label: ClassScore(
                self.trained.get(label, 0),
                tested[index],
                _share(right[index], given[index]) if tested[index] else None,
                _share(right[index], tested[index]),
            )
            for index, label in enumerate(self.classes)
        }

    def needs_more(self) -> list[str]:
        """The classes with few samples or a poor recall, most in need first."""
        need = {
            label: (1 if one.recall is None else one.recall, one.samples) for label, one in self.class_scores().items()
        }
        needy = [label for label, (recall, samples) in need.items() if recall < GOOD_RECALL or samples < ENOUGH_SAMPLES]
        return sorted(needy, key=need.__getitem__)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        columns, counts = self.confusion()
        return {
            "method": self.method,
            "accuracy": self.accuracy,
            "right": len(self.guesses) - len(self.mistakes),
            "tested": len(self.guesses),
            "classes": {label: score._asdict() for label, score in self.class_scores().items()},
            "confusion": {"rows": self.classes, "columns": columns, "counts": counts.tolist()},
            "most_confused": [guess._asdict() for guess in self.mistakes[:NAMED_MISTAKES]],
            "needs_more": self.needs_more(),
            "warnings": list(self.warnings),
        }

    def to_dataframe(self) -> pd.DataFrame:
        """A row per tested sample."""
        import pandas as pd

        return pd.DataFrame(self.guesses, columns=Guess._fields)


def _share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def evaluate(
    samples: PathLike | Samples,
    test: PathLike | Samples | None = None,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score a sample set on poses that it has not seen.

    Args:
        samples: `Samples`, sample files, or a folder of photos per class.
        test: Another of those to score on. Without it, `samples` is cross-validated.
        jobs: The most cores to use; by default all.
        progress: Called with the photos read, and the number to read.
    """
    with as_input_error():
        known = _training_samples(samples, jobs, progress, with_outliers=test is None)
        trained = {label: int((known.labels == label).sum()) for label in known.classes}
        if len(trained) < 2:
            raise InputError(f"{samples if not isinstance(samples, Samples) else 'the set'} has fewer than two classes")
        if test is None:
            guesses, doubts = _cross_validate(known)
            return Evaluation("cross-validation, each video's frames together", tuple(guesses), trained, tuple(doubts))
        names, labels, poses = _test_poses(test, jobs, progress)
        seen = {row.tobytes() for row in known.points.astype(np.float32)}
        shared = sum(row.tobytes() in seen for row in poses.points)
        doubts = [f"{shared} of the {len(poses)} test poses are also samples, which flatters the score."] * bool(shared)
        return Evaluation("test set", tuple(_guess(known, names, labels, poses)), trained, tuple(doubts))


def _training_samples(
    source: PathLike | Samples, jobs: int | None, progress: Progress | None, *, with_outliers: bool
) -> Samples:
    """Outliers must stay in a cross-validation: they are the samples that it would get wrong."""
    if isinstance(source, Samples):
        return source
    if holds_samples(source):
        return load_samples(source)
    photos = list_photos(Path(source))
    verdicts = sort_photos(photos, find_poses(photos, {}, jobs, progress), {})
    return as_samples([one for one in verdicts if one.status == KEPT or (with_outliers and one.status != DUPLICATE)])


def _test_poses(source: PathLike | Samples, jobs: int | None, progress: Progress | None) -> tuple[Array, Array, Poses]:
    if isinstance(source, Samples) or holds_samples(source):
        samples = source if isinstance(source, Samples) else load_samples(source)
        return samples.names, samples.labels, Poses.from_array(samples.points)
    photos = list_photos(Path(source))
    findings = find_poses(photos, {}, jobs, progress)
    missing = np.full((len(JOINTS), 4), np.nan)
    values = [missing if isinstance(found := findings[photo.digest], str) else found for photo in photos]
    return (
        np.array([photo.key for photo in photos]),
        np.array([photo.label for photo in photos]),
        Poses.from_array(values),
    )


def _guess(known: Samples, names: Array, labels: Array, poses: Poses) -> list[Guess]:
    scene = ScoredPoses(poses, SampleIndex(known), photos=True)
    predicted, confidence = label_rows([scene], [scene.votes])
    predicted[~poses.found] = NO_POSE
    return [Guess(*row) for row in zip(names.tolist(), labels.tolist(), predicted, confidence.tolist(), strict=True)]


def _cross_validate(samples: Samples) -> tuple[list[Guess], list[str]]:
    """The guesses, and why some classes have none. Their samples still vote."""
    recordings = recording_of(samples)
    filmed = ~samples.generated
    sources = {label: len(set(recordings[filmed & (samples.labels == label)])) for label in samples.classes}
    reasons = {
        0: "samples from a pose file could only be tested against themselves",
        1: "all the samples come from one video or photo, so none can be held out",
    }
    doubts = [
        f"Not scored: {', '.join(labels)}; {reason}. Score them on other footage with --test."
        for count, reason in reasons.items()
        if (labels := [label for label in sources if sources[label] == count])
    ]
    rows = np.flatnonzero(filmed & np.isin(samples.labels, [label for label in sources if sources[label] > 1]))
    if not len(rows):
        return [], doubts
    folds = StratifiedGroupKFold(min(FOLDS, max(sources.values())))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a small class is absent from some folds
        splits = [rows[held] for _, held in folds.split(rows, samples.labels[rows], recordings[rows]) if len(held)]
    guesses = []
    for held in splits:
        others, tested = samples[~np.isin(recordings, recordings[held])], samples[held]
        guesses += _guess(others, tested.names, tested.labels, Poses.from_array(tested.points))
    return guesses, doubts
