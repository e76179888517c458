"""Dropping videos in, and reviewing and correcting them."""

import re
import shutil
import time
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect

import posecls
from posecls.figure.drawing import draw_frames
from posecls.log.database import transaction
from tests.app.serving import PATIENCE, ask, forms_on, origin_of, post, running
from tests.helpers import encode, film, reps, run, squat_frames
from tests.log.workouts import DATE, counts, made_up

MARKUP = "<img src=x onerror=alert(1)>"
THREE_SETS = made_up(("squat", [2, 4]), ("squat", [20, 22]), ("squat", [40]))


def wait_for_jobs(address):
    while any(job["doing"] for job in ask("GET", f"{address}jobs").json()):
        time.sleep(0.05)


def drop(address, video):
    ask(
        "PUT",
        f"{address}upload?name={Path(video).name}",
        content=Path(video).read_bytes(),
        headers={"origin": origin_of(address)},
    )


def test_drop_in_correct_teach_and_export(address, browse):
    frames = [rgb for _, rgb in draw_frames(film(reps("squat", 4, 1.4), 10, noise=0, size=(320, 240)))]
    Path("bad.mp4").write_text("no video")
    page = browse()
    page.goto(address)
    page.get_by_label("Athlete").fill(MARKUP)
    page.set_input_files("input[type=file]", [encode("深蹲.mov", frames, codec="libx265"), "bad.mp4"])
    expect(page.locator("#jobs .danger")).to_contain_text("bad.mp4 is not", timeout=PATIENCE)
    page.reload()
    expect(page.get_by_label("Athlete")).to_have_value(MARKUP)
    page.get_by_role("link", name="4 squats").click()
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    assert MARKUP in page.inner_text("header") and "深蹲.mov" in page.inner_text("header")
    page.get_by_text("Name, load").click()
    page.get_by_label("Name").fill("Goblet squat")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Teach").click()
    expect(page.get_by_role("status").first).to_contain_text("Taught", timeout=PATIENCE)
    assert [(found.name, found.count) for found in posecls.count(encode("next.mp4")).sets] == [("goblet_squat", 2)]
    page.get_by_label("Strike out repetition 2").click()
    expect(page.locator("h1")).to_have_text("3 goblet squats")
    for link, words in (("CSV", ",goblet_squat,"), ("Report", "<h1>3 goblet squats")):
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert words in Path(download.value.path()).read_text("utf-8")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("h1")).to_have_text("4 goblet squats")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360
    page.get_by_role("link", name="Poses", exact=True).click()
    page.get_by_label("Name of the lesson").fill("sit back")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name of the lesson sit back")).to_be_visible()
    assert sorted(path.name for path in Path("pose_samples").glob("*.csv")) == ["sit_back_down.csv", "sit_back_up.csv"]
    page.get_by_role("link", name="Log").click()
    expect(page.locator("td")).to_have_text("4 goblet squats")


def test_a_moved_video_is_found_again_and_counted_as_before(address, browse, clip):
    run("classify", shutil.copy(clip, "a.mp4"), "--log", "--exercise", "squat")
    posecls.Log().correct(1, "load", 1, "40")
    Path("a.mp4").rename("b.mp4")
    page = browse()
    page.goto(f"{address}workouts/1")
    assert page.inner_text("h1") == "2 squats"
    page.set_input_files("input[type=file]", encode("other.mp4", [np.zeros((64, 64, 3), np.uint8)]))
    expect(page.get_by_role("alert")).to_contain_text("other.mp4 is not the video", timeout=PATIENCE)
    page.set_input_files("input[type=file]", "b.mp4")
    expect(page.locator(".stills img")).to_have_count(2, timeout=PATIENCE)
    expect(page.get_by_label("What to count")).to_have_value("squat")
    page.get_by_label("What to count").select_option("")
    page.get_by_role("button", name="Count again").click()
    page.get_by_role("button", name="Take the new count").click(timeout=PATIENCE)
    expect(page.get_by_role("button", name="Undo (2)")).to_be_visible()
    assert (posecls.Log().entry(1).exercise, page.inner_text("#part1 h2")) == ((), "2 squats at 40 kg")


def test_what_is_typed_survives_saving_something_else(address, browse):
    log = posecls.Log()
    log.keep(THREE_SETS, "Ana", date=DATE)
    page = browse()
    page.goto(f"{address}workouts/1")
    first, second = page.locator("#part1"), page.locator("#part2")
    for section, note in ((second, "not saved yet"), (first, "deep")):
        section.locator("summary").click()
        section.get_by_label("Note").fill(note)
    second.get_by_label("Load").fill("30")
    first.get_by_label("Load").fill("1,000")
    first.get_by_role("button", name="Save").click()
    expect(first.get_by_role("alert")).to_contain_text("may mean 1000 or 1")
    first.get_by_label("Load").fill("45")
    first.get_by_label("Unit").select_option("lb")
    first.get_by_role("button", name="Save").click()
    expect(first.locator("h2")).to_have_text("2 squats at 45 lb")
    expect(second.get_by_label("Note")).to_have_value("not saved yet")
    expect(second.get_by_label("Unit")).to_have_value("kg")
    page.get_by_text("Add a set by hand").click()
    page.get_by_label("Exercise").fill("dips")
    page.get_by_label("Amount").fill("12")
    page.get_by_role("button", name="Add the set").dblclick()
    expect(page.locator("h1")).to_have_text("5 squats · 12 dips")
    page.get_by_text("Change the athlete").click()
    page.get_by_label("Athlete").fill("Bo")
    page.get_by_label("Date").fill("2026-02-03T18:00")
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator("header")).to_contain_text("Bo · 2026-02-03 18:00")
    assert [part.note for part in log.entry(1).parts()] == ["deep", "", "", ""]


@pytest.mark.parametrize(
    ("kind", "left"), [("join", [4, 1]), ("strike", [1, 2, 1]), ("remove", [2, 1]), ("undo", [2, 2, 1])]
)
def test_a_form_sent_twice_acts_once(address, kind, left):
    log, page = posecls.Log(), f"{address}workouts/1"
    log.keep(THREE_SETS)
    for note in ("a", "b"):
        log.correct(1, "note", 40, note)
    form = forms_on(page, kind)[0]
    assert "go" in post(page, **form) and "has changed" in post(page, **form)["error"]
    entry = log.entry(1)
    assert [count for _, count in counts(entry)] == left and entry.corrections == (1 if kind == "undo" else 3)


def test_saving_a_note_leaves_a_rounded_load_alone(address):
    log, page = posecls.Log(), f"{address}workouts/1"
    log.keep(THREE_SETS)
    log.correct(1, "load", 2, "20 kg")
    log.correct(1, "load", 20, "45 lb")
    post(page, **forms_on(page, "describe")[0], name="squat", load="44.09", unit="lb", note="easy")
    first = log.entry(1).parts()[0]
    assert (first.load_kg, first.note) == (20, "easy")


def test_a_workout_deleted_while_its_recount_waits_stays_deleted(app, address, clip):
    drop(address, clip)
    wait_for_jobs(address)
    page, jobs = f"{address}workouts/1", app.studio.jobs
    deleting = forms_on(page, "delete")[0]
    jobs.start(jobs.add("slow", "videos"), clip, lambda: time.sleep(1))
    post(page, kind="recount")
    post(page, **deleting)
    wait_for_jobs(address)
    app.studio.close()
    assert posecls.Log().athletes() == [] and not list(app.studio.folder.rglob("*.mp4"))


def test_a_kept_copy_outlasts_the_app_and_goes_with_its_workout(clip):
    copies = posecls.Log().path.with_name("log-videos")
    with running() as app:
        address = app.entrance.address
        assert "Keep a small copy" in ask("GET", address).text
        drop(address, clip)
        wait_for_jobs(address)
        assert not copies.exists()
        post(address, kind="keep")
        while not list(copies.glob("*.mp4")):
            time.sleep(0.05)
    with running() as app:
        address = app.entrance.address
        assert re.search(r"are kept, and take [\d.]+ kB", ask("GET", address).text)
        ask("GET", f"{address}workouts/1")
        wait_for_jobs(address)
        assert ask("GET", f"{address}workouts/1").text.count("The turn of repetition") == 2
    run("log", "--workout", 1, "--delete")
    assert not list(copies.iterdir())


def test_each_person_gets_a_still_and_an_athlete(address):
    frames = squat_frames()
    drop(address, encode("two.mp4", [np.hstack([frame, frame[:, ::-1]]) for frame in frames]))
    wait_for_jobs(address)
    page, log = f"{address}workouts/1", posecls.Log()
    assert ask("GET", page).text.count('<img alt="Person') == 2
    forms = forms_on(page, "assign")
    for form, name in zip([*forms, forms[1]], ("Ana", "Bob", "Bo"), strict=True):
        post(page, **form, athlete=name)
        wait_for_jobs(address)
    assert sorted((entry.athlete, entry.parts()[0].person, entry.workout.count) for entry in log.entries()) == [
        ("Ana", 0, 2),
        ("Bo", 1, 2),
    ]


@pytest.mark.parametrize(
    "damage",
    [
        "workouts SET counted = '{'",
        "workouts SET date = 'zz'",
        "sets SET details = '{'",
        "sets SET reps = 'x'",
        "sets SET load_kg = 'x'",
    ],
)
@pytest.mark.filterwarnings("ignore::posecls.InputWarning")
def test_a_damaged_workout_is_named_and_can_be_deleted(address, damage):
    log = posecls.Log()
    for _ in range(2):
        log.keep(THREE_SETS)
    with transaction(log.path, writing=True) as tables:
        tables.execute(f"UPDATE {damage} WHERE id = 1")
    assert re.findall("workout (.) is damaged", ask("GET", f"{address}history").text) == ["1"]
    assert "without 1 damaged workout" in ask("GET", f"{address}export/sets?athlete=me").headers["content-disposition"]
    post(f"{address}workouts/1", **forms_on(f"{address}workouts/1", "delete")[0])
    assert [entry.id for entry in log.entries()] == [2]


def test_the_shallowest_and_the_slowest_are_marked(address):
    repetitions = [
        posecls.Rep(4 * n, 4 * n + 1, 4 * n + end, 0, 170, angle)
        for n, (end, angle) in enumerate([(2, 80), (2, 110), (3, 82), (2, 79)])
    ]
    posecls.Log().keep(posecls.Workout("", 20, (posecls.ExerciseSet("squat", 0, tuple(repetitions)),), ()))
    marks = re.findall(r'<th>(\d) <span class="tag soft">(\w+)', ask("GET", f"{address}workouts/1").text)
    assert marks == [("2", "shallowest"), ("3", "slowest")]
