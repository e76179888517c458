"""Poses kept for a few seconds."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from posecls.classification.labels import deciding_set
from posecls.classification.sample_index import MIN_REACH
from posecls.classification.scores import ScoredPoses
from posecls.core.poses import Array
from posecls.core.results import UNKNOWN, ExerciseSet, Hold
from posecls.core.skeleton import ANKLES, KNEES
from posecls.counting.smoothing import VOTE_SECONDS, smooth

MIN_HOLD_SECONDS = 3.0
MAX_LAPSE_SECONDS = 1.5  # a wobble or a cut this short does not end a hold
MIN_HELD_SHARE = 0.7  # of the rows between a hold's ends
SHARED_POSE_MARGIN = 0.08  # a high plank is also a push-up's start, so an exercise's pose must be clearly nearer
LEGS_SEEN = 0.6  # their mean visibility; from the side, the far leg still has about half
RESTING_LEAD = 0.08  # of the vote: people sit far more often than they do wall sits
PLAIN_DISTANCE = 0.3  # a pose this near a class is plainly of it
UNCLEAR_MARGIN = 0.15
MAX_UNCLEAR_SECONDS = 20.0  # head-on, a plank and kneeling look alike
STILL_SECONDS, STILL_DISTANCE = 0.5, 0.2  # in this time a held pose changes by about 0.05, and a walk by 0.35
# A known exercise may never leave a held pose, as with shoulder taps. It is stirring only if it has so few
# repetitions, and the hold lasts so many times as long.
MAX_STIRS, OUTLASTING = 2, 1.5
READY_SECONDS = 8.0  # a shorter stay in position that touches a set is getting ready for it


def find_holds(sets_scored: Sequence[ScoredPoses], sets: Sequence[ExerciseSet], person: int) -> list[Hold]:
    time, deciding, held = sets_scored[0].poses.time, deciding_set(sets_scored), _held_rows(sets_scored)
    for scored in sets_scored:
        for label in set(scored.index.holds) & set(held):
            held[_unclear_between(scored, label, held == label)] = label
    for one in sets:
        held[(one.start <= time) & (time <= one.end)] = ""
    holds = []
    for label in set(held) - {""}:
        rows = np.flatnonzero(held == label)
        for run in np.split(rows, np.flatnonzero(np.diff(time[rows]) > MAX_LAPSE_SECONDS) + 1):
            hold = Hold(label, person, float(time[run[0]]), float(time[run[-1]]))
            needed = READY_SECONDS if any(_touches(hold, one) for one in sets) else MIN_HOLD_SECONDS
            lasting = hold.end - hold.start >= needed and len(run) >= MIN_HELD_SHARE * (run[-1] - run[0] + 1)
            if (
                lasting
                and _is_still(sets_scored[-1], run)
                and _is_plainly_seen(sets_scored[deciding[run].max()], label, run)
            ):
                holds.append(hold)
    return sorted(holds, key=lambda hold: hold.start)


def is_part_of_a_hold(sets: Sequence[ExerciseSet], holds: Sequence[Hold], sets_scored: Sequence[ScoredPoses]) -> bool:
    """Going into a held pose and out again is no repetition. Nor is stirring without leaving it."""
    reps = [rep for exercise_set in sets for rep in exercise_set.reps]
    start, end = reps[0].start, reps[-1].end
    covering = [hold for hold in holds if min(end, hold.end) - max(start, hold.start) > (end - start) / 2]
    if not covering or len(reps) == 1:
        return bool(covering)
    turns = np.searchsorted(sets_scored[0].poses.time[:-1], [rep.turn for rep in reps])
    never_leaves = np.isin(_held_rows(sets_scored)[turns], [hold.pose for hold in covering]).mean() >= MIN_HELD_SHARE
    outlasted = covering[-1].end - covering[0].start > OUTLASTING * (end - start)
    return bool(never_leaves and (sets[0].exercise == UNKNOWN or (len(reps) <= MAX_STIRS and outlasted)))


def _held_rows(sets_scored: Sequence[ScoredPoses]) -> Array:
    held, deciding = np.full(len(sets_scored[0].poses), "", object), deciding_set(sets_scored)
    for number, scored in enumerate(sets_scored):
        if scored.index.holds:
            held = np.where(deciding == number, _held_labels(scored), held)
    return held


def _held_labels(scored: ScoredPoses) -> Array:
    """For each row the class being held, or "" where the pose belongs to an exercise."""
    index, time = scored.index, scored.poses.time
    is_hold = np.isin(index.classes, index.holds)
    distances = smooth(time, scored.distances, VOTE_SECONDS)[:, is_hold]
    # Votes are the finer judge among the holds; distance decides where all the votes went to exercises.
    merit = smooth(time, scored.votes[:, is_hold], VOTE_SECONDS) - distances
    merit += RESTING_LEAD * np.isin(index.holds, index.samples.resting)
    near = distances.min(axis=1) <= smooth(time, scored.nearest, VOTE_SECONDS) + SHARED_POSE_MARGIN
    labels = np.array(index.holds)[merit.argmax(axis=1)]
    return np.where(near & ~np.isin(labels, index.samples.resting), labels, "")


def _unclear_between(scored: ScoredPoses, label: str, held: Array) -> Array:
    """The rows of gaps in a hold during which the pose was hard to make out, but never plainly another."""
    time, rows = scored.poses.time, np.flatnonzero(held)
    unclear = (scored.nearest > PLAIN_DISTANCE) & (scored.distance_to(label) - scored.nearest <= UNCLEAR_MARGIN)
    filled = np.zeros(len(time), bool)
    for first, last in pairwise(rows.tolist()):
        if last > first + 1 and time[last] - time[first] <= MAX_UNCLEAR_SECONDS:
            filled[first:last] = unclear[first + 1 : last].mean() >= MIN_HELD_SHARE
    return filled


def _is_still(scored: ScoredPoses, rows: Array) -> bool:
    """A crouching walk stays near a wall sit, but does not stay put."""
    time, trust = scored.poses.time[rows], scored.features.trust[rows]
    later = np.minimum(np.searchsorted(time, time + STILL_SECONDS), len(rows) - 1)
    return bool(np.median(scored.change(rows, rows[later], trust)) <= STILL_DISTANCE)


def _is_plainly_seen(scored: ScoredPoses, label: str, rows: Array) -> bool:
    """Whether the legs show for much of the time. A seat or a desk hides them, so sitting is not a wall sit."""
    if not scored.index.needs_legs or label not in scored.index.classes:
        return True
    legs = np.nanmean(scored.poses.visibility[rows][:, KNEES + ANKLES], axis=1)
    near = scored.distance_to(label)[rows] <= MIN_REACH
    return bool((near & (legs >= LEGS_SEEN)).mean() >= 1 - MIN_HELD_SHARE)


def _touches(hold: Hold, one: ExerciseSet) -> bool:
    return hold.start - MAX_LAPSE_SECONDS <= one.end and one.start <= hold.end + MAX_LAPSE_SECONDS
