"""Working on clips in parallel, each with the fitted networks that ship or with those that never saw its source."""

import json
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from typing import Any

from labelled import Clip

from posecls.classification import fitted

FOLDS_FILE = "folds.json"  # maps each source to the name of the weights that were fitted without it

_weights_without: dict[str, Path] = {}


def leave_sources_out(folder: Path) -> None:
    """From now on, score each clip with the weights in `folder`, as `fit_models.py --folds` writes it."""
    names = json.loads((folder / FOLDS_FILE).read_text("utf-8"))
    _weights_without.update({source: folder / name for source, name in names.items()})


def for_each(work: Callable[[Clip], Any], clips: Sequence[Clip]) -> list[Any]:
    files = [_weights_without.get(clip.source, fitted.WEIGHTS_FILE) for clip in clips]
    results = {}
    for file in dict.fromkeys(files):
        own = [clip for clip, its_file in zip(clips, files, strict=True) if its_file == file]
        results |= zip(own, _pool(file).map(work, own), strict=True)
    return [results[clip] for clip in clips]


@cache
def _pool(weights: Path) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_use_weights, initargs=(weights,))


def _use_weights(file: Path) -> None:
    """Nothing else differs from the product."""
    fitted.WEIGHTS_FILE = file
