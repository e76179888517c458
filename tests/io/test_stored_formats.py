"""Files in each released format, written out here so that a change of the code cannot change them."""

import json
from pathlib import Path

import pytest

from posecls import InputError
from posecls.training.manifest import Manifest
from posecls.workflows.gestures import load_gestures

BOOTSTRAP_1 = {
    "version": 1,
    "estimator": "an earlier one",
    "source": "../data",
    "findings": {"ab12": [1.5] * 132, "cd34": None},
    "decisions": {"tree/ab12": "keep"},
    "rows": {"tree.csv": ["0123456789abcdef"]},
    "files": {"review/tree.jpg": ["ef56"]},
}
GESTURES_1 = {"format": "posecls gestures", "version": 1, "reach": 2.5, "stretched": False}
GESTURES_1 |= {"labels": ["left", "right"], "paths": [[[0.5, 1, -0.5, 1]] * 24] * 2}


def test_bootstrap_version_1():
    Path(".bootstrap.json").write_text(json.dumps(BOOTSTRAP_1))
    manifest = Manifest.load(Path())
    assert all(getattr(manifest, key) == BOOTSTRAP_1[key] for key in ("source", "decisions", "rows", "files"))


def test_a_manifest_cannot_claim_files_elsewhere():
    Path(".bootstrap.json").write_text(json.dumps(BOOTSTRAP_1 | {"files": {"../thesis.tex": ["ef56"]}}))
    with pytest.raises(InputError, match="outside"):
        Manifest.load(Path())


def test_gestures_version_1():
    Path("gestures.json").write_text(json.dumps(GESTURES_1))
    known = load_gestures(Path("gestures.json"))
    assert (known.labels.tolist(), known.paths.tolist()) == (["left", "right"], GESTURES_1["paths"])


def test_a_newer_version_is_refused():
    Path("gestures.json").write_text(json.dumps(GESTURES_1 | {"version": 2}))
    with pytest.raises(InputError, match="newer"):
        load_gestures(Path("gestures.json"))
