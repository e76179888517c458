"""The labelled recordings that counting is fitted and scored on."""

import csv
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

import posecls
from posecls.core.people import choose_people
from posecls.estimation.reader import PoseReader
from posecls.figure.camera import photograph
from posecls.figure.sample_sets import DATASETS

DEFAULT_DATA = Path(__file__).parents[2] / "shared" / "data"
TIMES_FILE = Path(__file__).with_name("fitting") / "repetitions.csv"
NO_REPETITIONS = ("negative", "plank", "yoga", "none")
FITTED_FOLDERS = ("exercises", "workouts", "titled", "repcount_sets", "cmu")  # repcount is a test split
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
        """Half of the sources, chosen by hash, are not looked at while tuning."""
        return hashlib.sha256(self.source.encode()).digest()[0] % 2 == 1

    @property
    def key(self) -> str:
        return f"{self.folder}/{self.path.name}"

    @property
    def is_counted(self) -> bool:
        """Whether its labels include a count."""
        return self.folder != "titled"

    def error_of(self, count: int) -> int:
        return min(abs(count - right) for right in self.counts)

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
    def count(self) -> int:
        return sum(count for _, count in self.sets)

    @property
    def error(self) -> int:
        return self.clip.error_of(self.count)

    @property
    def is_named(self) -> bool:
        """Google's samples have their names in the plural."""
        return self.name.removesuffix("s") == self.clip.exercise.removesuffix("s")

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


class TimedSet(NamedTuple):
    """Model-labelled. `times` is (n, 3): each repetition's start, turn and end. Unless `complete`, there are more."""

    exercise: str
    complete: bool
    times: np.ndarray


def scores(results: Sequence[Counted]) -> dict[str, float]:
    """Score clips of one kind. `strictly_exact` does not accept the second count that some clips have."""
    first = results[0].clip
    figures = {"clips": len(results)}
    if first.is_counted:
        errors, truths, counts = np.array([(one.error, one.clip.counts[0], one.count) for one in results]).T
        figures |= {"exact": np.mean(errors == 0), "within_one": np.mean(errors <= 1)}
        if any(len(one.clip.counts) > 1 for one in results):
            figures["strictly_exact"] = np.mean(counts == truths)
        if truths.any():
            figures["mae"] = np.mean(errors[truths > 0] / truths[truths > 0])
    if first.kind == "mixed":
        figures["sets"] = sum(len(one.clip.noted_sets) for one in results)
        figures["sets_found"] = sum(one.noted_sets_found() for one in results)
    elif first.kind != "listed":
        figures["given_a_name"] = sum(any(name not in ("unknown", "any") for name, _ in one.sets) for one in results)
        figures["unknown_repetitions"] = sum(count for one in results for name, count in one.sets if name == "unknown")
    elif any(one.name not in ("unknown", "any") for one in results):
        figures["named"] = np.mean([one.is_named for one in results])
        figures["misnamed"] = np.mean([not one.is_named and one.name != "unknown" for one in results])
    return figures


def print_figures(name: str, figures: dict[str, float]) -> None:
    print(f"{name:46}", *(f"{key} {round(float(value), 3):<6g}" for key, value in figures.items()), flush=True)


def all_clips(data: Path) -> list[Clip]:
    """Without the motion captures of workouts, which have no counts, and with speakers, who do no exercise."""
    folders = [data / name for name in FITTED_FOLDERS if (data / name).is_dir()]
    clips = [clip for folder in folders for clip in read_clips(folder) if (folder.name, clip.kind) != ("cmu", "mixed")]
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
        kind = "negative" if kind == "none" else kind
        counts = tuple(int(row[key]) for key in ("count", "count_alt") if row.get(key)) or (0,)
        yield Clip(folder / row["file"], name, kind, counts, _source(row), tuple(row.items()))


def _source(row: dict[str, str]) -> str:
    """One key for a source in every folder: the maker of the clips, or else the owner of their repository."""
    if row["file"].endswith(".npy"):  # motion captures and RepCount's sequences are named for their subject or labeller
        return row["file"].partition("_")[0]
    return row.get("source") or row["repo"].partition("/")[0]


@cache
def poses_of(clip: Clip, *, every_frame: bool = False) -> posecls.Poses:
    if clip.folder == "cmu":
        return projected(
            np.load(clip.path),
            float(clip.label("fps")),
            hashlib.sha256(clip.path.name.encode()).digest()[0] * 360 / 256,
        )
    if clip.folder == "titled":
        with np.load(clip.path) as stored:
            poses = posecls.Poses.from_array(stored["landmarks"], stored["time"], tuple(stored["size"].tolist()))
        return poses
    size = (int(clip.label("width")), int(clip.label("height"))) if clip.label("width") else None
    return PoseReader(every_frame, float(clip.label("fps") or 30), size, jobs=1).read(clip.path)[1]


def main_person(clip: Clip) -> posecls.Poses:
    poses = choose_people(clip.path, poses_of(clip), None)
    return poses[poses.found]


def timed_sets(clip: Clip) -> list[TimedSet]:
    return read_timed_sets().get(clip.key, [])


@cache
def read_timed_sets() -> dict[str, list[TimedSet]]:
    sets = defaultdict(list)
    with TIMES_FILE.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            times = np.array(row["seconds"].split(), float).reshape(-1, 3)
            sets[row["clip"]].append(TimedSet(row["exercise"], row["complete"] == "1", times))
    return dict(sets)


def projected(joints: np.ndarray, fps: float, around: float, noise: float = 0.015) -> posecls.Poses:
    """A motion capture in metres as a camera would see it, with `noise` torso lengths of jitter."""
    joints = joints.astype(float) / TORSO_METRES
    joints -= np.nanmean(joints, axis=(0, 1))
    distance = 7 + np.nanmax(np.abs(joints[:, :, ::2]))
    points = photograph(joints, around, above=8, distance=distance)
    points += np.random.default_rng(0).normal(0, noise, points.shape)
    return posecls.Poses.from_array(points * 150 + (640, 360, 0), fps=fps)
