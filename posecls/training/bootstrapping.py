"""From a folder of photos per class to a sample CSV per class."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from posecls.core.errors import InputError, as_input_error
from posecls.core.orders import Order
from posecls.core.samples import Samples
from posecls.core.types import PathLike, Progress, as_tuple
from posecls.figure.sample_sets import USER_FOLDER, WAIST_UP_FILE
from posecls.io.order_file import ORDER_FILE, keep_orders, read_orders
from posecls.io.outputs import Output, check_outputs
from posecls.io.tables import rows_as_bytes
from posecls.training.contact_sheet import review_sheets
from posecls.training.exporting import export_samples, waist_up_note
from posecls.training.output_folder import OutputFolder
from posecls.training.photo_folder import NO_POSE, REVIEW_FOLDER, UNREADABLE, Photo, find_poses, list_photos
from posecls.training.sorting import (
    DUPLICATE,
    KEEP,
    KEPT,
    OUTLIER,
    REJECT,
    REJECTED,
    Verdict,
    as_samples,
    decision_key,
    sort_photos,
)

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = {
    NO_POSE: "no_pose",
    UNREADABLE: "unreadable",
    DUPLICATE: "duplicates",
    OUTLIER: "outliers",
    REJECTED: "rejected",
    KEPT: "kept",
}


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """`verdicts` has one entry a photo. `newly_read` is how many this run had to look at.

    `orders` are those that are kept with the samples.
    """

    output: Path
    samples: Samples
    verdicts: tuple[Verdict, ...]
    newly_read: int
    orders: tuple[str, ...] = ()

    def table(self) -> list[dict[str, str | int]]:
        """A row per class: its photos, and what became of them."""
        photos = Counter(verdict.photo.label for verdict in self.verdicts)
        fates = Counter((verdict.photo.label, verdict.status) for verdict in self.verdicts)
        return [
            {
                "class": label,
                "photos": count,
                **{column: fates[label, status] for status, column in _COLUMNS.items()},
            }
            for label, count in sorted(photos.items())
        ]

    def to_dataframe(self) -> pd.DataFrame:
        """A row per photo: its class, status and reason."""
        import pandas as pd

        rows = [(one.photo.key, one.photo.label, one.status, one.reason) for one in self.verdicts]
        return pd.DataFrame(rows, columns=["photo", "class", "status", "reason"])


def bootstrap(
    folder: PathLike,
    output: PathLike = USER_FOLDER,
    *,
    count: str | Sequence[str] = (),
    keep: Sequence[PathLike] = (),
    reject: Sequence[PathLike] = (),
    mlkit: PathLike | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Bootstrap:
    """Turn a folder of photos per class into a sample CSV per class, with duplicates and outliers set aside.

    Args:
        folder: Has a folder of photos for each class.
        output: The folder of samples, which is made to mirror `folder`.
        count: Orders such as "NAME=A,B,C", to keep with the samples so that `count` counts them.
        keep: Photos to keep though they were set aside, as CLASS/PHOTO. Remembered.
        reject: Photos to leave out. Remembered.
        mlkit: Also export all that `output` holds to this ML Kit file.
        jobs: The most cores to use; by default all.
        force: Replace `mlkit` even if posecls did not export it.
        progress: Called with the photos read, and the number to read.
    """
    with as_input_error():
        folder, target = Path(folder), OutputFolder(Path(output))
        photos = list_photos(folder, target.folder)
        _check_places(folder, photos, target, mlkit)
        check_outputs([(mlkit, Output.SAMPLES)], [photo.path for photo in photos], force=force)
        orders = [Order.parse(text) for text in as_tuple(count)]
        for order in orders:
            order.check({photo.label for photo in photos})
        manifest = target.manifest
        for names, decision in ((keep, KEEP), (reject, REJECT)):
            manifest.decisions |= {decision_key(_named(name, photos, folder)): decision for name in names}
        newly_read = len({photo.digest for photo in photos} - manifest.findings.keys())
        manifest.findings = find_poses(photos, manifest.findings, jobs, progress)
        verdicts = sort_photos(photos, manifest.findings, manifest.decisions)
        samples = as_samples([verdict for verdict in verdicts if verdict.status == KEPT])
        aside = [
            (one.photo.key, one.status, one.reason, "; ".join(one.neighbours)) for one in verdicts if one.status != KEPT
        ]
        review = review_sheets(verdicts, jobs)
        review["set_aside.csv"] = rows_as_bytes([("photo", "status", "reason", "nearest"), *aside])
        others = {f"{REVIEW_FOLDER}/{name}": content for name, content in review.items()}
        if samples.upper_body:
            others[WAIST_UP_FILE] = waist_up_note(samples.classes)
        target.write(samples, others)
        if orders:
            keep_orders(target.folder / ORDER_FILE, orders)
        if mlkit and len(samples):
            export_samples(target.folder, mlkit, force=force)
        kept = read_orders(target.folder / ORDER_FILE, lambda order: None)
        return Bootstrap(target.folder, samples, tuple(verdicts), newly_read, tuple(map(str, kept)))


def _check_places(folder: Path, photos: Sequence[Photo], target: OutputFolder, mlkit: PathLike | None) -> None:
    output, source = target.folder.resolve(), folder.resolve()
    if output == source or any(photo.path.resolve().is_relative_to(output) for photo in photos):
        raise InputError(f"{target.folder} holds the photos: choose another output folder with `output=FOLDER`")
    if output.is_relative_to(source) and output.parent != source:
        raise InputError(f"{target.folder} is inside a class folder: choose another output folder with `output=FOLDER`")
    target.check_free({photo.label for photo in photos})
    if mlkit and Path(mlkit).resolve().parent == output:
        raise InputError(f"{mlkit} would be read as a second copy of every sample: put it outside {target.folder}")
    # Mirroring another folder would drop every row of the first. One that has moved still has its photos.
    earlier, here = target.manifest.source, path_from(output, source)
    related = any(photo.digest in target.manifest.findings for photo in photos)
    if earlier not in ("", here) and target.manifest.rows and not related:
        raise InputError(
            f"{target.folder} mirrors the photos in {(output / earlier).resolve()}: "
            "choose another folder with `output=FOLDER`"
        )
    target.manifest.source = here


def path_from(start: Path, goal: Path) -> str:
    """Relative, so that both can be moved together. On Windows, no such path leads to another drive."""
    return os.path.relpath(goal, start) if goal.drive == start.drive else str(goal)


def _named(name: PathLike, photos: Sequence[Photo], folder: Path) -> Photo:
    places = {Path(name).resolve(), (folder / name).resolve()}
    for photo in photos:
        if photo.path.name == Path(name).name and photo.path.resolve() in places:
            return photo
    raise InputError(f"{name} is not one of the photos; name it like {photos[0].key}")
