"""All the swings in one person's poses, across absences and cuts."""

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.counting.series import Series, cuts_in, even_series
from posecls.counting.swings import END, START, Swings, find_swings


def propose(poses: Poses) -> tuple[Series, Swings] | None:
    """The cleaned poses as one series, with any long absences closed up, and its swings in the order of their turns."""
    stretches, found, offset = even_series(poses), [], 0
    cuts = cuts_in(poses) if stretches else np.zeros((0, 2))
    for series in stretches:
        within = cuts[(series.time[0] <= cuts[:, 0]) & (cuts[:, 1] <= series.time[-1])]
        found += [one._replace(rows=one.rows + offset) for one in _swings_around(series, within)]
        offset += len(series.time)
    if not any(len(one.rows) for one in found):
        return None
    swings = Swings(*map(np.concatenate, zip(*found, strict=True)))
    return Series(*map(np.concatenate, zip(*stretches, strict=True))), swings.take(
        np.argsort(swings.middle, kind="stable")
    )


def _swings_around(series: Series, cuts: Array) -> list[Swings]:
    """Each shot's own swings, whose ends no other shot spoils, and those that go on across a cut."""
    whole = find_swings(series)
    if not len(cuts):
        return [whole]
    lasts, firsts = np.searchsorted(series.time, cuts.T)
    start, end = whole.rows[:, [START, END]].T[:, :, None]
    share = ((lasts + firsts) / 2 - start) / (end - start)
    found = [whole.take(np.flatnonzero((np.abs(share - 0.5) < 0.5).any(axis=1)))]
    for first, last in zip([0, *firsts.tolist()], [*lasts.tolist(), len(series.time)], strict=True):
        if last - first > 4:
            shot = find_swings(Series(*(column[first:last] for column in series)))
            found.append(shot._replace(rows=shot.rows + first))
    return found
