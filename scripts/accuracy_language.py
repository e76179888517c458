"""The body-language parts of accuracy.py."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np
from convert_samples import body25_stances
from cut_gestures import cut_gestures
from PIL import Image

import posecls
from posecls.body_language.body import measure_body
from posecls.classification.library import load_library
from posecls.media.video import Video
from posecls.media.writer import video_writer

Rows = Iterator[tuple[str, dict[str, float]]]
PUBLISHED = {"speech1": (0.00428086, -0.2037267), "speech2": (0.01500968, -0.05291393)}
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
    samples = body25_stances(data / "samples" / "body25_stances")
    sets = {name: load_library(name)[0] for name in ("stances", "expressive")}
    for label in samples.classes:
        points = samples.points[samples.labels == label]
        poses = posecls.Poses.from_array(points, np.full(len(points), np.nan))
        summary = measure_body(poses, sets, np.nan, as_given=True).summary
        commonest = next(iter(summary["expressive"].items()))
        yield f"BODY_25 {label}", {"open": summary["stances"]["open"], commonest[0]: commonest[1]}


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


def faces(data: Path) -> Rows:
    def expression(path: Path, neutral: Path) -> str:
        return posecls.measure(path, face=True, neutral=neutral).people[0].series["expression"][0]

    neutrals = sorted((data / "faces" / "neutral").glob("*.jpg"))
    smiles = Counter(expression(data / "faces" / "happiness" / path.name, path) for path in neutrals)
    yield "smiles", {"photos": len(neutrals), "happiness": smiles["happiness"] / len(neutrals)}
    turned: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for path in neutrals:
            for degrees, scale in ((20, 0.6), (-20, 1.4)):
                photo = Image.open(path).convert("RGB").rotate(degrees, Image.Resampling.BICUBIC, fillcolor="white")
                photo.resize((round(photo.width * scale), round(photo.height * scale))).save(Path(folder, "a.png"))
                turned[expression(Path(folder, "a.png"), path)] += 1
    yield (
        "neutral faces, turned and rescaled",
        {"photos": turned.total(), "neutral": turned["neutral"] / turned.total()},
    )
    names = posecls.measure(data / "faces" / "neutral_smile_neutral.mp4", face=True).people[0].series["expression"]
    yield (
        "neutral_smile_neutral",
        {"as_named": [name for name, _ in groupby(names)] == ["neutral", "happiness", "neutral"]},
    )


PARTS = {"speeches": speeches, "stances": stances, "hands": hands, "gestures": gestures, "faces": faces}
