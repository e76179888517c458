"""Finding and loading sample sets: the built-in ones, and the user's folders and files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from posecls.errors import InputError
from posecls.figure.key_poses import KeyPoses
from posecls.files import PathLike, is_hidden
from posecls.formats.pose_file import read_pose_file
from posecls.formats.sample_csv import read_sample_csv
from posecls.recognition.recogniser import Recogniser
from posecls.samples import Samples, class_name

USER_FOLDER = Path("pose_samples")
WAIST_UP_FILE = "waist_up.txt"
DEFAULT_SET = "exercises"
_PACKAGE = Path(__file__).parent
# A wheel holds the datasets inside the package, a checkout beside it.
DATASETS = _PACKAGE / "datasets" if (_PACKAGE / "datasets").is_dir() else _PACKAGE.parent / "datasets"

Sources = PathLike | Sequence[PathLike] | None


def built_in_sets() -> list[str]:
    return sorted(folder.name for folder in DATASETS.iterdir() if folder.is_dir())


def resolve_sources(sources: Sources) -> list[PathLike]:
    """What was named; with nothing named, the built-in exercises and `./pose_samples` if it holds any."""
    if not sources:
        return [DEFAULT_SET, *([USER_FOLDER] if USER_FOLDER.is_dir() and _files_in(USER_FOLDER) else [])]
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


def _files_in(folder: Path) -> list[Path]:
    files = (path for path in folder.iterdir() if path.suffix.lower() in (".csv", ".toml"))
    return sorted(path for path in files if not is_hidden(path.name))


def load_samples(source: PathLike) -> Samples:
    """The samples in a built-in set, a folder of CSVs and pose files, or one such file."""
    return Samples.concatenate(_parts(source))


def _parts(source: PathLike) -> list[Samples]:
    return [_read(path) for path in sample_files(source)]


def holds_samples(source: PathLike) -> bool:
    """As against folders of photos."""
    return is_built_in(source) or not Path(source).is_dir() or bool(_files_in(Path(source)))


def read_part(path: Path) -> KeyPoses | Samples:
    return read_pose_file(path) if path.suffix.lower() == ".toml" else read_sample_csv(path)


def waist_up_classes(folder: Path) -> set[str]:
    """A CSV has no visibility, so bootstrap lists beside it the classes whose photos showed no legs."""
    path = folder / WAIST_UP_FILE
    lines = path.read_text("utf-8-sig", errors="replace").splitlines() if path.is_file() else []
    return {class_name(line) for line in lines if not line.startswith("#")}


def _read(path: Path) -> Samples:
    poses = read_part(path)
    if isinstance(poses, Samples):
        return replace(poses, upper_body=poses.classes[0] in waist_up_classes(path.parent))
    samples = Samples.concatenate([Samples.of_class(*pose, path.name) for pose in poses.generate().items()])
    samples = replace(samples, upper_body=poses.upper_body)
    if poses.exercise:
        return replace(samples, described=(poses.exercise,))
    return replace(samples, resting=(poses.name,)) if "rest" in poses.pose_names else samples


def built_in_poses(name: str) -> KeyPoses:
    return read_pose_file(DATASETS / DEFAULT_SET / f"{name}.toml")


def _recognisers(sources: Sequence[PathLike], *, own: bool) -> list[Recogniser]:
    """One for each embedding that the samples call for."""
    parts = [part for source in sources for part in _parts(source)]
    groups = [[part for part in parts if part.upper_body == upper_body] for upper_body in (True, False)]
    return [Recogniser(Samples.concatenate(group), own=own) for group in groups if group]


@cache
def _built_in(names: tuple[str, ...]) -> list[Recogniser]:
    return _recognisers(names, own=False)


def load_library(sources: Sources = None) -> list[Recogniser]:
    """The user's samples, if any, and then the built-in ones, if any."""
    named = resolve_sources(sources)
    built_in = tuple(sorted({str(source) for source in named if is_built_in(source)}))
    return [*_recognisers([source for source in named if not is_built_in(source)], own=True), *_built_in(built_in)]
