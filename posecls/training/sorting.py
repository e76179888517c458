"""Deciding which photos become samples, and why the others do not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from posecls.core.poses import Array, Poses
from posecls.core.samples import Samples
from posecls.core.skeleton import IN_VIEW
from posecls.training.outliers import find_outliers
from posecls.training.photo_folder import NO_POSE, UNREADABLE, Finding, Photo

KEPT, DUPLICATE, OUTLIER, REJECTED = "kept", "duplicate", "outlier", "rejected"
KEEP, REJECT = "keep", "reject"
_FAULTS = {NO_POSE: "no pose was found", UNREADABLE: "it cannot be read as a photo"}


@dataclass(frozen=True, eq=False)
class Verdict:
    """`neighbours` are the keys of the photos that speak against this one."""

    photo: Photo
    landmarks: Array | None
    status: str = KEPT
    reason: str = ""
    neighbours: tuple[str, ...] = ()

    @property
    def is_kept(self) -> bool:
        return self.status == KEPT

    @property
    def points(self) -> Array | None:
        return None if self.landmarks is None else self.landmarks[:, :3]


def decision_key(photo: Photo) -> str:
    """A decision follows a photo through a renaming, but not into another class."""
    return f"{photo.label}/{photo.digest}"


def as_samples(verdicts: Sequence[Verdict]) -> Samples:
    """If most of the photos show no knees, the samples are marked as upper-body ones."""
    found = [(one.photo, one.landmarks) for one in verdicts if one.landmarks is not None]
    samples = Samples.concatenate(
        [Samples.of_class(photo.label, values[None, :, :3], photo.name) for photo, values in found]
    )
    legless = sum(Poses.from_array(values[None]).knee_visibility[0] < IN_VIEW for _, values in found)
    return replace(samples, upper_body=bool(legless > len(found) / 2))


def sort_photos(
    photos: Sequence[Photo], findings: Mapping[str, Finding], decisions: Mapping[str, str]
) -> list[Verdict]:
    copies: dict[str, list[Photo]] = {}
    for photo in photos:
        copies.setdefault(photo.digest, []).append(photo)

    def first_verdict(photo: Photo) -> Verdict:
        found, decision = findings[photo.digest], decisions.get(decision_key(photo))
        if isinstance(found, str):
            return Verdict(photo, None, found, _FAULTS[found])
        if decision == REJECT:
            return Verdict(photo, found, REJECTED, "you rejected it")
        first = next(copy for copy in copies[photo.digest] if copy.label == photo.label)
        rivals = [copy for copy in copies[photo.digest] if copy.label != photo.label]
        rivals = [copy for copy in rivals if decisions.get(decision_key(copy)) != REJECT]
        if rivals and decision != KEEP:
            return Verdict(photo, found, DUPLICATE, f"also filed as {rivals[0].key}", (rivals[0].key,))
        if first is not photo:
            return Verdict(photo, found, DUPLICATE, f"a copy of {first.key}", (first.key,))
        return Verdict(photo, found)

    verdicts = [first_verdict(photo) for photo in photos]
    kept = [index for index, verdict in enumerate(verdicts) if verdict.status == KEPT]
    for outlier in find_outliers(as_samples([verdicts[index] for index in kept])):
        verdict = verdicts[kept[outlier.row]]
        if decisions.get(decision_key(verdict.photo)) != KEEP:
            neighbours = tuple(photos[kept[row]].key for row in outlier.neighbours)
            reason = f"looks more like {outlier.looks_like}"
            verdicts[kept[outlier.row]] = replace(verdict, status=OUTLIER, reason=reason, neighbours=neighbours)
    return verdicts
