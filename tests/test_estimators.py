from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import estimator_checks_generator

from posecls import PoseClassifier, PoseEmbedder, Poses, estimators, load_samples

LIBRARY = load_samples("exercises")
SAMPLES = LIBRARY[np.isin(LIBRARY.labels, ["pushup_up", "squat_down", "tree"])][::4]
TABLE = SAMPLES.points.reshape(len(SAMPLES), 99)


@pytest.mark.parametrize(
    ("estimator", "check"),
    [pair for estimator in (PoseEmbedder(), PoseClassifier()) for pair in estimator_checks_generator(estimator)],
    ids=lambda value: getattr(value, "func", type(value)).__name__,
)
def test_scikit_learn_checks(estimator, check, monkeypatch):
    """The checks bring tables of a few columns, so those are spread over a body to make them poses."""
    features = estimators._features

    def as_poses(table):
        spread = np.random.default_rng(0).normal(size=(table.shape[1], 99))
        return features(TABLE[0] + 0.1 * np.tanh(np.asarray(table, float) / 4) @ spread)

    monkeypatch.setattr(estimators, "_features", as_poses)
    check(estimator)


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


@pytest.mark.parametrize("api", ["solutions", "tasks"])
def test_mediapipe_results(api):
    size = (1280, 720)
    row = SAMPLES.labels.tolist().index("tree")
    shares = (SAMPLES.points[row] * 100 + [600, 400, 0]) / [1280, 720, 1280]
    marks = [SimpleNamespace(x=x, y=y, z=z, visibility=0.9) for x, y, z in shares]
    result = SimpleNamespace(pose_landmarks=SimpleNamespace(landmark=marks) if api == "solutions" else [marks])
    classifier = PoseClassifier().fit(SAMPLES.points, SAMPLES.labels)
    assert classifier.predict(Poses.from_mediapipe(result, size)).tolist() == ["tree"]
    assert classifier.nearest_distance(Poses.from_mediapipe(result, size)) < 0.01
    assert not Poses.from_mediapipe(
        SimpleNamespace(pose_landmarks=None if api == "solutions" else []), size
    ).found.any()
