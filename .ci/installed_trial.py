"""Run by an installed posecls, in a network namespace that holds nothing."""

import socket
from pathlib import Path

from PIL import Image

import posecls
from posecls.media.video import Video
from posecls.workflows.demo import DRAWN, FPS, draw_demo

assert "site-packages" in posecls.__file__
assert [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))] == []

draw_demo("demo.mp4")
workout = posecls.classify("demo.mp4")
assert {one.exercise: one.count for one in workout.sets} == DRAWN, workout
posecls.show(workout, report="report.html")
posecls.export_log([posecls.Log("log.sqlite").keep(workout)], "workout.fit")
posecls.show_measures(posecls.measure("demo.mp4"), elan="demo.eaf")

squats = workout.sets[0].reps
moments = {round(rep.start * FPS): "bend_up" for rep in squats}
moments |= {round(rep.turn * FPS): "bend_down" for rep in squats}
with Video.open(Path("demo.mp4")) as video:
    for frame in video.frames():
        if label := moments.get(frame.number):
            Path("data", label).mkdir(parents=True, exist_ok=True)
            Image.fromarray(frame.picture.resized(frame.picture.size)).save(f"data/{label}/{frame.number}.png")
posecls.bootstrap("data")
own = posecls.classify("demo.mp4", samples="pose_samples")
bends, *others = [(exercise_set.exercise, exercise_set.count) for exercise_set in own.sets]
assert bends == ("bend", DRAWN["squat"]), own
assert others in ([], [("unknown", DRAWN["pushup"])]), own  # these samples have no push-ups

assert "libGL" not in Path("/proc/self/maps").read_text()
print("counted, bootstrapped and counted again")
