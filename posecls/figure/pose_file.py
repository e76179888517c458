"""Reading the short TOML files that describe an exercise or a held pose."""

import tomllib
from pathlib import Path
from typing import Any

from posecls.core.checks import MEASURES, Check
from posecls.core.errors import InputError
from posecls.core.samples import SHOULDER_TRAVEL, Exercise, OtherApps, class_name
from posecls.core.skeleton import ANGLES
from posecls.figure.body import Range
from posecls.figure.key_poses import CAMERA_ABOVE, CAMERA_AROUND, KeyPoses, Manner, Ranges, every_range
from posecls.figure.repetitions import FIXED_PARTS
from posecls.io.limits import MAX_POSE_FILE_BYTES, check_file_size

MAX_VARIANTS = 100
MAX_VIA_POSES = 10
_ANGLE_NAMES = {name.removeprefix(side) for name in every_range({}) for side in ("", "left_", "right_")}


def read_pose_file(path: Path) -> KeyPoses:
    check_file_size(path, MAX_POSE_FILE_BYTES)
    try:
        return _key_poses(class_name(path.stem), tomllib.loads(path.read_text("utf-8-sig")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from error


def _key_poses(name: str, document: dict[str, Any]) -> KeyPoses:
    around = _range("camera_around", document.pop("camera_around", list(CAMERA_AROUND)))
    above = _range("camera_above", document.pop("camera_above", list(CAMERA_ABOVE)))
    upper_body = _choice(document, "body", ["whole", "upper"]) == "upper"
    label_photos = _choice(document, "label_photos", [True, False]) is not False
    variants = _table("variant", document.pop("variant", {}))
    poses = ["hold"] if "hold" in document else ["rest"] if "rest" in document else ["up", "down"]
    if any(pose not in document for pose in poses):
        raise ValueError("it needs a [hold] or a [rest] table, or an [up] and a [down] table")
    if document.get("start") not in ([None] if len(poses) == 1 else poses):
        raise ValueError('an exercise needs start = "up" or start = "down", and a held pose takes no start')
    if len(variants) > MAX_VARIANTS:
        raise ValueError(f"it has more than {MAX_VARIANTS} variants")
    checks = tuple(_check(*named) for named in _table("check", document.pop("check", {})).items())
    other_apps = _other_apps(_table("export", document.pop("export", {})))
    exercise = _exercise(name, document)
    manners = {"plain": _manner(document, Manner(), {})}
    forms = {"plain": _poses(document, poses)}
    for variant, table in variants.items():
        manners[variant] = _manner(_table(variant, table), manners["plain"], _ranges("both", document))
        changes = _poses(table, poses)
        forms[variant] = {pose: forms["plain"][pose] | changes[pose] for pose in poses}
    moving = exercise if exercise.start else None
    return KeyPoses(name, forms, moving, around, above, upper_body, manners, label_photos, checks, other_apps)


def _other_apps(table: dict[str, Any]) -> OtherApps:
    if table.keys() - OtherApps._fields or not all(isinstance(name, str) for name in table.values()):
        raise ValueError(f"export may have {', '.join(OtherApps._fields)}, each a name in quotes")
    return OtherApps(**table)


def _exercise(name: str, document: dict[str, Any]) -> Exercise:
    also = document.pop("also", [])
    if not isinstance(also, list) or not all(isinstance(other, str) for other in also):
        raise ValueError("also must be a list of names")
    shoulders, joint = _choice(document, "shoulders", [*SHOULDER_TRAVEL]), _choice(document, "joint", [*ANGLES])
    alternates = _choice(document, "sides", ["together", "alternate"]) == "alternate"
    effort = _choice(document, "effort", ["up", "down"]) or "up"
    return Exercise(name, document.get("start"), shoulders, joint, alternates, tuple(also), effort)


def _check(fault: str, table: Any) -> Check:
    measure, at = _choice(_table(fault, table), "measure", [*MEASURES]), _choice(table, "at", ["up", "down", "any"])
    cue, limits = table.pop("cue", ""), [table[key] for key in ("above", "below") if key in table]
    if (
        not measure
        or len(table) != 1
        or len(limits) != 1
        or type(limits[0]) not in (int, float)
        or not isinstance(cue, str)
    ):
        raise ValueError(f"check.{fault} needs a measure and one limit, above or below, and may have at and a cue")
    return Check(class_name(fault), measure, 1 if "above" in table else -1, limits[0], cue, at or "down")


def _manner(table: dict[str, Any], plain: Manner, shared: Ranges) -> Manner:
    """Takes its keys out of `table`. `shared` is what the plain form's poses have in common."""
    rise, forward, seconds = (
        _range(key, table.pop(key, list(getattr(plain, key)))) for key in ("rise", "forward", "seconds")
    )
    if min(seconds) <= 0:
        raise ValueError("seconds must be above 0")
    both = _ranges("both", table)
    via = table.pop("via", None)
    if via is not None and not (isinstance(via, list) and len(via) <= MAX_VIA_POSES):
        raise ValueError(f"write each pose on the way as [[via]], and no more than {MAX_VIA_POSES}")
    poses = (
        [one | both for one in plain.via]
        if via is None
        else [shared | both | _ranges("via", {"via": one}) for one in via]
    )
    start, fixed = _choice(table, "start", ["up", "down"]), _choice(table, "fixed", [*FIXED_PARTS])
    return Manner(start or plain.start, fixed or plain.fixed, rise, forward, seconds, tuple(poses))


def _choice(table: dict[str, Any], key: str, allowed: list[Any]) -> Any:
    value = table.pop(key, None)
    if value not in [None, *allowed]:
        raise ValueError(f"{key} must be one of {', '.join(str(one).lower() for one in allowed)}")
    return value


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
        raise ValueError(f"{name} must be a number, of degrees for an angle, or [low, high], from -360 to 360")
    return ends[0], ends[1]
