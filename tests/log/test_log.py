"""Keeping, correcting, moving and deleting workouts."""

import shutil
import subprocess
import sys
import unicodedata
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, strategies as st

import posecls
from posecls.log.database import transaction
from posecls.log.history import progress, recent
from posecls.log.loads import read_load
from posecls.log.moments import KINDS, correct_at
from tests.helpers import encode, run, run_json
from tests.log.workouts import DATE, counts, made_up, of_file, turn, workout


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


@given(st.lists(st.tuples(st.sampled_from(sorted({*KINDS} - {"remove"})), st.floats(0, 35)), max_size=12))
def test_only_adding_and_striking_change_the_total(log, steps):
    parts = log.entry(1).parts()
    for kind, second in steps:
        with suppress(posecls.InputError):
            old, new = correct_at(parts, kind, second, "x" if kind in ("rename", "note") else 5)
            before, after = (sum(getattr(part, "count", 0) for part in side) for side in (old, new))
            assert after - before in {"add": (1,), "strike": (0, -1)}.get(kind, (0,))
            parts = sorted([*(part for part in parts if part not in old), *new], key=lambda part: part.start)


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


def test_rows_keep_their_ids_through_corrections_and_undo(log):
    def ids(entry):
        return [(part.id, [rep.id for rep in part.reps]) for part in entry.workout.sets]

    (first, first_reps), second = before = ids(log.entry(1))
    assert ids(log.correct(1, "strike", turn(0, 0))) == [(first, first_reps[1:]), second]
    assert ids(log.undo(1)) == before


def test_a_recount_replaces_what_no_one_has_touched(log):
    entry = log.keep(made_up(("lunge", [2, 4]), name="a.csv"), "Ana", exercise="lunge")
    assert (entry.id, counts(entry), entry.proposal, entry.exercise) == (1, [("lunge", 2)], None, ("lunge",))
    assert counts(log.keep(made_up(name="a.csv"), "Ana")) == [("lunge", 2)]


def test_a_recount_of_a_corrected_workout_is_a_proposal(log):
    missed = workout().sets[0].end + 0.5
    for change in [("add", missed), ("load", turn(0, 0), "40"), ("note", turn(1, 0), "easy")]:
        record = log.correct(1, *change)
    assert log.keep(of_file(workout()), "Ana") == record
    found = made_up(("lunge", [*(turn(0, rep) for rep in range(4)), missed]), name="a.csv")
    proposed = log.keep(found, "Ana", exercise="lunge")
    assert (replace(proposed, proposal=None), proposed.proposal.count) == (record, 5)
    assert log.settle(1, take=False) == record
    log.recount(1, found, exercise="lunge")
    assert run("log", "--workout", 1, "--recount", "take").exit_code == 0
    entered = [(part.name, part.count, part.load_kg, part.note) for part in log.entry(1).parts()]
    assert entered == [("lunge", 5, 40, ""), ("curl", 3, None, "easy")]
    assert log.undo(1) == record


def test_another_person_in_the_video_is_another_workout(log):
    record = log.correct(1, "load", turn(0, 0), "40")
    other = log.keep(made_up(("row", [2, 4]), person=1, name="a.csv"), "Ana", person=1)
    assert (other.id, other.parts()[0].load_kg, log.entry(1)) == (2, None, record)
    with pytest.raises(posecls.InputError, match="another person"):
        log.recount(1, other.workout, person=1)


def test_a_recount_does_not_bring_a_deleted_workout_back(log):
    log.delete(1)
    with pytest.raises(posecls.InputError, match="no workout 1"):
        log.recount(1, workout())
    assert log.athletes() == []


def test_joining_never_drops_a_load(log):
    log.correct(1, "load", turn(1, 0), "10")
    assert log.correct(1, "join", turn(0, 0)).parts()[0].load_kg == 10
    log.undo(1)
    record = log.correct(1, "load", turn(0, 0), "40")
    with pytest.raises(posecls.InputError, match="different loads"):
        log.correct(1, "join", turn(0, 0))
    assert log.entry(1) == record


@pytest.mark.parametrize(
    ("text", "kilograms"),
    [
        ("20", 20),
        ("62,5 kg", 62.5),
        ("20KG", 20),
        ("45 lb", 20.41166),
        ("45lbs.", 20.41166),
        ("20.412", 20.412),
        (" ", None),
    ],
)
def test_loads_as_they_are_typed(text, kilograms):
    assert read_load(text)[0] == kilograms


@pytest.mark.parametrize("text", ["1,000", "1.000 kg", "1,200 lb", "2 20", "2x20", "20 st", "-5", "1e3", "kg", "2001"])
def test_a_doubtful_load_is_refused(text):
    with pytest.raises(posecls.InputError):
        read_load(text)


@given(st.text() | st.from_regex(r"[0-9.,]{1,8} ?(kg|lb)?", fullmatch=True))
def test_any_load_is_read_or_refused(text):
    with suppress(posecls.InputError):
        assert 0 <= (read_load(text)[0] or 0) <= 2000


def test_sets_by_hand_and_holds(log):
    middle = workout().holds[0].start + 1
    log.correct(1, "rename", middle, "side plank")
    log.correct(1, "amount", middle, "30")
    log.correct(1, "remove", turn(1, 0))
    log.add_set(1, "Dip", 12, load="10 kg")
    squats, plank, dips, sit = log.add_set(1, "wall sit", 45, hold=True).parts()
    assert (plank.pose, plank.end - plank.start) == ("side_plank", pytest.approx(30))
    assert (squats.count, dips.count, dips.load_kg, sit.end - sit.start) == (4, 12, 10, pytest.approx(45))
    log.recount(1, made_up(("lunge", [2])))
    assert [part.name for part in log.settle(1, take=True).parts()] == ["lunge", "dip", "wall_sit"]


def test_deleting_takes_only_what_was_named_and_says_so(log):
    log.keep(workout(), "Bob", date=DATE)
    log.keep(workout())
    for options in (["--athlete", "Ana", "--workout", 2], ["--athlete", " "], ["--athlete", "", "--workout", 3]):
        assert run("log", *options, "--delete").exit_code == 1
    assert log.athletes() == ["Ana", "Bob", "me"]
    assert "Deleted workout 2: 2026-03-01 07:30  Bob  4 squats" in run("log", "--workout", 2, "--delete").stderr
    assert "Deleted 1 workout of Ana" in run("log", "--athlete", "ana", "--delete").stderr


def test_history_and_deleting(log):
    log.keep(workout(), "Ana", date=DATE + timedelta(days=2))
    log.keep(workout(), "Bo")
    log.correct(2, "load", turn(0, 0), "20")
    log.correct(2, "note", turn(0, 0), "a secret")
    assert [(day["reps"], day["volume_kg"]) for day in progress(log, "Ana", "squat")] == [(4, None), (4, 80)]
    assert [session.workouts[0]["id"] for session in recent(log, "Ana")[0]] == [2, 1]
    run("log", "--athlete", "ana", "--delete")
    assert log.athletes() == ["Bo"] and b"a secret" not in log.path.read_bytes()


def test_moving_renaming_and_merging(log):
    log.keep(workout(), "Bob", date=DATE)
    run("log", "--workout", 1, "--move-to", "Cy", "--date", "2026-02-03")
    assert (log.entry(1).date, log.athletes()) == (DATE.replace(month=2, day=3), ["Bob", "Cy"])
    assert run("log", "--workout", 1, "--date", "03/02/2026").exit_code == 1
    run("log", "--workout", 1, "--date", "2026-03-01 05:40+00:00")
    run("log", "--athlete", "cy", "--move-to", "bob")
    assert len({entry.session for entry in log.entries("Bob")}) == 1
    log.rename_athlete("bob", "BOB")
    assert log.athletes() == ["BOB"]


def test_one_name_however_it_is_typed(log):
    joined = "\u0645\u0647\u200c\u0644\u0642\u0627 \U0001f469\u200d\U0001f680"
    for name in ("Zoë", unicodedata.normalize("NFD", "ZOË"), joined):
        log.keep(workout(), name)
    assert log.athletes() == ["Ana", "Zoë", joined]


def test_clips_minutes_apart_are_one_session(log):
    for minutes in (50, 200, 25):
        log.keep(workout(), "Ana", date=DATE + timedelta(minutes=minutes))
    assert [(kept["id"], kept["session"]) for kept in run_json("log")] == [(1, 1), (4, 1), (2, 1), (3, 3)]
    assert [session.totals[0][:2] for session in recent(log, "Ana")[0]] == [("squat", 4), ("squat", 12)]
    log.delete(4)
    assert len({entry.session for entry in log.entries()}) == 3


def test_workouts_are_in_the_order_of_their_instants(log):
    log.keep(workout(), "Ana", date=datetime(2026, 3, 1, 9, tzinfo=timezone(timedelta(hours=9))))
    assert [entry.id for entry in log.entries()] == [2, 1]
    assert [session.workouts[0]["id"] for session in recent(log, "Ana")[0]] == [1, 2]


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE workouts SET counted = '{' WHERE id = 1",
        "UPDATE workouts SET date = CAST(x'ff' AS TEXT) WHERE id = 1",
        "UPDATE sets SET details = '[]' WHERE id = 1",
        "UPDATE sets SET load_kg = 'x' WHERE id = 1",
        "UPDATE repetitions SET turn = 'x' WHERE id = 1",
        "DELETE FROM repetitions WHERE id = 1",
    ],
)
def test_a_damaged_row_is_named_and_the_rest_shown(log, damage):
    log.keep(workout(), "Ana")
    with transaction(log.path, writing=True) as tables:
        tables.execute(damage)
    listed = run("log")
    assert "workout 1 is damaged" in listed.stderr and listed.stdout.split()[0] == "2"
    assert len(recent(log, "Ana")[0]) == len(progress(log, "Ana", "squat")) == 2
    assert run("log", "--workout", 1, "--delete").exit_code == 0 and not run("log").stderr


def test_two_people_are_not_one_athlete(log):
    first, second = workout().sets
    with pytest.raises(posecls.InputError, match="several people"):
        log.keep(replace(workout(), sets=(first, replace(second, person=1))))


def test_a_kill_loses_nothing_that_was_confirmed(log):
    writer = "import posecls\nlog = posecls.Log()\nwhile True: print(log.keep(log.entry(1).workout).id, flush=True)"
    with subprocess.Popen([sys.executable, "-c", writer], stdout=subprocess.PIPE) as process:
        confirmed = [int(process.stdout.readline()) for _ in range(10)]
        process.kill()
    assert set(confirmed) <= {entry.id for entry in log.entries()}
    assert all(len(entry.parts()) == 3 for entry in log.entries())
