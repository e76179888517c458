"""What each part of counting is worth: the scores with that part taken out."""

from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from accuracy_counting import Rows, count_clip, listed_videos, score
from labelled import Clip, read_clips
from workers import for_each

import posecls
from posecls.counting.clocks import Clock
from posecls.counting.judge import first_look
from posecls.counting.pipeline import THRESHOLDS

# Each part, as the name to patch and what stands in for it.
PARTS_OF_COUNTING = {
    "nothing": ("counting.pipeline.THRESHOLDS", THRESHOLDS),
    "the judge's look at neighbours": (
        "counting.discovery.judge",
        lambda weights, candidates: first_look(weights, candidates.evidence),
    ),
    "the clock with short rests": ("counting.pipeline.clocks_of", lambda series: [Clock(series, series.time)]),
    "trying the poses turned": ("workflows.counting.turned_upright", lambda poses, library: None),
    "choosing typical swings": (
        "counting.own_samples._typical_swings",
        lambda run, index: (np.arange(len(run.verdicts.worth)), False),
    ),
    "dropping weak runs": ("counting.discovery._is_a_set", lambda naming, verdicts, best_worth: True),
    "joining runs of one name": ("counting.discovery._join_by_name", lambda sets: sets),
    "dropping sets within holds": ("workflows.person_workout.is_part_of_a_hold", lambda sets, holds, scored: False),
}


def count_without(part: str, clip: Clip) -> posecls.Workout:
    name, stand_in = PARTS_OF_COUNTING[part]
    with patch(f"posecls.{name}", stand_in):
        return count_clip(clip)


def ablation(data: Path) -> Rows:
    listed = list(listed_videos(data))
    others = [clip for name in ("exercises", "workouts") for clip in read_clips(data / name)]
    others = [clip for clip in others if clip.kind in ("negative", "hold")]
    for part in PARTS_OF_COUNTING:
        figures = score(listed, for_each(partial(count_without, part), listed))
        false = sum(workout.count for workout in for_each(partial(count_without, part), others))
        yield (
            f"without {part}",
            {"clips": len(listed), "exact": figures["exact"], "others": len(others), "false": false},
        )


PARTS = {"ablation": ablation}
