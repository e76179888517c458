"""MediaPipe's networks: which ones, where they come from, and how each is rewritten."""

import hashlib
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from model_building.graph import Graph
from model_building.quantise import quantise, take_bytes

SOURCE = "mediapipe==0.10.21"
OFFLINE_FOLDER_VARIABLE = "POSECLS_MODEL_DIR"


class Model(NamedTuple):
    path: str
    sha256: str
    darkest: float = 0  # the input that stands for black; 1 is white
    kept_outputs: tuple[int, ...] | None = None
    trunk_end: int | None = None  # the number of the last tensor before the heads branch off


MODELS = [
    Model(
        "pose_detection/pose_detection.tflite",
        "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
        darkest=-1,
        trunk_end=303,
    ),
    Model(
        "pose_landmark/pose_landmark_full.tflite",
        "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
        kept_outputs=(0, 1, 3),  # landmarks, presence, heatmap
        trunk_end=271,
    ),
    Model(
        "face_detection/face_detection_short_range.tflite",
        "bbff11cebd1eb27a1e004cae0b0e63ec8c551cbf34a4451148b4908b8db3eca8",
        darkest=-1,
    ),
    Model("face_landmark/face_landmark.tflite", "1055cb9d4a9ca8b8c688902a3a5194311138ba256bcc94e336d8373a5f30c814"),
    Model(
        "hand_landmark/hand_landmark_lite.tflite", "048edd3645c9bf7397d19a9f6e3a42957d6e414c9bea6598030a2e9b624156e6"
    ),
]


def prepare(content: bytes, model: Model) -> bytes:
    graph = Graph(content)
    if model.kept_outputs:
        graph.outputs = [graph.outputs[index] for index in model.kept_outputs]
    if model.trunk_end:
        quantise(graph, model.darkest, model.trunk_end)
    else:
        take_bytes(graph, model.darkest)
    return graph.pack()


def download_wheel(folder: Path) -> None:
    # Every platform's wheel holds the same models; naming one lets any Python fetch it.
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    command += ["--python-version=3.11", "--platform=manylinux_2_28_x86_64", f"--dest={folder}", SOURCE]
    if subprocess.run(command, check=False).returncode:
        raise RuntimeError(
            f"could not download {SOURCE}, which holds the models. "
            f"To build offline, set {OFFLINE_FOLDER_VARIABLE} to a folder that holds its wheel."
        )


def read_model(folder: Path, model: Model) -> bytes:
    name = Path(model.path).name
    if loose := next(folder.rglob(name), None):
        content = loose.read_bytes()
    elif wheel := next(folder.glob("mediapipe-0.10.21-*.whl"), None):
        with zipfile.ZipFile(wheel) as archive:
            content = archive.read(f"mediapipe/modules/{model.path}")
    else:
        raise RuntimeError(f"{folder} holds neither {name} nor the wheel of {SOURCE}")
    if hashlib.sha256(content).hexdigest() != model.sha256:
        raise RuntimeError(f"{name} in {folder} is not the file from {SOURCE}: its SHA-256 differs")
    return content
