"""Score the counts on labelled real clips.

    uv run python scripts/accuracy.py [PART...] [--data FOLDER] [--check] [--misses]

With --check it exits with 1 if a figure is below its floor in accuracy_floors.toml.
"""

import argparse
import re
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import accuracy_form
import accuracy_language
import numpy as np
from convert_samples import ten_classes
from labelled import DEFAULT_DATA, Clip, Counted, poses_of, print_figures, read_clips, scores

import posecls
from posecls.core.skeleton import FROM_COCO_17, HIPS, JOINTS, LIMB_JOINTS, SHOULDERS
from posecls.figure.sample_sets import load_samples
from posecls.media.video import Video
from posecls.training.outliers import find_outliers
from posecls.training.photo_folder import find_poses, list_photos

FLOORS = Path(__file__).with_name("accuracy_floors.toml")

Figures = dict[str, float]
Rows = Iterator[tuple[str, Figures]]


def library_clips(data: Path) -> list[Clip]:
    """The 96 of the first twelve exercises."""
    return [
        clip for clip in read_clips(data / "workouts") if clip.kind == "listed" and clip.exercise != "tricep_pushdown"
    ]


@cache
def workout_of(
    clip: Clip, *, every_frame: bool = False, samples: Any = "exercises", exercise: str | None = None
) -> posecls.Workout:
    return posecls.count(poses_of(clip, every_frame=every_frame), samples=samples, exercise=exercise)


def score(results: Sequence[Counted]) -> Figures:
    for one in results if "--misses" in sys.argv else []:
        if one.error or (one.clip.kind == "listed" and one.name.removesuffix("s") not in (one.clip.exercise, "any")):
            print(f"    {one.clip.path.name}: {one.sets} for {one.clip.counts[0]}")
    return scores(results)


def score_workouts(clips: Sequence[Clip], count: Callable[[Clip], posecls.Workout] = workout_of) -> Figures:
    return score([Counted(clip, [(one.exercise, one.count) for one in count(clip).sets]) for clip in clips])


def by_kind(name: str, clips: Sequence[Clip], count: Callable[[Clip], posecls.Workout] = workout_of) -> Rows:
    for kind in dict.fromkeys(clip.kind for clip in clips):
        alike = [clip for clip in clips if clip.kind == kind]
        if aside := [clip for clip in alike if clip.set_aside]:
            yield f"{name}, {kind}, set aside", score_workouts(aside, count)
        yield f"{name}, {kind}", score_workouts(alike, count)


def gym(data: Path) -> Rows:
    clips = read_clips(data / "exercises")
    yield from by_kind("exercises", clips)
    holds = {clip: {hold.pose for hold in workout_of(clip).holds} for clip in clips}
    yield (
        "exercises, holds",
        {
            "clips": sum(clip.kind == "hold" for clip in clips),
            "right": sum(held == {clip.exercise} for clip, held in holds.items()),
            "false": sum(bool(held - {clip.exercise}) for clip, held in holds.items()),
        },
    )


def built_in(data: Path) -> Rows:
    yield "workouts", score_workouts(library_clips(data))


def long_sets(data: Path) -> Rows:
    yield from by_kind("repcount_sets", read_clips(data / "repcount_sets"))
    yield from by_kind("cmu", [clip for clip in read_clips(data / "cmu") if clip.kind == "negative"])


def pushups_and_squats(data: Path) -> Rows:
    clips = [clip for clip in library_clips(data) if clip.exercise in ("pushup", "squat")]
    for name, samples in [("built-in", "exercises"), ("Google's samples", data / "samples" / "mlkit")]:
        yield f"push-ups and squats, {name}", score_workouts(clips, partial(workout_of, samples=samples))


def no_repetitions(data: Path) -> Rows:
    clips = [clip for clip in read_clips(data / "workouts") if clip.kind == "negative"]
    yield "workouts, no repetitions", score_workouts(clips)
    for clip in (clip for clip in clips if clip.exercise == "plank"):
        timed, workout = re.search(r"plank about (\d+)-(\d+) s", clip.label("notes")), workout_of(clip)
        noted = int(timed[2]) - int(timed[1]) if timed else workout.seconds
        held = sum(hold.end - hold.start for hold in workout.holds if hold.pose == "plank")
        yield f"hold in {clip.path.stem}", {"seconds": held, "noted": noted, "error": abs(held - noted) / noted}


def any_movement(data: Path) -> Rows:
    count = partial(workout_of, exercise="any")
    yield "any, workouts", score_workouts(library_clips(data), count)
    yield from by_kind("any, repcount", read_clips(data / "repcount"), count)


def two_dimensions(data: Path) -> Rows:
    def flattened(clip: Clip) -> posecls.Workout:
        points = poses_of(clip).points.copy()
        points[:, :, 2] = points[:, np.setdiff1d(range(len(JOINTS)), list(FROM_COCO_17.values()))] = np.nan
        return posecls.count(replace(poses_of(clip), points=points), samples="exercises")

    yield "workouts, 17 joints in 2-D", score_workouts(library_clips(data), flattened)


def every_frame(data: Path) -> Rows:
    yield "workouts, every frame", score_workouts(library_clips(data), partial(workout_of, every_frame=True))
    clips = read_clips(data / "workouts")
    same = [workout_of(clip).count == workout_of(clip, every_frame=True).count for clip in clips]
    yield "default sampling against every frame", {"clips": len(clips), "exact": np.mean(same)}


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
    results, delays = [], []
    for clip in clips:
        with Video.open(clip.path) as video:
            events = list(posecls.LiveCounter("exercises").watch(video.frames()))
        results.append(Counted(clip, list(Counter(event.exercise for event in events).items())))
        ends = [rep.end for one in workout_of(clip).sets for rep in one.reps]
        delays += (
            [event.time - end for event, end in zip(events, ends, strict=True)] if len(ends) == len(events) else []
        )
    yield "workouts, as a stream", score(results)
    yield (
        "announced after a repetition's end",
        {"median_s": np.median(delays), "within_0.3_s": np.mean(np.array(delays) <= 0.3)},
    )


def taught(data: Path) -> Rows:
    """Taught from each clip in turn, and tried on the clips of other sources with the same exercise and view."""
    shares = []
    for exercise in ("pushup", "squat", "pullup", "curl"):
        clips = [clip for clip in library_clips(data) if clip.exercise == exercise]
        results = []
        for teacher in clips:
            others = [
                clip for clip in clips if clip.label("view") == teacher.label("view") and clip.source != teacher.source
            ]
            results += after_teaching(teacher, others)
        shares.append(score(results)["within_one"])
        yield f"taught {exercise}", {"pairs": len(results), "within_one": shares[-1]}
    yield "taught, mean of the four", {"within_one": np.mean(shares)}
    clips = [clip for clip in read_clips(data / "exercises") if clip.kind == "unlisted" and clip.counts[0] > 2]
    yield "taught unlisted, on their own clips", score([one for clip in clips for one in after_teaching(clip, [clip])])


def after_teaching(teacher: Clip, clips: Sequence[Clip]) -> list[Counted]:
    """Only what is counted under the taught name."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            posecls.teach("taught", teacher.path, folder)
        except posecls.InputError:
            return [Counted(clip, []) for clip in clips]
        workouts = {clip: posecls.count(poses_of(clip), samples=folder) for clip in clips}
    return [
        Counted(clip, [("any", one.count) for one in workouts[clip].sets if one.exercise == "taught"]) for clip in clips
    ]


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
    "gym": gym,
    "workouts": built_in,
    "long-sets": long_sets,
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
    **accuracy_form.PARTS,
    **accuracy_language.PARTS,
}
LOWER_IS_BETTER = ("mae", "error", "error_in_millionths", "missed", "dropped", "misnamed", "given_a_name", "false")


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
            print_figures(name, figures)
            for key, floor in floors.get(name, {}).items():
                if not (figures[key] <= floor if key in LOWER_IS_BETTER else figures[key] >= floor):
                    print(f"  FAILED: {key} is worse than {floor}")
                    failures += 1
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
