"""The expression that a set of Action Units spells. It names a look, not a feeling."""

from collections.abc import Mapping

import numpy as np

from posecls.body_language.action_units import SIDES
from posecls.core.poses import Array

NEUTRAL = "neutral"
RECIPES = {
    "happiness": (6, 12),
    "sadness": (1, 4, 15),
    "surprise": (1, 2, 5, 26),
    "fear": (1, 2, 4, 5, 7, 20, 26),
    "anger": (4, 5, 7, 23),
    "disgust": (9, 15, 16),
}
SHOWING = 0.15  # a unit above this is present
PRESENT_SHARE = 0.66  # of a recipe's units must be; the mesh is nearly blind to some
MIN_STRENGTH = 0.25  # their mean
FULLER_BONUS = 0.005  # a unit: fear holds all of surprise's units, and should win when the rest show too
APEX_SHARE = 0.6  # of an episode's greatest strength: below it the expression is only coming or going
MIN_EPISODE_SECONDS = 0.3  # speech pulls the mouth into shorter ones
ONE_SIDED_LEAD = 0.5  # contempt is 12 and 14 on one side, this much stronger than on the other


def expressions(units: Mapping[str, Array], time: Array) -> Array:
    """A name for each row."""
    strengths = {NEUTRAL: np.full(len(units["au1"]), MIN_STRENGTH)}
    for name, recipe in RECIPES.items():
        values = np.array([units[f"au{unit}"] for unit in recipe])
        strengths[name] = (values.mean(axis=0) + FULLER_BONUS * len(recipe)) * (
            (values >= SHOWING).mean(axis=0) >= PRESENT_SHARE
        )
    weaker, stronger = np.sort([np.minimum(units[f"au12_{side}"], units[f"au14_{side}"]) for side in SIDES], axis=0)
    other_corner = np.minimum(*(units[f"au12_{side}"] for side in SIDES))
    strengths["contempt"] = stronger * ((stronger - weaker >= ONE_SIDED_LEAD) & (other_corner < SHOWING))
    winners, strength = np.argmax(list(strengths.values()), axis=0), np.max(list(strengths.values()), axis=0)
    for episode in np.split(np.arange(len(time)), np.flatnonzero(np.diff(winners)) + 1):
        fleeting = np.ptp(time[episode]) < min(MIN_EPISODE_SECONDS, np.ptp(time))
        winners[episode[fleeting | (strength[episode] < APEX_SHARE * strength[episode].max())]] = 0
    return np.array(list(strengths), object)[winners]
