"""The ways in which MediaPipe's tutorials, and posecls, name the columns of a landmark table."""

import re

from posecls.core.skeleton import JOINTS

# Each column that we understand, and its spellings, without case or punctuation.
_SPELLINGS = {
    "frame": "frame framenumber framenum frameno frameid frameidx frameindex framecount",
    "time": "time t seconds times timesec timeseconds timems timestamp timestamps timestampms timestampsec",
    "person": "person personid",
    "width": "width framewidth imagewidth",
    "height": "height frameheight imageheight",
    "joint": "landmark landmarkid landmarkidx landmarkindex landmarkname joint keypoint name id",
    "x": "x",
    "y": "y",
    "z": "z",
    "visibility": "visibility vis v confidence conf score",
}
_MEANING = {spelling: meaning for meaning, spellings in _SPELLINGS.items() for spelling in spellings.split()}
VALUES = ("x", "y", "z", "visibility")
_VALUE = "|".join(spelling for value in VALUES for spelling in _SPELLINGS[value].split())
_FILLER = "(?:pose|landmark|lm|keypoint|kp|joint|point|p)*"
_JOINT_NUMBERS = {name.replace("_", ""): number for number, name in enumerate(JOINTS)}
_JOINT = rf"{_FILLER}(?P<joint>\d{{1,4}}|{'|'.join(_JOINT_NUMBERS)})"
# nose_x, landmark_0_x and PoseLandmark.NOSE_x; x_nose, x_0 and x1
_JOINT_COLUMNS = [re.compile(rf"{_JOINT}(?P<value>{_VALUE})"), re.compile(rf"{_FILLER}(?P<value>{_VALUE}){_JOINT}")]


def _bare(cell: str) -> str:
    return re.sub(r"[\W_]+", "", cell.lower())


def standard_names(cells: list[str]) -> list[str]:
    """Each cell of a header as posecls spells it, or "". Raises ValueError if numbered joints are not BlazePose's."""
    bare = list(map(_bare, cells))
    matches = [_JOINT_COLUMNS[0].fullmatch(name) or _JOINT_COLUMNS[1].fullmatch(name) for name in bare]
    joints = joint_numbers([match["joint"] for match in matches if match])
    return [
        f"{JOINTS[joints[match['joint']]]}_{_MEANING[match['value']]}" if match else _MEANING.get(name, "")
        for name, match in zip(bare, matches, strict=True)
    ]


def joint_numbers(labels: list[str]) -> dict[str, int]:
    """BlazePose's number for each name or number. Numbers may run from 0 or from 1, so all 33 must be there."""
    matches = {label: re.fullmatch(_JOINT, _bare(label.removesuffix(".0"))) for label in set(labels)}
    if unknown := sorted(label for label, match in matches.items() if not match):
        raise ValueError(f"{unknown[0][:40]!r} is not one of BlazePose's joints")
    joints = {label: match["joint"] for label, match in matches.items() if match}
    numbers = {int(joint) for joint in joints.values() if joint.isdigit()}
    first = min(numbers, default=0)
    if numbers and (first > 1 or numbers != set(range(first, first + len(JOINTS)))):
        raise ValueError(f"it numbers {len(numbers)} joints, from {first} to {max(numbers)}, but BlazePose has 33")
    return {label: int(joint) - first if joint.isdigit() else _JOINT_NUMBERS[joint] for label, joint in joints.items()}
