"""Every movement out and back that some part of the body makes, at any size. Few of them are repetitions."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from posecls.classification.movement import MOVING_JOINTS, Movements
from posecls.core.poses import Array
from posecls.core.skeleton import both
from posecls.counting.counter import MAX_GAP_SECONDS
from posecls.counting.series import Series
from posecls.counting.smoothing import moving_mean

SIZES = 0.025 * 2.0 ** np.arange(6)  # body sizes by which a signal must turn back, from a shrug to a burpee
MIN_WAY_SHARE = 0.7  # of the longer way, out or back; the rest of that is getting into position, or leaving it
SAME_SWING = 0.2  # of a swing's duration: another whose moments are this near on average is the same swing
MIN_AGREEMENT = 2  # what one signal alone shows is noise
RHYTHM_CYCLES = 3  # on either side of a swing
VISIBILITY_SECONDS = 4.0  # over which it is judged how well a limb shows
_LIMBS = [("shoulder", "wrist"), ("shoulder", "elbow"), ("hip", "shoulder"), ("hip", "knee"), ("hip", "ankle")]


class Swings(NamedTuple):
    """Each field is (n,). The first seven are seconds, and do not depend on how long the body rests at either end.

    Attributes:
        start: At the start pose.
        leaving: A quarter of the way out.
        arriving: Three quarters of the way out.
        turn: Half way between `arriving` and `departing`.
        departing: A quarter of the way back.
        returning: Three quarters of the way back.
        end: At the start pose again.
        balance: The logarithm of how much farther the signal came back than it went out.
        strength: The summed sizes of all the signals that show the swing.
        agreement: How many signals show it.
        rhythm: From 0 to 1, how closely some signal repeats it, at an even pace, on either side.
    """

    start: Array
    leaving: Array
    arriving: Array
    turn: Array
    departing: Array
    returning: Array
    end: Array
    balance: Array
    strength: Array
    agreement: Array
    rhythm: Array

    @property
    def seconds(self) -> Array:
        """Spent moving. A smooth movement covers the middle half of its way in a third of its time."""
        return 3 * (self.arriving - self.leaving + self.returning - self.departing)

    @property
    def going(self) -> Array:
        """Half way out."""
        return (self.leaving + self.arriving) / 2

    @property
    def coming(self) -> Array:
        """Half way back."""
        return (self.departing + self.returning) / 2

    def take(self, chosen: slice | Array) -> Swings:
        return Swings(*(column[chosen] for column in self))


def find_swings(series: Series) -> Swings:
    """Find the swings of every signal, and keep each once. They come in the order in which they return."""
    swings = _time_swings(series.time, _signals(series))
    losses = series.time[:-1][np.diff(series.time) > MAX_GAP_SECONDS]
    unbroken = np.searchsorted(losses, swings.leaving, "left") == np.searchsorted(losses, swings.returning, "left")
    swings = _merge_duplicates(swings.take(unbroken))
    swings = swings.take(swings.agreement >= MIN_AGREEMENT)
    return swings.take(np.argsort(swings.returning, kind="stable"))


def movements_of(series: Series, swings: Swings) -> Movements:
    """Describe each swing by its poses, each the mean of the way out and the way back."""
    times = np.array([[swings.start, swings.end], [swings.going, swings.coming], [swings.turn, swings.turn]])
    trust = series.trust_at(times).mean(axis=1)
    points = series.points_at(times).mean(axis=1).swapaxes(0, 1)
    return Movements.from_points(points, np.minimum(trust[0], trust[2]), swings.seconds)


def _signals(series: Series) -> Array:
    """(signals, rows) in body sizes: how limbs lie, both sides together and one against the other, and heights."""

    def places(*parts: str) -> Array:
        return np.array([[MOVING_JOINTS.index(joint) for joint in both(part)] for part in parts])

    flat = series.points[:, :, :2] / series.size
    roots, tips = (places(*parts) for parts in zip(*_LIMBS, strict=True))
    vectors = flat[:, tips] - flat[:, roots]
    limbs = np.concatenate([vectors, np.linalg.norm(vectors, axis=3, keepdims=True)], axis=3)  # x, y and length
    seen = moving_mean(series.time, series.trust[:, tips, :1], VISIBILITY_SECONDS)
    together = (limbs * seen).sum(axis=2) / np.maximum(seen.sum(axis=2), 1)
    apart = (limbs[:, :, 0] - limbs[:, :, 1]) / 2 * np.sqrt(seen.min(axis=2).clip(0))
    shoulders, hips = flat[:, places("shoulder", "hip"), 1].mean(axis=2).T
    neck = shoulders - flat[:, 0, 1]
    return np.column_stack([together.reshape(len(flat), -1), apart.reshape(len(flat), -1), shoulders, hips, neck]).T


def _time_swings(time: Array, signals: Array) -> Swings:
    signal, before, turn, after, rhythm = _three_extremes(time, signals)
    peak = signals[signal, turn]
    out, back = peak - signals[signal, before], peak - signals[signal, after]
    size = np.minimum(np.abs(out), np.abs(back))

    def time_at(limit: Array, way: Array, share: float) -> Array:
        """Bisect between the turn and the row `limit` for the time at which the signal is `share` of the way off."""
        drop = share * np.sign(way) * np.minimum(np.abs(way), size / MIN_WAY_SHARE)
        near, far = turn, limit
        for _ in range(int(np.abs(far - near).max(initial=1)).bit_length()):
            middle = (near + far) // 2
            passed = (peak - signals[signal, middle]) / drop >= 1
            near, far = np.where(passed, near, middle), np.where(passed, middle, far)
        at_near, at_far = peak - signals[signal, near], peak - signals[signal, far]
        return time[near] + (drop - at_near) / (at_far - at_near) * (time[far] - time[near])

    leaving, arriving = time_at(before, out, 0.75), time_at(before, out, 0.25)
    departing, returning = time_at(after, back, 0.25), time_at(after, back, 0.75)
    # The extreme itself may lie anywhere in a long rest.
    start = np.maximum(time_at(before, out, 0.98), leaving - 1.5 * (arriving - leaving))
    end = np.minimum(time_at(after, back, 0.98), returning + 1.5 * (returning - departing))
    # The signal's own extreme may be a passing hump, as the crouch is in a burpee.
    middle = (arriving + departing) / 2
    balance = np.log(back / out)
    strength = size * np.exp(-np.abs(balance) / 2)
    swings = Swings(
        start, leaving, arriving, middle, departing, returning, end, balance, strength, np.ones_like(size), rhythm
    )
    return swings.take(size >= SIZES[0])


def _three_extremes(time: Array, signals: Array) -> tuple[Array, Array, Array, Array, Array]:
    """Find any three extremes in turn, at any of the sizes. Return their signal, their rows, and their rhythm."""
    rising, runs = np.diff(signals) > 0, []
    for number, values in enumerate(signals.tolist()):
        rows = [0, *(np.flatnonzero(np.diff(rising[number])) + 1).tolist(), len(values) - 1]
        for size in SIZES.tolist():
            finer, rows = rows, extremes(values, rows, size)
            if size == SIZES[0] or rows != finer:
                runs.append((number, rows))
    lengths = [len(rows) for _, rows in runs]
    run, row = np.repeat(range(len(runs)), lengths), np.concatenate([rows for _, rows in runs])
    signal = np.repeat([number for number, _ in runs], lengths)
    turns = np.flatnonzero(run[:-2] == run[2:]) + 1
    rhythm = _rhythm(time[row], signals[signal, row], run, turns)
    # The same three may turn up at several sizes. Their best rhythm stands.
    order = np.argsort(-rhythm, kind="stable")
    triples = signal[turns], row[turns - 1], row[turns], row[turns + 1]
    keys = np.ravel_multi_index(triples, (len(signals), *[len(time)] * 3))
    distinct = order[np.unique(keys[order], return_index=True)[1]]
    signal, before, turn, after = (column[distinct] for column in triples)
    return signal, before, turn, after, rhythm[distinct]


def _rhythm(time: Array, value: Array, run: Array, turns: Array) -> Array:
    """Compare the swing at each of the `turns` with the next few of its run of extremes, in size and in period."""
    size = np.abs(2 * value[turns] - value[turns - 1] - value[turns + 1]) + 1e-9
    period = time[turns + 1] - time[turns - 1] + 1e-3
    cycles = np.setdiff1d(range(-RHYTHM_CYCLES, RHYTHM_CYCLES + 1), 0)
    others = np.arange(len(turns))[:, None] + 2 * cycles
    exist = (others >= 0) & (others < len(turns))
    others = np.where(exist, others, 0)
    unlike = np.abs(np.log(size[others] / size[:, None])) + 2 * np.abs(np.log(period[others] / period[:, None]))
    return (np.exp(-unlike) * (exist & (run[turns][others] == run[turns][:, None]))).mean(axis=1)


def extremes(values: list[float], rows: list[int], size: float) -> list[int]:
    """Pick from `rows` the alternating lows and highs that are at least `size` apart."""
    found = []
    low = high = rows[0]
    rising: bool | None = None
    for row in rows:
        value = values[row]
        if value > values[high]:
            high = row
        if value < values[low]:
            low = row
        if rising is not True and value - values[low] >= size:
            found.append(low)
            rising, high = True, row
        elif rising is not False and values[high] - value >= size:
            found.append(high)
            rising, low = False, row
    return [*found, high if rising else low]


def _merge_duplicates(swings: Swings) -> Swings:
    """Keep each swing as timed by the signal that shows it best."""
    swings = swings.take(np.argsort(swings.going, kind="stable"))
    going, coming = swings.going, swings.coming
    slack = SAME_SWING * np.minimum(swings.seconds, 2 * (coming - going))
    firsts, lasts = np.searchsorted(going, [going - slack, going + slack]).tolist()
    leader_of = [-1] * len(going)
    goings, comings, slacks = going.tolist(), coming.tolist(), slack.tolist()
    for best in np.argsort(-swings.strength, kind="stable").tolist():
        if leader_of[best] >= 0:
            continue
        leader_of[best] = best
        for other in range(firsts[best], lasts[best]):
            apart = abs(goings[other] - goings[best]) + abs(comings[other] - comings[best])
            if leader_of[other] < 0 and apart <= slacks[best]:
                leader_of[other] = best
    leaders, group = np.unique(np.array(leader_of, int), return_inverse=True)
    rhythm = np.zeros(len(leaders))
    np.maximum.at(rhythm, group, swings.rhythm)
    strength, agreement = np.bincount(group, swings.strength), np.bincount(group)
    return swings.take(leaders)._replace(strength=strength, agreement=agreement, rhythm=rhythm)
