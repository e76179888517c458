"""Logs of version 1. `version_1_corrected.sqlite` was written by commit 3314268, from a drawn workout.

The JSON beside it is what that commit showed of each workout, and then after each undo. Never change them.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import posecls
from posecls.log import version_1
from tests.log.workouts import counts, workout

HERE = Path(__file__).parent


@pytest.fixture
def old_log():
    return posecls.Log(shutil.copy(HERE / "version_1_corrected.sqlite", "old.sqlite"))


def brief(entry):
    sets = [[part.name, part.load_kg, part.note, [rep.turn for rep in part.reps]] for part in entry.workout.sets]
    holds = [[hold.pose, hold.start, hold.end] for hold in entry.workout.holds]
    return {"count": entry.workout.count, "sets": sets, "holds": holds}


def test_it_shows_and_undoes_as_it_did(old_log):
    for number, states in json.loads((HERE / "version_1_corrected.json").read_text("utf-8")).items():
        entry = old_log.entry(int(number))
        assert entry.corrections == len(states) - 1
        assert [brief(entry), *(brief(old_log.undo(entry.id)) for _ in states[1:])] == states
    assert [(entry.athlete, entry.session) for entry in old_log.entries()] == [("Zoë", 1), ("Zoë", 1), ("Bo", 2)]
    assert old_log.keep(workout()).id == 5  # the fourth was deleted
    assert sorted(path.name for path in Path().glob("*old*")) == ["old.sqlite"]


def test_one_from_a_dump():
    with closing(sqlite3.connect("old.sqlite")) as old:
        old.executescript((HERE / "version_1.sql").read_text("utf-8"))
    entry = posecls.Log("old.sqlite").entry(1)
    assert counts(entry) == [("squat", 3), ("curl", 3)] and entry.workout.sets[0].load_kg == 40


def test_a_failed_migration_leaves_the_file_and_a_copy(old_log, monkeypatch):
    def fail(*_):
        raise sqlite3.OperationalError("disk full")

    before = old_log.path.read_bytes()
    with monkeypatch.context() as patch, pytest.raises(posecls.InputError, match="disk full"):
        patch.setattr(version_1, "regroup", fail)
        old_log.athletes()
    assert old_log.path.read_bytes() == before
    copy = posecls.Log(shutil.copy("old.sqlite.version-1", "copy.sqlite"))
    assert list(copy.entries()) == list(old_log.entries()) != []


def test_a_damaged_row_stops_nothing_and_is_not_lost(old_log):
    with closing(sqlite3.connect(old_log.path)) as old, old:
        old.execute("UPDATE workouts SET counted = '{half a row' WHERE id = 1")
    with pytest.warns(posecls.InputWarning, match="workout 1 is damaged"):
        assert [entry.id for entry in old_log.entries()] == [2, 3]
    assert all(text in old_log.path.read_bytes() for text in (b"half a row", b"easy"))


def test_a_newer_log_is_refused(log):
    with closing(sqlite3.connect(log.path)) as newer:
        newer.execute("PRAGMA user_version = 99")
    with pytest.raises(posecls.InputError, match="newer posecls"):
        log.athletes()
