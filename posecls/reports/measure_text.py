"""Body-language measures in words. They name what can be seen or heard, never what someone feels."""

from typing import Any

from posecls.reports.text import clock, printable, table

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


def measure_rows(person: dict[str, Any]) -> list[list[str]]:
    def words(value: Any, number_format: str) -> str:
        if isinstance(value, dict):
            return ", ".join(
                f"{name.replace('_', ' ')} {share:.0%}" for name, share in value.items() if share >= MIN_SHOWN_SHARE
            )
        return "not measured" if value is None else number_format.format(value)

    return [
        [title, words(person[key], number_format)] for key, (title, number_format) in MEASURES.items() if key in person
    ]


def describe_measures(result: dict[str, Any]) -> str:
    lines = [printable(result["input"]) + (f": {clock(result['seconds'])}" if result["seconds"] else "")]
    for person in result["people"]:
        lines += [f" person {person['person']}"] * (len(result["people"]) > 1) + [table(measure_rows(person), 2)]
    return "\n".join(lines + [f"  {note}" for note in result["notes"]])


def summary_rows(result: dict[str, Any]) -> list[dict[str, Any]]:
    """A flat row per person: a share of time becomes a column such as `stance_open`."""
    rows = []
    for person in result.get("people", [{"error": result.get("error")}]):
        row = {"input": result["input"], "seconds": result.get("seconds")}
        for key, value in person.items():
            row |= (
                {f"{key}_{name}": share for name, share in value.items()} if isinstance(value, dict) else {key: value}
            )
        rows.append(row)
    return rows
