"""Letting a set's own repetitions judge its doubtful ones: a blurred one is in, bending for a weight is out."""

from bisect import bisect_right
from collections.abc import Sequence
from statistics import median

import numpy as np

from posecls.classification.neighbours import distances_between
from posecls.counting.candidates import Candidate

ODD_AT_THE_EDGE = 0.35  # a fit this far below the set's usual is suspect where people set up and finish
ODD_WITHIN = 0.65  # and between its other repetitions
ALIKE_DISTANCE = 0.33  # between the turn poses of two repetitions of one set
SAME_DISTANCE = 0.2  # between two sights of the very same pose
AT_START_DISTANCE = 0.4  # from the exercise's start pose
MIN_DEPTH = 0.4  # of the set's usual movement
NEARBY_REPS = 8  # on each side, among which a repetition's like is sought
IN_STEP_RATIO = 1.8
TURN_SLACK = 0.12
LEAST_RISE = 0.15  # torso lengths, so that two rises of next to nothing are alike
MOVED_ON_DISTANCE = 0.27  # between the poses before and after
SETTING_UP_DISTANCE = 0.55  # from the set's turns; the model's slips on a true repetition reach about 0.45
FLICKER_SHARE = 0.4  # of the set's usual time: a movement so brief, if it also fits badly, is the model's slip
MIN_JUDGES = 3  # fewer repetitions cannot outvote one
RIVAL_LEAD = 0.25  # in fit, over the lead that the same rival has on the set's other repetitions

Group = list[Candidate]


def members(group: Group, same_kind: Group, rivals: Sequence[Candidate]) -> Group:
    """Of `same_kind`, the true repetitions of the set that `group` is a first guess at."""
    usual = median(one.fit for one in group)
    sure = [one for one in group if one.fit >= usual - ODD_AT_THE_EDGE]
    core = [one for one in group if sure[0].start <= one.start <= sure[-1].start and one.fit >= usual - ODD_WITHIN]
    strays = _strays(core, rivals) if len(core) > MIN_JUDGES else set()
    core = [one for one in core if one.swing not in strays] or core
    turns = [one.swing.turn for one in core]

    def belongs(one: Candidate) -> bool:
        place = bisect_right(turns, one.swing.turn)
        fellows = core[max(place - NEARBY_REPS, 0) : place + NEARBY_REPS]
        at_the_edge = place in (0, len(core))
        if _in_step(one, fellows) and (not at_the_edge or (one.whole_body and _turns_as_well(one, fellows))):
            return True
        return _turn_distance(one, fellows) <= ALIKE_DISTANCE and (
            not at_the_edge or _starts_and_ends_alike(one, fellows)
        )

    return [one for one in same_kind if one.swing.turn in turns or (one.swing not in strays and belongs(one))]


def _strays(core: Group, rivals: Sequence[Candidate]) -> set[object]:
    """The swings that fit the exercise, but not this set: setting up, a flicker, or one of another exercise."""

    def oddness(index: int) -> float:
        # The two edges must not vouch for each other: picking up and putting down look alike.
        inner = range(max(index - NEARBY_REPS, 1), min(index + NEARBY_REPS + 1, len(core) - 1))
        return _turn_distance(core[index], [core[other] for other in inner if other != index])

    edges = (0, len(core) - 1)
    odd = {index for index in edges if _ends_elsewhere(core[index]) and oddness(index) > SETTING_UP_DISTANCE}
    usual_seconds, usual_fit = median(one.end - one.start for one in core), median(one.fit for one in core)
    odd |= {
        index
        for index, one in enumerate(core)
        if one.end - one.start < FLICKER_SHARE * usual_seconds and one.fit < usual_fit - ODD_AT_THE_EDGE
    }
    starts = [one.start for one in core]
    leads: dict[object, dict[int, float]] = {}
    for rival in rivals:
        turn = rival.scene.poses.time[rival.swing.turn]
        index = bisect_right(starts, turn) - 1
        if rival.scene is core[0].scene and index >= 0 and turn < core[index].end:
            leads.setdefault(rival.exercise, {})[index] = rival.fit - core[index].fit
    for lead in leads.values():
        usual = median(lead.get(index, -1.0) for index in range(len(core)))
        odd |= {
            index
            for index, ahead in lead.items()
            if ahead > max(usual + RIVAL_LEAD, 0) and oddness(index) > SAME_DISTANCE
        }
    return {core[index].swing for index in odd}


def _in_step(one: Candidate, fellows: Group) -> bool:
    """As long, as large and as far up or down as the rest: a repetition, even if a weight hid the limbs."""

    def measures(candidate: Candidate) -> tuple[float, ...]:
        return candidate.end - candidate.start, *candidate.swing_sizes, abs(candidate.rise) + LEAST_RISE

    ratios = np.array(measures(one)) / np.maximum(np.median([measures(other) for other in fellows], axis=0), 1e-9)
    return bool(((ratios >= 1 / IN_STEP_RATIO) & (ratios <= IN_STEP_RATIO)).all())


def _turns_as_well(one: Candidate, fellows: Group) -> bool:
    """Bending for a bottle can keep time with squats, but is farther from their turn than the worst of them."""
    to_turn = one.scene.distance_to(one.exercise.labels[1])
    return bool(to_turn[one.swing.turn] <= max(to_turn[other.swing.turn] for other in fellows) + TURN_SLACK)


def _ends_elsewhere(one: Candidate) -> bool:
    """Picking a weight up, or putting it down, leaves the body otherwise than it was."""
    features = one.scene.features
    return bool(
        distances_between(features.take([one.swing.after]), features.vectors[[one.swing.before]]) > MOVED_ON_DISTANCE
    )


def _turn_distance(one: Candidate, fellows: Group) -> float:
    """From a movement's turn to the nearest of its fellows' turns or, if it is shallow, to their way there."""
    depth = min(one.amount / median(other.amount for other in fellows), 1.0)
    if depth < MIN_DEPTH:
        return np.inf
    features = one.scene.features
    turns = features.vectors[[other.swing.turn for other in fellows]]
    starts = features.vectors[[other.swing.before for other in fellows]]
    other_side = one.scene.samples_index.embedding.mirror(
        features.take([other.swing.turn for other in fellows])
    ).vectors
    known = np.concatenate([turns, other_side, starts + depth * (turns - starts)])
    return float(distances_between(features.take([one.swing.turn]), known).min())


def _starts_and_ends_alike(one: Candidate, fellows: Group) -> bool:
    """Dropping from the bar passes through the turn, but does not come back to a start."""
    ends, features = [one.swing.before, one.swing.after], one.scene.features
    to_fellows = distances_between(features.take(ends), features.vectors[[other.swing.before for other in fellows]])
    at_start = one.scene.distance_to(one.exercise.labels[0])[ends] <= AT_START_DISTANCE
    alike = to_fellows.min(axis=1) <= ALIKE_DISTANCE
    return bool(alike.any() and (alike | at_start).all())
