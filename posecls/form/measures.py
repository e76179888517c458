"""The measures that checks of form go by. Each gives a value for every row, and NaN where the view does not show it."""

from collections.abc import Callable
from functools import partial

import numpy as np

from posecls.core.poses import Array
from posecls.core.skeleton import ANGLES, NOSE
from posecls.form.limbs import Limbs

FLAT_PERCENTILE = 30  # of a foot's pitch; below it, the toes may be up as a step lands
FACING = 0.42  # the shoulders' width in torso lengths, from which the body faces the camera; square on it is about 0.62
SIDE_ON = 0.5  # and up to which it is turned enough to show a lean
CLOSED_KNEE_DEGREES = 50  # as in the deepest squats


def _mean_of_sides(values: Array) -> Array:
    return np.where(np.isnan(values), values[:, ::-1], values).mean(axis=1)


def _joint(joint: str, limbs: Limbs) -> Array:
    """The straighter side, so that a doubt goes to the athlete."""
    return np.fmax.reduce(limbs.angles(joint), axis=1)


def _slope(upper: str, lower: str, limbs: Limbs) -> Array:
    """Degrees by which a bone's upper end is above level, on the lower side. Heights show from all round."""
    drop = (limbs.at(lower) - limbs.at(upper))[:, :, 1] / limbs.length(upper, lower)
    return np.fmin.reduce(limbs.where_seen(np.degrees(np.arcsin(np.clip(drop, -1, 1))), upper, lower), axis=1)


def _thigh_slope(limbs: Limbs) -> Array:
    """A knee that is nearly closed can go no deeper, however its thigh slopes."""
    return np.fmin(_slope("hip", "knee", limbs), np.fmin.reduce(limbs.angles("knee"), axis=1) - CLOSED_KNEE_DEGREES)


def _chin_below_hands(limbs: Limbs) -> Array:
    chin = limbs.points[:, NOSE, 1] + 0.15 * limbs.torso
    return (chin - _mean_of_sides(limbs.where_seen(limbs.at("wrist")[:, :, 1], "wrist"))) / limbs.torso


def _hip_sag(limbs: Limbs) -> Array:
    """Degrees by which the body bends down at the hips, between shoulders and feet, or knees if kneeling."""
    shoulder, hip, knee, ankle = (limbs.at(part).mean(axis=1) for part in ("shoulder", "hip", "knee", "ankle"))
    kneeling = np.median(ankle[:, 1] - knee[:, 1]) < -0.15 * limbs.torso or limbs.clarity("ankle").max() < 0.35
    base = knee if kneeling else ankle
    front, rear = shoulder - hip, base - hip
    lengthwise = (
        (np.abs(front[:, 0]) >= 0.45 * limbs.torso)
        & (front[:, 0] * rear[:, 0] < 0)
        & (limbs.clarity("hip", "knee").max() >= 0.35)
    )
    sag = sum(np.degrees(np.arctan2(-part[:, 1], np.abs(part[:, 0]))) for part in (front, rear))
    return np.where(lengthwise, sag, np.nan)


def _heel_lift(limbs: Limbs) -> Array:
    """Degrees by which the flatter foot is tipped more than when it is flat. In a lunge, that is the front one."""
    foot = limbs.at("foot_index") - limbs.at("heel")
    pitch = np.degrees(np.arcsin(np.clip(foot[:, :, 1] / (0.42 * limbs.torso), -1, 1)))
    lift = limbs.where_seen(pitch - np.percentile(pitch, FLAT_PERCENTILE, axis=0), "heel", "foot_index")
    return np.fmin.reduce(lift, axis=1) if _width(limbs) <= SIDE_ON else np.full(len(lift), np.nan)


def _knee_inward(limbs: Limbs) -> Array:
    """Degrees by which the knees are inside the lines from hip to ankle, as seen from the front or from behind."""
    hip, knee, ankle = (limbs.at(part) for part in ("hip", "knee", "ankle"))
    along = np.clip((knee - hip)[:, :, 1] / np.maximum((ankle - hip)[:, :, 1], 1e-6), 0, 1)
    outward = np.sign(np.median(hip[:, :, 0] - hip[:, ::-1, 0], axis=0))
    inside = (hip[:, :, 0] + along * (ankle - hip)[:, :, 0] - knee[:, :, 0]) * outward
    degrees = limbs.where_seen(np.degrees(np.arctan2(inside, limbs.length("knee", "ankle"))), "knee", "ankle")
    # The mean of both, since a camera a little to one side puts one knee in and the other out.
    return degrees.mean(axis=1) if _width(limbs) >= FACING else np.full(len(degrees), np.nan)


def _trunk_sway(limbs: Limbs) -> Array:
    """Degrees between the trunk's two extremes in the repetition."""
    trunk = (limbs.at("shoulder") - limbs.at("hip")).mean(axis=1)
    lean = np.degrees(np.unwrap(np.arctan2(trunk[:, 0], -trunk[:, 1])))
    shows = _width(limbs) <= SIDE_ON and limbs.clarity("shoulder", "hip").max() >= 0.5
    return np.full(len(lean), np.ptp(np.percentile(lean, (5, 95))) if shows else np.nan)


def _width(limbs: Limbs) -> float:
    return float(np.median(np.abs(np.diff(limbs.at("shoulder")[:, :, 0], axis=1))) / limbs.torso)


MEASURERS: dict[str, Callable[[Limbs], Array]] = {
    **{joint: partial(_joint, joint) for joint in ANGLES},
    "thigh_slope": _thigh_slope,
    "upper_arm_slope": partial(_slope, "shoulder", "elbow"),
    "chin_below_hands": _chin_below_hands,
    "hip_sag": _hip_sag,
    "heel_lift": _heel_lift,
    "knee_inward": _knee_inward,
    "trunk_sway": _trunk_sway,
}
