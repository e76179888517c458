"""Score the counts on labelled real clips.

    uv run python scripts/accuracy.py [PART...] [--data FOLDER] [--check] [--misses]

With --check it exits with 1 if a figure is below its floor in accuracy_floors.toml.
"""

import argparse
import csv
import hashlib
import re
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import accuracy_language
import numpy as np
from convert_samples import ten_classes

import posecls
from posecls.core.skeleton import FROM_COCO_17, HIPS, JOINTS, LIMB_JOINTS, SHOULDERS
from posecls.estimation.reader import PoseReader
from posecls.figure.sample_sets import load_samples
from posecls.media.video import Video
from posecls.training.outliers import find_outliers
from posecls.training.photo_folder import find_poses, list_photos

DEFAULT_DATA = Path(__file__).parents[2] / "shared" / "data"
FLOORS = Path(__file__).with_name("accuracy_floors.toml")
NO_REPETITIONS = ("negative", "plank", "yoga")
UNLISTED = ("tricep_pushdown", "wall_pushup")

Figures = dict[str, float]
Rows = Iterator[tuple[str, Figures]]


class Clip(NamedTuple):
    path: Path
    exercise: str
    repetitions: int
    view: str
    source: str
    notes: str

    @property
    def set_aside(self) -> bool:
        """A third of the source repositories, chosen by hash, are kept out of tuning."""
        return hashlib.sha256(self.source.encode()).digest()[0] % 3 == 0


def read_clips(folder: Path) -> list[Clip]:
    with (folder / "labels.csv").open(encoding="utf-8") as file:
        return [
            Clip(
                folder / row["file"],
                row["exercise"],
                int(row["count"]),
                *(row.get(key, "") for key in ("view", "repo", "notes")),
            )
            for row in csv.DictReader(file)
        ]


def library_clips(data: Path) -> list[Clip]:
    known = {exercise.name for exercise in load_samples("exercises").exercises}
    return [clip for clip in read_clips(data / "workouts") if clip.exercise in known]


@cache
def poses_of(clip: Clip, *, every_frame: bool = False) -> posecls.Poses:
    return PoseReader(every_frame=every_frame).read(clip.path)[1]


@cache
def workout_of(
    clip: Clip, *, every_frame: bool = False, samples: Any = "exercises", exercise: str | None = None
) -> Any:
    return posecls.classify(poses_of(clip, every_frame=every_frame), samples=samples, exercise=exercise)


def main_exercise(workout: Any) -> str:
    counts: Counter[str] = Counter()
    for one in workout.sets:
        counts[one.exercise] += one.count
    return max(counts, key=counts.__getitem__, default="")


def score(clips: Sequence[Clip], counts: Sequence[int], names: Sequence[str] | None = None) -> Figures:
    truth = np.array([clip.repetitions for clip in clips])
    error = np.abs(np.array(counts) - truth)
    figures = {"clips": len(clips), "exact": np.mean(error == 0), "within_one": np.mean(error <= 1)}
    figures["mae"] = np.mean(error[truth > 0] / truth[truth > 0])
    right_name = [
        name.removesuffix("s") == clip.exercise.removesuffix("s")
        for clip, name in zip(clips, names or [], strict=False)
    ]
    if names:
        figures["named"] = np.mean(right_name)
    for index, clip in enumerate(clips):
        if "--misses" in sys.argv and (error[index] or (names and not right_name[index])):
            print(f"    {clip.path.name}: {counts[index]} {names[index] if names else ''} for {clip.repetitions}")
    return figures


def score_workouts(clips: Sequence[Clip], workouts: Sequence[Any]) -> Figures:
    return score(clips, [workout.count for workout in workouts], [main_exercise(workout) for workout in workouts])


def built_in(data: Path) -> Rows:
    clips = library_clips(data)
    for name, chosen in [
        ("twelve exercises, tuning", [clip for clip in clips if not clip.set_aside]),
        ("twelve exercises, set aside", [clip for clip in clips if clip.set_aside]),
        ("twelve exercises", clips),
    ]:
        yield name, score_workouts(chosen, [workout_of(clip) for clip in chosen])


def pushups_and_squats(data: Path) -> Rows:
    clips = [clip for clip in library_clips(data) if clip.exercise in ("pushup", "squat")]
    for name, samples in [("built-in", "exercises"), ("Google's samples", data / "samples" / "mlkit")]:
        yield (
            f"push-ups and squats, {name}",
            score_workouts(clips, [workout_of(clip, samples=samples) for clip in clips]),
        )


def no_repetitions(data: Path) -> Rows:
    clips = [clip for clip in read_clips(data / "workouts") if clip.exercise in NO_REPETITIONS]
    yield (
        "no repetitions",
        {"clips": len(clips), "exact": np.mean([not workout_of(clip).count for clip in clips])},
    )
    for clip in clips:
        workout = workout_of(clip)
        if clip.exercise == "plank":
            timed = re.search(r"plank about (\d+)-(\d+) s", clip.notes)
            noted = int(timed[2]) - int(timed[1]) if timed else workout.seconds
            held = sum(hold.end - hold.start for hold in workout.holds if hold.pose == "plank")
            yield (
                f"hold in {clip.path.stem}",
                {"seconds": held, "noted": noted, "error": abs(held - noted) / noted},
            )
        if "--misses" in sys.argv:
            print(f"    {clip.path.name}: {workout.count} {main_exercise(workout)}", *workout.holds)


def any_movement(data: Path) -> Rows:
    clips = [clip for clip in read_clips(data / "workouts") if clip.exercise in UNLISTED]
    yield (
        "any, two unlisted exercises",
        score(clips, [workout_of(clip, exercise="any").count for clip in clips]),
    )
    clips = library_clips(data)
    yield "any, twelve exercises", score(clips, [workout_of(clip, exercise="any").count for clip in clips])
    clips = read_clips(data / "repcount")
    counted: list[Any] = [posecls.classify(clip.path, exercise="any", fps=30) for clip in clips]
    yield "any, RepCount", score(clips, [workout.count for workout in counted])


def two_dimensions(data: Path) -> Rows:
    def flattened(poses: posecls.Poses) -> posecls.Poses:
        points = poses.points.copy()
        points[:, :, 2] = points[:, np.setdiff1d(range(len(JOINTS)), list(FROM_COCO_17.values()))] = np.nan
        return replace(poses, points=points)

    clips = library_clips(data)
    workouts = [posecls.classify(flattened(poses_of(clip)), samples="exercises") for clip in clips]
    yield "twelve exercises, 17 joints in 2-D", score_workouts(clips, workouts)


def every_frame(data: Path) -> Rows:
    clips = library_clips(data)
    yield (
        "twelve exercises, every frame",
        score_workouts(clips, [workout_of(clip, every_frame=True) for clip in clips]),
    )
    clips = read_clips(data / "workouts")
    dense = [clip._replace(repetitions=workout_of(clip, every_frame=True).count) for clip in clips]
    figures = score(dense, [workout_of(clip).count for clip in clips])
    yield "default sampling against every frame", {key: figures[key] for key in ("clips", "exact")}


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


def live(data: Path) -> Rows:
    """Each clip's frames go through the live counter; only what it announces on the way is scored."""
    clips = library_clips(data)
    counts, names, delays = [], [], []
    for clip in clips:
        with Video.open(clip.path) as video:
            events = list(posecls.LiveCounter("exercises").watch(video.frames()))
        counts.append(len(events))
        names.append(max(tally := Counter(event.exercise for event in events), key=tally.__getitem__, default=""))
        ends = [rep.end for one in workout_of(clip).sets for rep in one.reps]
        delays += (
            [event.time - end for event, end in zip(events, ends, strict=True)] if len(ends) == len(events) else []
        )
    yield "twelve exercises, as a stream", score(clips, counts, names)
    yield (
        "announced after a repetition's end",
        {"median_s": np.median(delays), "within_0.3_s": np.mean(np.array(delays) <= 0.3)},
    )


def taught(data: Path) -> Rows:
    """Taught from each clip in turn, and tried on the clips of other sources with the same exercise and view."""
    shares = []
    for exercise in ("pushup", "squat", "pullup", "curl"):
        clips = [clip for clip in library_clips(data) if clip.exercise == exercise]
        tried, counts = [], []
        for teacher in clips:
            others = [clip for clip in clips if clip.view == teacher.view and clip.source != teacher.source]
            tried += others
            counts += counts_after_teaching(teacher, others)
        figures = score(tried, counts)
        shares.append(figures["within_one"])
        yield f"taught {exercise}", figures
    yield "taught, mean of the four", {"within_one": np.mean(shares)}
    clips = [clip for clip in read_clips(data / "workouts") if clip.exercise in UNLISTED]
    yield (
        "taught unlisted, on their own clips",
        score(clips, [counts_after_teaching(clip, [clip])[0] for clip in clips]),
    )


def counts_after_teaching(teacher: Clip, clips: Sequence[Clip]) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        try:
            posecls.teach("taught", teacher.path, folder)
        except posecls.InputError:
            return [0] * len(clips)
        workouts: list[Any] = [posecls.classify(poses_of(clip), samples=folder) for clip in clips]
    return [workout.count for workout in workouts]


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


PARTS: dict[str, Callable[[Path], Rows]] = {
    "built-in": built_in,
    "google": pushups_and_squats,
    "none": no_repetitions,
    "any": any_movement,
    "2d": two_dimensions,
    "mediapipe": mediapipe_agreement,
    "photos": photos,
    "samples": sample_sets,
    "teach": taught,
    "live": live,
    "every-frame": every_frame,
    **accuracy_language.PARTS,
}
LOWER_IS_BETTER = ("mae", "error", "error_in_millionths", "missed", "dropped")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA)
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--misses", action="store_true", help="name each clip that is miscounted")
    options = parser.parse_args()
    if not options.data.is_dir() or set(options.parts) - set(PARTS):
        parser.error(f"needs the data in {options.data}, and parts from {', '.join(PARTS)}")
    floors = tomllib.loads(FLOORS.read_text("utf-8")) if options.check else {}
    failures = 0
    for part in options.parts or PARTS:
        for name, figures in PARTS[part](options.data):
            print(
                f"{name:46}",
                *(f"{key} {round(float(value), 3):<6g}" for key, value in figures.items()),
                flush=True,
            )
            for key, floor in floors.get(name, {}).items():
                if not (figures[key] <= floor if key in LOWER_IS_BETTER else figures[key] >= floor):
                    print(f"  FAILED: {key} is worse than {floor}")
                    failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
