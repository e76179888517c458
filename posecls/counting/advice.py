"""Why nothing was counted, and what to try."""

import shlex
from collections import Counter
from collections.abc import Sequence

import numpy as np

from posecls.classification.cleaning import distrust_outside
from posecls.core.poses import Poses
from posecls.core.results import ANY, Stretch
from posecls.core.skeleton import IN_VIEW
from posecls.core.words import clock
from posecls.counting.pipeline import THRESHOLDS, Stream
from posecls.counting.settings import Settings

NO_PERSON = "No person found. Film in good light, with the whole body and the face in view."
FAR_FROM_SAMPLES = "Most poses are far from your samples. To add some of them, run: posecls suggest VIDEO -o FOLDER"
MIN_LABELLED_SHARE = 0.5  # of the time
MIN_FOUND_SHARE = 0.3  # of the frames
MIN_MOVEMENT = 0.1  # in phase


def advise(poses: Poses, settings: Settings, nearest: Stream | None, others: Sequence[str] = ()) -> str:
    """Say what was missing, from the stream of the `nearest` exercise. `poses` has a row a frame.

    `others` are the exercises that were seen in place of the one that the user named.
    """
    found, exercise = poses[poses.found], " or ".join([*settings.exercises, *(order.name for order in settings.orders)])
    if not len(found):
        return NO_PERSON
    if len(found) < MIN_FOUND_SHARE * len(poses):
        return "A person was found in few of the frames. Move the camera closer, or add light."
    if others:
        return f"No repetition of {exercise} was seen, but {' and '.join(others)} was. Try without --exercise."
    if exercise == ANY:
        return "No movement repeats. It takes at least two alike repetitions."
    if nearest and nearest.awaited:
        missed = f"the class {nearest.awaited} was not entered in its turn, or not left again"
        return f"No repetition of {nearest.naming.name} was seen: {missed}."
    opening = f"No repetition of {exercise} was seen" if exercise else "No known exercise was seen"
    if not nearest:
        return f"{opening}."
    subject = f"{opening}:" if exercise else f"{opening}. The nearest is {nearest.naming.name}, but"
    advice = f"{subject} {_what_was_missing(nearest)}."
    if not nearest.reps and np.median(distrust_outside(found).knee_visibility) < IN_VIEW:
        advice += " The legs are out of frame or hidden: if they do the work, move the camera back."
    return advice


def advise_on_classes(timeline: Sequence[Stretch], seconds: float, *, counted: bool) -> str | None:
    """Say what the user's own samples lack. `counted` is whether any of their classes are to be counted."""
    if counted:
        labelled = sum(stretch.end - stretch.start for stretch in timeline)
        return FAR_FROM_SAMPLES if labelled < MIN_LABELLED_SHARE * seconds else None
    entries = Counter(stretch.pose for stretch in timeline if not stretch.pose.endswith(("_up", "_down")))
    repeated = [pose for pose, count in entries.items() if count > 1]
    if len(repeated) < 2:
        return None
    return f"These classes are only labelled. To count them, add --count {shlex.quote(','.join(repeated))}"


def _what_was_missing(stream: Stream) -> str:
    enter, back = THRESHOLDS
    score = stream.smoothed
    if stream.reps:
        return f"the movement is not clearly that. To count it as that, add --exercise {stream.naming.name}"
    if np.ptp(score) < MIN_MOVEMENT:
        return "the body hardly moves between its start and its turn"
    if score.min() > back:
        return "the body never reaches its start pose"
    after_start = np.arange((score <= back).argmax(), len(score))
    turn = after_start[score[after_start].argmax()]
    if score[turn] < enter:
        reached = f"{int(100 * score[turn])}%"  # never rounded up to the threshold
        return f"the body gets only {reached} of the way from its start to its turn, where {enter:.0%} counts"
    return f"the body does not come back from the turn at {clock(stream.time[turn])}"
