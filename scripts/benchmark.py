"""Time posecls against MediaPipe's own pipeline, as whole processes, side by side. Needs uv, and Linux or macOS.

uv run python scripts/benchmark.py [PART...] [--data FOLDER] [--work FOLDER] [--repeats N]
"""

import argparse
import cProfile
import os
import pstats
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import benchmark_app
import numpy as np
from benchmark_inputs import Encoding, link_clips, make_photos, make_video, repeat_video
from cut_gestures import cut_gestures

import posecls
from posecls.classification.embedding import WHOLE_BODY
from posecls.classification.neighbours import Neighbours
from posecls.core.cores import one_core_arithmetic

MINUTES = {
    "1080p60": Encoding((1920, 1080), 60, 60, 8),
    "1080p30": Encoding((1920, 1080), 30, 60, 8),
    "1080p30_hevc": Encoding((1920, 1080), 30, 60, 5, "libx265"),
    "720p30": Encoding((1280, 720), 30, 60, 3),
    "540p30": Encoding((960, 540), 30, 60, 1.5),
}
SHORT_CLIPS = ["squat_18", "pushup_07", "curl_03", "pullup_09", "deadlift_03"]
POSECLS = str(Path(sys.executable).with_name("posecls"))
# Both sides run from compiled bytecode, as an installed program does.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
# The peak memory that the system reports for a child starts at its parent's, so a small process stands between.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)
print(time.perf_counter() - began, used.ru_utime + used.ru_stime, megabytes)
"""


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float  # of the largest process


class Bench:
    def __init__(self, data: Path, work: Path, repeats: int) -> None:
        self.data, self.work, self.repeats = data.resolve(), work.resolve(), repeats
        self.out = self.work / "out"
        self._baselines: dict[Path, float] = {}
        self.work.mkdir(parents=True, exist_ok=True)

    def run(self, *command: object, repeats: int | None = None, keep_cache: bool = False) -> Run:
        """The quickest of a few runs, each with no earlier output and no cache."""
        runs = []
        for _ in range(repeats or self.repeats):
            if not keep_cache:
                shutil.rmtree(self.out, ignore_errors=True)
                self.out.mkdir()
            environment = ENVIRONMENT | {
                "POSECLS_CACHE_DIR": str(self.out / "cache"),
                "POSECLS_DATA_DIR": str(self.out),
            }
            done = subprocess.run(
                [sys.executable, "-c", LAUNCHER, *map(str, command)],
                cwd=self.out,
                env=environment,
                capture_output=True,
                text=True,
            )
            if done.returncode:
                sys.exit(done.stderr)
            runs.append(Run(*map(float, done.stdout.split())))
        return min(runs)

    def baseline(self, source: Path) -> float:
        python = self.work / "mediapipe" / "bin" / "python"
        if not python.exists():
            subprocess.run(["uv", "venv", "-q", "-p", "3.11", python.parents[1]], check=True)
            subprocess.run(
                ["uv", "pip", "install", "-q", "--compile-bytecode", "-p", python, "mediapipe==0.10.21"], check=True
            )
        if source not in self._baselines:
            self._baselines[source] = self.run(
                python, Path(__file__).resolve().with_name("mediapipe_baseline.py"), source
            ).seconds
        return self._baselines[source]

    def compare(self, name: str, source: Path, command: str, *options: object) -> None:
        theirs, ours = self.baseline(source), self.run(POSECLS, command, source, *options)
        api = self.run(sys.executable, "-c", f"import posecls, sys; posecls.{command}(sys.argv[1])", source)
        print(
            f"{command} {name}: MediaPipe {theirs:.2f} s, command {ours.seconds:.2f} s = {theirs / ours.seconds:.1f}×, "
            f"API {api.seconds:.2f} s = {theirs / api.seconds:.1f}×, {ours.megabytes:.0f} MB"
        )

    def minute(self, name: str) -> Path:
        return make_video(self.work / f"{name}.mp4", self.data, MINUTES[name])

    def clip(self, name: str) -> Path:
        return next((self.data / "workouts").glob(f"{name}.*"))


def time_shares(video: Path) -> str:
    """Where the time goes when one core does everything, without start-up."""
    posecls.classify(video, cache=False)
    with cProfile.Profile() as profile:
        posecls.classify(video, jobs=1, cache=False)
    stats = pstats.Stats(profile).get_stats_profile()
    decoding, inference = (
        sum(call.tottime for name, call in stats.func_profiles.items() if mark in name) / stats.total_tt
        for mark in ("'decode' of 'av.", ".Invoke")
    )
    return f"decoding {decoding:.0%}, inference {inference:.0%}, the rest {1 - decoding - inference:.0%}"


def classify(bench: Bench) -> None:
    for name, video in {
        **{name: bench.minute(name) for name in MINUTES},
        **{name: bench.clip(name) for name in SHORT_CLIPS},
    }.items():
        bench.compare(name, video, "classify")
        print(f"    {time_shares(video)}")


def every_frame(bench: Bench) -> None:
    for name, video in (("720p30", bench.minute("720p30")), ("squat_18", bench.clip("squat_18"))):
        bench.compare(name, video, "landmarks", "-o", "out.csv")
    for name, video in (("720p30", bench.minute("720p30")), ("speech2", bench.data / "speeches" / "speech2.mp4")):
        bench.compare(name, video, "measure", "--series", "out.csv")


def photos(bench: Bench) -> None:
    bench.compare("1,000 photos", make_photos(bench.work / "photos", bench.data, 1000), "bootstrap")
    bench.compare("20 photos", bench.data / "images" / "pushups", "bootstrap")


def neighbours(bench: Bench) -> None:
    google = posecls.load_samples(bench.data / "samples" / "mlkit")
    rng = np.random.default_rng(0)
    for size, queries in ((len(google), 20_000), (100_000, 200)):
        rows = np.arange(size) % len(google)
        index = Neighbours(WHOLE_BODY(google.points[rows] + rng.normal(0, 3, (size, 33, 3))), google.labels[rows])
        frames = google.points[rng.integers(len(google), size=queries)] + rng.normal(0, 3, (queries, 33, 3))
        with one_core_arithmetic():
            began = time.perf_counter()
            index.vote(WHOLE_BODY(frames))
            middle = time.perf_counter()
            for frame in frames[:200]:
                index.vote(WHOLE_BODY(frame[None]))
        rate, milliseconds = queries / (middle - began), (time.perf_counter() - middle) * 1000 / 200
        print(f"k-NN, {size:,} samples: {rate:,.0f} frames a second, {milliseconds:.2f} ms for one")


def features(bench: Bench) -> None:
    video, short, speech = bench.minute("1080p30"), bench.clip("squat_18"), bench.data / "speeches" / "speech2.mp4"
    for part in ("train", "test"):
        cut_gestures(bench.data / "gestures" / part, bench.work / "gestures" / part)
    yoga, gestures = bench.data / "images" / "yoga", bench.work / "gestures"
    google = bench.data / "samples" / "mlkit"
    for name, arguments, call in [
        ("--help", ["--help"], None),
        ("demo", ["demo"], None),
        (
            "--video, a minute of 1080p30",
            ["classify", video, "--video", "o.mp4"],
            f"show(classify({str(video)!r}), video='o.mp4')",
        ),
        (
            "--report, a minute of 1080p30",
            ["classify", video, "--report", "o.html"],
            f"show(classify({str(video)!r}), report='o.html')",
        ),
        ("--log, 12 s", ["classify", short, "--log"], f"Log().keep(classify({str(short)!r}))"),
        (
            "--report and --plot, 12 s",
            ["classify", short, "--report", "o.html", "--plot", "o.png"],
            f"show(classify({str(short)!r}), report='o.html', plot='o.png')",
        ),
        (
            "--count with Google's samples, 12 s",
            ["classify", short, "--samples", google, "--count", "squats_down"],
            f"classify({str(short)!r}, samples={str(google)!r}, count='squats_down')",
        ),
        (
            "suggest, 12 s",
            ["suggest", short, "--samples", google, "-o", "suggested"],
            f"suggest({str(short)!r}, 'suggested', samples={str(google)!r})",
        ),
        ("--exercise any, 12 s", ["classify", short, "--exercise", "any"], f"classify({str(short)!r}, exercise='any')"),
        ("teach, 12 s", ["teach", "a", short], f"teach('a', {str(short)!r})"),
        (
            "evaluate, 241 photos",
            ["evaluate", yoga / "TRAIN", "--test", yoga / "TEST"],
            f"evaluate({str(yoga / 'TRAIN')!r}, {str(yoga / 'TEST')!r})",
        ),
        (
            "measure with face, hands and voice, 11 s",
            ["measure", speech, "--face", "--hands", "--voice"],
            f"measure({str(speech)!r}, face=True, hands=True, voice=True)",
        ),
        (
            "measure --elan, 11 s",
            ["measure", speech, "--elan", "o.eaf"],
            f"show_measures(posecls.measure({str(speech)!r}), elan='o.eaf')",
        ),
        (
            "gestures learn, 80 examples",
            ["gestures", "learn", gestures / "train"],
            f"learn_gestures({str(gestures / 'train')!r})",
        ),
    ]:
        imports = "from posecls import classify, show; import posecls; "
        api = f", API {bench.run(sys.executable, '-c', f'{imports}posecls.{call}').seconds:.2f} s" if call else ""
        print(f"{name}: command {bench.run(POSECLS, *arguments).seconds:.2f} s{api}")
    bench.run(POSECLS, "classify", video, repeats=1)
    again = bench.run(POSECLS, "classify", video, keep_cache=True)
    print(f"classify again, from the cache, 1080p30: {again.seconds:.2f} s")


def live(bench: Bench) -> None:
    """A live update and a whole count, as the library grows by copies of its files with their angles changed."""
    poses, rng = posecls.landmarks(bench.clip("squat_02"), every_frame=False), np.random.default_rng(0)
    files = sorted((Path(__file__).parents[1] / "datasets" / "exercises").glob("*.toml"))
    files = [file for file in files if "[up]" in file.read_text("utf-8")]
    for extra in (0, 50, 200 - len(files)):
        folder = bench.work / f"library{extra}"
        folder.mkdir(exist_ok=True)
        for number, file in zip(range(extra), cycle(files)):
            text = re.sub(r"(?m)^also.*$", "", file.read_text("utf-8"))
            text = re.sub(r"(?m)^trunk = .*$", lambda _: f"trunk = {rng.integers(-90, 90)}", text)
            (folder / f"other_{number}.toml").write_text(text, "utf-8")
        samples = ["exercises", *[folder] * bool(extra)]
        counter, times = posecls.LiveCounter(samples), []
        for frame in np.unique(poses.frame):
            began = time.perf_counter()
            counter.update(poses[poses.frame == frame])
            times.append(1000 * (time.perf_counter() - began))
        options = [part for source in samples for part in ("--samples", source)]
        run = bench.run(POSECLS, "classify", bench.clip("squat_18"), *options)
        print(
            f"{len(files) + extra} exercises: a live update {np.median(times):.1f} ms, "
            f"95th percentile {np.percentile(times, 95):.1f} ms; classify 12 s {run.seconds:.2f} s"
        )


def app(bench: Bench) -> None:
    folder = bench.work / "log"
    benchmark_app.fill_log(folder, bench.clip("squat_18"))
    with benchmark_app.running_app(POSECLS, folder) as address:
        benchmark_app.time_views(address)
        for video in (bench.clip("squat_18"), bench.minute("1080p30"), bench.minute("1080p30_hevc")):
            benchmark_app.time_upload(address, video)
        benchmark_app.time_live(address, benchmark_app.as_camera(bench.minute("540p30"), bench.work / "camera.y4m"))


def long_videos(bench: Bench) -> None:
    videos = {
        f"{times} minutes of 540p30": repeat_video(bench.work / f"{times}min.mp4", bench.minute("540p30"), times)
        for times in (10, 60)
    }
    videos["10 s of 4K HEVC"] = make_video(
        bench.work / "4k.mp4", bench.data, Encoding((3840, 2160), 30, 10, 25, "libx265")
    )
    for name, video in videos.items():
        run = bench.run(POSECLS, "classify", video, repeats=1)
        print(f"classify {name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB")


def batch(bench: Bench) -> None:
    clip = make_video(bench.work / "short.mp4", bench.data, Encoding((640, 360), 30, 4, 1))
    for count in (100, 1000):
        run = bench.run(
            POSECLS, "classify", link_clips(bench.work / f"clips{count}", clip, count), "--no-cache", repeats=1
        )
        cores = run.cpu_seconds / run.seconds
        print(f"{count} clips of 4 s: {run.seconds:.1f} s, {cores:.2f} cores, largest process {run.megabytes:.0f} MB")


PARTS = {
    part.__name__: part for part in (classify, every_frame, photos, neighbours, features, live, app, long_videos, batch)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--work", type=Path, default=Path(tempfile.gettempdir(), "posecls-benchmark"))
    parser.add_argument("--repeats", type=int, default=2)
    options = parser.parse_args()
    if not options.data.is_dir() or set(options.parts) - set(PARTS):
        parser.error(f"needs the data in {options.data}, and parts from {', '.join(PARTS)}")
    sys.stdout.reconfigure(line_buffering=True)
    shared = Bench(options.data, options.work, options.repeats)
    for part in options.parts or PARTS:
        PARTS[part](shared)
