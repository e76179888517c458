"""Poses against MediaPipe's, and the labels of photos and samples against their own."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from convert_samples import ten_classes

import posecls
from posecls.core.skeleton import HIPS, LIMB_JOINTS, SHOULDERS
from posecls.figure.sample_sets import load_samples
from posecls.training.outliers import find_outliers
from posecls.training.photo_folder import find_poses, list_photos

Rows = Iterator[tuple[str, dict[str, float]]]


def mediapipe_agreement(data: Path) -> Rows:
    medians = []
    for path in sorted((data / "mediapipe").glob("*.npy")):
        theirs = np.load(path).astype(float)
        ours = posecls.landmarks(data / "workouts" / f"{path.stem}.mp4").points
        torso = np.linalg.norm(theirs[:, SHOULDERS, :2].mean(axis=1) - theirs[:, HIPS, :2].mean(axis=1), axis=1)
        apart = np.linalg.norm((ours - theirs[:, :, :3])[:, LIMB_JOINTS, :2], axis=2) / torso[:, None]
        medians.append(np.median(np.nan_to_num(apart, nan=np.inf)[theirs[:, LIMB_JOINTS, 3] > 0.5]))
    yield (
        "torso lengths from MediaPipe's joints",
        {"clips": len(medians), "best": min(medians), "error": max(medians)},
    )


def photos(data: Path) -> Rows:
    yoga = data / "images" / "yoga"
    listed = list_photos(yoga / "TRAIN") + list_photos(yoga / "TEST")
    findings = find_poses(listed, {}, None, None)
    yield "yoga photos", {"photos": len(listed), "missed": sum(isinstance(findings[one.digest], str) for one in listed)}
    scored = posecls.evaluate(yoga / "TRAIN", yoga / "TEST").to_dict()
    yield "yoga, TRAIN scored on TEST", {key: scored[key] for key in ("tested", "right")}


def sample_sets(data: Path) -> Rows:
    google = load_samples(data / "samples" / "mlkit")
    for name, samples in [("Google's samples", google), ("ten classes", ten_classes(data / "samples" / "ten_classes"))]:
        yield f"{name}, cross-validated", {"samples": len(samples), "accuracy": posecls.evaluate(samples).accuracy}
    found, dropped = [], []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        swapped = rng.permutation(len(google)) < len(google) // 10
        labels = google.labels.copy()
        labels[swapped] = [rng.choice(np.setdiff1d(google.classes, label)) for label in labels[swapped]]
        accused = np.isin(range(len(google)), [one.row for one in find_outliers(replace(google, labels=labels))])
        found.append(accused[swapped].mean())
        dropped.append(accused[~swapped].mean())
    yield "swapped labels, worst of ten draws", {"found": min(found), "dropped": max(dropped)}
    rng = np.random.default_rng(0)
    for size in (5, 10):
        members = [np.flatnonzero(google.labels == label) for label in google.classes]
        draws = [google[np.concatenate([rng.permutation(rows)[:size] for rows in members])] for _ in range(30)]
        yield (
            f"good photos, {size} a class",
            {"dropped": np.mean([len(find_outliers(few)) / len(few) for few in draws])},
        )


PARTS = {"mediapipe": mediapipe_agreement, "photos": photos, "samples": sample_sets}
