"""The 8-bit networks against the float ones that they are made from."""

import importlib
import os
from pathlib import Path

import numpy as np
import pytest

from posecls.core.skeleton import HIPS, LIMB_JOINTS, SHOULDERS
from posecls.estimation import detector, landmarks, network
from posecls.estimation.search import whole
from posecls.media.picture import RgbPicture
from tests.helpers import photo_of

POSES = ["standing", "squat_down", "pushup_up", "tree", "warrior2", "downward_dog"]


@pytest.fixture(scope="module")
def float_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("float")
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parents[2] / "scripts")
        models = importlib.import_module("model_building.models")
    source = os.environ.get(models.OFFLINE_FOLDER_VARIABLE)
    if not source:
        try:
            models.download_wheel(folder)
        except RuntimeError as error:
            pytest.skip(str(error))
    for model in models.MODELS[:2]:
        content = models.prepare(models.read_model(Path(source or folder), model), model._replace(trunk_end=None))
        (folder / Path(model.path).name).write_bytes(content)
    return folder


def test_bodies_and_joints_are_where_the_float_networks_put_them(float_models, monkeypatch):
    pictures = [RgbPicture(photo_of(name, 40)) for name in POSES]

    def regions():
        return [detector.detect(picture, whole(picture.size), 0.2)[0].region for picture in pictures]

    def joints():
        return np.array([landmarks.find_landmarks(*pair).points[:, :2] for pair in zip(pictures, ours, strict=True)])

    ours = regions()
    our_joints = joints()
    monkeypatch.setattr(network, "MODEL_FOLDER", float_models)
    monkeypatch.setattr(detector._BODIES, "_network", network.Network("pose_detection"))
    monkeypatch.setattr(landmarks, "_NETWORK", network.Network("pose_landmark_full"))
    assert np.median([one.offset(other) for one, other in zip(ours, regions(), strict=True)]) < 0.03
    theirs = joints()
    torso = np.linalg.norm(theirs[:, SHOULDERS].mean(axis=1) - theirs[:, HIPS].mean(axis=1), axis=1)
    apart = np.linalg.norm(our_joints - theirs, axis=2)[:, LIMB_JOINTS] / torso[:, None]
    assert 0 < np.median(apart) < 0.025 and np.percentile(apart, 90) < 0.15  # hidden limbs are guessed
