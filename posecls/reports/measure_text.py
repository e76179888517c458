"""Body-language measures in words. They name what can be seen or heard, never what someone feels."""

from typing import Any

from posecls.core.measures import Measures, PersonMeasures
from posecls.core.words import clock, plural, printable, spaced
from posecls.reports.text import table, warning_lines

CAVEAT = "These are cues that can be seen or heard, not a person's feelings or intent."
MIN_SHOWN_SHARE = 0.005
# For each measure: its name for people, its format if it is a number, and what it is.
MEASURES = {
    "gesticulation": ("gesticulation", "{:.4f} of the frame, per frame", "How far a wrist moves between two frames."),
    "gesticulation_shoulders_per_second": ("hand speed", "{:.2f} shoulder widths a second", "The mean of both wrists."),
    "left_hand_speed": ("left hand speed", "{:.2f} shoulder widths a second", "About the neck, while it is in view."),
    "right_hand_speed": ("right hand speed", "{:.2f} shoulder widths a second", "About the neck, while it is in view."),
    "posture": ("posture", "{:+.3f} of the frame", "How far the higher wrist is above its shoulder."),
    "posture_shoulders": ("hand height", "{:+.2f} shoulder widths", "The same, in a unit that suits any camera."),
    "stance": ("stance", "", "Whether the arms are open, closed over the body, or raised before the face."),
    "expressive_posture": ("arms and trunk", "", "The nearest of a few plain postures."),
    "shoulders": ("shoulders", "", "Raised is a shrug: both shoulders rise, and the neck shortens."),
    "left_hand": ("left hand", "", "Its shape."),
    "right_hand": ("right hand", "", "Its shape."),
    "cue": ("raised hand", "", "The shape of a hand at the upper chest or higher."),
    "expression": ("face resembles", "", "Named only where its Action Units are clear and its rivals' are not."),
    "head_yaw": ("head turn", "{:+.0f}°", "From facing the camera, to the person's left."),
    "head_pitch": ("head lift", "{:+.0f}°", "From facing the camera, upwards."),
    "head_roll": ("head tilt", "{:+.0f}°", "From upright, to the person's left shoulder."),
    "blinks": ("blinks", "{:.0f}", "Quick closings of both eyes."),
    "pitch_hz": ("pitch", "{:.0f} Hz", "The median over the voiced moments, by Praat."),
    "pitch_variation_semitones": ("pitch variation", "{:.1f} semitones", "Its spread about the median."),
    "intensity_db": ("intensity", "{:.0f} dB", "The mean energy. It depends on the recording's level."),
    "pauses": ("pauses", "{:.0f}", "Silences of a quarter of a second or more within the speech."),
    "paper_readings": ("the paper reads", "", "Singh, Bhall and Sharma's claims about these cues, unchecked."),
}
WHOLE_COVERAGE = 0.95  # from here on it is not worth a mention in the text


def measure_rows(person: PersonMeasures) -> list[list[str]]:
    """The name, the value and the meaning of each measure."""
    rows = []
    for key, (title, number_format, meaning) in MEASURES.items():
        if (value := person.summary.get(key)) is None:
            rows += [[title, "not measured", meaning]] * (key in person.summary)
            continue
        words = _shares(value) if isinstance(value, dict) else number_format.format(value)
        coverage = person.coverage.get(key, 1)
        rows.append([title, words + f" (from {coverage:.0%} of the time)" * (coverage < WHOLE_COVERAGE), meaning])
    if person.gestures is not None:
        rows.append(["gestures", str(len(person.gestures)), "Movements of the hands, from rest to rest."])
    return rows


def _shares(shares: dict[str, float | None]) -> str:
    shown = [f"{spaced(name)} {share:.0%}" for name, share in shares.items() if (share or 0) >= MIN_SHOWN_SHARE]
    return ", ".join(shown) or "none"


def describe_measures(measures: Measures) -> str:
    lines = [printable(measures.input) + (f": {clock(measures.seconds)}" if measures.seconds else "")]
    lines[0] += f", {plural(len(measures.shots), 'shot')}" if measures.shots and len(measures.shots) > 1 else ""
    for one in measures.people:
        lines += [f" person {one.person}"] * (len(measures.people) > 1) + [
            table([row[:2] for row in measure_rows(one)], 2)
        ]
    return "\n".join(lines + [f"  {note}" for note in measures.notes] + warning_lines(measures.warnings))


def summary_rows(measures: Measures) -> list[dict[str, Any]]:
    """A flat row per person: a share of time becomes a column such as `stance_open`."""
    rows = []
    for one in measures.people:
        row: dict[str, Any] = {
            "input": measures.input,
            "seconds": measures.seconds and round(measures.seconds, 3),
            "person": one.person,
        }
        for key, value in one.summary.items():
            names = one.classes.get(key) or (list(value) if isinstance(value, dict) else None)
            row |= {f"{key}_{name}": value and value[name] for name in names} if names else {key: value}
            row |= {f"{key}_coverage": one.coverage[key]} if key in one.coverage else {}
        row["gestures"] = None if one.gestures is None else len(one.gestures)
        row["shots"] = len(measures.shots) if measures.shots else None
        rows.append(row)
    return rows
