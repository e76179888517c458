"""A live workout reaches the log as it goes."""

import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import posecls
from posecls.figure.motion import STANDING
from posecls.log.live import LiveRecord
from tests.helpers import film, pose, reps
from tests.log.workouts import counts, made_up

# The real command, with drawn landmarks in place of a camera and the pose model.
PROGRAM = """
import sys, types
import posecls.estimation.sampling as sampling, posecls.estimation.tracker as tracker, posecls.media.camera as camera
from posecls.cli import main
from tests.helpers import film, poses_of, reps

poses = film(reps("squat", 3).wait(11).repeat(poses_of("curl"), 3).wait(11).repeat(poses_of("squat"), 40), 10)
source = types.SimpleNamespace(frames=lambda: iter(range(len(poses))), close=lambda: None, dropouts=[], stopped=False)
camera.LiveSource = lambda name: source
sampling.thin = lambda frames, step: frames
tracker.Tracker = lambda live: types.SimpleNamespace(follow=lambda rows: [poses[rows]], next_step=None)
sys.argv = ["posecls", "classify", "camera", "--log"]
main()
"""


@pytest.mark.parametrize("seed", range(3))
def test_a_kill_at_any_moment_loses_nothing_that_was_announced(seed, pytestconfig):
    chance = random.Random(seed)
    with subprocess.Popen(
        [sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE, cwd=pytestconfig.rootpath
    ) as process:
        announced = [process.stdout.readline() for _ in range(2 + 3 * seed)]
        time.sleep(chance.uniform(0, 0.3))
        process.kill()
        announced += process.stdout.readlines()
    (entry,) = posecls.Log().entries()
    names = [part.name for part in entry.workout.sets for _ in part.reps]
    assert names[: len(announced)] == [line.split()[1].decode() for line in announced]


def test_a_hold_under_way_is_kept():
    poses, log = film(reps("squat", 2).move(pose("plank"), 1).wait(9).move(STANDING, 1), 10), posecls.Log()
    counter, record = posecls.LiveCounter("exercises"), LiveRecord(log, "Ana")
    for row in range(len(poses) - 10):
        counter.update(poses[row])
        record.update(counter.announced())
    squats, plank = log.entry(1).parts()
    assert (squats.count, plank.pose) == (2, "plank") and plank.end - plank.start > 6


def test_what_is_entered_during_a_live_workout_stays():
    log = posecls.Log()
    record = LiveRecord(log, None)
    record.update(made_up(("squat", [2, 4, 6])))
    log.correct(1, "strike", 6)
    log.correct(1, "load", 2, "40")
    record.update(made_up(("squat", [2, 4, 6]), ("row", [30, 32, 34]), ("curl", [60])))
    entry = record.finish(made_up(("squat", [2.1, 4.1, 6.1, 8.1])))
    assert counts(entry) == [("squat", 2), ("squat", 1), ("row", 3)] and entry.parts()[0].load_kg == 40


def test_a_deleted_or_empty_live_workout_is_not_kept():
    log = posecls.Log()
    deleted, empty = LiveRecord(log, None), LiveRecord(log, None)
    for record in (deleted, empty):
        record.update(made_up(("squat", [2])))
    log.delete(1)
    assert deleted.finish(made_up(("squat", [2, 4]))) is None
    assert empty.finish(replace(made_up(), advice="Nothing.")) is None
    assert log.athletes() == []
