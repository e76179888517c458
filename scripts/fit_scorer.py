"""Fit the scorer to the labelled recordings, and write posecls/counting/scorer.json.

It prints the scores of each recording as counted by trees that never saw its source.
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np
from labelled import DEFAULT_DATA, Counted, all_clips, print_scores
from scorer_fitting.stages import Fitting, Trial

from posecls.core.cores import one_core_arithmetic
from posecls.counting.scorer import SCORER_FILE

CONFIDENCE_BINS = (0, 0.3, 0.5, 0.7, 0.9, 1)


def report(trials: list[Trial]) -> None:
    groups = defaultdict(list)
    for trial in (trial for trial in trials if not trial.example.invented):
        clip = trial.example.clip
        groups[f"{clip.folder}, {clip.kind}, library: {trial.library}"].append(
            Counted(clip, [(one.name, len(one.rows)) for one in trial.sets()])
        )
    for name in sorted(groups):
        print_scores(name, groups[name])


def calibration(trials: list[Trial]) -> None:
    """How often the nearest name is right, by its confidence, on video."""
    guesses = np.array(
        [
            (one.confidence, one.nearest in trial.example.names)
            for trial in trials
            if trial.library == "whole"
            and not trial.example.invented
            and trial.example.clip.folder in ("exercises", "workouts")
            for one in trial.sets()
        ]
    )
    bins = np.digitize(guesses[:, 0], CONFIDENCE_BINS)
    for number in np.unique(bins):
        stated, right = guesses[bins == number].mean(axis=0)
        print(f"confidence {stated:.2f}: right {right:.2f} of {(bins == number).sum()} sets")


def options(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument("--folds", type=int, default=5, help="groups of whole sources; each is left out in turn")
    parser.add_argument("--tuning", action="store_true", help="leave out the sources that are set aside")
    return parser


def fitting_for(given: argparse.Namespace) -> Fitting:
    return Fitting([clip for clip in all_clips(given.data) if not (given.tuning and clip.set_aside)], given.folds)


if __name__ == "__main__":
    with one_core_arithmetic():
        fitting = fitting_for(options(__doc__).parse_args())
        report(fitting.run())
        calibration(fitting.trials)
        SCORER_FILE.write_text(json.dumps(fitting.final(), separators=(",", ":")) + "\n", "utf-8")
