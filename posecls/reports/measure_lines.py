"""Each series of numbers as the page plots it: with a name, a unit, a sentence and its peaks."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from posecls.core.measures import PersonMeasures
from posecls.core.poses import Array
from posecls.core.words import spaced

MAX_POINTS = 20_000  # of a series; a longer one keeps the highest of each few
PEAKS, PEAK_SECONDS = 3, 1.0  # how many are listed, and how far apart they must be
_SPEED, _YES_OR_NO = "shoulder widths/s", "1 = yes"
_DESCRIBED = {
    "gesticulation": ("Gesticulation", "frame sides", "How far a wrist moves from one frame to the next."),
    "posture": ("Posture", "frame sides", "How far the higher wrist is above its shoulder; below 0 it is lower."),
    "gesticulation_shoulders_per_second": ("Hand speed", _SPEED, "How fast both wrists move about the neck."),
    "left_hand_speed": ("Left hand speed", _SPEED, "How fast the left wrist moves, while it is in view."),
    "right_hand_speed": ("Right hand speed", _SPEED, "How fast the right wrist moves, while it is in view."),
    "posture_shoulders": ("Hand height", "shoulder widths", "How far the higher wrist is above its shoulder."),
    "shoulder_angle": ("Shoulder angle", "°", "From between the ears to both shoulders. A shrug widens it."),
    "head_yaw": ("Head turn", "°", "From facing the camera; above 0 is to the person's left."),
    "head_pitch": ("Head lift", "°", "From facing the camera; above 0 is upwards."),
    "head_roll": ("Head tilt", "°", "From upright; above 0 is towards the person's left shoulder."),
    "blinks": ("Blinks", _YES_OR_NO, "Where both eyes close quickly."),
    "left_arm_raised": ("Left arm raised", _YES_OR_NO, "Whether the left wrist is at the upper chest or higher."),
    "right_arm_raised": ("Right arm raised", _YES_OR_NO, "Whether the right wrist is at the upper chest or higher."),
    "pitch_hz": ("Pitch", "Hz", "How high the voice is, while it sounds."),
    "intensity_db": ("Intensity", "dB", "How loud the sound is. It depends on the recording's level."),
}
_ACTION_UNITS = {
    1: "the inner brows rise",
    2: "the outer brows rise",
    4: "the brows lower",
    5: "the upper lids rise",
    6: "the cheeks rise",
    7: "the lids tighten",
    9: "the nose wrinkles",
    12: "the lip corners lift",
    14: "the lip corners tighten",
    15: "the lip corners drop",
    16: "the lower lip drops",
    20: "the lips stretch",
    23: "the lips tighten",
    26: "the jaw drops",
}


def lines_of(person: PersonMeasures, *, numbered: bool) -> Iterator[dict[str, Any]]:
    """`peaks` are places in `times` and `values`, the highest first."""
    for name, series in person.series.items():
        if series.dtype != object and np.isfinite(series).any():
            title, unit, sentence = describe_series(name)
            rows = _thinned(series)
            time, values = person.poses.time[rows], series[rows]
            yield {
                "title": f"{title}, person {person.person}" if numbered else title,
                "unit": unit,
                "sentence": sentence,
                "times": time.round(3).tolist(),
                "values": [float(f"{value:.3g}") if np.isfinite(value) else None for value in values],
                "peaks": _peaks(time, values),
            }


def describe_series(name: str) -> tuple[str, str, str]:
    if unit := re.fullmatch(r"au(\d+)(.*)", name):
        sentence = f"How far {_ACTION_UNITS[int(unit[1])]}, from the neutral face."
        return f"Action Unit {unit[1]}{spaced(unit[2])}", "of 1", sentence
    return _DESCRIBED[name]


def _thinned(values: Array) -> Array:
    step = len(values) // MAX_POINTS + 1
    padded = np.pad(np.nan_to_num(values, nan=-np.inf), (0, -len(values) % step), constant_values=-np.inf)
    return padded.reshape(-1, step).argmax(axis=1) + np.arange(0, len(values), step)


def _peaks(time: Array, values: Array) -> list[int]:
    """Only a value that is above the usual, and above all within `PEAK_SECONDS` of it, is a peak."""
    heights, peaks = np.where(values > np.nanmedian(values), values, -np.inf), list[int]()
    while len(peaks) < PEAKS and np.isfinite(heights).any():
        row = int(heights.argmax())
        near = np.abs(time - time[row]) <= PEAK_SECONDS
        if values[row] >= np.nanmax(values[near]):
            peaks.append(row)
        heights[near] = -np.inf
    return peaks
