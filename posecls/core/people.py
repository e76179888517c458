"""Telling the people in a recording apart, and putting one person's fragments together."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np

from posecls.core.errors import InputError
from posecls.core.poses import Array, Poses
from posecls.core.skeleton import LIMB_JOINTS

FLEETING_SECONDS = 0.8  # someone seen for less, beside someone seen for longer, is the model's mistake
TOGETHER_SHARE = 0.2  # of their frames: two numbers seen together less than this are one person, renumbered
MATCH_DISTANCE = 0.6  # of a body's size: how far its joints may be from where they were last seen
MATCH_FRAMES = 50  # how long a number waits for its person, about two seconds

Person = int | Literal["all"] | None


def checked_person(person: object) -> Person:
    """A `person` argument as given: None, a whole number of any type, or "all" in any letter case."""
    text = str(person).strip().lower()
    if text.isdecimal():
        return int(text)
    if text == "all":
        return "all"
    if person is not None:
        raise InputError(f"person must be a number from 0, or all, not {person!r}")
    return None


def one_person(person: object) -> int | None:
    checked = checked_person(person)
    if isinstance(checked, str):
        raise InputError("person must be one person's number here, not all")
    return checked


def choose_people(name: object, poses: Poses, person: Person) -> Poses:
    """Everyone's rows for "all"; else one row a frame, of the person numbered or of the one who moves most."""
    if person == "all" or (person is None and len(poses.people) <= 1):
        return poses
    if person is None:
        active = max(distinct_people(poses), key=lambda one: _activity(select_person(poses, one, joined=True)))
        return select_person(poses, active, joined=True)
    return select_person(poses, pick_person(name, poses, person))


def _activity(poses: Poses) -> float:
    """Pixels by which the limbs stray from their usual pose, summed over the frames. Walking about adds little."""
    limbs = poses.points[poses.found][:, LIMB_JOINTS, :2]
    limbs = np.ma.masked_invalid(limbs)
    limbs = limbs - limbs.mean(axis=1, keepdims=True)
    return float(np.abs(limbs - np.ma.median(limbs, axis=0)).filled(0).sum())


def without_fleeting_people(poses: Poses) -> Poses:
    """The same frames, with those who remain numbered from 0 in the order that they appeared."""
    lasting = [one for one in poses.people if np.ptp(poses.of_person(one).time) >= FLEETING_SECONDS] or poses.people
    kept = only_rows(poses, np.isin(poses.person, lasting) & poses.found)
    return replace(kept, person=np.where(kept.found, np.searchsorted(lasting, kept.person), 0))


def only_rows(poses: Poses, wanted: Array) -> Poses:
    """The wanted rows, and an empty row for each frame that has none."""
    first_of_frame = np.diff(poses.frame, prepend=-1) != 0
    placeholder = first_of_frame & ~np.isin(poses.frame, poses.frame[wanted])
    rows = wanted | placeholder
    kept = poses[rows]
    kept.points[placeholder[rows]] = kept.visibility[placeholder[rows]] = np.nan
    return kept


def select_person(poses: Poses, person: int, *, joined: bool = False) -> Poses:
    """One row a frame. If `joined`, gaps are filled by numbers that are hardly ever in view with this one."""
    kept = only_rows(poses, _joined_rows(poses, person) if joined else (poses.person == person) & poses.found)
    return replace(kept, person=np.full(len(kept), person))


def distinct_people(poses: Poses) -> list[int]:
    """The most prominent number of each person. After a cut or a long absence, someone may have got a new one."""
    people, joined = [], set()
    for person in sorted(poses.people, key=lambda one: -prominence(poses, one)):
        if person not in joined:
            people.append(person)
            joined |= set(poses.person[_joined_rows(poses, person)].tolist())
    return people


def _joined_rows(poses: Poses, person: int) -> Array:
    found = poses.found
    rows = (poses.person == person) & found
    for other in poses.people:
        theirs = (poses.person == other) & found
        together = np.isin(poses.frame, poses.frame[rows]) & theirs
        if together.sum() <= TOGETHER_SHARE * min(theirs.sum(), rows.sum()):
            rows |= theirs & ~together
    return rows


def pick_person(name: object, poses: Poses, person: int | None) -> int:
    """The number asked for, if someone has it; else the most prominent person's."""
    people = poses.people
    if person is None:
        return max(people, key=lambda one: prominence(poses, one), default=0)
    if person not in people:
        known = f"the numbers in it are {', '.join(map(str, people))}" if people else "no one was found"
        raise InputError(f"{name} has no person {person}; {known}")
    return person


def prominence(poses: Poses, person: int) -> float:
    """Grows with a person's time in view and size in the picture."""
    limbs = poses.of_person(person).points[:, LIMB_JOINTS, :2]
    return float(np.nansum(np.fmax.reduce(limbs, axis=1) - np.fmin.reduce(limbs, axis=1)))


def match_nearest_first(pairs: Iterable[tuple[float, int, int]], limit: float) -> dict[int, int]:
    """From each (distance, body, person), a person for as many bodies as have one within `limit`."""
    matched: dict[int, int] = {}
    for distance, body, person in sorted(pairs):
        if distance <= limit and body not in matched and person not in matched.values():
            matched[body] = person
    return matched


def number_people(frame: Array, points: Array) -> Array:
    """Stable numbers for (n, 33, 2) bodies that come in no fixed order within their frames."""
    numbers = np.zeros(len(frame), int)
    last_row: dict[int, int] = {}
    count = 0
    for rows in np.split(np.arange(len(frame)), np.flatnonzero(np.diff(frame)) + 1):
        rows = rows[np.isfinite(points[rows, :, 0]).any(axis=1)]
        if not len(rows):
            continue
        last_row = {number: row for number, row in last_row.items() if frame[rows[0]] - frame[row] <= MATCH_FRAMES}
        pairs = ((_apart(points[row], points[last]), row, number) for row in rows for number, last in last_row.items())
        matched = match_nearest_first(pairs, MATCH_DISTANCE)
        for row in sorted(rows, key=lambda row: np.nanmean(points[row, :, 0])):
            numbers[row] = matched.get(row, count)
            count += row not in matched
            last_row[int(numbers[row])] = row
    return numbers


def _apart(body: Array, other: Array) -> float:
    distances = np.linalg.norm(body - other, axis=1)
    if np.isnan(distances).all():
        return np.inf
    size = max((np.nanmax(one, axis=0) - np.nanmin(one, axis=0)).max() for one in (body, other))
    return float(np.nanmean(distances) / max(size, 1e-9))
