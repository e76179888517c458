"""Angles, tempo and faults against their labels."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

import posecls
from posecls.estimation.reader import PoseReader
from posecls.estimation.sampling import thin
from posecls.estimation.tracker import Tracker
from posecls.media.picture import RgbPicture
from posecls.media.video import Video

Rows = Iterator[tuple[str, dict[str, float]]]


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@cache
def workout_of(path: Path, *, every_frame: bool = False) -> posecls.Workout:
    return posecls.count(PoseReader(every_frame).read(path)[1], samples="exercises")


def rep_at(workout: posecls.Workout, time: float) -> posecls.Rep | None:
    return next((rep for one in workout.sets for rep in one.reps if rep.start <= time <= rep.end), None)


def repetitions(data: Path) -> Rows:
    errors, nulls, timed = [], 0, []
    for row in read_table(data / "form" / "reps.csv"):
        leaves, arrives, departs, back = (float(row[key]) for key in ("leaves", "arrives", "departs", "back"))
        rep = rep_at(workout_of(data / "form" / row["file"]), arrives)
        timed += (
            [abs(rep.out_seconds - (arrives - leaves)), abs(rep.back_seconds - (back - departs))]
            if rep
            else [np.inf] * 2
        )
        if row["start_degrees"] and rep and rep.range_degrees is not None:
            errors.append(abs(rep.range_degrees - abs(float(row["turn_degrees"]) - float(row["start_degrees"]))))
        else:
            nulls += bool(row["start_degrees"])
    yield (
        "range against labels",
        {"error": np.median(errors), "within_15": np.mean(np.array(errors) <= 15), "null": nulls},
    )
    yield "moving times against labels", {"within_0.25_s": np.mean(np.array(timed) <= 0.25)}


def faults(data: Path) -> Rows:
    found, alarms = [], []
    for row in read_table(data / "form" / "labels.csv"):
        workout = workout_of(data / "form" / row["file"])
        given = {
            fault.name
            for part in (*(rep for one in workout.sets for rep in one.reps), *workout.holds)
            for fault in part.faults
        }
        if row["faults"] == "none":
            alarms.append(bool(given))
        else:
            found.append(bool(given & set(row["faults"].split())))
    yield "faults", {"faulty": len(found), "found": np.mean(found), "good": len(alarms), "false": np.mean(alarms)}


def _mirrored(path: Path) -> posecls.Workout:
    tracker = Tracker()
    with Video.open(path) as video:
        frames = thin(video.frames(), tracker.next_step)
        flipped = (
            frame._replace(picture=RgbPicture(frame.picture.resized(frame.picture.size)[:, ::-1].copy()))
            for frame in frames
        )
        return posecls.count(
            posecls.Poses.concatenate([rows for frame in flipped for rows in tracker.follow([frame])]),
            samples="exercises",
        )


def steadiness(data: Path) -> Rows:
    """On the clips whose repetitions are labelled."""
    paths = sorted({data / "form" / row["file"] for row in read_table(data / "form" / "reps.csv")})
    for name, count in (("mirror image", _mirrored), ("every frame", lambda path: workout_of(path, every_frame=True))):
        apart = []
        for path in paths:
            other = count(path)
            for rep in (rep for one in workout_of(path).sets for rep in one.reps if rep.range_degrees is not None):
                if (twin := rep_at(other, rep.turn)) and twin.range_degrees is not None:
                    apart.append(abs(twin.range_degrees - rep.range_degrees))
        yield f"range against {name}", {"repetitions": len(apart), "within_8": np.mean(np.array(apart) <= 8)}


PARTS = {"angles": repetitions, "faults": faults, "steadiness": steadiness}
