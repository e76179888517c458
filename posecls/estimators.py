"""scikit-learn estimators over the same embedding and k-NN that `classify` uses."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from posecls.poses import Array, Poses
from posecls.recognition.embedding import WHOLE_BODY, Features
from posecls.recognition.neighbours import VOTERS, Neighbours
from posecls.skeleton import JOINTS

_LANDMARK_COLUMNS = (3 * len(JOINTS), 4 * len(JOINTS))
_EMBEDDED_COLUMNS = 3 * len(WHOLE_BODY.names)


def _as_table(X: Any) -> Any:
    """Poses and (n, 33, k) arrays as the rows that scikit-learn expects."""
    if isinstance(X, Poses):
        X = X.points
    return np.reshape(X, (len(X), -1)) if getattr(X, "ndim", 0) == 3 and X.shape[1] == len(JOINTS) else X


def _features(table: Array) -> Features:
    if table.shape[1] in _LANDMARK_COLUMNS:
        poses = Poses.from_array(table)
        return WHOLE_BODY(poses.points, poses.visibility)
    if table.shape[1] == _EMBEDDED_COLUMNS:
        vectors = table.reshape(len(table), -1, 3).astype(np.float32)
        return Features(vectors, np.ones_like(vectors))
    raise ValueError(
        f"X has {table.shape[1]} feature(s), but a pose is {' or '.join(map(str, _LANDMARK_COLUMNS))} landmark "
        f"numbers, or the {_EMBEDDED_COLUMNS} that PoseEmbedder gives"
    )


class PoseEmbedder(TransformerMixin, BaseEstimator):
    """Landmarks in pixels, (n, 99) or (n, 33, 3), to (n, 69) features that ignore place and size."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        _features(validate_data(self, _as_table(X)))
        return self

    def transform(self, X: ArrayLike) -> Array:
        check_is_fitted(self)
        table = validate_data(self, _as_table(X), reset=False)
        return _features(table).vectors.reshape(len(table), -1).astype(float)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array([f"{name}_{axis}" for name in WHOLE_BODY.names for axis in "xyz"], object)


class PoseClassifier(ClassifierMixin, BaseEstimator):
    """Mirror-aware two-stage k-NN. X is landmarks in pixels, or what `PoseEmbedder` makes of them."""

    def __init__(self, n_neighbors: int = VOTERS) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        if not isinstance(self.n_neighbors, int | np.integer) or self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be a whole number from 1, not {self.n_neighbors!r}")
        table, labels = validate_data(self, _as_table(X), y)
        check_classification_targets(labels)
        self.classes_, numbers = np.unique(labels, return_inverse=True)
        self.neighbours_ = Neighbours(_features(table), numbers)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """(n, classes): each class's share of the vote, nearer voters having more say."""
        votes = self._vote(X)[0].astype(float)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def nearest_distance(self, X: ArrayLike) -> Array:
        """(n,) to the nearest sample. Above about 0.5, a pose is like none of them."""
        return self._vote(X)[1]

    def _vote(self, X: ArrayLike) -> tuple[Array, Array]:
        check_is_fitted(self)
        return self.neighbours_.vote(_features(validate_data(self, _as_table(X), reset=False)), self.n_neighbors)
