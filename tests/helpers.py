"""Motions, clips and runs whose right answers are known."""

import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np
from click.testing import CliRunner

import posecls
from posecls.cli import cli
from posecls.figure.drawing import draw_frames
from posecls.figure.motion import Motion
from posecls.figure.sample_sets import built_in_poses
from posecls.media.writer import SOUND_OPTIONS

SHARED = Path(__file__).parents[2] / "shared" / "data"
SIZE = (640, 480)
CLIP_SIZE = (320, 240)
CLIP_FPS = 10
CLIP_COUNT = 2

poses_of = cache(built_in_poses)


def pose(name, variant="plain"):
    """Angles of a class such as squat_down or plank."""
    base, _, end = name.rpartition("_")
    if end in ("up", "down"):
        return poses_of(base).typical_angles(end, variant)
    return poses_of(name).typical_angles(poses_of(name).pose_names[0], variant)


def reps(name, count=3, seconds=2.0, variant="plain"):
    return Motion(poses_of(name).ends(variant)[0]).wait(0.5).repeat(poses_of(name), count, seconds, variant).wait(0.5)


def film(motion, fps=15, *, noise=1.0, size=SIZE, time=None, **camera):
    poses = motion.film(np.arange(0, motion.seconds, 1 / fps) if time is None else time, size, **camera)
    jitter = np.random.default_rng(0).normal(0, noise, poses.points.shape).astype(np.float32)
    return replace(poses, points=poses.points + jitter)


def counted(source, **options):
    options.setdefault("samples", "exercises")
    return [(one.exercise, one.count) for one in posecls.classify(source, **options).sets]


def run(*arguments):
    return CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)


def run_json(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").stdout.splitlines()]


def start(*arguments, **options):
    """The real program, in a process of its own."""
    command = [sys.executable, "-m", "posecls", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


@cache
def squat_frames():
    return [rgb for _, rgb in draw_frames(film(reps("squat", CLIP_COUNT, 1.4), CLIP_FPS, noise=0, size=CLIP_SIZE))]


def photo_of(name, around=65, variant="plain"):
    return next(draw_frames(Motion(pose(name, variant)).film(np.zeros(1), (480, 480), around)))[1]


def encode(path, frames=None, *, codec="libx264", pixels="yuv420p", times=None, prepare=None, fps=CLIP_FPS, **options):
    """`prepare` may change the stream, or add others, before the first frame."""
    frames = squat_frames() if frames is None else frames
    times = np.arange(len(frames)) / fps if times is None else times
    container = {key: options.pop(key) for key in ("format", "container_options") if key in options}
    with av.open(f"file:{path}", "w", **container) as output:
        stream = output.add_stream(codec, fps, options=options)
        stream.codec_context.height, stream.codec_context.width = frames[0].shape[:2]
        stream.codec_context.pix_fmt = pixels
        if Path(path).suffix != ".avi":
            stream.codec_context.time_base = Fraction(1, 1000)
        finish = prepare and prepare(stream)
        for time, rgb in zip(times, frames, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(rgb), format="rgb24")
            frame.pts, frame.time_base = round(time * 1000), Fraction(1, 1000)
            output.mux(stream.encode(frame))
        output.mux(stream.encode(None))
        if finish:
            finish()
    return path


def with_sound(samples, rate=16_000, codec="aac"):
    """A `prepare` for `encode` that adds a mono track."""

    def prepare(video):
        track = video.container.add_stream(codec, rate, layout="mono", options=SOUND_OPTIONS if codec == "aac" else {})
        frame = av.AudioFrame.from_ndarray(np.asarray(samples, np.float32)[None], format="flt", layout="mono")
        frame.sample_rate, frame.pts, frame.time_base = rate, 0, Fraction(1, rate)
        return lambda: video.container.mux(track.encode(frame) + track.encode(None))

    return prepare
