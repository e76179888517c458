from copy import deepcopy
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks as checks

from posecls import PoseClassifier, PoseEmbedder, Poses, load_samples
from tests.helpers import film, reps

LIBRARY = load_samples("exercises")
SAMPLES = LIBRARY[np.isin(LIBRARY.labels, ["pushup_up", "squat_down", "tree"])][::4]
TABLE = SAMPLES.points.reshape(len(SAMPLES), 99)


@pytest.mark.parametrize("estimator", [PoseEmbedder(), PoseClassifier()])
@pytest.mark.parametrize(
    "check",
    [
        checks.check_estimator_cloneable,
        checks.check_estimator_repr,
        checks.check_estimators_unfitted,
        checks.check_no_attributes_set_in_init,
        checks.check_parameters_default_constructible,
        checks.check_get_params_invariance,
        checks.check_set_params,
        checks.check_valid_tag_types,
        checks.check_mixin_order,
    ],
)
def test_scikit_learns_checks_that_need_no_poses(estimator, check):
    check(type(estimator).__name__, estimator)


@pytest.mark.parametrize(("estimator", "method"), [(PoseEmbedder(), "transform"), (PoseClassifier(), "predict_proba")])
def test_scikit_learns_other_promises_on_real_features(estimator, method):
    """Its own checks of these bring tables of a few columns, which are no poses."""
    table = TABLE + np.random.default_rng(0).normal(0, 0.1, TABLE.shape)
    table.flags.writeable = False
    fitted = clone(estimator).fit(TABLE, SAMPLES.labels)
    answer = getattr(fitted, method)
    expected = answer(table)
    order = np.random.default_rng(0).permutation(len(table))[:20]
    np.testing.assert_allclose(answer(table[order]), expected[order], atol=1e-4)
    for alike in (table.tolist(), pd.DataFrame(table), np.asfortranarray(table), list(table.reshape(-1, 33, 3))):
        np.testing.assert_allclose(answer(alike), expected, atol=1e-4)
    np.testing.assert_allclose(getattr(deepcopy(fitted).fit(TABLE, SAMPLES.labels), method)(table), expected)
    assert (fitted.n_features_in_, fitted.get_params()) == (99, estimator.get_params())
    for bad in (table[:0], table[0], table + np.inf):
        with pytest.raises(ValueError):
            answer(bad)


def test_hidden_joints_count_for_little():
    known = LIBRARY[np.isin(LIBRARY.labels, ["curl_up", "curl_down", "shoulder_press_up", "pushup_up", "situp_up"])]
    model, poses = PoseClassifier().fit(known.points, known.labels), film(reps("curl", 1))
    right = model.predict(poses)
    poses.points[:, 25:] = poses.points[:, :8]
    misled = model.predict(poses)
    poses.visibility[:, 25:] = 0.02
    assert (model.predict(poses) == right).mean() > 0.85 > (misled == right).mean()


def test_two_dimensions_and_missing_poses():
    flat = SAMPLES.points.copy()
    flat[:, :, 2] = flat[0] = np.nan
    for model in (PoseClassifier(), make_pipeline(PoseEmbedder(), PoseClassifier())):
        assert model.fit(TABLE, SAMPLES.labels).predict(flat).tolist() == ["unknown", *SAMPLES.labels[1:]]


def test_grid_search_over_a_pipeline():
    search = GridSearchCV(
        make_pipeline(PoseEmbedder(), PoseClassifier()),
        {"poseclassifier__n_neighbors": [1, 10]},
        cv=StratifiedKFold(3, shuffle=True, random_state=0),
    )
    assert search.fit(TABLE, SAMPLES.labels).best_score_ > 0.95


def test_another_width_is_refused():
    with pytest.raises(ValueError, match="51 feature"):
        PoseClassifier().fit(TABLE[:, :51], SAMPLES.labels)


@pytest.mark.parametrize("api", ["solutions", "tasks", "holistic"])
def test_mediapipe_results(api):
    size = (1280, 720)
    row = SAMPLES.labels.tolist().index("tree")
    shares = (SAMPLES.points[row] * 100 + [600, 400, 0]) / [1280, 720, 1280]
    marks = [SimpleNamespace(x=x, y=y, z=z, visibility=0.9) for x, y, z in shares]
    result = SimpleNamespace(
        pose_landmarks={"solutions": SimpleNamespace(landmark=marks), "tasks": [marks], "holistic": marks}[api]
    )
    classifier = PoseClassifier().fit(SAMPLES.points, SAMPLES.labels)
    assert classifier.predict(Poses.from_mediapipe(result, size)).tolist() == ["tree"]
    assert classifier.nearest_distance(Poses.from_mediapipe(result, size)) < 0.01
    assert not Poses.from_mediapipe(
        SimpleNamespace(pose_landmarks=None if api == "solutions" else []), size
    ).found.any()
