"""Writing results as video, plot, page and tables."""

from __future__ import annotations

import tempfile
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from posecls.core.cores import usable_cores
from posecls.core.errors import InputError, as_input_error
from posecls.core.results import Workout
from posecls.core.types import PathLike, Progress
from posecls.io.inputs import kind_of
from posecls.io.outputs import Output, check_outputs
from posecls.io.tables import write_rows

if TYPE_CHECKING:
    from posecls.core.measures import Measures


def show(
    workout: Workout,
    *,
    video: PathLike | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    frames: PathLike | None = None,
    report_video: bool = True,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write the outputs that are named.

    Args:
        workout: From `count`. Its video must still be where it was.
        video: An MP4 of the clip with its skeleton and count.
        plot: A PNG or JPEG of the scores over time.
        report: An HTML page with the video and every repetition.
        frames: A CSV of each frame's label and scores.
        report_video: False leaves the video and its sound out of the page. The stills stay.
        jobs: The most cores to use; by default all.
        force: Replace files even if posecls did not write them.
        progress: Called with the seconds of video done, and the seconds in all.
    """
    source = Path(workout.input)
    if not isinstance(workout, Workout):
        raise InputError(f"{source} is a photo: a video, plot, report or table of frames needs a recording")
    with as_input_error():
        check_outputs(workout_outputs(video, plot, report, frames), [source], force=force)
        if video and not _is_video(workout.input):
            raise InputError(f"{source} is not a video file, so there is nothing to draw on")
        if frames:
            from posecls.reports.frame_table import write_frames

            write_frames(frames, workout)
        if plot:
            from posecls.reports.plots import plot_workout

            plot_workout(plot, workout)
        if video:
            from posecls.reports.overlay import Overlay
            from posecls.reports.rendering import FULL_SIDE, render

            render(source, Path(video), FULL_SIDE, Overlay(workout).draw, usable_cores(jobs), progress)
        if report:
            _write_review(report, workout, usable_cores(jobs), progress, with_video=report_video)


def show_measures(
    measures: Measures,
    *,
    series: PathLike | None = None,
    elan: PathLike | None = None,
    plot: PathLike | None = None,
    report: PathLike | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> None:
    """Write the outputs that are named.

    Args:
        measures: From `measure`.
        series: A CSV with a row per person per frame.
        elan: An ELAN file with gestures, stances and shots as tiers.
        plot: A PNG or JPEG of the measures over time.
        report: An HTML page with the video, measures and plots.
        jobs: The most cores to use; by default all.
        force: Replace files even if posecls did not write them.
        progress: Called with the seconds of video done, and the seconds in all.
    """
    with as_input_error():
        check_outputs(measure_outputs(series, plot, report, elan), [measures.input], force=force)
        if elan:
            from posecls.reports.tiers import write_elan

            if not measures.seconds:
                raise InputError(f"{measures.input} has no times, which ELAN needs: give a recording, or `fps=RATE`")
            write_elan(elan, measures)
        if series:
            write_rows(series, chain([measures.columns()], measures.rows()))
        if plot:
            from posecls.reports.measure_plots import series_figure
            from posecls.reports.plots import save

            save(series_figure(measures), plot, Output.MEASURE_PLOT)
        if report:
            from posecls.reports.measure_plots import write_measures_page
            from posecls.reports.overlay import skeletons_only
            from posecls.reports.rendering import page_side, render

            with tempfile.TemporaryDirectory() as scratch:
                if embedded := Path(scratch, "page.mp4") if measures.shots else None:
                    paint = skeletons_only([one.poses for one in measures.people])
                    side = page_side(measures.seconds or 0)
                    render(Path(measures.input), embedded, side, paint, usable_cores(jobs), progress)
                write_measures_page(report, measures, embedded)


def workout_outputs(
    video: PathLike | None, plot: PathLike | None, report: PathLike | None, frames: PathLike | None
) -> list[tuple[PathLike | None, Output]]:
    return [(video, Output.VIDEO), (plot, Output.SCORE_PLOT), (report, Output.WORKOUT_PAGE), (frames, Output.FRAMES)]


def measure_outputs(
    series: PathLike | None, plot: PathLike | None, report: PathLike | None, elan: PathLike | None
) -> list[tuple[PathLike | None, Output]]:
    return [(series, Output.SERIES), (plot, Output.MEASURE_PLOT), (report, Output.MEASURE_PAGE), (elan, Output.ELAN)]


def _is_video(name: str) -> bool:
    return Path(name).is_file() and kind_of(Path(name)) == "video"


def _write_review(path: PathLike, workout: Workout, cores: int, progress: Progress | None, *, with_video: bool) -> None:
    from posecls.reports.page import MAX_VIDEO_BYTES, write_workout_page
    from posecls.reports.rendering import make_playable
    from posecls.reports.stills import Stills, take_stills

    source, filmed = Path(workout.input), _is_video(workout.input)
    with tempfile.TemporaryDirectory() as scratch:
        if embedded := Path(scratch, "page.mp4") if filmed and with_video else None:
            make_playable(source, embedded, workout.seconds, MAX_VIDEO_BYTES, cores, progress)
        write_workout_page(path, workout, embedded, take_stills(source, workout, cores) if filmed else Stills())
