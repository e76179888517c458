"""Each hand's path as one picture, after Red Hen Lab's gesture traces: a colour a hand, light to dark with time."""

from __future__ import annotations

from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from posecls.body_language.movement import shots
from posecls.core.poses import Poses
from posecls.core.skeleton import NOSE, SHOULDERS, WRISTS, both
from posecls.core.words import printable
from posecls.reports.plots import STYLE

COLOUR_MAPS = {"left hand": "Oranges", "right hand": "Blues"}
MIN_VISIBILITY = 0.2
MAX_SKIPPED_FRAMES = 5  # a line is drawn across a few missing joints, but not across an absence
COLUMNS = 4


@mpl.rc_context(STYLE)
def trace_figure(name: str, people: list[Poses]) -> Figure:
    """A panel for each person who shows a hand, in the frame's own pixels."""
    shown = [poses for poses in people if (poses.visibility[:, WRISTS] >= MIN_VISIBILITY).sum() > 1]
    columns = min(max(len(shown), 1), COLUMNS)
    rows = -(-max(len(shown), 1) // columns)
    figure = Figure((max(4.0 * columns, 5.5), 3.8 * rows + 0.7), layout="constrained")
    figure.suptitle(
        f"{printable(Path(name).name)}: {'hand paths, light to dark' if shown else 'no hand was seen'}", weight="bold"
    )
    panels = figure.subplots(rows, columns, squeeze=False).ravel()
    for axes in panels:
        axes.set_axis_off()
    for axes, poses in zip(panels, shown, strict=False):
        _trace(axes, poses)
    handles = [
        mpl.lines.Line2D([], [], color=mpl.colormaps[colours](0.7), linewidth=3) for colours in COLOUR_MAPS.values()
    ]
    figure.legend(handles, list(COLOUR_MAPS), loc="outside lower center", ncols=2, frameon=False)
    return figure


def _trace(axes: Axes, poses: Poses) -> None:
    poses = poses[poses.found]
    points = poses.points[:, :, :2]
    body = np.ma.median(np.ma.masked_invalid(points[:, [NOSE, *SHOULDERS, *both("hip")]]), axis=0).filled(np.nan)
    axes.plot(*body[[3, 1, 2, 4]].T, color="#d5d5d5", linewidth=6, solid_capstyle="round", zorder=0)
    axes.plot(*body[0], "o", color="#d5d5d5", markersize=26, zorder=0)
    shot = np.full(len(poses), -1)
    for number, rows in enumerate(shots(poses)):
        shot[rows] = number
    for joint, colours in zip(WRISTS, COLOUR_MAPS.values(), strict=True):
        rows = np.flatnonzero(poses.visibility[:, joint] >= MIN_VISIBILITY)
        joined = (np.diff(poses.frame[rows]) <= MAX_SKIPPED_FRAMES + 1) & (np.diff(shot[rows]) == 0)
        path = points[rows, joint]
        age = (poses.frame[rows][1:] - poses.frame[0]) / max(np.ptp(poses.frame), 1)
        segments = np.stack([path[:-1], path[1:]], axis=1)[joined]
        shades = mpl.colormaps[colours](0.2 + 0.8 * age[joined])
        axes.add_collection(LineCollection(list(segments), colors=shades, linewidths=2.2, capstyle="round"))
    axes.set(title=f"person {poses.person[0]}", aspect="equal")
    axes.margins(0.15)
    axes.autoscale_view()
    axes.invert_yaxis()
