"""The built-in movements, which are generated when the package is built, since that takes over a second."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from posecls.classification.prototypes import Origin, Prototypes, prototypes_of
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


@cache
def built_in_prototypes() -> Prototypes:
    """As stored, unless a pose file or the code has changed since, as in a checkout."""
    if _STORED.exists():
        with np.load(_STORED, allow_pickle=False) as stored:
            if stored["recipe"] == _recipe():
                return Prototypes(*(stored[name] for name in Prototypes._fields))
    files = {path: read_pose_file(path) for path in _pose_files()}
    return Prototypes.concatenate(
        [
            prototypes_of(
                poses.name,
                generate_repetitions(poses),
                Origin.EVERYDAY if path.parent.name == EVERYDAY_SET else Origin.BUILT_IN,
            )
            for path, poses in files.items()
            if poses.exercise
        ]
    )


def store_prototypes() -> None:
    np.savez(_STORED, recipe=_recipe(), **built_in_prototypes()._asdict())
