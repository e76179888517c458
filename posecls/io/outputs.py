"""The one rule for outputs: posecls replaces only what it wrote itself, as that same kind of output.

It knows its pictures, videos and pages by a mark, its tables by their header, and sample files, whose layouts have
room for neither, by a receipt in their folder.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from posecls.core.errors import InputError
from posecls.core.marks import MARK, REVIEW_SHEET
from posecls.core.poses import JOINT_COLUMNS
from posecls.core.types import PathLike
from posecls.io.writing import write_files

RECEIPTS = ".posecls-exported.json"
_END_BYTES = 8192  # read from each end of a file; our longest header has 3,000


class Output(StrEnum):
    DEMO_CLIP = "demo clip"
    VIDEO = "counted video"
    SCORE_PLOT = "plot of scores"
    MEASURE_PLOT = "plot of measures"
    CONFUSION_PLOT = "confusion matrix"
    HAND_PLOT = "plot of hand paths"
    LIBRARY_SHEET = "sheet of poses"
    SHEET = REVIEW_SHEET
    WORKOUT_PAGE = "workout page"
    MEASURE_PAGE = "page of measures"
    REPS = "table of repetitions"
    FRAMES = "table of frames"
    SERIES = "table of measures"
    WORKOUT_SUMMARY = "summary of counts"
    LANDMARK_SUMMARY = "summary of landmarks"
    MEASURE_SUMMARY = "summary of measures"
    LANDMARKS = "landmark table"
    DEEPLABCUT = "DeepLabCut table"
    GESTURES = "file of gestures"
    SAMPLES = "sample file"
    ELAN = "file of tiers"
    PAGE_INDEX = "list of pages"
    LOGGED_SETS = "table of sets"
    STRONG = "table for Strong"
    FIT = "strength activity"


_FIRST_LINES = {
    Output.REPS: r"input,exercise,person,set,rep,start,turn,end,out_seconds,back_seconds,joint,[a-z_,]*\n",
    Output.FRAMES: r"frame,time,person,label(,[^\n]*_raw,|\n)",
    Output.SERIES: r"frame,time,person,gesticulation,posture,",
    Output.WORKOUT_SUMMARY: r"input,found,count,seconds,note\n",
    Output.LANDMARK_SUMMARY: r"input,output,frames,with_pose,people,cut_off,error\n",
    Output.MEASURE_SUMMARY: r"input,seconds,(error\n|(error,)?person,gesticulation,)",
    Output.LANDMARKS: rf"frame,time,person,width,height,{','.join(JOINT_COLUMNS)}\n",
    Output.LOGGED_SETS: r"workout,athlete,date,input,set,exercise,start,seconds,count,",
    Output.STRONG: r'"Workout #";.*\n"1";"[^"]*";"posecls workout";',
    Output.DEEPLABCUT: r"scorer,posecls,",
    Output.GESTURES: r'\{"format": "posecls gestures"',
}


def kind_written(path: Path) -> Output | None:
    """What posecls wrote this file as; None if it is someone else's, or no file."""
    if not os.path.isfile(path):
        return None
    with suppress(OSError), path.open("rb") as file:
        head = file.read(_END_BYTES)
        for kind, first_line in _FIRST_LINES.items():
            if re.match(first_line.encode(), head):
                return kind
        if receipt := _receipts(path.parent).get(path.name):
            file.seek(0)
            return Output.SAMPLES if hashlib.file_digest(file, "sha256").hexdigest() == receipt else None
        file.seek(max(path.stat().st_size - _END_BYTES, 0))
        marks = MARK.findall(head + file.read())
        return next((kind for kind in Output if kind.encode() in marks[:1]), None)
    return None


def check_outputs(
    outputs: Iterable[tuple[PathLike | None, Output]], inputs: Iterable[PathLike], *, force: bool = False
) -> None:
    """Refuse an output that is an input or another output, and, unless `force`, one that is someone else's file."""
    taken = {_identity(path): "is also an input" for path in inputs}
    for output, kind in outputs:
        if not output:
            continue
        identity = _identity(output)
        if identity in taken:
            raise InputError(f"{output} {taken[identity]}: choose another name for the output")
        taken[identity] = "would be written twice"
        if not force and os.path.isfile(output) and os.path.getsize(output) and kind_written(Path(output)) != kind:
            raise InputError(
                f"{output} exists, and is not a {kind} that posecls wrote: "
                "choose another name, or replace it with `force=True`"
            )


def write_with_receipts(folder: Path, contents: Mapping[str, bytes]) -> None:
    """Write sample files, by name, so that `kind_written` knows them for as long as they are unchanged."""
    receipts = _receipts(folder) | {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    files = {**contents, RECEIPTS: json.dumps(receipts).encode()}
    write_files({folder / name: content for name, content in files.items()})


def _receipts(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECEIPTS).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _identity(path: PathLike) -> object:
    """The same for every name of one file."""
    try:
        status = Path(path).stat()
    except OSError:
        return os.path.realpath(path)
    return status.st_dev, status.st_ino
