"""Drawing a workout over its frames: skeleton, exercise, running count and score trace."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageColor, ImageDraw

from posecls.core.poses import Array, Poses
from posecls.core.results import Fault, FrameScores, Workout
from posecls.core.words import printable, spaced
from posecls.media.sheet import font
from posecls.media.skeleton_drawing import draw_skeleton
from posecls.reports.rendering import Painter
from posecls.reports.skeleton_path import SkeletonPath
from posecls.reports.traces import colours, plain_stretches, unbroken_runs, whole_stream

TRACE_SECONDS = 8.0
LEAD_SECONDS = 1.0  # a set's name is shown this long before it
LINGER_SECONDS = 3.0  # a finished set's count stays up this long
TRACE_SHADE = 0.6  # lighter, since feet and hands are often behind the trace
THRESHOLD_COLOUR = (190, 190, 190)
SHADE = 0.3  # what is left of the picture's brightness behind text


class Overlay:
    def __init__(self, workout: Workout) -> None:
        self._people = [_PersonOverlay(workout, scores) for scores in workout.frames if scores.poses.found.any()]

    def draw(self, pixels: Array, time: float, scale: float) -> None:
        """Onto RGB pixels that are `scale` times the size of the video's."""
        height, width = pixels.shape[:2]
        unit = max(8, round((width * height) ** 0.5 / 34))
        for person in self._people:
            person.draw_body(pixels, time, scale, unit if len(self._people) > 1 else None)
        lane = width // max(len(self._people), 1)
        for index, person in enumerate(sorted(self._people, key=lambda person: person.place(time))):
            column = pixels[:, index * lane : (index + 1) * lane]
            person.draw_panel(column, time, unit, numbered=len(self._people) > 1)
            person.draw_trace(column, time, unit)
            person.draw_band(column, time, unit)


def skeletons_only(people: list[Poses]) -> Painter:
    paths = [SkeletonPath(poses) for poses in people if poses.found.any()]

    def paint(pixels: Array, time: float, scale: float) -> None:
        for points, visibility in filter(None, (path.at(time) for path in paths)):
            draw_skeleton(pixels, points * scale, visibility)

    return paint


class _PersonOverlay:
    def __init__(self, workout: Workout, scores: FrameScores) -> None:
        self._person = scores.person
        self._path = SkeletonPath(scores.poses)
        self._sets = [one for one in workout.sets if one.person == self._person]
        self._holds = [hold for hold in workout.holds if hold.person == self._person]
        self._stretches = plain_stretches(workout, self._person)
        self._colours = colours(workout)
        seen = scores.poses[scores.poses.found]
        self._places = seen.time, np.nanmedian(seen.points[:, :, 0], axis=1)
        self._time, self._trace = scores.poses.time, whole_stream(scores)
        self._thresholds = scores.thresholds if scores.streams else ()
        self._nearest = scores.streams[0] if scores.streams and not self._sets else None

    def place(self, time: float) -> float:
        """Where they are from left to right, or were when last seen."""
        return float(np.interp(time, *self._places))

    def draw_body(self, pixels: Array, time: float, scale: float, number_size: int | None) -> None:
        if pose := self._path.at(time):
            points = pose[0] * scale
            draw_skeleton(pixels, points, pose[1])
            if number_size:
                label = _lettering(((str(self._person), number_size),))
                _paste(
                    pixels,
                    label,
                    round(np.nanmean(points[:, 0])),
                    round(np.nanmin(points[:, 1])) - 3 * number_size,
                )

    def _status(self, time: float) -> tuple[str, str, str] | None:
        """The exercise, the large figure and a note."""
        for hold in self._holds:
            if hold.start <= time <= hold.end:
                return hold.pose, f"{time - hold.start:.0f} s", _listed(hold.faults)
        for one in reversed(self._sets):
            if one.start - LEAD_SECONDS <= time <= one.end + LINGER_SECONDS:
                # Shown a little early, or a repetition that ends on the last frame would never be.
                done = [rep for rep in one.reps if rep.end - 0.1 * (rep.end - rep.turn) <= time]
                return one.exercise, str(len(done)), _listed(done[-1].faults if done else ())
        if self._stretches:
            current = [stretch for stretch in self._stretches if stretch.start <= time <= stretch.end]
            return (current[0].pose, f"{time - current[0].start:.0f} s", "") if current else None
        if self._nearest:
            return f"nearest: {self._nearest}", "0", ""
        done_so_far = sum(one.count for one in self._sets if one.end <= time)
        return ("total", str(done_so_far), "") if done_so_far else None

    def draw_panel(self, pixels: Array, time: float, unit: int, *, numbered: bool) -> None:
        if status := self._status(time):
            name, figure, note = status
            title = f"{self._person}: " * numbered + spaced(name)
            lines = ((title, unit), (figure, round(2.6 * unit)), (note, round(0.8 * unit)))
            panel = _lettering(lines)
            _paste(pixels, panel, unit, unit)
            pixels[unit : unit + len(panel), unit : unit + max(unit // 4, 2)] = ImageColor.getrgb(
                self._colours.get(name, "#999")
            )

    def draw_trace(self, pixels: Array, time: float, unit: int) -> None:
        rows = slice(*np.searchsorted(self._time, (time - TRACE_SECONDS, time)))
        moments = np.append(self._time[rows], time)
        values = np.append(self._trace[rows], np.interp(time, self._time, self._trace))
        strip = pixels[-3 * unit :]
        if not self._thresholds:
            return
        strip[:] = cv2.convertScaleAbs(strip, alpha=TRACE_SHADE)
        height, width = strip.shape[:2]

        def place(moment: Array | float, value: Array | float) -> Array:
            x = (1 - (time - moment) / TRACE_SECONDS) * (width - unit)
            return np.stack(np.broadcast_arrays(x, height * (0.85 - 0.7 * value)), axis=-1)

        for threshold in self._thresholds:
            level = round(place(time, threshold)[1])
            cv2.line(strip, (0, level), (width, level), THRESHOLD_COLOUR)
        lines = [(place(moments[run], values[run]) * 8).astype(np.int32) for run in unbroken_runs(values)]
        cv2.polylines(strip, lines, False, (255, 255, 255), max(1, unit // 9), cv2.LINE_AA, 3)
        for one in self._sets:
            for rep in (rep for rep in one.reps if time - TRACE_SECONDS <= rep.turn <= time):
                centre = (
                    place(rep.turn, np.nan_to_num(np.interp(rep.turn, self._time, self._trace))).astype(int).tolist()
                )
                colour = ImageColor.getrgb(self._colours[one.exercise])
                cv2.circle(strip, centre, max(2, round(unit / 3.5)), colour, cv2.FILLED, cv2.LINE_AA)

    def draw_band(self, pixels: Array, time: float, unit: int) -> None:
        """Draw the last seconds of the timeline along the bottom, and name the class that it has reached."""
        band, width = pixels[-(unit // 2) :], pixels.shape[1] - unit
        for stretch in self._stretches:
            if stretch.start <= time and stretch.end > time - TRACE_SECONDS:
                left, right = np.interp([stretch.start, stretch.end], [time - TRACE_SECONDS, time], [0, width])
                band[:, round(left) : round(right)] = ImageColor.getrgb(self._colours[stretch.pose])
                if time <= stretch.end and (self._sets or self._holds):
                    label = _lettering(((spaced(stretch.pose), unit),))
                    _paste(pixels, label, width - label.shape[1], len(pixels) - 3 * unit - len(label))


def _listed(faults: tuple[Fault, ...]) -> str:
    return ", ".join(spaced(fault.name) for fault in faults)


@lru_cache(maxsize=32)
def _lettering(lines: tuple[tuple[str, int], ...]) -> Array:
    """Lines of text and their sizes, as white on black."""
    shown = [(printable(text), font(size, bold=True), size) for text, size in lines if text]
    margin = shown[0][2] * 2 // 3
    width = max(face.getlength(text) for text, face, _ in shown)
    image = Image.new("RGB", (round(width) + 2 * margin, round(1.15 * sum(size for _, _, size in shown)) + margin))
    top = margin / 2
    for text, face, size in shown:
        ImageDraw.Draw(image).text((margin, top), text, "white", face)
        top += 1.15 * size
    return np.asarray(image)


def _paste(pixels: Array, lettering: Array, left: int, top: int) -> None:
    area = pixels[max(top, 0) :, max(left, 0) :][: lettering.shape[0], : lettering.shape[1]]
    if area.size:
        area[:] = cv2.addWeighted(area, SHADE, lettering[: area.shape[0], : area.shape[1]], 1, 0)
