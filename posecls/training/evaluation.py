"""How well a sample set labels poses that it has not seen."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from posecls.errors import InputError, as_input_error
from posecls.files import PathLike
from posecls.inputs import Progress
from posecls.library import holds_samples, load_samples
from posecls.poses import Array, Poses
from posecls.recognition.labels import label_rows
from posecls.recognition.recogniser import Recogniser
from posecls.recognition.scene import Scene
from posecls.samples import Samples
from posecls.skeleton import JOINTS
from posecls.training.groups import recording_of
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


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`trained` is the number of samples of each class."""

    method: str
    guesses: tuple[Guess, ...]
    trained: dict[str, int]

    @property
    def accuracy(self) -> float:
        return sum(guess.label == guess.predicted for guess in self.guesses) / len(self.guesses)

    @property
    def classes(self) -> list[str]:
        return sorted({*self.trained, *(guess.label for guess in self.guesses)})

    def confusion(self) -> tuple[list[str], Array]:
        """The columns' names, and counts with a row per true class. `unknown` and `no_pose` come last."""
        columns = self.classes + sorted({guess.predicted for guess in self.guesses} - set(self.classes))
        counts = np.zeros((len(self.classes), len(columns)), int)
        for guess in self.guesses:
            counts[columns.index(guess.label), columns.index(guess.predicted)] += 1
        return columns, counts

    def to_dict(self) -> dict[str, Any]:
        columns, counts = self.confusion()
        classes = {
            label: {
                "samples": self.trained.get(label, 0),
                "tested": int(counts[index].sum()),
                "precision": _share(counts[index, index], counts[:, index].sum()),
                "recall": _share(counts[index, index], counts[index].sum()),
            }
            for index, label in enumerate(self.classes)
        }
        wrong = sorted(
            (guess for guess in self.guesses if guess.label != guess.predicted),
            key=lambda one: -one.confidence,
        )
        recall = {label: 1 if row["recall"] is None else row["recall"] for label, row in classes.items()}
        needy = [
            label for label in classes if recall[label] < GOOD_RECALL or self.trained.get(label, 0) < ENOUGH_SAMPLES
        ]
        return {
            "method": self.method,
            "accuracy": self.accuracy,
            "right": len(self.guesses) - len(wrong),
            "tested": len(self.guesses),
            "classes": classes,
            "confusion": {"rows": self.classes, "columns": columns, "counts": counts.tolist()},
            "most_confused": [guess._asdict() for guess in wrong[:NAMED_MISTAKES]],
            "needs_more": sorted(needy, key=lambda label: (recall[label], self.trained.get(label, 0))),
        }

    def to_dataframe(self) -> pd.DataFrame:
        """A row per tested sample."""
        import pandas as pd

        return pd.DataFrame(self.guesses)


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None


def evaluate(
    samples: PathLike | Samples,
    test: PathLike | Samples | None = None,
    *,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Score on `test`, or else cross-validate. Each is sample files, or a folder of photos per class."""
    with as_input_error():
        known = _training_samples(samples, jobs, progress, with_outliers=test is None)
        trained = {label: int((known.labels == label).sum()) for label in known.classes}
        if len(trained) < 2:
            raise InputError(f"{samples if not isinstance(samples, Samples) else 'the set'} has fewer than two classes")
        if test is None:
            return Evaluation("cross-validation, each video's frames together", tuple(_cross_validate(known)), trained)
        return Evaluation("test set", tuple(_guess(known, *_test_poses(test, jobs, progress))), trained)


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
    scene = Scene(poses, Recogniser(known))
    predicted, confidence = label_rows([scene], [scene.votes])
    predicted[~poses.found] = NO_POSE
    return [Guess(*row) for row in zip(names.tolist(), labels.tolist(), predicted, confidence.tolist(), strict=True)]


def _cross_validate(samples: Samples) -> list[Guess]:
    recordings = recording_of(samples)
    if recordings.max() == 0:
        raise InputError("all the samples come from one video, so none can be held out: add another, or use --test")
    # Dealt out in turn, class by class, so that every fold has its share of each.
    first_rows = np.unique(recordings, return_index=True)[1]
    fold = (np.argsort(np.argsort(samples.labels[first_rows], kind="stable")) % FOLDS)[recordings]
    guesses = []
    for number in sorted(set(fold.tolist())):
        held = samples[fold == number]
        guesses += _guess(samples[fold != number], held.names, held.labels, Poses.from_array(held.points))
    return guesses
