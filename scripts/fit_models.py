"""Fit the embedding of movements and the judge of swings, and write them into the package.

    uv run --with torch python scripts/fit_models.py [--data FOLDER] [--folds FOLDER]

With --folds it also writes there the weights that were fitted with a quarter of the sources left out, in turn, for
`accuracy.py --left-out`. It needs about 16 GB of memory.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fitting.embedding import EmbeddingFit
from fitting.examples import Example, generated_examples, real_examples
from fitting.judge import Table, fit_judge, tabulate
from fitting.recordings import Recording, labelled_recordings
from labelled import DEFAULT_DATA, Clip, all_clips
from threadpoolctl import threadpool_limits
from workers import FOLDS_FILE

from posecls.classification.fitted import WEIGHTS_FILE, Weights
from posecls.classification.movement_index import MovementIndex
from posecls.classification.prebuilt import built_in_prototypes

FOLDS = 4
FILMED_FOLDERS = ("exercises", "workouts", "titled")

_work: Callable[[int], Any]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument("--folds", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    threadpool_limits(1)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)

    clips = all_clips(options.data)
    fold_of, recordings = assign_folds(clips), labelled_recordings(clips)
    # The last fit leaves nothing out, and is the one that ships.
    left_out = [{source for source in fold_of if fold_of[source] == fold} for fold in range(FOLDS + 1)]
    print("Fitting the embeddings", flush=True)
    embeddings = fit_embeddings(recordings, left_out)
    print("Making the judge's examples", flush=True)
    tables = judge_tables(recordings, embeddings[:FOLDS], fold_of)

    def fit_and_write(fold: int) -> None:
        if fold == FOLDS or options.folds:
            judge = fit_judge([table for table in tables if table.source not in left_out[fold]])
            write_weights(WEIGHTS_FILE if fold == FOLDS else options.folds / f"{fold}.npz", embeddings[fold] | judge)

    if options.folds:
        options.folds.mkdir(parents=True, exist_ok=True)
        files = {source: f"{fold}.npz" for source, fold in fold_of.items()}
        (options.folds / FOLDS_FILE).write_text(json.dumps(files), "utf-8")
    print("Fitting the judges", flush=True)
    in_parallel(fit_and_write, range(FOLDS, -1, -1))


def assign_folds(clips: Sequence[Clip]) -> dict[str, int]:
    """Give each source, the largest first, to the smallest fold. Videos are spread evenly, and then the rest."""
    fold_of: dict[str, int] = {}
    for group in ([clip for clip in clips if clip.folder in FILMED_FOLDERS], clips):
        sizes = [0] * FOLDS
        for source, count in Counter(clip.source for clip in group if clip.source not in fold_of).most_common():
            fold_of[source] = sizes.index(min(sizes))
            sizes[fold_of[source]] += count
    return fold_of


def fit_embeddings(recordings: Sequence[Recording], left_out: Sequence[set[str]]) -> list[Weights]:
    fit = EmbeddingFit(recordings)
    return in_parallel(lambda fold: fit.fit(left_out[fold]), range(len(left_out)))


def judge_tables(
    recordings: Sequence[Recording], embeddings: Sequence[Weights], fold_of: dict[str, int]
) -> list[Table]:
    """Look each example up with an embedding that never saw its source, as a user's recording will be."""

    def examples_of(number: int) -> list[Example]:
        if number < 0:
            return generated_examples()
        own = recordings[number]
        return real_examples(
            own, [other for other in recordings if other.source == own.source and other is not own], number
        )

    examples = [example for part in in_parallel(examples_of, range(-1, len(recordings))) for example in part]
    indexes = [MovementIndex(built_in_prototypes(), weights) for weights in embeddings]
    folds = [fold_of.get(example.source, number % FOLDS) for number, example in enumerate(examples)]
    return tabulate(examples, [indexes[fold] for fold in folds])


def write_weights(path: Path, weights: Weights) -> None:
    np.savez_compressed(path, **{name: values.astype(np.float16) for name, values in weights.items()})


def in_parallel(work: Callable[[int], Any], numbers: range) -> list[Any]:
    """Fork, so that the workers share the gigabytes that `work` refers to."""
    global _work
    _work = work
    with ProcessPoolExecutor(mp_context=get_context("fork")) as pool:
        return list(pool.map(_call_work, numbers))


def _call_work(number: int) -> Any:
    return _work(number)


if __name__ == "__main__":
    main()
