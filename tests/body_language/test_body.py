import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from pympi import Eaf

import posecls
from posecls.body_language.shoulders import cues
from posecls.classification.embedding import UPPER_BODY
from posecls.classification.library import load_library
from posecls.figure.drawing import draw_figure
from posecls.figure.motion import STANDING, Motion
from posecls.figure.pose_file import read_pose_file
from posecls.figure.sample_sets import DATASETS
from posecls.io.landmark_csv import write_landmark_csv
from posecls.reports.measure_lines import describe_series
from tests.helpers import SHARED, SIZE, encode, film, photo_of, run, run_json
from tests.io.test_landmarks import write_openpose


def measured(poses, **options):
    write_landmark_csv("speaker.csv", poses)
    return posecls.measure("speaker.csv", **options).to_dict()


def waving(fps=30, seconds=8):
    """The left wrist circles at 80 pixels a second, 30 below its shoulder on average. Shoulders are 100 wide."""
    time = np.arange(0, seconds, 1 / fps)
    points = np.repeat(film(Motion().wait(1), around=0, noise=0).points[:1], len(time), axis=0)
    points[:, [11, 12, 16], :2] = [[370, 150], [270, 150], [260, 280]]
    points[:, 15, :2] = [400, 180] + 80 / np.pi * np.column_stack([np.cos(np.pi * time), np.sin(np.pi * time)])
    return posecls.Poses.from_array(points, time, SIZE)


def test_the_measures_of_a_known_motion():
    result = measured(waving())
    assert result["gesticulation"] == pytest.approx(80 / 30 / 2 / 640, rel=0.01)
    assert result["posture"] == pytest.approx(-30 / 640, rel=0.01)
    assert result["posture_shoulders"] == pytest.approx(-0.3, rel=0.01)
    assert result["gesticulation_shoulders_per_second"] == pytest.approx(0.8 / 2, rel=0.12)


def test_the_comparable_measures_ignore_scale_rate_and_cuts():
    poses = waving()
    cut = np.where((poses.time < 4)[:, None, None], poses.points, poses.points * 1.6 - 150).astype(np.float32)
    usual = measured(poses)
    for other in (replace(poses, points=poses.points / 2), waving(15), replace(poses, points=cut)):
        for key in ("gesticulation_shoulders_per_second", "posture_shoulders"):
            assert measured(other)[key] == pytest.approx(usual[key], rel=0.03)


def test_jitter_and_hidden_wrists_are_no_gestures():
    poses = film(Motion().wait(6), 25, around=0, noise=1)
    poses.points[:, 15] += np.random.default_rng(0).normal(0, 30, (len(poses), 3))
    poses.visibility[:, 15] = 0.05
    assert measured(poses)["gesticulation_shoulders_per_second"] < 0.05


def test_what_needs_an_unknown_rate_or_size_is_null():
    write_openpose("take", waving(seconds=1))
    (bare,) = run_json("measure", "take")
    assert (bare["gesticulation"], bare["posture"], bare["gesticulation_shoulders_per_second"]) == (None, None, None)
    assert bare["posture_shoulders"] is not None
    (told,) = run_json("measure", "take", "--fps", 30, "--size", "640x480")
    assert None not in (told["gesticulation"], told["gesticulation_shoulders_per_second"])
    np.save("unit.npy", waving().points / [640, 480, 640])
    assert posecls.measure("unit.npy", fps=30).to_dict()["posture_shoulders"] is None


def test_side_on_shoulders_are_no_measure():
    result = measured(film(Motion().wait(2), around=90))
    assert result["posture"] < 0 and result["posture_shoulders"] is None
    assert "side-on" in result["notes"][0]


def waist_up(motion):
    poses = film(motion, around=15)
    poses.points[:, 25:] += np.random.default_rng(0).normal(0, 60, (len(poses), 8, 3))
    poses.visibility[:, 23:] = 0.02
    return poses


@pytest.mark.parametrize(
    "path", [*sorted(DATASETS.glob("stances/*")), *sorted(DATASETS.glob("expressive/*"))], ids=lambda path: path.stem
)
def test_each_stance_and_posture_from_the_waist_up(path):
    poses = read_pose_file(path)
    seen = waist_up(Motion(poses.typical_angles(poses.pose_names[0])).wait(4))
    assert measured(seen)["stance" if path.parent.name == "stances" else "expressive_posture"][poses.name] > 0.9
    holds = posecls.classify(seen, samples=path.parent.name).holds
    assert [hold.pose for hold in holds] == [poses.name] * (poses.name != "neutral")


def test_shares_of_time():
    closed = read_pose_file(DATASETS / "stances" / "closed.toml").typical_angles("hold")
    shares = measured(waist_up(Motion().wait(7.4).move(closed, 0.2).wait(2.4)))["stance"]
    assert shares == pytest.approx({"open": 0.75, "closed": 0.25, "arms_raised": 0, "unknown": 0}, abs=0.05)


def test_shoulders_against_their_rest():
    motion = Motion().wait(2).move(STANDING | {"shrug": 22}, 0.2).wait(4).move(STANDING | {"shrug": -20}, 0.2).wait(2)
    write_landmark_csv("a.csv", film(motion, around=10))
    states = posecls.measure("a.csv", neutral=(0, 1.5)).to_dataframe()["shoulders"]
    assert states[[15, 75, 115]].tolist() == ["level", "raised", "dropped"]


def test_a_raised_hands_shape():
    shapes = np.array([["fist", None], [None, "flat"], ["fist", "other"], [None, None]], object)
    raised = np.array([[True, False], [False, True], [False, True], [True, True]])
    assert cues(shapes, raised).tolist() == ["raised_fist", "raised_flat_hand", "none", None]


@pytest.mark.parametrize(("change", "share"), [({"shrug": 20}, 0.65), ({"head": 35}, 0)])
def test_a_shrug_that_lasts_is_raised_and_a_nod_is_not(change, share):
    poses = film(Motion().wait(1).move(STANDING | change, 0.5).wait(2.5), 25, around=5, noise=0.3)
    assert measured(poses)["shoulders"] == pytest.approx({"raised": share, "level": 1 - share, "dropped": 0}, abs=0.1)


def test_what_is_out_of_the_picture_is_null():
    poses = film(Motion().wait(2), around=0)
    poses.points[:, :, 1] += SIZE[1] + 10 - poses.points[:, 11, 1].mean()
    result = measured(poses)
    assert [result[key] for key in ("shoulders", "stance", "left_hand_speed", "gestures")] == [None] * 4


def test_the_papers_readings_come_on_request():
    poses = waist_up(
        Motion(read_pose_file(DATASETS / "expressive" / "hands_on_hips.toml").typical_angles("hold")).wait(2)
    )
    assert "pride" not in str(measured(poses))
    assert measured(poses, readings=True)["paper_readings"]["pride"] == 1


def test_every_input_has_the_same_columns(clip):
    Image.new("RGB", (64, 64)).save("empty.png")
    for name, source in (("a.csv", clip), ("b.csv", "empty.png")):
        run("measure", source, "--hands", "--face", "--summary", name)
    full, empty = pd.read_csv("a.csv"), pd.read_csv("b.csv")
    assert list(full) == list(empty)
    assert full["expressive_posture_arms_overhead"][0] == 0 and np.isnan(empty["expressive_posture_arms_overhead"][0])
    assert full["stance_coverage"][0] > 0.9 and empty["stance_coverage"][0] == 0


def test_a_speaker_who_returns_after_a_cut_keeps_their_number():
    points = film(Motion().wait(1), around=0, noise=0).points[0]
    shots = [((200, 60, 50), 0), ((40, 150, 90), 15), ((200, 60, 50), -40)]
    frames = [
        draw_figure(
            np.full((480, 640, 3), 230 - 70 * (place == 1), np.uint8), points + np.array([shift, 0, 0]), 104, shirt
        )
        for place, (shirt, shift) in enumerate(shots)
        for _ in range(15)
    ]
    (result,) = run_json("measure", encode("tv.mp4", frames), "--person", "all", "--elan", "tv.eaf")
    assert [shot["start"] for shot in result["shots"]] == [0, 1.5, 3]
    assert [one["person"] for one in result["people"]] == [0, 1]
    assert result["coverage"]["stance"] == pytest.approx(0.6, abs=0.1)
    assert result["gesticulation_shoulders_per_second"] < 0.1
    tiers = Eaf("tv.eaf")
    assert tiers.get_annotation_data_for_tier("shots") == [(0, 1500, "1"), (1500, 3000, "2"), (3000, 4500, "3")]
    assert [label for *_, label in tiers.get_annotation_data_for_tier("stance@0")] == ["open", "open"]


def test_a_plot_on_the_page_tells_its_value_and_seeks(clip, browse):
    run("measure", clip, "--report", "a.html")
    page = browse()
    page.goto(Path("a.html").resolve().as_uri())
    page.wait_for_function("() => document.querySelector('video').readyState >= 2")
    chart = page.locator(".chart").first
    chart.locator(".u-over").click()
    told = re.fullmatch(r"(1\.[89]) s: [\d.]+ frame sides(, a peak)?", chart.locator("output").inner_text())
    assert page.evaluate("() => document.querySelector('video').currentTime") == pytest.approx(float(told[1]), abs=0.05)
    assert f"posecls {posecls.__version__}" in page.inner_text("main")
    peak = chart.get_by_role("button").first
    peak.click()
    moment = float(peak.get_attribute("data-moment"))
    assert page.evaluate("() => document.querySelector('video').currentTime") == pytest.approx(moment, abs=0.01)


def test_every_series_on_the_page_has_its_sentence(clip):
    measures = posecls.measure(clip, face=True, hands=True, unchecked=True)
    numbers = [name for name, values in measures.people[0].series.items() if values.dtype != object]
    assert len(numbers) > 20 and all(all(describe_series(name)) for name in [*numbers, "pitch_hz", "intensity_db"])


def test_waist_up_photos_get_the_upper_body_embedding():
    for label in ("standing", "curl_up"):
        Path("data", label).mkdir(parents=True)
        for around in (0, 15, -15):
            Image.fromarray(photo_of(label, around)[60:280]).save(f"data/{label}/{around}.png")
    posecls.bootstrap("data")
    assert load_library("pose_samples").poses[0].embedding is UPPER_BODY


def test_every_output(clip):
    result = run("measure", clip, "--series", "a.csv", "--plot", "a.png", "--report", "a.html", "--summary", "all.csv")
    assert "not a person's feelings" in result.stderr
    series = pd.read_csv("a.csv")
    assert series["frame"].tolist() == list(range(38))
    assert series["gesticulation"].mean() == pytest.approx(pd.read_csv("all.csv")["gesticulation"][0], rel=1e-3)
    assert Image.open("a.png").width > 1000
    assert Path("a.html").read_text("utf-8").count("data:image/png") == 1


def test_no_one_in_view():
    Image.new("RGB", (64, 64)).save("a.png")
    result = run("measure", "a.png", "--face", "--hands", "--json", "--plot", "p.png", "--report", "p.html")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["notes"] == ["No body was found.", "No face was found."]


@pytest.mark.shared
@pytest.mark.parametrize(
    ("name", "published"), [("speech1", (0.00428086, -0.2037267)), ("speech2", (0.01500968, -0.05291393))]
)
def test_the_published_values(name, published):
    (result,) = run_json("measure", SHARED / "speeches" / f"{name}.json")
    assert (result["gesticulation"], result["posture"]) == pytest.approx(published, abs=6e-8)
