"""Reading the short TOML files that describe an exercise or a held pose."""

import tomllib
from pathlib import Path
from typing import Any

from posecls.core.errors import InputError
from posecls.core.samples import SHOULDER_TRAVEL, Exercise, class_name
from posecls.core.skeleton import ANGLES
from posecls.figure.body import Range
from posecls.figure.key_poses import CAMERA_ABOVE, CAMERA_AROUND, KeyPoses, Ranges, every_range
from posecls.io.limits import MAX_POSE_FILE_BYTES, check_file_size

MAX_VARIANTS = 100
_ANGLE_NAMES = {name.removeprefix(side) for name in every_range({}) for side in ("", "left_", "right_")}


def read_pose_file(path: Path) -> KeyPoses:
    check_file_size(path, MAX_POSE_FILE_BYTES)
    try:
        return _key_poses(class_name(path.stem), tomllib.loads(path.read_text("utf-8-sig")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


def _key_poses(name: str, document: dict[str, Any]) -> KeyPoses:
    start, shoulders, joint = (document.pop(key, None) for key in ("start", "shoulders", "joint"))
    around = _range("camera_around", document.pop("camera_around", list(CAMERA_AROUND)))
    above = _range("camera_above", document.pop("camera_above", list(CAMERA_ABOVE)))
    if (body := document.pop("body", "whole")) not in ("whole", "upper"):
        raise ValueError('body must be "whole" or "upper"')
    variants = _table("variant", document.pop("variant", {}))
    poses = ["hold"] if "hold" in document else ["rest"] if "rest" in document else ["up", "down"]
    if any(pose not in document for pose in poses):
        raise ValueError("it needs a [hold] or a [rest] table, or an [up] and a [down] table")
    if start not in ([None] if len(poses) == 1 else poses):
        raise ValueError('an exercise needs start = "up" or start = "down", and a held pose takes no start')
    if shoulders not in [None, *SHOULDER_TRAVEL]:
        raise ValueError(f"shoulders must be one of {', '.join(SHOULDER_TRAVEL)}")
    if joint not in [None, *ANGLES]:
        raise ValueError(f"joint must be one of {', '.join(ANGLES)}")
    if len(variants) > MAX_VARIANTS:
        raise ValueError(f"it has more than {MAX_VARIANTS} variants")
    plain = _poses(document, poses)
    forms = {"plain": plain}
    for variant, table in variants.items():
        changes = _poses(_table(variant, table), poses)
        forms[variant] = {pose: plain[pose] | changes[pose] for pose in poses}
    return KeyPoses(
        name, forms, Exercise(name, start, shoulders, joint) if start else None, around, above, body == "upper"
    )


def _poses(tables: dict[str, Any], poses: list[str]) -> dict[str, Ranges]:
    if unknown := tables.keys() - {"both", *poses}:
        raise ValueError(f"{min(unknown)!r} is not known here; expected both, {', '.join(poses)}")
    return {pose: _ranges("both", tables) | _ranges(pose, tables) for pose in poses}


def _ranges(pose: str, tables: dict[str, Any]) -> Ranges:
    table = _table(pose, tables.get(pose, {}))
    if unknown := table.keys() - _ANGLE_NAMES:
        plain = sorted(name for name in _ANGLE_NAMES if not name.startswith(("left_", "right_")))
        raise ValueError(f"{min(unknown)!r} is not an angle; the angles are {', '.join(plain)}")
    return {name: _range(name, value) for name, value in table.items()}


def _table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a table")
    return value


def _range(name: str, value: Any) -> Range:
    ends = value if isinstance(value, list) else [value, value]
    if len(ends) != 2 or not all(type(end) in (int, float) and abs(end) <= 360 for end in ends):
        raise ValueError(f"{name} must be a number of degrees or [low, high], from -360 to 360")
    return ends[0], ends[1]
