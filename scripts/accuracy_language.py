"""The body-language parts of accuracy.py."""

import csv
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd
from cut_gestures import NOT_GESTURES, cut_gestures
from PIL import Image

import posecls
from posecls.body_language.trajectories import GestureSet, trajectory
from posecls.media.video import Video
from posecls.media.writer import video_writer

Rows = Iterator[tuple[str, dict[str, float]]]
PUBLISHED = {"speech1": (0.00428086, -0.2037267), "speech2": (0.01500968, -0.05291393)}
# The photos' labels that name a purpose, and what the body does in them.
SEEN_AS = {
    "cheering": ["arms_overhead", "arms_raised_in_front"],
    "cowering": ["arms_raised_in_front"],
    "handshake": ["neutral"],
    "head_scratch": ["hand_at_head"],
    "wave": ["hand_raised"],
}
COMPARABLE = ("gesticulation_shoulders_per_second", "posture_shoulders")


def rewritten(source: Path, target: Path, scale: float, every: int) -> Path:
    with Video.open(source) as video:
        size = tuple(2 * round(side * scale / 2) for side in (video.stream.width, video.stream.height))
        with video_writer(target, "test clip", size, video.fps / every) as add:
            for frame in video.frames():
                if frame.number % every == 0:
                    add(frame.time, frame.picture.resized(size))
    return target


def speeches(data: Path) -> Rows:
    filmed = {name: posecls.measure(data / "speeches" / f"{name}.mp4") for name in PUBLISHED}
    for name, published in PUBLISHED.items():
        given = posecls.measure(data / "speeches" / f"{name}.json")
        error = np.abs(np.subtract((given.gesticulation, given.posture), published)).max()
        yield f"{name} from MoveNet, against the published", {"error_in_millionths": error * 1e6}
        figures = {"gesticulation_x1000": filmed[name].gesticulation * 1000, "posture": filmed[name].posture}
        yield f"{name} from video", figures | {"error": abs(filmed[name].posture - published[1])}
        with tempfile.TemporaryDirectory() as folder:
            for change, (scale, every) in {"2/3 size": (2 / 3, 1), "1.5 × size": (1.5, 1), "half rate": (1, 2)}.items():
                other = posecls.measure(
                    rewritten(Path(filmed[name].input), Path(folder, "a.mp4"), scale, every)
                ).to_dict()
                shifts = [abs(other[key] / filmed[name].to_dict()[key] - 1) for key in COMPARABLE]
                yield (
                    f"{name} at {change}",
                    {"speed_change": shifts[0], "height_change": shifts[1], "error": max(shifts)},
                )
    yield "speech2 against speech1", {"ratio": filmed["speech2"].gesticulation / filmed["speech1"].gesticulation}


def stances(data: Path) -> Rows:
    photos = sorted((data / "images" / "sitting").glob("*/*.jpg"))
    found = [next(iter(posecls.measure(path).to_dict()["stance"] or [None])) for path in photos]
    right = [
        stance == ("closed" if "folded" in path.parent.name else "open")
        for stance, path in zip(found, photos, strict=True)
    ]
    yield "sitting, folded arms are closed", {"photos": len(photos), "right": sum(right)}


SEAM_SECONDS = 0.15  # by which a stroke may reach into the next recording


def _labels(folder: Path) -> list[dict[str, str]]:
    return list(csv.DictReader((folder / "labels.csv").read_text("utf-8").splitlines()))


def postures(data: Path) -> Rows:
    rows = _labels(data / "postures")
    found = [posecls.measure(data / "postures" / row["file"]).people[0].series["expressive_posture"][0] for row in rows]
    right = [name in SEEN_AS.get(row["label"], [row["label"]]) for name, row in zip(found, rows, strict=True)]
    yield "postures", {"photos": len(rows), "right": np.mean(right)}


def shrugs(data: Path) -> Rows:
    raised = {"shrug": [], "static": []}
    for row in _labels(data / "shrugs"):
        shares = posecls.measure(data / "shrugs" / row["file"]).to_dict()["shoulders"]
        raised[row["label"]].append(bool(shares and shares["raised"]))
    yield (
        "shrugs",
        {"clips": len(raised["shrug"]), "found": np.mean(raised["shrug"]), "false": np.mean(raised["static"])},
    )


def voices(data: Path) -> Rows:
    pitch, level = [], []
    for row in _labels(data / "voices"):
        found = posecls.measure(data / "voices" / row["file"], voice=True).to_dict()
        pitch.append(abs(found["pitch_hz"] / float(row["praat_median_hz"]) - 1))
        level.append(abs(found["intensity_db"] - float(row["praat_energy_mean_db"])))
    yield "voices", {"files": len(pitch), "pitch_within_3%": np.mean(np.array(pitch) <= 0.03), "error": max(level)}


def hands(data: Path) -> Rows:
    photos = sorted((data / "hands").glob("*/*.jpg"))
    right = 0
    for path in photos:
        person = posecls.measure(path, hands=True).people[0]
        higher = "left" if person.poses.points[0, 15, 1] < person.poses.points[0, 16, 1] else "right"
        right += person.series[f"{higher}_hand"][0] == ("fist" if path.parent.name == "fist" else "flat")
    yield "shape of the higher hand", {"photos": len(photos), "right": right, "accuracy": right / len(photos)}


def gestures(data: Path) -> Rows:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for part in ("train", "test"):
            cut_gestures(data / "gestures" / part, folder / part)
        posecls.learn_gestures(folder / "train", folder / "gestures.json")
        tests = sorted((folder / "test").glob("*/*.csv"))
        right = sum(posecls.label_gesture(path, folder / "gestures.json").gesture == path.parent.name for path in tests)
        yield "gestures", {"tested": len(tests), "right": right}
        found, hit, named, marked, with_stroke = 0, 0, 0, 0, 0
        for path in sorted((data / "gestures" / "test").glob("*.csv")):
            truth = pd.read_csv(path)["ground_truth"]
            person = posecls.measure(path, gestures=folder / "gestures.json").people[0]
            parts = truth.groupby((truth != truth.shift()).cumsum())
            middles = {
                person.poses.time[part.index].mean(): part.iloc[0]
                for _, part in parts
                if part.iloc[0] not in NOT_GESTURES
            }
            for one in person.gestures:
                inside = [name for time, name in middles.items() if one.start <= time <= one.end]
                hit, named = hit + (len(inside) == 1), named + (inside == [one.gesture])
            strokes = [stroke for gesture in person.gestures for stroke in gesture.strokes]
            with_stroke += sum(any(start <= time <= end for start, end in strokes) for time in middles)
            found, marked = found + len(person.gestures), marked + len(middles)
    yield "gestures in the uncut sequences", {"precision": hit / found, "recall": hit / marked, "named": named / marked}
    yield "marked gestures whose middle is in a stroke", {"recall": with_stroke / marked}


def across_people(data: Path) -> Rows:
    """UTD-MHAD, each person labelled by the others' examples; and again without the gesture's own class."""
    rows = _labels(data / "utd_mhad")
    paths = np.array([trajectory(posecls.landmarks(data / "utd_mhad" / row["file"])) for row in rows])
    labels, people = (np.array([row[key] for row in rows]) for key in ("label", "person"))

    def answers(learnt: np.ndarray, asked: np.ndarray) -> np.ndarray:
        known = GestureSet(labels[learnt], paths[learnt])
        return np.array([known.label(path[None])[0] for path in paths[asked]])

    given = np.empty(len(rows), object)
    for person in np.unique(people):
        given[people == person] = answers(people != person, people == person)
    left_out = np.concatenate([answers(labels != label, labels == label) for label in np.unique(labels)])
    yield (
        "utd_mhad, leaving one person out",
        {"right": np.mean(given == labels), "unknown": np.mean(given == "unknown")},
    )
    yield "utd_mhad, leaving one class out", {"unknown": np.mean(left_out == "unknown")}


def strokes(data: Path) -> Rows:
    """Each person's UTD-MHAD recordings, cut to their movement and joined with no rest between."""
    rows, counts, straddling = _labels(data / "utd_mhad"), [], []
    for person in sorted({row["person"] for row in rows}):
        pieces, now = [], 0.0
        for row in (row for row in rows if row["person"] == person):
            alone = posecls.measure(data / "utd_mhad" / row["file"]).people[0]
            if alone.gestures:
                time = alone.poses.time
                piece = alone.poses[(alone.gestures[0].start <= time) & (time <= alone.gestures[-1].end)]
                pieces.append(replace(piece, time=piece.time - piece.time[0] + now))
                now = float(pieces[-1].time[-1] + np.median(np.diff(time)))
        joined = posecls.Poses.concatenate(pieces)
        joined = replace(joined, frame=np.arange(len(joined)), seconds=now)
        found = np.array(
            [stroke for gesture in posecls.measure(joined).people[0].gestures for stroke in gesture.strokes]
        )
        edges = np.array([*(piece.time[0] for piece in pieces), now])
        counts += np.histogram(found.mean(axis=1), edges)[0].tolist()
        straddling += [((start + SEAM_SECONDS < edges) & (edges < end - SEAM_SECONDS)).any() for start, end in found]
    yield (
        "strokes in joined utd_mhad recordings",
        {
            "recordings": len(counts),
            "with_two": np.mean(np.array(counts) >= 2),
            "median": np.median(counts),
            "false": np.mean(straddling),
        },
    )


def faces(data: Path) -> Rows:
    def expression(path: Path, neutral: Path) -> str:
        return posecls.measure(path, face=True, neutral=neutral).people[0].series["expression"][0]

    neutrals = sorted((data / "faces" / "neutral").glob("*.jpg"))
    pairs = [("happiness", expression(data / "faces" / "happiness" / path.name, path)) for path in neutrals]
    for row in (row for row in _labels(data / "faces_yale") if not row["file"].startswith("normal")):
        path = data / "faces_yale" / row["file"]
        pairs.append((row["label"], expression(path, path.parents[1] / "normal" / path.name)))
    named = [label == name for label, name in pairs if name not in ("neutral", "unclear", None)]
    found = [label == name for label, name in pairs if label in ("happiness", "surprise")]
    yield "expressions", {"named": len(named), "right": np.mean(named), "faces": len(found), "found": np.mean(found)}
    talking = [posecls.measure(path, face=True).to_dict()["expression"] for path in (data / "talking").glob("*.mpg")]
    yield "expressions while talking", {"false": np.mean([one["happiness"] + one["surprise"] for one in talking])}
    turned: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for path in neutrals:
            for degrees, scale in ((20, 0.6), (-20, 1.4)):
                photo = Image.open(path).convert("RGB").rotate(degrees, Image.Resampling.BICUBIC, fillcolor="white")
                photo.resize((round(photo.width * scale), round(photo.height * scale))).save(Path(folder, "a.png"))
                turned[expression(Path(folder, "a.png"), path)] += 1
    yield (
        "neutral faces, turned and rescaled",
        {"photos": turned.total(), "no_name": (turned["neutral"] + turned["unclear"]) / turned.total()},
    )
    names = posecls.measure(data / "faces" / "neutral_smile_neutral.mp4", face=True).people[0].series["expression"]
    yield (
        "neutral_smile_neutral",
        {"as_named": [name for name, _ in groupby(names == "happiness")] == [False, True, False]},
    )


PARTS = {"speeches": speeches, "stances": stances, "hands": hands, "gestures": gestures, "faces": faces}
PARTS |= {"postures": postures, "shrugs": shrugs, "voices": voices, "utd": across_people, "strokes": strokes}
