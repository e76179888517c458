"""The built-in movements, which are generated when the package is built, since that takes over a second."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from posecls.classification.movement import Movements
from posecls.classification.prototypes import Origin, Prototypes, prototypes_of
from posecls.figure.key_poses import KeyPoses
from posecls.figure.pose_file import read_pose_file
from posecls.figure.repetitions import generate_repetitions
from posecls.figure.sample_sets import DATASETS, DEFAULT_SET, EVERYDAY_SET

_PACKAGE = Path(__file__).parents[1]
_STORED = _PACKAGE / "models" / "movements.npz"
_GENERATING = ("figure/*.py", "classification/movement.py", "classification/prototypes.py")


def _pose_files() -> list[Path]:
    return [path for name in (DEFAULT_SET, EVERYDAY_SET) for path in sorted((DATASETS / name).glob("*.toml"))]


def _recipe() -> str:
    code = sorted(path for pattern in _GENERATING for path in _PACKAGE.glob(pattern))
    return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in _pose_files() + code)).hexdigest()


def _read_stored() -> Prototypes | None:
    if not _STORED.exists():
        return None
    with np.load(_STORED, allow_pickle=False) as stored:
        if stored["recipe"] != _recipe():
            return None
        movements = Movements(*(stored[name] for name in Movements._fields))
        return Prototypes(movements, *(stored[name] for name in Prototypes._fields[1:]))


@cache
def built_in_prototypes() -> Prototypes:
    """As stored, unless a pose file or the code has changed since, as in a checkout."""
    if stored := _read_stored():
        return stored
    everyday = {path.stem for path in (DATASETS / EVERYDAY_SET).iterdir()}
    return Prototypes.concatenate(
        [
            prototypes_of(
                file.name, generate_repetitions(file), Origin.EVERYDAY if file.name in everyday else Origin.BUILT_IN
            )
            for file in built_in_files()
        ]
    )


@cache
def built_in_files() -> list[KeyPoses]:
    """The exercises and the everyday movements."""
    return [file for file in map(read_pose_file, _pose_files()) if file.exercise]


def store_prototypes() -> None:
    if _read_stored():
        return
    columns = built_in_prototypes()._asdict()
    np.savez(_STORED, recipe=_recipe(), **columns.pop("movements")._asdict(), **columns)
