"""Writing results as video, plot, page and tables."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from posecls.cores import usable_cores
from posecls.errors import InputError, as_input_error
from posecls.files import PathLike, check_outputs
from posecls.formats.tables import write_rows
from posecls.inputs import Progress, kind_of
from posecls.workout import Workout

if TYPE_CHECKING:
    from posecls.language.measures import Measures
    from posecls.reports.rendering import Painter


def show(
    workout: Workout,
    *,
    video: PathLike | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    frames: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the outputs that are named. The input is decoded once for the video and the report together."""
    source = Path(workout.input)
    if not isinstance(workout, Workout):
        raise InputError(f"{source} is a photo: a video, plot, report or table of frames needs a recording")
    with as_input_error():
        check_outputs([video, plot, report, frames], [source])
        if video and not _is_video(workout.input):
            raise InputError(f"{source} is not a video file, so there is nothing to draw on")
        if frames:
            from posecls.reports.frame_table import write_frames

            write_frames(frames, workout)
        if plot:
            from posecls.reports.plots import plot_workout

            plot_workout(plot, workout)
        if video or report:
            from posecls.reports.overlay import Overlay
            from posecls.reports.page import write_workout_page

            with _rendered(workout, Overlay(workout).draw, video, report, jobs, progress) as embedded:
                if report:
                    write_workout_page(report, workout, embedded)


def show_measures(
    measures: Measures,
    *,
    series: PathLike | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> None:
    """Write the outputs that are named."""
    with as_input_error():
        check_outputs([series, plot, report], [measures.input])
        if series:
            write_rows(series, chain([measures.columns()], measures.rows()))
        if plot:
            from posecls.reports.measure_plots import series_figure
            from posecls.reports.plots import save

            save(series_figure(measures), plot)
        if report:
            from posecls.reports.measure_plots import write_measures_page
            from posecls.reports.overlay import skeletons_only

            paint = skeletons_only([one.poses for one in measures.people])
            with _rendered(measures, paint, None, report, jobs, progress) as embedded:
                write_measures_page(report, measures, embedded)


def _is_video(name: str) -> bool:
    return Path(name).is_file() and kind_of(Path(name)) == "video"


@contextmanager
def _rendered(
    result: Workout | Measures,
    paint: Painter,
    video: PathLike | None,
    report: PathLike | None,
    jobs: int | None,
    progress: Progress | None,
) -> Iterator[Path | None]:
    """Write `video`, and yield a smaller copy for the report to embed, if there are both a report and pictures."""
    from posecls.reports.page import video_side
    from posecls.reports.rendering import FULL_SIDE, render

    with tempfile.TemporaryDirectory() as scratch:
        embedded = Path(scratch, "page.mp4") if report and _is_video(result.input) else None
        sides = {Path(video): FULL_SIDE} if video else {}
        sides |= {embedded: video_side(result.seconds or 0)} if embedded else {}
        if sides:
            render(Path(result.input), sides, paint, usable_cores(jobs), progress)
        yield embedded
