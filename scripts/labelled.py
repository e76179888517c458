"""The labelled recordings that counting is fitted and scored on."""

import csv
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import posecls
from posecls.estimation.reader import PoseReader
from posecls.figure.camera import photograph
from posecls.figure.sample_sets import DATASETS

DEFAULT_DATA = Path(__file__).parents[2] / "shared" / "data"
NO_REPETITIONS = ("negative", "plank", "yoga", "none")
FOLDERS = ("exercises", "workouts", "repcount_sets", "repcount", "cmu")
SPEAKER_FOLDERS = ("speeches", "talking", "openpose")
TORSO_METRES = 0.5


class Clip(NamedTuple):
    """`counts` are those that are right. `kind` is listed, unlisted, mixed, hold or negative."""

    path: Path
    exercise: str
    kind: str
    counts: tuple[int, ...]
    source: str
    row: tuple[tuple[str, str], ...]

    @property
    def folder(self) -> str:
        return self.path.parent.name

    @property
    def set_aside(self) -> bool:
        """A third of the sources, chosen by hash, are kept out of tuning. All of `workouts` has been tuned on."""
        return self.folder != "workouts" and hashlib.sha256(self.source.encode()).digest()[0] % 3 == 0

    def label(self, column: str) -> str:
        return dict(self.row).get(column, "")

    @property
    def noted_sets(self) -> list[tuple[str, int]]:
        return [
            (name, int(count)) for name, count in re.findall(r"(?:^|; )([a-z_]+) (\d+)(?=;|$)", self.label("notes"))
        ]


class Counted(NamedTuple):
    """The name and the count of each set found in a clip."""

    clip: Clip
    sets: list[tuple[str, int]]

    @property
    def error(self) -> int:
        return min(abs(sum(count for _, count in self.sets) - right) for right in self.clip.counts)

    @property
    def name(self) -> str:
        """The one most counted."""
        totals = Counter()
        for name, count in self.sets:
            totals[name] += count
        return max(totals, key=totals.__getitem__, default="unknown")

    def noted_sets_found(self) -> int:
        """Named and within one, in order. A set of an exercise that is not listed is right as unknown."""
        found, waiting = 0, list(self.sets)
        for name, count in self.clip.noted_sets:
            wanted = name if (DATASETS / "exercises" / f"{name}.toml").exists() else "unknown"
            for place, one in enumerate(waiting):
                if one[0] == wanted and abs(one[1] - count) <= 1:
                    found, waiting = found + 1, waiting[place + 1 :]
                    break
        return found


def scores(results: Sequence[Counted]) -> dict[str, float]:
    errors, truths = np.array([(one.error, one.clip.counts[0]) for one in results]).T
    figures = {"clips": len(results), "exact": np.mean(errors == 0), "within_one": np.mean(errors <= 1)}
    kind = results[0].clip.kind
    if truths.any():
        figures["mae"] = np.mean(errors[truths > 0] / truths[truths > 0])
    if kind == "mixed":
        figures["sets"] = sum(len(one.clip.noted_sets) for one in results)
        figures["sets_found"] = sum(one.noted_sets_found() for one in results)
    elif kind != "listed":
        figures["given_a_name"] = sum(any(name not in ("unknown", "any") for name, _ in one.sets) for one in results)
    elif any(one.name not in ("unknown", "any") for one in results):
        right = np.array([one.name.removesuffix("s") == one.clip.exercise.removesuffix("s") for one in results])
        figures |= {"named": right.mean(), "misnamed": np.mean(~right & [one.name != "unknown" for one in results])}
    return figures


def print_figures(name: str, figures: dict[str, float]) -> None:
    print(f"{name:46}", *(f"{key} {round(float(value), 3):<6g}" for key, value in figures.items()), flush=True)


def print_scores(name: str, results: Sequence[Counted]) -> None:
    print_figures(name, scores(results))


def all_clips(data: Path) -> list[Clip]:
    """Without the motion captures of workouts, which have no counts, and with speakers, who do no exercise."""
    clips = [clip for name in FOLDERS for clip in read_clips(data / name) if (name, clip.kind) != ("cmu", "mixed")]
    speakers = [path for name in SPEAKER_FOLDERS for path in sorted((data / name).glob("*.mp[4g]"))]
    return clips + [Clip(path, "negative", "negative", (0,), path.parent.name, ()) for path in speakers]


@cache
def read_clips(folder: Path) -> list[Clip]:
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        return list(_clips(folder, list(csv.DictReader(file))))


def _clips(folder: Path, rows: list[dict[str, str]]) -> Iterator[Clip]:
    for row in rows:
        name = row["exercise"]
        kind = (
            "negative"
            if name in NO_REPETITIONS
            else "unlisted"
            if name in ("wall_pushup", "sit_to_stand")
            else "listed"
        )
        kind = row.get("kind") or ("mixed" if name == "mixed" else kind)
        counts = tuple(int(row[key]) for key in ("count", "count_alt") if row.get(key)) or (0,)
        # Motion captures and RepCount's sequences are named for their subject or labeller first.
        source = row["file"].partition("_")[0] if row["file"].endswith(".npy") else row.get("source") or row["repo"]
        yield Clip(folder / row["file"], name, kind, counts, source, tuple(row.items()))


@cache
def poses_of(clip: Clip, *, every_frame: bool = False) -> posecls.Poses:
    if clip.folder == "cmu":
        return projected(
            np.load(clip.path),
            float(clip.label("fps")),
            hashlib.sha256(clip.path.name.encode()).digest()[0] * 360 / 256,
        )
    size = (int(clip.label("width")), int(clip.label("height"))) if clip.label("width") else None
    return PoseReader(every_frame, float(clip.label("fps") or 30), size).read(clip.path)[1]


def projected(joints: np.ndarray, fps: float, around: float, noise: float = 0.015) -> posecls.Poses:
    """A motion capture in metres as a camera would see it, with `noise` torso lengths of jitter."""
    joints = joints.astype(float) / TORSO_METRES
    joints -= np.nanmean(joints, axis=(0, 1))
    distance = 7 + np.nanmax(np.abs(joints[:, :, ::2]))
    points = photograph(joints, around, above=8, distance=distance)
    points += np.random.default_rng(0).normal(0, noise, points.shape)
    return posecls.Poses.from_array(points * 150 + (640, 360, 0), fps=fps)
