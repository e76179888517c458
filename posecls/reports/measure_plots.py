"""Body-language measures over time, as a plot and as a page."""

from __future__ import annotations

import base64
import io
from itertools import groupby
from pathlib import Path

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from posecls.core.measures import Measures, PersonMeasures
from posecls.core.poses import Array
from posecls.core.types import PathLike
from posecls.core.words import printable, spaced
from posecls.io.outputs import Output
from posecls.reports.hand_traces import trace_figure
from posecls.reports.measure_lines import lines_of
from posecls.reports.measure_text import CAVEAT, MEASURES, measure_rows
from posecls.reports.page import write_page
from posecls.reports.plots import STYLE
from posecls.reports.tiers import tiers_of
from posecls.reports.traces import PALETTE

LINES = {
    "gesticulation_shoulders_per_second": "hand speed\n(shoulders/s)",
    "posture_shoulders": "hand height\n(shoulders)",
    "shoulder_angle": "shoulder\nangle (°)",
    "au12": "lip corners\n(AU 12)",
    "pitch_hz": "pitch (Hz)",
    "intensity_db": "intensity (dB)",
}
BANDS = ("stance", "expressive_posture", "shoulders", "left_hand", "right_hand", "cue", "expression")
PLAIN = ("neutral", "unknown", "level", "other", "none", "open", "unclear")


@mpl.rc_context(STYLE)
def series_figure(measures: Measures) -> Figure:
    people = measures.people
    lines = [
        name for name in LINES if any(name in one.series and np.isfinite(one.series[name]).any() for one in people)
    ]
    bands = [(one, name) for one in people for name in BANDS if one.summary.get(name)]
    heights = [1.0] * len(lines) + [0.36] * len(bands) or [1.0]
    figure = Figure((10, 0.9 + 1.1 * sum(heights)), layout="constrained")
    figure.suptitle(printable(Path(measures.input).name), x=0.01, ha="left", weight="bold")
    rows = figure.subplots(len(heights), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, name in zip(rows, lines, strict=False):
        for index, one in enumerate(people):
            axes.plot(
                _clock(one),
                one.series[name],
                color=PALETTE[index % len(PALETTE)],
                linewidth=1.3,
                label=f"person {one.person}",
            )
        axes.set_ylabel(LINES[name], rotation=0, ha="right", va="center")
    if lines and len(people) > 1:
        rows[0].legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=8)
    for axes, (one, name) in zip(rows[len(lines) :], bands, strict=False):
        _band(axes, one, name)
        axes.set_ylabel(f"{one.person}: " * (len(people) > 1) + MEASURES[name][0], rotation=0, ha="right", va="center")
    rows[-1].set_xlabel("seconds" if people[0].poses.timed else "frame")
    return figure


def _clock(one: PersonMeasures) -> Array:
    return one.poses.time if one.poses.timed else one.poses.frame


def _band(axes: Axes, one: PersonMeasures, name: str) -> None:
    clock = _clock(one)
    edges = np.append(clock, clock[-1] + (np.ptp(clock) / (len(clock) - 1) if len(clock) > 1 else 1))
    spans: dict[str, list[tuple[float, float]]] = {}
    for label, run in groupby(range(len(clock)), key=one.series[name].__getitem__):
        rows = list(run)
        if label is not None:
            spans.setdefault(label, []).append((edges[rows[0]], edges[rows[-1] + 1] - edges[rows[0]]))
    for index, label in enumerate(sorted(spans, key=lambda label: (label in PLAIN, label))):
        colour = "#d9d9d6" if label in PLAIN else PALETTE[index % len(PALETTE)]
        axes.broken_barh(spans[label], (0, 1), color=colour, linewidth=0, label=spaced(label))
    axes.legend(
        loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=7, ncols=2, handlelength=1, columnspacing=1
    )
    axes.set(yticks=[], ylim=(0, 1))
    axes.spines["left"].set_visible(False)


def write_measures_page(path: PathLike, measures: Measures, video: Path | None) -> None:
    timed = measures.people if measures.seconds else ()
    people = [one.poses for one in measures.people]
    write_page(
        path,
        Output.MEASURE_PAGE,
        measures.input,
        measures.seconds or 0,
        video,
        caveat=CAVEAT,
        made_with=measures.made_with,
        notes=measures.warnings + measures.notes,
        people={one.person: measure_rows(one) for one in measures.people},
        lines=[line for one in timed for line in lines_of(one, numbered=len(timed) > 1)],
        tiers={name: tier for name, tier in tiers_of(measures).items() if tier} if timed else {},
        plain=PLAIN,
        palette=PALETTE,
        paths=_inline(trace_figure(measures.input, people)) if people[0].found.any() else None,
    )


def _inline(figure: Figure) -> str:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110)
    return base64.b64encode(content.getvalue()).decode()
