"""A user's own samples: counting their classes, adding suggested frames, and exports in Google's classifier."""

import tempfile
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

import numpy as np
from accuracy_counting import commonest, count_clip
from google_classifier import count_as_google
from labelled import Clip, main_person
from replays import at_rate

import posecls
from posecls.classification.cleaning import clean
from posecls.classification.labels import label_rows
from posecls.classification.sample_index import SampleIndex
from posecls.classification.scores import ScoredPoses
from posecls.training.suggesting import most_lacking

Rows = Iterator[tuple[str, dict[str, float]]]
PLAINLY = 0.25  # a frame whose phase is this near the start or the turn is of that class
PHOTOS_PER_CLASS = 8


def _pushups_and_squats(data: Path) -> list[Clip]:
    return [clip for clip in commonest(data) if clip.exercise in ("pushup", "squat")]


def classes(data: Path) -> Rows:
    clips, samples = _pushups_and_squats(data), data / "samples" / "mlkit"
    for name, options in (("", {}), (", --enter 0.6 --exit 0.4", {"enter": 0.6, "exit": 0.4})):
        counts = [count_clip(clip, samples=samples, count=f"{clip.exercise}s_down", **options).count for clip in clips]
        errors = np.array(list(map(Clip.error_of, clips, counts)))
        yield f"--count NAME_down{name}", {"clips": len(clips), "exact": np.mean(errors == 0)}


def _labelled_frames(clip: Clip) -> tuple[posecls.Poses, np.ndarray]:
    """Model-labelled by the built-in exercise's stream. Frames between the classes have no label."""
    (frames,) = posecls.count(main_person(clip), exercise=clip.exercise).frames
    phase = frames.raw.get(clip.exercise, np.full(len(frames.poses), np.nan))
    counted = np.isfinite(frames.smoothed.get(clip.exercise, phase))
    labels = np.select([counted & (phase < PLAINLY), counted & (phase > 1 - PLAINLY)], ["start", "turn"], "")
    return clean(frames.poses), labels


def _index(*parts: tuple[posecls.Poses, np.ndarray, np.ndarray]) -> SampleIndex:
    """Of the rows of each part that have a label, since a user leaves the others out."""
    points, labels = (
        np.concatenate(column) for column in zip(*((p.points[r], n[r]) for p, n, r in parts), strict=True)
    )
    return SampleIndex(posecls.Samples(points, labels, labels)[labels != ""])


def _share_right(index: SampleIndex, poses: posecls.Poses, labels: np.ndarray) -> float:
    scored = ScoredPoses(poses[labels != ""], index)
    return float(np.mean(label_rows([scored], [scored.votes])[0] == labels[labels != ""]))


def suggested(data: Path) -> Rows:
    """Photos of one person, frames added from the first half of another's clip, and the second half as the test."""
    rng, results = np.random.default_rng(0), []
    for exercise in ("pushup", "squat", "pullup", "curl"):
        one_each = {clip.source: clip for clip in commonest(data) if clip.exercise == exercise and clip.counts[0] > 2}
        for (ours, our_labels), (theirs, labels) in permutations(map(_labelled_frames, one_each.values()), 2):
            rows = [
                rng.permutation(np.flatnonzero(our_labels == name))[:PHOTOS_PER_CLASS] for name in ("start", "turn")
            ]
            photos, half = (ours, our_labels, np.concatenate(rows)), len(theirs) // 2
            if min(map(len, rows)) < 2 or not (labels[half:] != "").any():
                continue
            picks = np.array(most_lacking(ScoredPoses(theirs[:half], _index(photos))), int)
            added = picks[:0], rng.permutation(half)[: len(picks)], picks
            indexes = [_index(photos, (theirs, labels, frames)) for frames in added]
            results.append([len(picks), *(_share_right(index, theirs[half:], labels[half:]) for index in indexes)])
    means = dict(zip(("frames", "before", "at_random", "suggested"), np.mean(results, axis=0), strict=True))
    yield "one round of suggest", {"pairs": len(results)} | means


def exported(data: Path) -> Rows:
    """On MediaPipe's landmarks where those are at hand, and on ours for every push-up and squat."""
    clips = _pushups_and_squats(data)
    theirs = {clip: np.load(path) for clip in clips if (path := data / "mediapipe" / f"{clip.path.stem}.npy").exists()}
    ours = {clip: main_person(clip) for clip in clips}
    with tempfile.TemporaryDirectory() as folder:
        posecls.export_samples("exercises", file := Path(folder, "samples.csv"), exercise=["pushup", "squat"])
        sets = {
            "Google's": (posecls.load_samples(data / "samples" / "mlkit"), "s"),
            "exported": (posecls.load_samples(file), ""),
        }
    for name, (samples, plural) in sets.items():
        for source, landmarks in (("MediaPipe's", theirs), ("our", {clip: _at_30_fps(ours[clip]) for clip in clips})):
            counts = [
                count_as_google(samples, points[:, :, :3], f"{clip.exercise}{plural}_down")
                for clip, points in landmarks.items()
            ]
            errors = np.array(list(map(Clip.error_of, landmarks, counts)))
            yield f"ML Kit, {name} samples, {source} landmarks", {"clips": len(errors), "exact": np.mean(errors == 0)}


def _at_30_fps(poses: posecls.Poses) -> np.ndarray:
    return at_rate(poses, 30).points


PARTS = {"classes": classes, "suggest": suggested, "export": exported}
