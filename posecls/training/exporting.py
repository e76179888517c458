"""Writing any samples in Google's layouts, for its Colab and for ML Kit."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from posecls.classification.library import Library, load_library
from posecls.core.errors import InputError, as_input_error
from posecls.core.samples import Samples
from posecls.core.types import PathLike, as_tuple
from posecls.figure.sample_sets import WAIST_UP_FILE, Sources, resolve_sources, sample_files, sample_parts
from posecls.io.outputs import Output, check_outputs, write_with_receipts
from posecls.io.sample_csv import sample_csv_bytes

TORSO_PIXELS = 200  # generated samples are in torso lengths about the hips, and Google's layouts in pixels
HIP_PIXEL = (640, 640, 0)


def export_samples(
    samples: Sources, output: PathLike, *, exercise: str | Sequence[str] = (), force: bool = False
) -> list[Path]:
    """Write samples of any origin in one of Google's layouts, and return the files.

    Args:
        samples: Built-in sets, folders or files; None for those that `count` uses by default.
        output: A name that ends in .csv gets ML Kit's single file. Any other is a folder for the Colab's CSV per class.
        exercise: Only this exercise's samples, or those of several.
        force: Replace files even if posecls did not export them.
    """
    with as_input_error():
        sources = resolve_sources(samples)
        parts = [part for source in sources for part in sample_parts(source)]
        if exercise:
            parts = _of_exercises(parts, load_library(sources), as_tuple(exercise))
        parts = list(map(_in_pixels, parts))
        every, target = Samples.concatenate(parts), Path(output)
        if target.suffix.lower() == ".csv":
            folder, contents = target.parent, {target.name: sample_csv_bytes(every, with_class=True)}
        else:
            folder, contents = target, _colab_files(every, parts)
        inputs = [file for source in sources for file in sample_files(source)]
        if any(Path(source).resolve() == folder.resolve() for source in sources):
            raise InputError(f"{target} would be read as a second copy of every sample: put it outside {folder}")
        check_outputs([(folder / name, Output.SAMPLES) for name in contents], inputs, force=force)
        write_with_receipts(folder, contents)
    return [folder / name for name in contents]


def _of_exercises(parts: list[Samples], library: Library, names: Sequence[str]) -> list[Samples]:
    classes = {order.name: order.classes for order in library.orders}
    classes |= {name: exercise.labels for name, exercise in library.exercises.items()}
    wanted = [label for name in map(library.find, names) for label in classes.get(name, (name,))]
    return [chosen for part in parts if len(chosen := part[np.isin(part.labels, wanted)])]


def waist_up_note(classes: list[str]) -> bytes:
    note = "# These classes were photographed from the waist up, and are told apart by the upper body alone."
    return "\n".join([note, *classes, ""]).encode(errors="replace")


def _colab_files(samples: Samples, parts: list[Samples]) -> dict[str, bytes]:
    if unfit := [label for label in samples.classes if re.search(r'^\.|^$|[\\/:*?"<>|\x00-\x1f]', label)]:
        raise InputError(f"the class {unfit[0]!r} cannot be a file's name: rename it, or export to a single .csv")
    files = {f"{label}.csv": sample_csv_bytes(samples[samples.labels == label]) for label in samples.classes}
    waist_up = sorted({label for part in parts if part.upper_body for label in part.classes})
    return files | ({WAIST_UP_FILE: waist_up_note(waist_up)} if waist_up else {})


def _in_pixels(samples: Samples) -> Samples:
    generated = samples.generated[:, None, None]
    return replace(samples, points=np.where(generated, samples.points * TORSO_PIXELS + HIP_PIXEL, samples.points))
