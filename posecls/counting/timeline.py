"""The stretches of the smoothed label."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from posecls.classification.labels import label_rows
from posecls.classification.library import Library
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Poses
from posecls.core.results import Stretch
from posecls.counting.counter import MAX_GAP_SECONDS
from posecls.counting.pipeline import Stream
from posecls.counting.smoothing import smooth

MEMORY_SECONDS = 0.12  # outlasts one mislabelled frame, and still follows a repetition
MIN_SECONDS = 0.2  # a shorter stretch is a class on the way to another, or a flicker


def find_timeline(poses: Poses, library: Library, memory: float | None, counted: Sequence[Stream]) -> list[Stretch]:
    """Leave out the time in which the label is none of the library's `timed_classes`, or no one is seen.

    During the repetitions of an order that was `counted`, its classes are as the counter saw them.
    """
    classes, time, person = library.timed_classes, poses.time, int(poses.person[0])
    scored = [ScoredPoses(poses, index) for index in library.poses if not classes.isdisjoint(index.classes)]
    if not scored:
        return []
    labels, _ = label_rows(scored, [smooth(time, rival.votes, memory or MEMORY_SECONDS) for rival in scored])
    for stream in counted:
        if stream.labels is None:
            continue
        for rep in stream.reps:
            during = (rep.start <= time) & (time <= rep.end) & (stream.labels != "")
            labels[during] = stream.labels[during]
    lost = np.diff(time) > MAX_GAP_SECONDS
    ends, sightings = np.append(np.where(lost, time[:-1], time[1:]), time[-1]), np.append(0, np.cumsum(lost))
    stretches: list[Stretch] = []
    for (label, _), group in groupby(range(len(time)), lambda row: (labels[row], sightings[row])):
        rows = list(group)
        start, end = float(time[rows[0]]), float(ends[rows[-1]])
        if label not in classes or end - start < MIN_SECONDS:
            continue
        if stretches and stretches[-1].pose == label and start - stretches[-1].end < 2 * MIN_SECONDS:
            start = stretches.pop().start
        stretches.append(Stretch(str(label), person, start, end))
    return stretches
