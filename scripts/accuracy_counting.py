"""Counts and names against their labels."""

import re
import sys
import tempfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import replays
from labelled import Clip, Counted, main_person, poses_of, read_clips, scores, timed_sets
from workers import for_each

import posecls
from posecls.core.skeleton import FROM_COCO_17, JOINTS
from posecls.media.video import Video

Figures = dict[str, float]
Rows = Iterator[tuple[str, Figures]]
REPLAY_FPS = 15
CONFIDENCE_BINS = (0, 0.3, 0.5, 0.7, 0.9, 1)


def count_clip(clip: Clip, *, every_frame: bool = False, **options: Any) -> posecls.Workout:
    return _count(poses_of(clip, every_frame=every_frame), **options)


def _count(poses: posecls.Poses, samples: Any = "exercises", **options: Any) -> posecls.Workout:
    return replace(posecls.count(poses, samples=samples, **options), frames=())


@cache
def workouts_of(clips: tuple[Clip, ...], **options: Any) -> list[posecls.Workout]:
    return for_each(partial(count_clip, **options), clips)


def score(clips: Sequence[Clip], workouts: Sequence[posecls.Workout]) -> Figures:
    return score_sets(clips, [[(one.exercise, one.count) for one in workout.sets] for workout in workouts])


def score_sets(clips: Sequence[Clip], sets: Sequence[list[tuple[str, int]]]) -> Figures:
    results = list(map(Counted, clips, sets))
    for result in results if "--misses" in sys.argv else []:
        misnamed = result.clip.kind == "listed" and not result.is_named and result.name != "any"
        if misnamed or (result.error and result.clip.is_counted):
            print(f"    {result.clip.path.name}: {result.sets} for {result.clip.counts[0]}")
    return scores(results)


def by_kind(name: str, clips: Sequence[Clip], **options: Any) -> Rows:
    """Score each kind of clip, those of the sources that are set aside first."""
    workouts = dict(zip(clips, workouts_of(tuple(clips), **options), strict=True))
    for kind in dict.fromkeys(clip.kind for clip in clips):
        alike = [clip for clip in clips if clip.kind == kind]
        for part, suffix in (([clip for clip in alike if clip.set_aside], ", set aside"), (alike, "")):
            if part:
                yield f"{name}, {kind}{suffix}", score(part, [workouts[clip] for clip in part])


def commonest(data: Path) -> tuple[Clip, ...]:
    """The 96 clips of the twelve commonest exercises."""
    clips = read_clips(data / "workouts")
    return tuple(clip for clip in clips if clip.kind == "listed" and clip.exercise != "tricep_pushdown")


def listed_videos(data: Path) -> dict[Clip, posecls.Workout]:
    groups = [tuple(read_clips(data / "exercises")), commonest(data)]
    pairs = (pair for clips in groups for pair in zip(clips, workouts_of(clips), strict=True))
    return {clip: workout for clip, workout in pairs if clip.kind == "listed"}


def exercises(data: Path) -> Rows:
    clips = read_clips(data / "exercises")
    yield from by_kind("exercises", clips)
    holds = [{hold.pose for hold in workout.holds} for workout in workouts_of(tuple(clips))]
    right = sum(held == {clip.exercise} for clip, held in zip(clips, holds, strict=True))
    false = sum(bool(held - {clip.exercise}) for clip, held in zip(clips, holds, strict=True))
    yield "exercises, holds", {"clips": sum(clip.kind == "hold" for clip in clips), "right": right, "false": false}
    by_exercise = defaultdict(list)
    for clip, workout in listed_videos(data).items():
        result = Counted(clip, [(one.exercise, one.count) for one in workout.sets])
        by_exercise[clip.exercise].append(result.is_named and result.error <= 1)
    for name, results in sorted(by_exercise.items()):
        yield f"each exercise: {name}", {"clips": len(results), "named_within_one": np.mean(results)}


def workouts(data: Path) -> Rows:
    clips = commonest(data)
    yield "workouts", score(clips, workouts_of(clips))


def _count_as_labelled(clip: Clip) -> posecls.Workout:
    return count_clip(clip, exercise=clip.exercise)


def with_the_name(data: Path) -> Rows:
    unnamed = {clip: workout for clip, workout in listed_videos(data).items() if clip.folder == "exercises"}
    named = for_each(_count_as_labelled, list(unnamed))
    worse = sum(
        clip.error_of(ours.count) > clip.error_of(theirs.count)
        for (clip, theirs), ours in zip(unnamed.items(), named, strict=True)
    )
    yield "exercises, with --exercise", score(list(unnamed), named) | {"worse_than_without": worse}


def titled(data: Path) -> Rows:
    yield from by_kind("titled", read_clips(data / "titled"))


def confidence(data: Path) -> Rows:
    """How often a set's nearest name is right, by its confidence."""
    groups = [tuple(read_clips(data / folder)) for folder in ("exercises", "workouts", "titled")]
    pairs = [
        pair for clips in groups for pair in zip(clips, workouts_of(clips), strict=True) if pair[0].kind != "mixed"
    ]
    guesses = np.array(
        [(one.confidence, one.nearest == clip.exercise) for clip, workout in pairs for one in workout.sets]
    )
    bins = np.digitize(guesses[:, 0], CONFIDENCE_BINS[1:-1])
    for number in np.unique(bins):
        stated, right = guesses[bins == number].mean(axis=0)
        yield (
            f"confidence from {CONFIDENCE_BINS[number]}",
            {"sets": sum(bins == number), "mean": stated, "right": right},
        )


def long_sets(data: Path) -> Rows:
    yield from by_kind("repcount_sets", read_clips(data / "repcount_sets"))


def pushups_and_squats(data: Path) -> Rows:
    clips = tuple(clip for clip in commonest(data) if clip.exercise in ("pushup", "squat"))
    for name, samples in [("built-in", "exercises"), ("Google's samples", data / "samples" / "mlkit")]:
        yield f"push-ups and squats, {name}", score(clips, workouts_of(clips, samples=samples))


def no_repetitions(data: Path) -> Rows:
    yield from by_kind("cmu", [clip for clip in read_clips(data / "cmu") if clip.kind == "negative"])
    clips = tuple(clip for clip in read_clips(data / "workouts") if clip.kind == "negative")
    yield "workouts, no repetitions", score(clips, workouts_of(clips))
    for clip, workout in zip(clips, workouts_of(clips), strict=True):
        if clip.exercise == "plank":
            timed = re.search(r"plank about (\d+)-(\d+) s", clip.label("notes"))
            noted = int(timed[2]) - int(timed[1]) if timed else workout.seconds
            held = sum(hold.end - hold.start for hold in workout.holds if hold.pose == "plank")
            yield f"hold in {clip.path.stem}", {"seconds": held, "noted": noted, "error": abs(held - noted) / noted}


def any_movement(data: Path) -> Rows:
    clips = commonest(data)
    yield "any, workouts", score(clips, workouts_of(clips, exercise="any"))
    clips = tuple(clip for clip in read_clips(data / "workouts") if clip.kind == "unlisted")
    yield "any, two unlisted exercises", score(clips, workouts_of(clips, exercise="any"))
    clips = tuple(read_clips(data / "repcount"))
    yield "any, repcount", score(clips, workouts_of(clips, exercise="any"))


def _count_flattened(clip: Clip) -> posecls.Workout:
    points = poses_of(clip).points.copy()
    points[:, :, 2] = points[:, np.setdiff1d(range(len(JOINTS)), list(FROM_COCO_17.values()))] = np.nan
    return _count(replace(poses_of(clip), points=points))


def two_dimensions(data: Path) -> Rows:
    yield "workouts, 17 joints in 2-D", score(commonest(data), for_each(_count_flattened, commonest(data)))


def every_frame(data: Path) -> Rows:
    clips = commonest(data)
    dense = workouts_of(clips, every_frame=True)
    yield "workouts, every frame", score(clips, dense)
    same = [ours.count == theirs.count for ours, theirs in zip(dense, workouts_of(clips), strict=True)]
    yield "default sampling against every frame", {"clips": len(clips), "exact": np.mean(same)}


def _replay_paces(clip: Clip) -> dict[str, posecls.Workout]:
    poses, times = main_person(clip), np.concatenate([timed.times for timed in timed_sets(clip)])
    rng, rests = np.random.default_rng(zlib.crc32(clip.key.encode())), replays.between(times)
    stretches = np.exp(rng.uniform(np.log(0.6), np.log(1.8), len(times)))
    uneven = replace(poses, time=replays.uneven_clock(poses.time, rests, stretches))
    uneven_rests = replays.uneven_clock(rests, rests, stretches)
    replayed = {
        "as filmed": poses,
        **{f"{seconds} s between": replays.with_pauses(poses, rests, seconds, rng) for seconds in (3, 6, 25)},
        "uneven": replays.with_pauses(uneven, uneven_rests, rng.uniform(0, 8, len(rests)), rng),
        "4 s at the turn": replays.with_pauses(poses, times[:, 1], 4, rng),
        "a stray frame at each turn": replays.with_strays(replays.at_rate(poses, REPLAY_FPS), times),
    }
    return {name: _count(poses) for name, poses in replayed.items()}


def paces(data: Path, *, every: int = 1) -> Rows:
    """Replay every video that has three or more timed repetitions, with a little sway and noise in the rests."""
    clips = [
        clip
        for clip in listed_videos(data)
        if clip.counts[0] > 2 and timed_sets(clip) and all(timed.complete for timed in timed_sets(clip))
    ]
    clips, prefix = clips[::every], "pace" if every == 1 else "pace, some clips"
    replayed = for_each(_replay_paces, clips)
    as_filmed = score(clips, [by_pace["as filmed"] for by_pace in replayed])["exact"]
    for pace in replayed[0]:
        figures = score(clips, [by_pace[pace] for by_pace in replayed])
        yield f"{prefix}: {pace}", figures | {"lost": as_filmed - figures["exact"]}


def _recount(clip: Clip) -> list[int]:
    poses = main_person(clip)
    return [_count(replayed).count for replayed in (poses, poses[1:], replays.at_rate(poses, 10))]


def chance(data: Path) -> Rows:
    clips = [clip for clip in listed_videos(data) if len(main_person(clip)) > 2]
    as_filmed, *others = np.array(for_each(_recount, clips)).T
    for name, counts in zip(("one frame later", "at 10 fps"), others, strict=True):
        yield name, {"clips": len(clips), "changed": np.mean(counts != as_filmed)}


def _announcements(clip: Clip) -> list[posecls.RepEvent]:
    with Video.open(clip.path) as video:
        return list(posecls.LiveCounter("exercises").watch(video.frames()))


def live(data: Path) -> Rows:
    """Each clip's frames go through the live counter; only what it announces on the way is scored."""
    clips = commonest(data)
    announced, delays = for_each(_announcements, clips), []
    for events, workout in zip(announced, workouts_of(clips), strict=True):
        ends = [rep.end for one in workout.sets for rep in one.reps]
        if len(ends) == len(events):
            delays += [event.time - end for event, end in zip(events, ends, strict=True)]
    totals = [list(Counter(event.exercise for event in events).items()) for events in announced]
    yield "workouts, as a stream", score_sets(clips, totals)
    prompt = np.mean(np.array(delays) <= 0.3)
    yield "announced after a repetition's end", {"median_s": np.median(delays), "within_0.3_s": prompt}


def _teach_and_count(pupils: Callable[[Clip], Sequence[Clip]], teacher: Clip) -> list[Counted]:
    """Only what is counted under the taught name."""
    clips = pupils(teacher)
    with tempfile.TemporaryDirectory() as folder:
        try:
            posecls.teach("taught", teacher.path, folder)
        except posecls.InputError:
            return [Counted(clip, []) for clip in clips]
        sets = [count_clip(clip, samples=folder).sets for clip in clips]
    return [
        Counted(clip, [("any", one.count) for one in own if one.exercise == "taught"])
        for clip, own in zip(clips, sets, strict=True)
    ]


def _same_view(teacher: Clip) -> list[Clip]:
    alike = [clip for clip in commonest(teacher.path.parents[1]) if clip.exercise == teacher.exercise]
    return [clip for clip in alike if clip.label("view") == teacher.label("view") and clip.source != teacher.source]


def _itself(teacher: Clip) -> list[Clip]:
    return [teacher]


def taught(data: Path) -> Rows:
    """Taught from each clip in turn, and tried on the clips of other sources with the same exercise and view."""

    def results(pupils: Callable[[Clip], Sequence[Clip]], teachers: Sequence[Clip]) -> list[Counted]:
        return [result for own in for_each(partial(_teach_and_count, pupils), teachers) for result in own]

    shares = []
    for exercise in ("pushup", "squat", "pullup", "curl"):
        figures = scores(results(_same_view, [clip for clip in commonest(data) if clip.exercise == exercise]))
        shares.append(figures["within_one"])
        yield f"taught {exercise}", {"pairs": figures["clips"], "within_one": shares[-1]}
    yield "taught, mean of the four", {"within_one": np.mean(shares)}
    clips = [clip for clip in read_clips(data / "exercises") if clip.kind == "unlisted" and clip.counts[0] > 2]
    yield "taught unlisted, on their own clips", scores(results(_itself, clips))


PARTS = {
    "exercises": exercises,
    "workouts": workouts,
    "with-the-name": with_the_name,
    "titled": titled,
    "confidence": confidence,
    "long-sets": long_sets,
    "google": pushups_and_squats,
    "none": no_repetitions,
    "any": any_movement,
    "2d": two_dimensions,
    "paces": paces,
    "some-paces": partial(paces, every=4),
    "chance": chance,
    "teach": taught,
    "live": live,
    "every-frame": every_frame,
}
