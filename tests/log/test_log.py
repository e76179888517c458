"""Keeping, correcting and exporting workouts."""

import csv
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from functools import cache
from pathlib import Path

import fitdecode
import pytest
from hypothesis import given, strategies as st

import posecls
from posecls.figure.motion import STANDING
from posecls.log import database
from posecls.log.corrections import KINDS, Correction, corrected
from posecls.log.entries import workout_from
from posecls.log.history import progress, recent
from tests.helpers import encode, film, pose, poses_of, reps, run, run_json

DATE = datetime(2026, 3, 1, 7, 30, tzinfo=timezone(timedelta(hours=2)))


@cache
def workout():
    """4 squats, 3 curls and a plank."""
    motion = reps("squat", 4).wait(2).repeat(poses_of("curl"), 3).move(STANDING, 1).wait(2).move(pose("plank"), 2)
    return posecls.count(film(motion.wait(10)), samples="exercises")


def turn(one, rep):
    return workout().sets[one].reps[rep].turn


def counts(entry):
    return [(one.exercise, one.count) for one in entry.workout.sets]


@pytest.fixture
def log():
    log = posecls.Log()
    log.keep(workout(), "Ana", date=DATE)
    return log


def test_what_is_kept_comes_back(log):
    entry = log.entry(1)
    assert (entry.athlete, entry.date, counts(entry)) == ("Ana", DATE, [("squat", 4), ("curl", 3)])
    assert entry.to_dict()["holds"] == workout().to_dict()["holds"] != []
    assert [rep.turn for rep in entry.workout.sets[1].reps] == [round(turn(1, rep), 3) for rep in range(3)]


def test_each_correction_and_its_undoing(log):
    steps = [
        ("strike", turn(0, 1), "", [("squat", 3), ("curl", 3)]),
        ("add", workout().sets[0].end + 0.5, "", [("squat", 4), ("curl", 3)]),
        ("split", turn(0, 2), "", [("squat", 1), ("squat", 3), ("curl", 3)]),
        ("rename", turn(0, 0), "Box Squat", [("box_squat", 1), ("squat", 3), ("curl", 3)]),
        ("join", turn(0, 2), "", [("box_squat", 1), ("squat", 6)]),
    ]
    seen = [log.entry(1)]
    for kind, time, value, right in steps:
        seen.append(log.correct(1, kind, time, value))
        assert counts(seen[-1]) == right
    assert [log.undo(1) for _ in steps] == seen[-2::-1]


@given(st.lists(st.tuples(st.sampled_from(KINDS), st.floats(0, 35)), max_size=12))
def test_only_adding_and_striking_change_the_total(steps):
    current = workout_from(workout().to_dict())
    for kind, time in steps:
        after = corrected(current, [Correction(kind, time, "5")])
        assert after.count - current.count in {"add": (0, 1), "strike": (0, -1)}.get(kind, (0,))
        assert after.to_dict()["count"] == after.count
        current = after


@pytest.mark.parametrize(
    ("kind", "time", "value"),
    [("load", 2, "heavy"), ("load", 2, "nan"), ("rename", 2, " "), ("add", 999, ""), ("x", 2, "")],
)
def test_a_faulty_correction_changes_nothing(log, kind, time, value):
    with pytest.raises(posecls.InputError):
        log.correct(1, kind, time, value)
    assert log.entry(1).corrections == 0


def test_a_video_is_kept_once_with_its_date_and_corrections():
    def prepare(stream):
        stream.container.metadata["creation_time"] = "2025-05-06T07:08:09Z"

    encode("a.mp4", prepare=prepare)
    run("classify", "a.mp4")
    assert run_json("log") == []
    run("classify", "a.mp4", "--log", "--athlete", "Ana")
    log = posecls.Log()
    log.correct(1, "strike", log.entry(1).workout.sets[0].reps[0].turn)
    run("classify", shutil.move("a.mp4", "moved.mp4"), "--log", "--athlete", " ana", "--every-frame")
    (kept,) = run_json("log", "--athlete", "ANA")
    assert (kept["athlete"], kept["count"], kept["input"]) == ("Ana", 1, "moved.mp4")
    assert datetime.fromisoformat(kept["date"]) == datetime(2025, 5, 6, 7, 8, 9, tzinfo=UTC)
    assert log.entry(1).path == str(Path("moved.mp4").resolve())


def test_exports_follow_the_corrections(log):
    for change in [("strike", turn(0, 0)), ("load", turn(0, 1), "62,5 kg"), ("note", turn(0, 1), '=1;"a"')]:
        log.correct(1, *change)
    for options in (["sets.csv"], ["strong.csv", "--format", "strong"], ["a.fit"]) * 2:
        assert run("log", "--export", *options).exit_code == 0
    first, _, hold = csv.DictReader(Path("sets.csv").read_text("utf-8").splitlines())
    assert (first["count"], first["load_kg"], first["note"], hold["exercise"]) == ("3", "62.5", '\'=1;"a"', "plank")
    first, _, hold = csv.DictReader(Path("strong.csv").read_text("utf-8").splitlines(), delimiter=";")
    assert [first[key] for key in ("Date", "Exercise Name", "Weight (kg)", "Reps", "Notes")] == [
        *("2026-03-01 07:30:00", "Squat", "62.5", "3", '\'=1;"a"')
    ]
    assert hold["Reps"] == "" and float(hold["Seconds"]) > 9
    with fitdecode.FitReader("a.fit", check_crc=fitdecode.CrcCheck.RAISE) as reader:
        messages = [
            (one.name, {f.name: f.value for f in one}) for one in reader if isinstance(one, fitdecode.FitDataMessage)
        ]
    active = [one for name, one in messages if name == "set" and one["set_type"] == "active"]
    assert [(one.get("repetitions"), one.get("weight"), one["category"]) for one in active] == [
        *((3, 62.5, "squat"), (3, None, "curl"), (None, None, "plank"))
    ]
    assert messages[0][1]["type"] == "activity" and {"lap", "record", "activity"} <= dict(messages).keys()
    assert (dict(messages)["session"]["sub_sport"], dict(messages)["session"]["start_time"]) == (
        "strength_training",
        DATE,
    )


def test_a_real_strong_export_is_not_written_over(log):
    Path("strong.csv").write_text('"Workout #";"Date";"Workout Name"\n"1";"2024-01-01 10:00:00";"Legs";\n')
    assert run("log", "--export", "strong.csv", "--format", "strong").exit_code == 1
    assert "Legs" in Path("strong.csv").read_text()


def test_history_and_deleting(log):
    log.keep(workout(), "Ana", date=DATE + timedelta(days=2))
    log.keep(workout(), "Bo")
    log.correct(2, "load", turn(0, 0), "20")
    log.correct(2, "note", turn(0, 0), "a secret")
    assert [(day["reps"], day["volume_kg"]) for day in progress(log, "Ana", "squat")] == [(4, None), (4, 80)]
    assert [one["id"] for one in recent(log, "Ana")[0]] == [2, 1]
    run("log", "--athlete", "ana", "--delete")
    assert log.athletes() == ["Bo"] and b"a secret" not in log.path.read_bytes()


def test_two_people_are_not_one_athlete(log):
    first, second = workout().sets
    with pytest.raises(posecls.InputError, match="several people"):
        log.keep(replace(workout(), sets=(first, replace(second, person=1))))


def test_version_1_opens_through_a_migration(monkeypatch):
    with closing(sqlite3.connect("old.sqlite")) as old:
        old.executescript(Path(__file__).with_name("version_1.sql").read_text("utf-8"))
    log = posecls.Log("old.sqlite")
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, ("ALTER TABLE sets ADD half", "no SQL")])
    with pytest.raises(posecls.InputError):
        log.athletes()
    database.MIGRATIONS[-1] = ("ALTER TABLE sets ADD half",)  # fails if the broken step left its first half behind
    assert counts(log.entry(1)) == [("squat", 3), ("curl", 3)] and log.entry(1).workout.sets[0].load_kg == 40
    database.MIGRATIONS.pop()
    with pytest.raises(posecls.InputError, match="newer posecls"):
        log.athletes()


def test_a_kill_loses_nothing_that_was_confirmed(log):
    writer = "import posecls\nlog = posecls.Log()\nwhile True: print(log.keep(log.entry(1).workout).id, flush=True)"
    with subprocess.Popen([sys.executable, "-c", writer], stdout=subprocess.PIPE) as process:
        confirmed = [int(process.stdout.readline()) for _ in range(10)]
        process.kill()
    assert set(confirmed) <= {entry.id for entry in log.entries()}
    assert all(len(one["totals"]) == 3 for one in recent(log, "me")[0])
