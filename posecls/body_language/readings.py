"""How Singh, Bhall and Sharma read what is seen, in "Algorithm for Analysis of Emotion Using Body Language".

These are the paper's claims. None has been checked against how anyone felt.
"""

from typing import Any

READINGS = {
    "stance": {"arms_raised": "defensive"},
    "expressive_posture": {
        "hands_on_hips": "pride",
        "arms_overhead": "joy",
        "arms_raised_in_front": "fear",
        "slumped": "sadness",
    },
    "shoulders": {"raised": "confused_or_amazed", "dropped": "uninterested"},
    "cue": {"raised_fist": "anger_or_fight", "raised_flat_hand": "hitting_or_tapping"},
}


def readings_of(summary: dict[str, Any]) -> dict[str, float | None]:
    """Each reading's share of the time in which its cue could be measured. They may overlap."""
    return {
        reading: summary[key][seen] if summary.get(key) else None
        for key, table in READINGS.items()
        for seen, reading in table.items()
    }
