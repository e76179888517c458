"""Adding the face and the hands to what `measure` found."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np

from posecls.body_language import action_units as facs
from posecls.body_language.blinks import blinks
from posecls.body_language.expressions import CHECKED_NAMES, UNCHECKED_NAMES, expressions
from posecls.body_language.hand_shape import FIST, FLAT, OTHER, hand_shape
from posecls.body_language.movement import in_picture, shoulder_scale
from posecls.body_language.shoulders import CUES, arms_raised, cues
from posecls.core.errors import InputError
from posecls.core.measures import PersonMeasures, mean_of
from posecls.core.poses import Array
from posecls.core.skeleton import WRISTS
from posecls.estimation.close_look import CloseLook
from posecls.workflows.measure_extras import Extras, NeutralSource, resting_rows


def _neutral_face(path: Path, look: CloseLook, neutral: NeutralSource) -> facs.Neutral | None:
    if isinstance(neutral, str | os.PathLike):
        from posecls.estimation.face import find_face
        from posecls.media.photo import read_photo

        if (mesh := find_face(read_photo(Path(neutral)))) is None:
            raise InputError(f"{neutral} shows no face to take as neutral")
        return facs.neutral_of(mesh[None, facs.USED_POINTS], all_calm=True)
    rows = resting_rows(path, look.poses, neutral) & np.isfinite(look.faces[:, 0, 0])
    return facs.neutral_of(look.faces[rows], all_calm=neutral is not None) if rows.any() else None


def add_face(path: Path, measured: PersonMeasures, look: CloseLook, extras: Extras) -> list[str]:
    seen = np.isfinite(look.faces[:, 0, 0])
    neutral = _neutral_face(path, look, extras.neutral)

    def in_every_row(values: Array) -> Array:
        rows = np.full(len(seen), np.nan)
        rows[seen] = values
        return rows

    units = {name: np.full(len(seen), np.nan) for name in facs.NAMES}
    names = np.full(len(seen), None)
    if neutral and seen.any():
        found = facs.action_units(look.faces[seen], neutral)
        names[seen] = expressions(found, look.poses.time[seen], unchecked=extras.unchecked)
        units = {name: in_every_row(values) for name, values in found.items()}
    measured.add_labels("expression", names, CHECKED_NAMES + UNCHECKED_NAMES * extras.unchecked)
    given = {name: units.pop(name) for name in facs.CHECKED}
    given |= {f"{name}_unchecked": values for name, values in units.items() if extras.unchecked}
    measured.series |= given
    measured.classes["action_units"], measured.coverage["action_units"] = list(given), measured.coverage["expression"]
    measured.summary["action_units"] = (
        {name: mean_of(values) for name, values in given.items()} if names.any() else None
    )
    for name, degrees in facs.head_pose(look.faces[seen]).items():
        measured.add_numbers(name, in_every_row(degrees))
    blinked = blinks(in_every_row(facs.eye_opening(look.faces[seen])), look.poses.time)
    measured.add_numbers("blinks", blinked, int(np.nansum(blinked)) if np.isfinite(blinked).any() else None)
    if not seen.any():
        return ["No face was found."]
    return [] if neutral else ["A face is measured against its neutral look: give a photo of that with --neutral."]


def add_hands(measured: PersonMeasures, look: CloseLook) -> None:
    raised = arms_raised(look.poses, shoulder_scale(look.poses))
    shapes = np.array(
        [[None if np.isnan(hand).any() else hand_shape(hand) for hand in pair] for pair in look.hands], object
    )
    for index, side in enumerate(("left", "right")):
        measured.add_labels(f"{side}_hand", shapes[:, index], [FIST, FLAT, OTHER])
        arm = np.where(in_picture(look.poses, WRISTS)[:, index], raised[:, index], np.nan)
        measured.add_numbers(f"{side}_arm_raised", arm)
    measured.add_labels("cue", cues(shapes, raised), CUES)
