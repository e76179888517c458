"""Why each moment got its label: the votes and the nearest samples, for the review page."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from posecls.core.errors import InputError
from posecls.core.neighbourhood import Neighbourhood
from posecls.core.poses import Array
from posecls.core.results import Workout
from posecls.core.samples import class_name
from posecls.core.words import spaced
from posecls.io.cache import file_digest
from posecls.media.photo import read_photo
from posecls.media.sheet import skeleton_alone, thumbnail
from posecls.reports.stills import jpeg_address
from posecls.training.manifest import Manifest
from posecls.training.photo_folder import class_folders

LISTED_VOTES = 3
MOST_PHOTOS = 100  # the other samples are shown as skeletons, which keeps the page small and quick to make


def reasons_of(workout: Workout, *, with_photos: bool) -> list[dict[str, Any]]:
    """One entry for each person whose poses the user's own samples judged."""
    return [
        {"person": scores.person, "moments": _moments(near), "samples": _samples(near, with_photos=with_photos)}
        for scores in workout.frames
        if (near := scores.neighbourhood)
    ]


def _moments(near: Neighbourhood) -> list[Any]:
    classes = [spaced(label) for label in near.samples.classes]
    moments = []
    for time, votes, rows, distances in zip(near.time, near.votes, near.rows, near.distances, strict=True):
        leading = [column for column in np.argsort(-votes)[:LISTED_VOTES] if votes[column] >= 0.005]
        shares = ", ".join(f"{classes[column]} {votes[column]:.0%}" for column in leading)
        moments.append([round(float(time), 2), shares, rows.tolist(), distances.astype(float).round(2).tolist()])
    return moments


def _samples(near: Neighbourhood, *, with_photos: bool) -> dict[int, dict[str, str]]:
    rows, uses = np.unique(near.rows, return_counts=True)
    pictured = set(rows[np.argsort(-uses)[:MOST_PHOTOS]].tolist())
    sources = [source for folder in near.folders if with_photos for source in _photo_sources(folder)]
    shown = {}
    for row in rows.tolist():
        label, name = str(near.samples.labels[row]), str(near.samples.names[row])
        photo = _photo(sources, label, name) if row in pictured else None
        pixels = skeleton_alone(near.samples.points[row]) if photo is None else photo
        shown[row] = {"pose": spaced(label), "name": name, "picture": jpeg_address(pixels, quality=60)}
    return shown


def _photo_sources(folder: Path) -> list[tuple[Path, Manifest]]:
    """The folders of photos that `bootstrap` mirrored into a folder of samples, if they are still there."""
    with suppress(InputError, OSError):
        if (manifest := Manifest.load(folder)).source:
            return [(photos, manifest) for photos in class_folders(folder / manifest.source)]
    return []


def _photo(sources: list[tuple[Path, Manifest]], label: str, name: str) -> Array | None:
    """Only a photo that `bootstrap` has read, so that no name in a CSV can put another file into the page."""
    for photos, manifest in sources:
        with suppress(InputError, OSError, ValueError):
            is_there = class_name(photos.name) == label and (photos / name).is_file()
            if is_there and isinstance(found := manifest.findings.get(file_digest(photos / name)), np.ndarray):
                return thumbnail(read_photo(photos / name), found)
    return None
