"""Whatever is done to a good file, reading it gives a result or an InputError that names it."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import posecls
from posecls.io.landmark_csv import write_landmark_csv
from posecls.io.sample_csv import write_sample_csv
from tests.io.test_landmarks import POSES, write_movenet, write_openpose
from tests.io.test_samples import FEW, POSE_FILE

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 120))
SHORT = POSES[::8]
TOKENS = [b",", b";", b"\n", b'"', b"nan", b"inf", b"-", b"1e308", b"9" * 30, b"[", b"]", b"null", b"\xff", b"0", b""]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 40), st.sampled_from(TOKENS) | st.binary(max_size=4)), max_size=5
)
json_values = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["people", "pose_keypoints_2d"]), inner)
    ),
)


def count(name):
    return posecls.classify(name, fps=2, samples="exercises")


def survives(read, name):
    try:
        result = read(name)
    except posecls.InputError as error:
        assert name in str(error)
    else:
        assert len(result) if isinstance(result, posecls.Samples) else json.dumps(result.to_dict(), allow_nan=False)


@pytest.mark.parametrize(
    ("name", "write", "read"),
    [
        ("samples.csv", lambda name: write_sample_csv(name, FEW), posecls.load_samples),
        ("reach.toml", lambda name: Path(name).write_text(POSE_FILE), posecls.load_samples),
        ("poses.csv", lambda name: write_landmark_csv(name, SHORT), count),
        ("poses.json", lambda name: write_movenet(name, SHORT), count),
        ("poses.npy", lambda name: np.save(name, SHORT.points), count),
        ("take", lambda name: write_openpose(name, SHORT), count),
    ],
)
def test_damaged_files(name, write, read):
    write(name)
    path = min(Path(name).iterdir()) if Path(name).is_dir() else Path(name)
    good = path.read_bytes()

    @given(edits)
    @settings(max_examples=EXAMPLES)
    def damaged(changes):
        content = bytearray(good)
        for place, length, token in changes:
            first = int(place**2 * len(content))  # headers are short, and deserve their share
            content[first : first + length] = token
        path.write_bytes(content)
        survives(read, name)

    damaged()


@given(json_values)
def test_any_json(value):
    Path("take").mkdir(exist_ok=True)
    for path in ("a.json", "take/a_0_keypoints.json"):
        Path(path).write_text(json.dumps(value))
    survives(count, "a.json")
    survives(count, "take")
