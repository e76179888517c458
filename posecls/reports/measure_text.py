"""Body-language measures in words. They name what can be seen or heard, never what someone feels."""

from typing import Any

from posecls.core.measures import Measures, PersonMeasures
from posecls.core.words import clock, printable
from posecls.reports.text import table, warning_lines

CAVEAT = "These are cues that can be seen or heard, not a person's feelings or intent."
MIN_SHOWN_SHARE = 0.005
# For each measure: its name for people, and for a number its format.
MEASURES = {
    "gesticulation": ("gesticulation", "{:.4f} of the frame, per frame"),
    "gesticulation_shoulders_per_second": ("hand speed", "{:.2f} shoulder widths a second"),
    "posture": ("posture", "{:+.3f} of the frame"),
    "posture_shoulders": ("hand height", "{:+.2f} shoulder widths"),
    "stance": ("stance", ""),
    "expressive_posture": ("posture resembles", ""),
    "shoulders": ("shoulders", ""),
    "left_hand": ("left hand", ""),
    "right_hand": ("right hand", ""),
    "cue": ("hand and shoulder cue", ""),
    "expression": ("face resembles", ""),
    "pitch_hz": ("pitch", "{:.0f} Hz"),
    "intensity_db": ("intensity", "{:.0f} dB"),
}


def measure_rows(person: PersonMeasures) -> list[list[str]]:
    def words(value: Any, number_format: str) -> str:
        if isinstance(value, dict):
            return ", ".join(
                f"{name.replace('_', ' ')} {share:.0%}" for name, share in value.items() if share >= MIN_SHOWN_SHARE
            )
        return "not measured" if value is None else number_format.format(value)

    return [
        [title, words(person.summary[key], number_format)]
        for key, (title, number_format) in MEASURES.items()
        if key in person.summary
    ]


def describe_measures(measures: Measures) -> str:
    lines = [printable(measures.input) + (f": {clock(measures.seconds)}" if measures.seconds else "")]
    for one in measures.people:
        lines += [f" person {one.person}"] * (len(measures.people) > 1) + [table(measure_rows(one), 2)]
    return "\n".join(lines + [f"  {note}" for note in measures.notes] + warning_lines(measures.warnings))


def summary_rows(measures: Measures) -> list[dict[str, Any]]:
    """A flat row per person: a share of time becomes a column such as `stance_open`."""
    rows = []
    for one in measures.people:
        row = {
            "input": measures.input,
            "seconds": measures.seconds and round(measures.seconds, 3),
            "person": one.person,
        }
        for key, value in one.summary.items():
            row |= (
                {f"{key}_{name}": share for name, share in value.items()} if isinstance(value, dict) else {key: value}
            )
        rows.append(row)
    return rows
