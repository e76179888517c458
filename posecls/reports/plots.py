"""Plots: a workout's scores over time, and a confusion matrix."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib as mpl
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text

from posecls.core.poses import Array
from posecls.core.results import FrameScores, Workout
from posecls.core.types import PathLike
from posecls.core.words import plural, printable
from posecls.io.outputs import Output
from posecls.io.writing import image_format, written_whole
from posecls.media.sheet import marked
from posecls.reports.traces import UNCOUNTED, class_shares, colours, plain_stretches

if TYPE_CHECKING:
    from posecls.training.evaluation import Evaluation

# Without parse_math, a dollar sign in a name would be read as a formula.
STYLE: Any = {"text.parse_math": False, "axes.spines.top": False, "axes.spines.right": False, "font.size": 10}
BAND = (-0.16, 0.11)  # the bottom and the height of the timeline, under the scores
MAX_NUMBERED_REPS = 60  # more numbers would run into each other


def save(figure: Figure, path: PathLike, kind: Output) -> None:
    for text in figure.findobj(Text):
        text.set_fontfamily([*text.get_fontfamily(), *_fonts_for(text.get_text())])
    with written_whole(path) as scratch:
        figure.savefig(scratch, format=image_format(path), dpi=130, pil_kwargs=marked(kind))


def _fonts_for(text: str) -> list[str]:
    """The installed fonts that have the letters which the usual one lacks, as for Chinese."""
    missing, families = {ord(letter) for letter in text if letter > "~"}, []
    usual = font_manager.findfont(font_manager.FontProperties())
    for path, name in [(usual, ""), *((one.fname, one.name) for one in font_manager.fontManager.ttflist)]:
        if (
            missing
            and "Last Resort" not in name
            and (held := missing & font_manager.get_font(path).get_charmap().keys())
        ):
            missing -= held
            families += [name] * bool(name)
    return families


@mpl.rc_context(STYLE)
def plot_workout(path: PathLike, workout: Workout) -> None:
    people = workout.frames
    figure = Figure(
        (float(np.clip(workout.seconds / 6, 10, 24)), 0.7 + 2.8 * max(len(people), 1)), layout="constrained"
    )
    figure.suptitle(
        f"{printable(Path(workout.input).name)}: {plural(workout.count, 'repetition')}",
        x=0.01,
        ha="left",
        weight="bold",
    )
    rows = figure.subplots(max(len(people), 1), sharex=True, squeeze=False)[:, 0]
    for axes, scores in zip(rows, people, strict=False):
        _plot_person(axes, workout, scores)
        _plot_classes(axes, workout, scores)
        measure = "start → turn" if scores.streams or not workout.timeline else "share of the vote"
        axes.set_ylabel(measure if len(workout.people) < 2 else f"{measure}, person {scores.person}")
    bottom = BAND[0] if any(plain_stretches(workout, scores.person) for scores in people) else 0
    for axes in rows:
        axes.set(xlim=(0, max(workout.seconds, 1)), ylim=(bottom - 0.02, 1.25), yticks=[0, 0.5, 1])
    if workout.advice:
        rows[0].set_title(printable(workout.advice), loc="left", fontsize=10, wrap=True)
    rows[-1].set_xlabel("seconds")
    save(figure, path, Output.SCORE_PLOT)


def _plot_person(axes: Axes, workout: Workout, scores: FrameScores) -> None:
    time, colour_of = scores.poses.time, colours(workout)
    sets = [one for one in workout.sets if one.person == scores.person]
    holds = [hold for hold in workout.holds if hold.person == scores.person]

    def draw_scores(name: str, rows: Array | slice) -> None:
        axes.plot(time[rows], scores.raw[name][rows], ".", color=colour_of[name], alpha=0.3, markersize=3)
        axes.plot(time[rows], scores.smoothed[name][rows], color=colour_of[name], linewidth=1.6)

    for name in scores.streams:
        draw_scores(name, slice(None))
    for hold in holds:
        draw_scores(hold.pose, (hold.start <= time) & (time <= hold.end))
    for word, threshold in zip(("enter", "exit"), scores.thresholds if scores.streams else (), strict=False):
        axes.axhline(threshold, color=UNCOUNTED, linewidth=0.8, linestyle="--")
        axes.text(1.005, threshold, word, transform=axes.get_yaxis_transform(), va="center", color=UNCOUNTED)
    spans = [(one.exercise, one.start, one.end, f"× {one.count}") for one in sets]
    spans += [(hold.pose, hold.start, hold.end, f"{hold.end - hold.start:.0f} s") for hold in holds]
    for name, start, end, amount in spans:
        colour = colour_of[name]
        axes.axvspan(start, end, color=colour, alpha=0.1, linewidth=0)
        axes.text((start + end) / 2, 1.14, f"{printable(name)} {amount}", ha="center", color=colour, weight="bold")
    for one in sets:
        colour = colour_of[one.exercise]
        for number, rep in enumerate(one.reps, 1):
            peak = np.interp(rep.turn, time, scores.raw[one.exercise])
            axes.plot(rep.turn, peak, "o", color=colour, markerfacecolor="white" if rep.faults else colour)
            axes.plot([rep.start, rep.end], [0.02, 0.02], "|-", color=colour, linewidth=1)
            if workout.count <= MAX_NUMBERED_REPS:
                axes.annotate(str(number), (rep.turn, peak), (0, 7), textcoords="offset points", ha="center")
                faults = printable(", ".join(fault.name for fault in rep.faults))
                axes.text(rep.turn, 0.06, faults, ha="center", rotation=90, fontsize=8, color="#c82828")


def _plot_classes(axes: Axes, workout: Workout, scores: FrameScores) -> None:
    """Draw the timeline as a band. Where nothing was counted, also draw the votes that it comes from."""
    stretches, colour_of = plain_stretches(workout, scores.person), colours(workout)
    shares = class_shares(workout, scores.person)
    bands = []
    for pose, _, _ in shares:
        spans = [(stretch.start, stretch.end - stretch.start) for stretch in stretches if stretch.pose == pose]
        bands.append(axes.broken_barh(spans, BAND, facecolor=colour_of[pose]))
        if not scores.streams:
            axes.plot(scores.poses.time, scores.smoothed[pose], color=colour_of[pose], linewidth=1.6)
    if bands:
        names = [f"{printable(pose)} {share:.0%}" for pose, share, _ in shares]
        axes.legend(bands, names, loc="upper left", bbox_to_anchor=(1.05, 1), frameon=False)


@mpl.rc_context(STYLE)
def plot_confusion(path: PathLike, evaluation: Evaluation) -> None:
    title = "No class can be scored" if evaluation.accuracy is None else f"Accuracy {evaluation.accuracy:.1%}"
    columns, counts = evaluation.confusion()
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    figure = Figure((2.8 + 0.55 * len(columns), 2.4 + 0.55 * len(counts)), layout="constrained")
    axes = figure.subplots()
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in zip(*np.nonzero(counts), strict=True):
        colour = "white" if shares[row, column] > 0.55 else "black" if row == column else "#c82828"
        axes.text(column, row, str(counts[row, column]), ha="center", va="center", color=colour)
    axes.set_xticks(range(len(columns)), list(map(printable, columns)), rotation=40, ha="right")
    axes.set_yticks(range(len(counts)), list(map(printable, evaluation.classes)))
    axes.set(xlabel="label given", ylabel="true class", title=title)
    save(figure, path, Output.CONFUSION_PLOT)
