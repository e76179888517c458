import numpy as np
import pytest

import posecls
from posecls.body_language.action_units import NAMES, USED_POINTS, action_units, head_pose, neutral_of
from posecls.body_language.blinks import blinks
from posecls.body_language.expressions import UNCHECKED_RECIPES, expressions
from posecls.body_language.hand_shape import hand_shape
from posecls.figure.body import rotation
from tests.helpers import SHARED, encode, run, run_json, with_sound

# A schematic face in eye widths, y up: the person's right and left point, or one on the midline.
PAIRS = {
    (33, 263): (0.5, 0, 0),
    (133, 362): (0.18, 0, 0.04),
    (159, 386): (0.34, 0.06, 0.05),
    (145, 374): (0.34, -0.05, 0.05),
}
PAIRS |= {
    (107, 336): (0.12, 0.25, 0.12),
    (70, 300): (0.62, 0.2, -0.05),
    (50, 280): (0.47, -0.38, 0.05),
    (129, 358): (0.2, -0.42, 0.12),
}
PAIRS |= {
    (61, 291): (0.27, -0.76, 0.08),
    (234, 454): (0.8, -0.2, -0.6),
    (127, 356): (0.8, 0, -0.6),
    (21, 251): (0.74, 0.4, -0.3),
}
MIDLINE = {
    10: 0.6,
    151: 0.42,
    168: 0.08,
    6: -0.02,
    197: -0.1,
    195: -0.18,
    2: -0.52,
    0: -0.67,
    13: -0.75,
    14: -0.77,
    17: -0.88,
    152: -1.3,
}


def face(**moves):
    """`p61=(x, y)` moves a point. The result is in pixels, as the mesh is."""
    points = {index: np.array([0, y, 0.15]) for index, y in MIDLINE.items()}
    for (right, left), place in PAIRS.items():
        points[right], points[left] = np.multiply(place, (-1, 1, 1)), np.array(place, float)
    for name, move in moves.items():
        points[int(name[1:])] += (*move, 0)
    return np.array([points[index] for index in USED_POINTS]) * [120, -120, -120]


NEUTRAL = neutral_of(face()[None], all_calm=True)
SMILE = {"p61": (-0.07, 0.07), "p291": (0.07, 0.07), "p50": (0, 0.04), "p280": (0, 0.04)}


def reading(*faces):
    units = action_units(np.array(faces), NEUTRAL)
    return {name for name, values in units.items() if values[0] > 0.3}, expressions(
        units, np.zeros(len(faces)), unchecked=True
    )[0]


@pytest.mark.parametrize(
    ("moves", "units", "name"),
    [
        ({"p107": (0, 0.06), "p336": (0, 0.06)}, {"au1"}, "unclear"),
        ({"p107": (0.03, -0.05), "p336": (-0.03, -0.05)}, {"au4"}, "unclear"),
        (SMILE, {"au6", "au12"}, "happiness"),
        ({"p291": (0.06, 0.06)}, {"au12_left", "au14_left"}, "contempt_unchecked"),
        (
            {"p107": (0.02, 0.06), "p336": (-0.02, 0.06), "p61": (0, -0.05), "p291": (0, -0.05)},
            {"au1", "au4", "au15"},
            "sadness_unchecked",
        ),
    ],
)
def test_known_movements(moves, units, name):
    found, expression = reading(face(**moves))
    assert found >= units and "au26" not in found
    assert expression == name


@pytest.mark.parametrize("axis", range(3))
def test_turning_and_scaling_is_no_expression(axis):
    assert reading(face() @ rotation(axis, np.array([20.0]))[0] * 1.7 + 50) == (set(), "neutral")


def test_a_still_face_is_not_stretched_into_expressions():
    faces = face() + np.random.default_rng(0).normal(0, 0.3, (200, len(USED_POINTS), 3))
    units = action_units(faces, neutral_of(faces, all_calm=False))
    assert set(expressions(units, np.arange(200) / 25)) <= {"neutral", "unclear"}


def test_neutral_is_found_in_a_clip_that_mostly_smiles():
    faces = np.array([face()] * 30 + [face(**SMILE)] * 70)
    names = expressions(action_units(faces, neutral_of(faces, all_calm=False)), np.arange(100) / 25)
    assert names.tolist() == ["neutral"] * 30 + ["happiness"] * 70


@pytest.mark.parametrize(("name", "recipe"), UNCHECKED_RECIPES.items())
def test_an_unchecked_expression_is_named_only_on_request(name, recipe):
    units = {unit: np.array([0.8 * (unit in [f"au{number}" for number in recipe])]) for unit in NAMES}
    assert expressions(units, np.zeros(1))[0] == "unclear"
    assert expressions(units, np.zeros(1), unchecked=True)[0] == f"{name}_unchecked"


def test_a_wide_mouth_under_a_frown_is_no_smile():
    assert reading(face(**SMILE, p107=(0.03, -0.05), p336=(-0.03, -0.05)))[1] != "happiness"


@pytest.mark.parametrize(("axis", "name"), [(0, "head_pitch"), (1, "head_yaw"), (2, "head_roll")])
def test_head_pose(axis, name):
    angles = head_pose((face() @ rotation(axis, np.array([20.0]))[0])[None])
    assert {key: abs(value[0]) for key, value in angles.items()} == pytest.approx(
        dict.fromkeys(angles, 0) | {name: 20}, abs=1
    )


def test_a_blink_is_quick():
    opening = np.full(150, 0.1)
    opening[20:24], opening[60:110], opening[130:] = (0.06, 0.02, 0.03, 0.08), 0.03, np.nan
    assert np.flatnonzero(blinks(opening, np.arange(150) / 25) == 1).tolist() == [21]


def test_a_stereo_sound_file_with_a_hum_in_its_pauses():
    parselmouth = pytest.importorskip("parselmouth")
    time = np.arange(65 * 16_000) / 16_000
    speaking = (time < 2) | ((time > 62) & (time < 63)) | (time > 63.5)
    samples = np.where(speaking, 0.3 * np.sin(2 * np.pi * 120 * time), 0.002 * np.sin(2 * np.pi * 250 * time))
    sound = parselmouth.Sound(np.array([samples, samples]), 16_000)
    sound.save("a.wav", "WAV")
    (result,) = run_json("measure", ".", "--voice")
    assert (result["pitch_hz"], result["intensity_db"]) == pytest.approx((120, sound.get_intensity()), abs=0.1)
    assert (result["pauses"], result["pause_seconds"]) == (2, pytest.approx(60.5, abs=0.05))


@pytest.mark.parametrize(("curled", "shape"), [([], "flat"), ([1, 2, 3, 4], "fist"), ([2, 3, 4], "other")])
def test_hand_shapes(curled, shape):
    hand = np.zeros((21, 3))
    for finger in range(5):
        hand[1 + 4 * finger : 5 + 4 * finger, 0] = finger - 2
        hand[1 + 4 * finger : 5 + 4 * finger, 1] = [9, 12, 10, 7] if finger in curled else [9, 13, 15, 17]
    assert hand_shape(hand) == shape


def test_tones_of_known_pitch_and_loudness():
    pytest.importorskip("parselmouth")
    time = np.arange(16_000) / 16_000
    tones = [level * np.sin(2 * np.pi * pitch * time) for pitch, level in [(110, 0.4), (220, 0.04), (440, 0.4), (0, 0)]]
    path = encode("a.mkv", prepare=with_sound(np.concatenate(tones), codec="pcm_s16le"))
    table = posecls.measure(path, voice=True).to_dataframe().iloc[5::10]
    assert table["pitch_hz"].tolist() == pytest.approx([110, 220, 440, np.nan], rel=0.005, nan_ok=True)
    assert table["intensity_db"].iloc[0] - table["intensity_db"].iloc[1] == pytest.approx(20, abs=0.2)


def test_a_silent_video_says_so(clip):
    pytest.importorskip("parselmouth")
    assert "There is no sound" in run("measure", clip, "--voice").stdout


@pytest.mark.shared
def test_a_real_smile_needs_a_neutral_photo():
    smile, neutral = (SHARED / "faces" / folder / "001.jpg" for folder in ("happiness", "neutral"))
    assert "--neutral" in posecls.measure(smile, face=True).notes[-1]
    assert posecls.measure(smile, face=True, neutral=neutral).to_dict()["expression"]["happiness"] == 1
