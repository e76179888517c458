"""Learning an exercise or a held pose from a clip of it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from posecls.classification.cleaning import clean
from posecls.classification.embedding import WHOLE_BODY
from posecls.classification.library import Library, load_library, with_parts
from posecls.classification.neighbours import distances_between
from posecls.classification.scores import ScoredPoses
from posecls.core.errors import InputError, as_input_error
from posecls.core.people import Person, choose_people, one_person
from posecls.core.poses import Array, Poses
from posecls.core.results import ANY, UNKNOWN
from posecls.core.sample_names import video_of
from posecls.core.samples import Samples, class_name
from posecls.core.skeleton import LIMB_JOINTS
from posecls.core.types import PathLike
from posecls.counting.discovery import Run, discover
from posecls.counting.holds import MIN_HOLD_SECONDS, find_holds
from posecls.counting.own_samples import own_samples
from posecls.counting.pipeline import count_repetitions, count_with
from posecls.counting.series import Series
from posecls.counting.settings import Settings
from posecls.estimation.reader import PoseReader, check_proportions, check_timed
from posecls.figure.sample_sets import DEFAULT_SET, USER_FOLDER
from posecls.io.cache import file_digest
from posecls.io.inputs import expand_paths, kind_of
from posecls.io.outputs import Output, check_outputs
from posecls.io.sample_csv import read_sample_csv, sample_csv_bytes
from posecls.io.writing import write_files
from posecls.training.augmentation import augment
from posecls.training.lesson_sheet import lesson_sheet
from posecls.training.photo_folder import REVIEW_FOLDER

MAX_PICKS = 8  # frames a pose from each clip
SAMPLES_PER_POSE = 160  # from each clip, after widening
SAME_POSE_DISTANCE = 0.2
MIN_HELD_SHARE = 0.25  # of the clip
PROBE_ROWS = 200
MIN_REPETITIONS = 2


@dataclass(frozen=True, eq=False)
class Pick:
    """The frames of one clip that show one class."""

    video: Path
    label: str
    poses: Poses


@dataclass(frozen=True, eq=False)
class Lesson:
    """`repetitions` is how many were seen in each clip. `sheet` is a picture of the picks.

    `recounts` is what each clip gives with the lesson learnt: its repetitions of `name`, or the seconds held.
    """

    name: str
    picks: tuple[Pick, ...]
    repetitions: dict[str, int]
    files: tuple[Path, ...]
    sheet: Path
    recounts: dict[str, float]


def teach(
    name: str,
    videos: PathLike | Sequence[PathLike],
    output: PathLike = USER_FOLDER,
    *,
    hold: bool = False,
    person: int | None = None,
    fps: float | None = None,
    size: tuple[int, int] | None = None,
    jobs: int | None = None,
    cache: bool = True,
    force: bool = False,
) -> Lesson:
    """Learn an exercise or a held pose from clips of it, and add it to a folder of samples.

    Args:
        name: The classes will be `<name>_up` and `<name>_down`, or `<name>` if `hold`.
        videos: Videos, landmark files, or folders of them.
        output: The folder of samples.
        hold: Learn the pose that is held longest, not a movement.
        person: A person's number; by default the one who moves most.
        fps: Frames a second, for landmarks that have no times.
        size: The frame's width and height in pixels, for landmarks that run from 0 to 1.
        jobs: The most cores to use; by default all.
        cache: Whether to keep and reuse the poses found in a video.
        force: Replace the review sheet even if posecls did not write it.
    """
    reader, person = PoseReader(False, fps, size, jobs, cache), one_person(person)
    name, folder = checked_class_name(name), Path(output)
    with as_input_error():
        paths = expand_paths(videos)
        learners = {path: _learner(path, reader, person, hold=hold) for path in paths}
        picks, repetitions = [], {}
        for path, poses in learners.items():
            rows, repetitions[str(path)] = (
                ({name: _held_rows(path, poses)}, 0) if hold else _end_rows(name, path, poses)
            )
            picks += [Pick(path, label, poses[_spread(chosen)]) for label, chosen in rows.items()]
        files = {label: folder / f"{label}.csv" for label in sorted({pick.label for pick in picks})}
        sheet = sheet_of(folder, name)
        check_outputs([(sheet, Output.SHEET)], paths, force=force)
        check_outputs([(file, Output.SAMPLES) for file in files.values()], paths, force=True)  # these keep their rows
        tables = {
            file: _merged(file, [_samples(pick) for pick in picks if pick.label == label])
            for label, file in files.items()
        }
        library = with_parts(load_library(DEFAULT_SET), dict(tables))
        recounts = {
            str(path): _recount(name, path, poses, library, repetitions[str(path)]) for path, poses in learners.items()
        }
        picture = lesson_sheet(
            [(pick.video if kind_of(pick.video) == "video" else None, pick.label, pick.poses) for pick in picks]
        )
        contents = {file: sample_csv_bytes(table, with_class=len(table.classes) > 1) for file, table in tables.items()}
        write_files(contents | {sheet: picture})
    return Lesson(name, tuple(picks), repetitions, tuple(tables), sheet, recounts)


def checked_class_name(text: str) -> str:
    """A name that every system allows for a file."""
    if not re.fullmatch(r"[^\W_]\w{0,59}", name := class_name(text)) or name in (ANY, UNKNOWN):
        raise InputError(
            f"{name[:70]!r} cannot be a name: use up to 60 letters, digits and underscores, but not any or unknown"
        )
    return name


def sheet_of(folder: Path, name: str) -> Path:
    return folder / REVIEW_FOLDER / f"{name}.taught.jpg"


def _learner(path: Path, reader: PoseReader, person: Person, *, hold: bool) -> Poses:
    kind, poses = reader.read(path)
    if kind == "photo":
        raise InputError(f"{path} is a photo: teach takes clips, and bootstrap takes folders of photos")
    check_timed(path, poses)
    check_proportions(path, poses)
    if person is None and not hold and len(poses.people) > 1:
        person = max(poses.people, key=lambda number: _longest_run(clean(poses.of_person(number)))[1])
    poses = choose_people(path, poses, person)
    whole = np.flatnonzero(np.isfinite(poses.points[:, LIMB_JOINTS, 0]).all(axis=1))
    if not len(whole):
        raise InputError(f"{path}: no whole person was found")
    return clean(poses[whole])


def _end_rows(name: str, path: Path, poses: Poses) -> tuple[dict[str, Array], int]:
    """The rows of each repetition's start and of its turn, in step, for the clip's longest set."""
    run, count = _longest_run(poses)
    if not run or count < MIN_REPETITIONS:
        raise InputError(f"{path}: nothing repeats. Film three or more repetitions, or use `hold=True` for a held pose")
    starts, turns = (
        np.interp([run.sure.swings.start, run.sure.swings.turn], poses.time, range(len(poses))).round().astype(int)
    )
    typical = np.isin(starts, _typical(poses, starts)) & np.isin(turns, _typical(poses, turns))
    starts, turns = (rows[typical] if typical.any() else rows for rows in (starts, turns))
    height = [-np.median(poses.points[rows][:, LIMB_JOINTS, 1].mean(axis=1)) for rows in (starts, turns)]
    up, down = (starts, turns) if height[0] > height[1] else (turns, starts)
    return {f"{name}_up": up, f"{name}_down": down}, count


def _longest_run(poses: Poses) -> tuple[Run | None, int]:
    """Find the movement that is repeated most, and how often."""
    series = Series.from_poses(poses)
    runs = discover(series, load_library(DEFAULT_SET).movements, [ANY])
    counted = [(run, len(count_with(own_samples(run, series, None), series).reps)) for run in runs]
    return max(counted, key=lambda pair: pair[1], default=(None, 0))


def _recount(name: str, path: Path, poses: Poses, library: Library, seen: int) -> float:
    """The repetitions, or the seconds held, that the clip now gives. A lesson that fails on its own clip is refused."""
    streams = count_repetitions(Series.from_poses(poses), library.movements, Settings())
    if not seen:
        scored = [ScoredPoses(poses, index) for index in library.poses]
        held = sum(hold.end - hold.start for hold in find_holds(scored, [], 0) if hold.pose == name)
        if any(len(stream.reps) > 2 for stream in streams) or not held:
            raise InputError(
                f"{path}: no pose is kept still for {MIN_HOLD_SECONDS:.0f} s. For a movement, leave out `hold=True`"
            )
        return held
    counted = sum(len(stream.reps) for stream in streams if stream.naming.name == name)
    if counted < max(MIN_REPETITIONS, 0.8 * seen - 1):
        rivals = [stream.naming.nearest for stream in streams if stream.naming.nearest != name]
        rival = f", and the rest fit {rivals[0]} better" if rivals else ""
        raise InputError(
            f"{path}: the lesson would count only {counted} of its own {seen} repetitions{rival}, "
            "so nothing was saved. "
            "Film the whole body, nearer, and from where the movement shows best"
        )
    return counted


def _between(poses: Poses, rows: Array) -> Array:
    features = WHOLE_BODY(poses.points[rows], poses.visibility[rows])
    return distances_between(features, features.vectors)


def _typical(poses: Poses, rows: Array) -> Array:
    """Without the frames that are unlike the rest, such as getting into position."""
    rows = _spread(rows, PROBE_ROWS)
    apart = np.median(_between(poses, rows), axis=1)
    return rows[apart <= max(SAME_POSE_DISTANCE, 1.5 * np.median(apart))]


def _held_rows(path: Path, poses: Poses) -> Array:
    rows = _spread(np.arange(len(poses)), PROBE_ROWS)
    alike = _between(poses, rows) <= SAME_POSE_DISTANCE
    longest = alike[alike.sum(axis=1).argmax()]
    if longest.mean() < MIN_HELD_SHARE:
        raise InputError(f"{path}: no pose is held for a quarter of the clip. Trim it to the hold")
    return rows[longest]


def _spread(rows: Array, most: int = MAX_PICKS) -> Array:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(int)]


def _samples(pick: Pick) -> Samples:
    copies = SAMPLES_PER_POSE // len(pick.poses)
    points = augment(pick.poses.points, copies, np.random.default_rng(0))
    video = f"{pick.video.stem}-{file_digest(pick.video)[:6]}" if pick.video.is_file() else pick.video.name
    names = [f"frame__{video}__{frame:07d}_v{copy}" for frame in pick.poses.frame for copy in range(copies)]
    return Samples(np.concatenate(points), np.full(len(names), pick.label), np.array(names))


def _merged(file: Path, new: Sequence[Samples]) -> Samples:
    """What the file holds already, less an earlier lesson from the same clips, and the new samples."""
    if not file.exists():
        return Samples.concatenate(new)
    present = read_sample_csv(file)
    clips = {video_of(part.names[0]) for part in new}
    return Samples.concatenate([present[np.array([video_of(name) not in clips for name in present.names])], *new])
