"""The log in other programs' formats, and recordings' dates."""

import csv
import sys
import time
from datetime import timedelta
from pathlib import Path

import av
import fitdecode
import pytest

from posecls.classification.library import load_library
from posecls.figure.sample_sets import names_in_other_apps
from posecls.media.recording_date import recorded_at
from tests.helpers import run
from tests.log.workouts import DATE, made_up, turn, workout


def fit_messages(path):
    with fitdecode.FitReader(path, check_crc=fitdecode.CrcCheck.RAISE) as reader:
        data = [message for message in reader if isinstance(message, fitdecode.FitDataMessage)]
    return [(message.name, {field.name: field.value for field in message}) for message in data]


def strong_rows():
    run("log", "--export", "strong.csv", "--format", "strong")
    return list(csv.DictReader(Path("strong.csv").read_text("utf-8").splitlines(), delimiter=";"))


def test_exports_follow_the_corrections(log):
    for change in [("strike", turn(0, 0)), ("load", turn(0, 1), "62,5 kg"), ("note", turn(0, 1), '=1;"a"')]:
        log.correct(1, *change)
    for options in (["sets.csv"], ["strong.csv", "--format", "strong"], ["a.fit"]) * 2:
        assert run("log", "--export", *options).exit_code == 0
    first, _, hold = csv.DictReader(Path("sets.csv").read_text("utf-8").splitlines())
    assert (first["count"], first["load_kg"], first["note"], hold["exercise"]) == ("3", "62.5", '\'=1;"a"', "plank")
    first, _, hold = csv.DictReader(Path("strong.csv").read_text("utf-8").splitlines(), delimiter=";")
    assert [first[key] for key in ("Date", "Exercise Name", "Weight (kg)", "Reps", "Notes")] == [
        *("2026-03-01 05:30:00", "Squat (Barbell)", "62.5", "3", '\'=1;"a"')
    ]
    assert hold["Reps"] == "" and float(hold["Seconds"]) > 9
    messages = fit_messages("a.fit")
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


def test_a_session_is_one_workout_in_the_athletes_unit(log):
    log.keep(workout(), "Ana", date=DATE + timedelta(minutes=5))
    assert log.correct(2, "load", turn(1, 0), "45 lb").to_dict()["sets"][1]["load_kg"] == pytest.approx(20.41, abs=0.01)
    rows = strong_rows()
    assert {(row["Workout #"], row["Duration (sec)"]) for row in rows} == {("1", f"{300 + workout().seconds:.0f}")}
    assert [rows[4][key] for key in ("Exercise Name", "Set Order", "Weight (lbs)")] == [
        "Bicep Curl (Dumbbell)",
        "2",
        "45.0",
    ]
    run("log", "--export", "a.fit")
    active = [fields for name, fields in fit_messages("a.fit") if name == "set" and fields["set_type"] == "active"]
    assert len(active) == 6 and active[4]["weight_display_unit"] == "pound"
    assert active[3]["start_time"] - active[0]["start_time"] == timedelta(minutes=5)


def test_every_exercise_and_hold_has_its_names(log):
    (index,) = load_library("exercises").poses
    holds = set(index.holds) - set(index.samples.resting)
    names = names_in_other_apps()
    assert set(names) == holds | set(load_library("exercises").exercises)
    log.keep(made_up(*((name, [place + 1]) for place, name in enumerate(names))), "Ana")
    run("log", "--export", "a.fit")
    active = [fields for name, fields in fit_messages("a.fit") if name == "set" and fields["set_type"] == "active"]
    assert "unknown" not in {fields["category"] for fields in active}
    lacking = [name for name, fields in zip(names, active, strict=True) if fields.get("category_subtype") is None]
    assert lacking == ["butt_kick", "goddess"]
    assert [name for name, known in names.items() if not known.strong] == ["butt_kick"]


@pytest.fixture
def in_tokyo(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "JST-9")
        time.tzset()
        yield
    time.tzset()


UTC_TAG = {"creation_time": "2026-11-03T18:00:00Z"}


@pytest.mark.skipif(sys.platform == "win32", reason="the time zone cannot be set")
@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        (UTC_TAG, "2026-11-04T03:00:00+09:00"),
        (UTC_TAG | {"com.apple.quicktime.creationdate": "2026-11-03T18:00:00+0000"}, "2026-11-03T18:00:00+00:00"),
        (UTC_TAG | {"com.apple.quicktime.creationdate": "2026-11-03T13:00:00-0500"}, "2026-11-03T13:00:00-05:00"),
        (UTC_TAG | {"com.apple.quicktime.creationdate": "soon"}, "2026-11-04T03:00:00+09:00"),
        (UTC_TAG | {"com.android.version": "14"}, "2026-11-04T02:59:00+09:00"),
        (UTC_TAG | {"firmware": "HD9.01.01.72.00"}, "2026-11-03T18:00:00+09:00"),
        (UTC_TAG | {"firmware": "H23.01.02.20.00"}, "2026-11-04T03:00:00+09:00"),
        ({"creation_time": "1970-01-02T00:00:00Z"}, None),
    ],
)
def test_each_makers_date(in_tokyo, tags, expected):
    """With this flag FFmpeg writes `creation_time` twice, and joins the two on reading."""
    with av.open("a.mp4", "w", options={"movflags": "use_metadata_tags"}) as output:
        output.metadata.update(tags)
        stream = output.add_stream("mpeg4", 10, width=64, height=64)
        output.mux([*stream.encode(av.VideoFrame(64, 64, "yuv420p")), *stream.encode(None)])
    date = recorded_at(Path("a.mp4"), 60)
    assert (date and date.isoformat()) == expected
