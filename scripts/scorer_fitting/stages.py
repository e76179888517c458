"""The scorer's four stages, each fitted on what the one before says of sources that it has not seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from labelled import Clip

from posecls.classification.movement_index import Matches
from posecls.counting.context import Candidates, all_evidence
from posecls.counting.runs import Run
from posecls.counting.scorer import Evidence, chance
from posecls.counting.sets import MIN_CHANCE, FoundSet, find_runs, named_sets
from posecls.figure.sample_sets import DATASETS, DEFAULT_SET, EVERYDAY_SET
from scorer_fitting.augmentation import excerpts, generated, spliced
from scorer_fitting.examples import LIBRARY, Example, label, main_person
from scorer_fitting.scenes import SCENES, scene
from scorer_fitting.trees import Table, fit, out_of_fold

SHAPES = {
    "shape": (100, 4, 0.15),
    "swing": (260, 3, 0.08),
    "run": (160, 2, 0.08),
    "name": (120, 2, 0.08),
}  # trees, depth, rate
NAME_EVIDENCE = [
    "count",
    "score",
    "cost",
    "explained",
    "pose_misfit",
    "oddness",
    "backwards",
    "margin",
    "pooled_margin",
    "agreement",
    "everyday",
    "legs_seen",
    "lying",
    "jitter",
]
FOLDER_WEIGHTS = {"repcount": 0.25, "repcount_sets": 0.3, "cmu": 0.5, "generated": 0.6}  # long, noisy or not real


@dataclass(eq=False)
class Trial:
    """An example as counted with the whole library, "without" its own exercise, or with "none"."""

    example: Example
    library: str
    candidates: Candidates
    names: list[str]
    weight: float
    evidence: Evidence
    log_odds: np.ndarray | None = None
    runs: list[Run] = field(default_factory=list)
    verdicts: Evidence = field(default_factory=dict)
    set_odds: np.ndarray | None = None
    name_odds: np.ndarray | None = None

    def sets(self) -> list[FoundSet]:
        if not self.runs:
            return []
        return named_sets(self.example.series, self.candidates, self.runs, self.set_odds, self.name_odds, self.names)


def in_parallel(work: Callable[..., Any], *inputs: Sequence[Any]) -> list[Any]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(work, *inputs, chunksize=8))


def _example(clip: Clip) -> Example | None:
    example = Example.of(clip, main_person(clip))
    return example and label(example)


class Fitting:
    """`left_out` is evidence that no stage may use. Each source stays within one of the `folds`."""

    def __init__(self, clips: Sequence[Clip], folds: int) -> None:
        self.left_out: Collection[str] = ()
        self.tables: dict[str, list[Table]] = {}
        self._real = list(filter(None, in_parallel(_example, clips)))
        files = [path for name in (DEFAULT_SET, EVERYDAY_SET) for path in sorted((DATASETS / name).glob("*.toml"))]
        self._generated = [one for found in in_parallel(generated, files) for one in found]
        self._generated += [one for found in in_parallel(scene, range(SCENES)) for one in found]
        sizes, self._folds = [0] * folds, {}
        for source, size in Counter(one.clip.source for one in self._real + self._generated).most_common():
            self._folds[source] = sizes.index(min(sizes))
            sizes[self._folds[source]] += size
        # A first fit, on guessed repetitions, helps to guess them better.
        self.examples = self._real + self._generated
        self.score_shapes()
        self.score_swings()
        priors = {one: np.full(len(one.swings.rows), -6.0) for one in self._real}
        for trial in self.trials[::-1]:
            if trial.example in priors:
                priors[trial.example][trial.example.kept] = trial.log_odds
        self._real = in_parallel(label, self._real, [0.4 * prior for prior in priors.values()])
        self.examples = (
            self._real + self._generated + [one for found in in_parallel(excerpts, self._real) for one in found]
        )

        self.examples += [one for found in in_parallel(spliced, *zip(*self._pairs(), strict=True)) for one in found]

    def _pairs(self) -> list[tuple[Example, Example]]:
        """Clips of two exercises, from one fold."""
        listed = [
            one
            for one in self._real
            if one.clip.kind == "listed" and one.clip.path.suffix != ".npy" and len(one.true) and not one.in_pairs
        ]
        listed = sorted(
            (listed[place] for place in np.random.default_rng(0).permutation(len(listed))),
            key=lambda one: self._folds[one.clip.source],
        )
        return [
            (first, second)
            for first, second in pairwise(listed)
            if len(first.true) > 2
            and first.names != second.names
            and self._folds[first.clip.source] == self._folds[second.clip.source]
        ]

    def run(self) -> list[Trial]:
        self.score_shapes()
        self.score_swings()
        self.score_runs()
        return self.trials

    def final(self) -> dict[str, Any]:
        """The trees of each stage, fitted on every fold."""
        return {stage: fit(tables, self._names(stage), *SHAPES[stage]) for stage, tables in self.tables.items()}

    def _names(self, stage: str) -> list[str]:
        names = NAME_EVIDENCE if stage == "name" else self.tables[stage][0].evidence
        return [name for name in names if name not in self.left_out]

    def _scores(self, stage: str, rows: list[tuple[Example, Evidence, np.ndarray, np.ndarray]]) -> list[np.ndarray]:
        self.tables[stage] = [
            Table(evidence, targets, weights * _weight(one), self._folds[one.clip.source])
            for one, evidence, targets, weights in rows
        ]
        return out_of_fold(self.tables[stage], self._names(stage), *SHAPES[stage])

    def score_shapes(self) -> None:
        scores = self._scores("shape", [(one, one.evidence, *one.targets()) for one in self.examples])
        for one, log_odds in zip(self.examples, scores, strict=True):
            one.first_look = chance(log_odds)
            one.kept = np.flatnonzero(one.first_look >= min(MIN_CHANCE, one.first_look.max()))
            one.matches = LIBRARY.movements.match(one.movements.take(one.kept))
        self.trials = [trial for one in self.examples for trial in _trials(one)]

    def score_swings(self) -> None:
        rows = []
        for trial in self.trials:
            targets, weights = (column[trial.example.kept] for column in trial.example.targets())
            # Whether there is an exercise at all is the next stage's question, so recordings of none weigh less here.
            rows.append(
                (
                    trial.example,
                    trial.evidence,
                    targets,
                    weights * trial.weight * (1 if len(trial.example.true) else 0.5),
                )
            )
        for trial, log_odds in zip(self.trials, self._scores("swing", rows), strict=True):
            trial.log_odds = log_odds

    def score_runs(self) -> None:
        for trial in self.trials:
            trial.runs, trial.verdicts = find_runs(trial.candidates, trial.evidence, trial.log_odds)
        trials = [trial for trial in self.trials if trial.runs]
        truths = [_run_targets(trial) for trial in trials]
        # Whatever clearly repeats is a set, however badly the library fits it.
        rows = [
            (trial.example, trial.verdicts, is_set, weights * (3 if trial.library == "without" else 1))
            for trial, (is_set, _, weights) in zip(trials, truths, strict=True)
        ]
        for trial, log_odds in zip(trials, self._scores("run", rows), strict=True):
            trial.set_odds = log_odds
        # Confidence is fitted on real footage alone.
        rows = [
            (
                trial.example,
                trial.verdicts,
                right,
                weights
                * (0.5 if trial.library == "without" else 1)
                * (trial.set_odds > -0.5)
                * (trial.library != "none" and trial.example.clip.folder != "generated"),
            )
            for trial, (_, right, weights) in zip(trials, truths, strict=True)
        ]
        for trial, log_odds in zip(trials, self._scores("name", rows), strict=True):
            trial.name_odds = log_odds


def _weight(example: Example) -> float:
    long_set = min(1, (8 / max(len(example.true), 1)) ** 0.5)
    return FOLDER_WEIGHTS.get(example.clip.folder, long_set) * (0.5 if example.invented else 1)


def _trials(example: Example) -> list[Trial]:
    clip, index, kept = example.clip, LIBRARY.movements, example.kept
    evidence = {name: values[kept] for name, values in example.evidence.items()}
    whole = Candidates(
        example.swings.take(kept),
        example.movements.take(kept),
        evidence,
        example.first_look[kept],
        example.matches,
        index.origins,
    )
    trials = [] if clip.folder == "repcount" else [("whole", whole, index.names, 1.0)]  # its proportions are lost
    if (
        clip.kind == "listed"
        and clip.folder in ("exercises", "workouts")
        and clip.counts[0] > 1
        and not example.invented
    ):
        others = np.array(index.names) != clip.exercise
        without = whole._replace(
            matches=Matches(*(column[:, others] for column in example.matches)), origins=index.origins[others]
        )
        trials.append(("without", without, np.array(index.names)[others].tolist(), 0.2))
    if (max(clip.counts) > 1 or clip.kind == "hold") and not (example.invented and clip.folder != "generated"):
        trials.append(
            (
                "none",
                whole._replace(matches=None, origins=np.zeros(1, int)),
                ["any"],
                1.0 if clip.folder == "repcount" else 0.4,
            )
        )
    return [Trial(example, *trial, all_evidence(trial[1])) for trial in trials]


def _run_targets(trial: Trial) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each run: whether it is a set, whether it has the right name, and its weight."""
    example = trial.example
    targets, weights = (column[example.kept] for column in example.targets())
    is_set = np.array([(targets | (weights == 0))[run.members].mean() >= 0.5 for run in trial.runs]) & bool(
        len(example.true)
    )
    right = is_set & [trial.names[run.named] in example.names for run in trial.runs]
    outside = np.array([example.unlabelled()[example.kept][run.members].mean() > 0.5 for run in trial.runs])
    is_set &= ~outside
    right &= ~outside
    labelled = np.where(outside, 0.7, 1)
    # Dances and games do hold movements that repeat, so the motion captures say little against a set.
    return (
        is_set,
        right,
        labelled * trial.weight * (1 if len(example.true) else 0.2 if example.clip.folder == "cmu" else 1.5),
    )
