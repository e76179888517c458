"""The expression that a set of Action Units spells. It names a look, not a feeling."""

from collections.abc import Mapping

import numpy as np

from posecls.body_language.action_units import CHECKED, SIDES
from posecls.core.poses import Array

NEUTRAL, UNCLEAR = "neutral", "unclear"
CHECKED_NAMES = [NEUTRAL, UNCLEAR, "happiness", "surprise"]
# The mesh is nearly blind to some of these units, and no real faces have shown that the names are right.
UNCHECKED_RECIPES = {
    "sadness": (1, 4, 15),
    "fear": (1, 2, 4, 5, 7, 20, 26),
    "anger": (4, 5, 7, 23),
    "disgust": (9, 15, 16),
}
UNCHECKED_NAMES = [f"{name}_unchecked" for name in (*UNCHECKED_RECIPES, "contempt")]
SHOWING, CLEAR, STRONG = 0.2, 0.35, 0.5  # strengths of a unit
PRESENT_SHARE = 0.66  # of an unchecked recipe's units must show
APEX_SHARE = 0.6  # of a smile's greatest strength: below it the smile is only coming or going
MIN_EPISODE_SECONDS = 0.5  # speech pulls the mouth into shorter ones


def expressions(units: Mapping[str, Array], time: Array, *, unchecked: bool = False) -> Array:
    """A name for each row where its units are clear and its rivals' are not."""
    brows, frown, cheeks, smile, stretch, jaw = (units[f"au{unit}"] for unit in (1, 4, 6, 12, 20, 26))
    # Scowls, disgust and fear widen the mouth too, but they lower the brows, or leave the corners unlifted.
    happy = (smile >= CLEAR) & (cheeks >= SHOWING) & (smile > stretch) & (frown < CLEAR)
    surprised = (np.minimum(brows, jaw) >= SHOWING) & (np.maximum(brows, jaw) >= STRONG)
    surprised &= np.max([frown, cheeks, stretch], axis=0) < CLEAR
    calm = np.max([units[name] for name in CHECKED], axis=0) < SHOWING
    tests = {"happiness": happy, "surprise": surprised} | (_unchecked(units) if unchecked else {}) | {NEUTRAL: calm}
    names = np.select(list(tests.values()), list(tests), UNCLEAR).astype(object)
    for episode in np.split(np.arange(len(time)), np.flatnonzero(names[1:] != names[:-1]) + 1):
        if names[episode[0]] != NEUTRAL and np.ptp(time[episode]) < min(MIN_EPISODE_SECONDS, np.ptp(time)):
            names[episode] = UNCLEAR
        elif names[episode[0]] == "happiness":
            names[episode[smile[episode] < APEX_SHARE * smile[episode].max()]] = UNCLEAR
    return names


def _unchecked(units: Mapping[str, Array]) -> dict[str, Array]:
    values = [np.array([units[f"au{unit}"] for unit in recipe]) for recipe in UNCHECKED_RECIPES.values()]
    strengths = [one.mean(axis=0) * ((one >= SHOWING).mean(axis=0) >= PRESENT_SHARE) for one in values]
    weaker, stronger = np.sort([np.minimum(units[f"au12_{side}"], units[f"au14_{side}"]) for side in SIDES], axis=0)
    strengths.append(stronger * (stronger - weaker >= STRONG))
    best = np.maximum(np.max(strengths, axis=0), CLEAR)
    return {name: strength >= best for name, strength in zip(UNCHECKED_NAMES, strengths, strict=True)}
