"""Writing a workout as video, plot, page and tables."""

from __future__ import annotations

import tempfile
from pathlib import Path

from posecls.cores import usable_cores
from posecls.errors import InputError, as_input_error
from posecls.files import PathLike, check_outputs
from posecls.inputs import Progress, is_live, kind_of
from posecls.workout import Workout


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
    with as_input_error():
        check_outputs([video, plot, report, frames], [source])
        filmed = bool(video or report) and not is_live(workout.input) and source.exists() and kind_of(source) == "video"
        if video and not filmed:
            raise InputError(f"{source} is not a video file, so there is nothing to draw on")
        if frames:
            from posecls.reports.frame_table import write_frames

            write_frames(frames, workout)
        if plot:
            from posecls.reports.plots import plot_workout

            plot_workout(plot, workout)
        if not (video or report):
            return
        from posecls.reports.overlay import Overlay
        from posecls.reports.page import video_side, write_workout_page
        from posecls.reports.rendering import FULL_SIDE, render

        with tempfile.TemporaryDirectory() as scratch:
            embedded = Path(scratch, "page.mp4") if report and filmed else None
            sides = {Path(video): FULL_SIDE} if video else {}
            sides |= {embedded: video_side(workout.seconds)} if embedded else {}
            if sides:
                render(source, sides, Overlay(workout).draw, usable_cores(jobs), progress)
            if report:
                write_workout_page(report, workout, embedded)
