"""The page for one's own poses."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import posecls
from posecls.core.orders import Order
from posecls.figure.drawing import draw_frames
from posecls.io.sample_csv import read_sample_csv
from posecls.training.lessons import list_lessons, remove_lesson, rename_lesson
from posecls.training.photo_classes import PhotoClasses
from tests.app.serving import PATIENCE, ask, camera_of, post
from tests.helpers import encode, film, photo_of, reps


def photos(name):
    for around in (50, 65, 80):
        Image.fromarray(photo_of(name, around)).save(path := Path(f"{name}{around}.jpg"))
        yield path


@pytest.fixture
def classes():
    classes = PhotoClasses()
    for label, name in (("standing", "squat_up"), ("squatting", "squat_down")):
        classes.add_class(label)
        for path in photos(name):
            classes.add_photo(label, path)
    classes.learn()
    return classes


def test_fill_overrule_try_count_and_improve(address, browse):
    page = browse(camera=camera_of(reps("squat", 3, 2.4)))
    page.goto(f"{address}poses")
    Image.fromarray(np.zeros((64, 64, 3), np.uint8)).save("empty.png")
    for label, files in (("standing", [*photos("squat_up"), "empty.png"]), ("squatting", [*photos("squat_down")])):
        page.get_by_label("Name of a new class").fill(label)
        page.keyboard.press("Enter")
        page.get_by_label(f"Photos of {label}").set_input_files(files)
        expect(page.locator(f"[data-class={label}] h2")).to_contain_text("3 photos", timeout=PATIENCE)
    expect(page.locator(".aside")).to_have_text("Set aside: no pose was found")
    page.get_by_label("Leave out squat_down50").click()
    page.get_by_label("Keep squat_down50").click()
    expect(page.locator(".aside")).to_have_count(1)
    for label in ("standing", "squatting"):
        page.get_by_role("button", name=f"+ {label}").click()
    page.get_by_role("button", name="Try it").click()
    expect(page.locator("#what")).to_have_text("squatting", timeout=PATIENCE)
    page.wait_for_function("() => document.getElementById('figure').textContent >= 2", timeout=PATIENCE)
    page.get_by_role("button", name="Close").click()
    page.get_by_label("Name of the exercise").fill("dip down")
    page.get_by_role("button", name="Keep this order").click()
    expect(page.get_by_text("is counted in videos")).to_be_visible()
    assert [(found.name, found.count) for found in posecls.count(encode("a.mp4")).sets] == [("dip_down", 2)]
    assert posecls.Log().athletes() == []
    frames = [rgb for _, rgb in draw_frames(film(reps("squat", 1), 10, noise=0, size=(320, 240), around=0))]
    page.get_by_label("A video to take frames from").set_input_files(encode("front.mp4", frames))
    page.get_by_role("button", name="Add", exact=True).first.click(timeout=PATIENCE)
    expect(page.locator("[data-class] img")).to_have_count(8)
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 360


def test_the_camera_fills_a_class_after_a_countdown(address, browse):
    PhotoClasses().add_class("moving")
    page = browse(camera=camera_of(reps("squat", 2)))
    page.add_init_script("const wait = setTimeout; window.setTimeout = (then, time) => wait(then, time / 4)")
    page.goto(f"{address}poses")
    page.get_by_role("button", name="Use the camera").click()
    expect(page.locator("#hint")).to_have_text("Get into the pose.")
    expect(page.locator("[data-class] img")).to_have_count(12, timeout=PATIENCE)
    assert len(read_sample_csv(Path("pose_samples/moving.csv"))) > 1  # the still frames are duplicates


def test_renaming_a_class_keeps_its_decisions_and_orders(classes):
    classes.learn(reject=["squatting/squat_down50.jpg"])
    classes.keep_order(Order.parse("go=standing,squatting"))
    classes.rename_class("squatting", "Low Down")
    assert list(map(str, classes.orders())) == ["go=standing,low_down"]
    assert posecls.load_samples("pose_samples").labels.tolist() == ["low_down"] * 2 + ["standing"] * 3
    for name in ("standing", "../up", "any", ""):
        with pytest.raises(posecls.InputError):
            classes.rename_class("low_down", name)


def test_removing_a_class_keeps_its_photos_and_breaks_no_count(classes):
    classes.keep_order(Order.parse("go=standing,squatting"))
    for label in classes.names():
        classes.remove_class(label)
        assert posecls.count(film(reps("squat"))).count == 3
    assert classes.orders() == classes.names() == [] and not list(Path("pose_samples").glob("*.csv"))
    assert len(list(Path("pose_photos").rglob("*.jpg"))) == 6


def test_samples_whose_photos_have_moved_are_kept_until_they_are_forgotten(classes, address):
    classes.folder.rename("elsewhere")
    page = f"{address}poses"
    assert "squatting, standing are no longer in" in ask("GET", page).text
    assert "put them back" in post(page, kind="add", name="wave")["error"]
    assert len(list(classes.samples.glob("*.csv"))) == 2
    post(page, kind="forget")
    assert not list(classes.samples.glob("*.csv")) and "go" in post(page, kind="add", name="wave")


@pytest.mark.parametrize(("order", "words"), [("#1=squatting", "cannot be a name"), ("standing,squatting", "as bend")])
def test_an_order_that_would_vanish_or_count_twice_is_refused(classes, order, words):
    classes.keep_order(Order.parse("bend=standing,squatting"))
    with pytest.raises(posecls.InputError, match=words):
        classes.keep_order(Order.parse(order))


def test_lessons_are_listed_renamed_and_removed(classes, clip):
    folder = Path("pose_samples")
    posecls.teach("sit", clip)
    with pytest.raises(posecls.InputError):
        rename_lesson(folder, "standing", "x")
    rename_lesson(folder, "sit", "sit back")
    assert list_lessons(folder) == [("sit_back", ("sit_back_down", "sit_back_up"), 1)]
    assert posecls.count(clip).sets[0].name == "sit_back"
    remove_lesson(folder, "sit_back")
    assert posecls.load_samples(folder).classes == ["squatting", "standing"] and not list(folder.rglob("*taught*"))
