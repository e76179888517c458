"""Finding and loading sample sets: the built-in ones, and the user's folders and files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from posecls.core.errors import InputError, as_input_error, warn_skipped
from posecls.core.samples import OtherApps, Samples, class_name
from posecls.core.types import PathLike
from posecls.figure.key_poses import KeyPoses
from posecls.figure.pose_file import read_pose_file
from posecls.io.folders import is_hidden
from posecls.io.sample_csv import NotSamplesError, read_sample_csv
from posecls.io.tables import as_utf8

USER_FOLDER = Path("pose_samples")
WAIST_UP_FILE = "waist_up.txt"
DEFAULT_SET = "exercises"
EVERYDAY_SET = "everyday"  # movements that are told from exercises, and never counted
_PACKAGE = Path(__file__).parents[1]
# A wheel holds the datasets inside the package, a checkout beside it.
DATASETS = _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent / "datasets"

Sources = PathLike | Sequence[PathLike] | None


def built_in_sets() -> list[str]:
    return sorted(folder.name for folder in DATASETS.iterdir() if folder.is_dir() and folder.name != EVERYDAY_SET)


def resolve_sources(sources: Sources) -> list[PathLike]:
    """What was named; with nothing named, the built-in exercises and `./pose_samples` if it holds any."""
    if not sources:
        return [DEFAULT_SET, *([USER_FOLDER] if has_files(USER_FOLDER) else [])]
    return [sources] if isinstance(sources, str | os.PathLike) else list(sources)


def is_built_in(source: PathLike) -> bool:
    return isinstance(source, str) and source in built_in_sets()


def sample_files(source: PathLike) -> list[Path]:
    path = DATASETS / source if is_built_in(source) else Path(source)
    if not path.exists():
        raise InputError(f"{path} does not exist; the built-in sets are {', '.join(built_in_sets())}")
    if not path.is_dir():
        return [path]
    if files := _files_in(path):
        return files
    raise InputError(f"{path} holds no sample CSVs. If it holds folders of photos, run: posecls bootstrap {path}")


def has_files(folder: Path) -> bool:
    return folder.is_dir() and bool(_files_in(folder))


def _files_in(folder: Path) -> list[Path]:
    files = (path for path in folder.iterdir() if path.suffix.lower() in (".csv", ".toml"))
    return sorted(path for path in files if not is_hidden(path.name))


def load_samples(source: PathLike) -> Samples:
    """Read a sample set, generating the samples of any pose files in it.

    Args:
        source: "exercises", "stances" or "expressive"; a folder of sample CSVs and pose files; or one such file.
    """
    with as_input_error():
        return Samples.concatenate(sample_parts(source))


def sample_parts(source: PathLike) -> list[Samples]:
    return [as_samples_of(path, part) for path, part in read_parts(source).items()]


def read_parts(source: PathLike) -> dict[Path, KeyPoses | Samples]:
    """What each file holds. In a folder, a CSV without a single sample is passed over with a warning."""
    parts: dict[Path, KeyPoses | Samples] = {}
    strays = []
    for path in sample_files(source):
        try:
            parts[path] = read_pose_file(path) if path.suffix.lower() == ".toml" else read_sample_csv(path)
        except NotSamplesError as error:
            strays.append(error)
    if strays and not parts and source != USER_FOLDER:
        raise strays[0]
    for stray in strays:
        warn_skipped(f"Skipped, as it holds no samples: {stray}")
    return parts


def holds_samples(source: PathLike) -> bool:
    """As against folders of photos."""
    return is_built_in(source) or not Path(source).is_dir() or bool(_files_in(Path(source)))


def waist_up_classes(folder: Path) -> set[str]:
    """A CSV has no visibility, so bootstrap lists beside it the classes whose photos showed no legs."""
    path = folder / WAIST_UP_FILE
    with as_utf8(path):
        lines = path.read_text("utf-8-sig").splitlines() if path.is_file() else []
    return {class_name(line) for line in lines if not line.startswith("#")}


def as_samples_of(path: Path, poses: KeyPoses | Samples) -> Samples:
    if isinstance(poses, Samples):
        return replace(poses, upper_body=poses.classes[0] in waist_up_classes(path.parent))
    samples = Samples.concatenate([Samples.of_class(*pose, path.name) for pose in poses.generate().items()])
    samples = replace(samples, upper_body=poses.upper_body)
    if poses.exercise:
        return replace(samples, described=(poses.exercise,))
    return replace(samples, resting=(poses.name,)) if "rest" in poses.pose_names else samples


def names_in_other_apps() -> dict[str, OtherApps]:
    """Of the built-in exercises and holds, and of the pose files in `./pose_samples`."""
    files = [
        path for source in resolve_sources(None) for path in sample_files(source) if path.suffix.lower() == ".toml"
    ]
    return {poses.name: poses.other_apps for poses in map(read_pose_file, files) if any(poses.other_apps)}


def built_in_poses(name: str) -> KeyPoses:
    return read_pose_file(DATASETS / DEFAULT_SET / f"{name}.toml")
