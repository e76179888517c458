"""Counting whatever repeats, with no samples: the sequence supplies its own two extreme poses."""

from __future__ import annotations

import numpy as np

from posecls.core.poses import Array, Poses
from posecls.core.skeleton import LIMB_JOINTS, NOSE
from posecls.counting.counter import MAX_GAP_SECONDS, Swing, find_swings
from posecls.counting.period import RATE, local_period, moving_mean
from posecls.counting.phase import smooth_phase

GLITCH_ROWS = 3  # a running median over this many rows removes single wild frames
CYCLES_PER_AXIS = 4.0  # the extreme poses are found anew over this many, so a change of view does no harm
SMOOTHING_SHARE = 0.08  # of the local period
MIN_MOVEMENT = 0.06  # body sizes between the extreme poses; less is jitter
MIN_CLARITY = 0.12  # noise rarely repeats more clearly
SMALL_SHARE = 0.35  # of the main movement's size
LOW_CLARITY_SHARE = 0.35  # of the main movement's clarity


def count_any(poses: Poses) -> tuple[Array, Array, list[Swing]]:
    """For one person's cleaned poses: the raw score, the smoothed one, and the repetitions."""
    time = poses.time
    if len(poses) < 2 * GLITCH_ROWS or time[-1] - time[0] < 1 or np.isnan(poses.points[:, LIMB_JOINTS, 0]).all():
        return np.full(len(poses), np.nan), np.full(len(poses), np.nan), []
    # Long absences are closed up, so that the work is bounded by the poses and not by their clock.
    clock = np.concatenate([[0], np.cumsum(np.minimum(np.diff(time), 2 * MAX_GAP_SECONDS))])
    grid = np.arange(0, clock[-1] + 1 / RATE, 1 / RATE)
    series = _even_series(poses, clock, grid)
    period, clarity = local_period(series)
    score = np.interp(clock, grid, _along_the_movement(series, period))
    period, clarity = np.interp(clock, grid, period), np.interp(clock, grid, clarity)
    readings = []
    for raw in (score, -score):
        smoothed = smooth_phase(time, raw, SMOOTHING_SHARE * period)
        readings.append((raw, smoothed, _repeating(find_swings(time, smoothed, MIN_MOVEMENT), smoothed, clarity)))
    # The start is the extreme that the set begins and ends in, which is the reading with more repetitions.
    return max(readings, key=lambda reading: (len(reading[2]), -reading[2][0].start if reading[2] else 0))


def _even_series(poses: Poses, clock: Array, grid: Array) -> Array:
    """Places in the picture, not vectors between joints: a body that moves as a whole repeats too."""
    points = poses.points[:, [NOSE, *LIMB_JOINTS], :2]
    points = points[:, np.isfinite(points[:, :, 0]).any(axis=0)]
    centres = np.nansum(points, axis=1, keepdims=True) / np.maximum(np.isfinite(points).sum(axis=1, keepdims=True), 1)
    body_size = max(np.median(np.sqrt(np.nansum((points - centres) ** 2, axis=(1, 2)))), 1e-9)
    fine = np.arange(len(grid) * 2) / (2 * RATE)
    columns = points.reshape(len(poses), -1).T / body_size
    series = np.stack([np.interp(fine, clock[np.isfinite(x)], x[np.isfinite(x)]) for x in columns], axis=1)
    padded = np.pad(series, ((GLITCH_ROWS // 2,) * 2, (0, 0)), mode="edge")
    return np.median(np.lib.stride_tricks.sliding_window_view(padded, GLITCH_ROWS, axis=0)[::2], axis=2)


def _along_the_movement(series: Array, period: Array) -> Array:
    """Each pose's place on the line between the two extreme poses of the cycles around it."""
    score, weight = np.zeros((2, len(series)))
    centre = 0
    while centre < len(series) + period[-1] * RATE / 2:
        cycle = period[min(centre, len(series) - 1)] * RATE
        reach = round(CYCLES_PER_AXIS * cycle / 2)
        rows = np.arange(max(centre - reach, 0), min(centre + reach + 1, len(series)))
        swaying = moving_mean(series[rows], cycle / 6) - moving_mean(series[rows], cycle)
        axis = _most_periodic_axis(swaying, round(cycle))
        along = series[rows] @ axis
        along -= np.mean(np.percentile(along, (10, 90)))
        if (swaying @ axis) @ score[rows] < 0:
            along = -along
        taper = np.cos(np.pi / 2 * (rows - centre) / (reach + 1)) ** 2
        score[rows] += taper * along
        weight[rows] += taper
        centre += round(cycle)
    return score / np.maximum(weight, 1e-9)


def _most_periodic_axis(swaying: Array, cycle: int) -> Array:
    """The direction in which poses agree most a cycle apart, and least half a cycle apart."""
    half = cycle // 2
    agreement = swaying[cycle:].T @ swaying[:-cycle] - swaying[half:].T @ swaying[:-half]
    return np.linalg.eigh(agreement + agreement.T)[1][:, -1]


def _repeating(swings: list[Swing], score: Array, clarity: Array) -> list[Swing]:
    """The swings that belong to the repeating movement, not to getting ready or to the model's noise."""
    if not swings:
        return []
    sizes = np.array([score[swing.turn] - (score[swing.before] + score[swing.after]) / 2 for swing in swings])
    clear = np.array([clarity[swing.start : swing.end + 1].mean() for swing in swings])
    main = clear >= 0.75 * clear.max()
    kept = clear >= max(MIN_CLARITY, LOW_CLARITY_SHARE * np.median(clear[main]))
    kept &= sizes >= SMALL_SHARE * np.median(sizes[main])
    return [swing for swing, keep in zip(swings, kept, strict=True) if keep]
