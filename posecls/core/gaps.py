"""Warnings about what a recording lacks."""

from posecls.core.poses import Poses
from posecls.core.words import clock

MAX_LISTED_SPANS = 5


def recording_warnings(poses: Poses) -> list[str]:
    warnings = []
    if poses.damaged:
        spans = [f"from {clock(start)} to {clock(end)}" for start, end in poses.damaged]
        more = f" and in {len(spans) - MAX_LISTED_SPANS} more places" * (len(spans) > MAX_LISTED_SPANS)
        listed = ", ".join(spans[:MAX_LISTED_SPANS])
        warnings.append(f"Frames are missing or damaged {listed}{more}, so the result may be wrong there.")
    if poses.cut_off:
        warnings.append(f"The recording is cut off at {clock(poses.seconds)}; it was used as far as it goes.")
    return warnings
