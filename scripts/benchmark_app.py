"""The benchmark's parts for the app and the log. The live part needs Chromium."""

import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import av
import httpx
import numpy as np
from playwright.sync_api import sync_playwright

import posecls
from posecls.log.database import FOLDER_VARIABLE, transaction
from posecls.media.video import Video

ATHLETES, WORKOUTS_EACH = 50, 1560  # three a week for ten years
SETS_EACH = 8
_COUNTING_TO = "WITH RECURSIVE copies(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM copies WHERE n + 1 < {})"
# The first athlete, workout and set are those that are copied. Each workout is a session.
COPYING = (
    f"""{_COUNTING_TO.format(":athletes")}
    INSERT INTO athletes (name, key) SELECT 'athlete ' || n, 'athlete ' || n FROM copies""",
    f"""{_COUNTING_TO.format(":each * :athletes")}
    INSERT INTO sessions (athlete, began, ended)
    SELECT 2 + n % :athletes, began + n / :athletes * 7 / 3 * 86400, ended + n / :athletes * 7 / 3 * 86400
    FROM copies, sessions WHERE id = 1""",
    """INSERT INTO workouts (athlete, session, date, began, ended, input, counted)
    SELECT copy.athlete, copy.id, strftime('%Y-%m-%dT%H:%M:%S+00:00', copy.began, 'unixepoch'), copy.began, copy.ended,
    input, counted FROM sessions AS copy, workouts WHERE copy.id > 1 AND workouts.id = 1""",
    f"""{_COUNTING_TO.format(":sets")}
    INSERT INTO sets SELECT NULL, workouts.id, 'exercise_' || ((workouts.id + n) % 12), start, seconds, reps,
    20 + workouts.id / 2000, range_degrees, out_seconds, back_seconds, note, details
    FROM workouts CROSS JOIN copies CROSS JOIN sets WHERE workouts.id > 1 AND sets.id = 1""",
    """INSERT INTO repetitions (in_set, start, turn, end, turn_seconds, slowdown, start_degrees, turn_degrees, added,
    fault_details) SELECT sets.id, rep.start, turn, end, turn_seconds, slowdown, start_degrees, turn_degrees, added,
    fault_details FROM sets CROSS JOIN repetitions AS rep WHERE sets.workout > 1 AND in_set = 1""",
)


@contextmanager
def running_app(command: str, folder: Path) -> Iterator[str]:
    environment = os.environ | {FOLDER_VARIABLE: str(folder), "POSECLS_CACHE_DIR": str(folder / "cache")}
    with subprocess.Popen([command, "app", "--no-browser"], stdout=subprocess.PIPE, text=True, env=environment) as app:
        try:
            yield app.stdout.readline().strip()
        finally:
            app.terminate()


def fill_log(folder: Path, clip: Path) -> None:
    """One counted workout, copied to every athlete and day."""
    shutil.rmtree(folder, ignore_errors=True)
    log = posecls.Log(folder / "log.sqlite")
    log.keep(posecls.count(clip), "first", date=datetime(2016, 1, 1), remember_path=False)
    sizes = {"athletes": ATHLETES, "each": WORKOUTS_EACH, "sets": SETS_EACH}
    with transaction(log.path, writing=True) as tables:
        for statement in COPYING:
            tables.execute(statement, sizes)


def time_views(address: str) -> None:
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        client.get("jobs")
        for view in ("", "live", "history?athlete=athlete+7", "history?athlete=athlete+9&older=50", "workouts/40000"):
            print(f"app view /{view}: {client.get(view).raise_for_status().elapsed.total_seconds():.2f} s")
        print(f"export of one athlete: {client.get('export/sets?athlete=athlete+7').elapsed.total_seconds():.2f} s")


def time_upload(address: str, video: Path) -> None:
    began = time.perf_counter()
    with httpx.Client(
        base_url=address, trust_env=False, headers={"origin": "/".join(address.split("/")[:3])}
    ) as client:
        client.put("upload", params={"name": video.name}, content=video.read_bytes()).raise_for_status()
        while (job := client.get("jobs").json()[-1])["doing"]:
            time.sleep(0.1)
    assert not job["error"], job["error"]
    print(f"app, from dropping {video.name} to its review: {time.perf_counter() - began:.1f} s")


def as_camera(clip: Path, path: Path, size: tuple[int, int] = (640, 360), frames: int = 600) -> Path:
    with Video.open(clip) as video, av.open(str(path), "w") as output:
        stream = output.add_stream("wrapped_avframe", round(video.fps))
        stream.width, stream.height = size
        for _, frame in zip(range(frames), video.frames(), strict=False):
            output.mux(stream.encode(av.VideoFrame.from_ndarray(frame.picture.resized(size), format="rgb24")))
    return path


def time_live(address: str, camera: Path) -> None:
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", "--disable-background-networking"]
    with sync_playwright() as playwright:
        flags.append(f"--use-file-for-fake-video-capture={camera}")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        page.goto(f"{address}live")
        page.click("#start")
        page.wait_for_timeout(20_000)
        delays = page.evaluate("() => performance.getEntriesByName('frame to display').map((one) => one.duration)")
    median, late = np.percentile(delays, (50, 95))
    print(f"app live, frame to display: {median:.0f} ms, 95th percentile {late:.0f} ms, of {len(delays)} frames")
