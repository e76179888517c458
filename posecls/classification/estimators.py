"""scikit-learn estimators over the same embedding and k-NN that `count` uses."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_consistent_length, check_is_fitted, column_or_1d

from posecls.classification.cleaning import distrust_outside
from posecls.classification.embedding import WHOLE_BODY, Features
from posecls.classification.neighbours import VOTERS, Neighbours
from posecls.core.poses import Array, Poses
from posecls.core.results import UNKNOWN
from posecls.core.skeleton import IN_VIEW, JOINTS

_LANDMARK_COLUMNS = (2 * len(JOINTS), 3 * len(JOINTS), 4 * len(JOINTS))
_EMBEDDED_COLUMNS = 3 * len(WHOLE_BODY.names)


def _table(X: Poses | ArrayLike) -> Array:
    values = distrust_outside(X).joint_values() if isinstance(X, Poses) else X
    table = check_array(values, dtype=np.float32, ensure_all_finite="allow-nan", allow_nd=True)
    if table.ndim == 3 and table.shape[1] == len(JOINTS):
        table = table.reshape(len(table), -1)
    if table.ndim != 2 or table.shape[1] not in (*_LANDMARK_COLUMNS, _EMBEDDED_COLUMNS):
        raise ValueError(
            f"X has {np.prod(table.shape[1:])} feature(s), but a pose is 33 joints of 2, 3 or 4 numbers, "
            f"or the {_EMBEDDED_COLUMNS} that PoseEmbedder gives"
        )
    return np.asarray(table)


def _features(table: Array) -> Features:
    if table.shape[1] == _EMBEDDED_COLUMNS:
        vectors = table.reshape(len(table), -1, 3)
        return Features(np.nan_to_num(vectors), np.isfinite(vectors).astype(np.float32))
    poses = Poses.from_array(table.reshape(len(table), len(JOINTS), -1))
    return WHOLE_BODY(poses.points, poses.visibility)


def _found(features: Features) -> Array:
    return np.asarray(features.vectors.any(axis=(1, 2)))


class _TakesPoses(BaseEstimator):
    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.three_d_array = True
        return tags


class PoseEmbedder(TransformerMixin, _TakesPoses):
    """Turns landmarks into 69 features that ignore the body's place and size.

    X is `Poses`, or landmarks in pixels: (n, 33, 3), (n, 33, 2), (n, 33, 4) with visibility, or those flattened.
    NaN marks what is not known.
    """

    def fit(self, X: Poses | ArrayLike, y: object = None) -> Self:
        """Check `X`. Nothing is learnt, and `y` is ignored."""
        self.n_features_in_ = _table(X).shape[1]
        return self

    def transform(self, X: Poses | ArrayLike) -> Array:
        """(n, 69) for the poses in `X`. A feature is NaN where a joint of it is unknown or out of sight."""
        check_is_fitted(self)
        features = _features(_table(X))
        seen = features.trust >= IN_VIEW * features.trust.max(axis=(1, 2), keepdims=True)
        return np.where(seen & (features.trust > 0), features.vectors, np.nan).reshape(len(seen), -1).astype(float)

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """(69,) names such as `left_hip_to_left_knee_y`. `input_features` is ignored."""
        check_is_fitted(self)
        return np.array([f"{name}_{axis}" for name in WHOLE_BODY.names for axis in "xyz"], object)


class PoseClassifier(ClassifierMixin, _TakesPoses):
    """Mirror-aware two-stage k-NN, in which `n_neighbors` samples vote.

    X is whatever `PoseEmbedder` takes, or what it gives. Joints count by their visibility, where X has it.
    """

    def __init__(self, n_neighbors: int = VOTERS) -> None:
        self.n_neighbors = n_neighbors

    def fit(self, X: Poses | ArrayLike, y: ArrayLike) -> Self:
        """Keep the poses in `X` as samples of the (n,) classes in `y`. Rows with no pose are left out."""
        if not isinstance(self.n_neighbors, int | np.integer) or self.n_neighbors < 1:
            raise ValueError(f"n_neighbors must be a whole number from 1, not {self.n_neighbors!r}")
        table, labels = _table(X), column_or_1d(y, warn=True)
        check_consistent_length(table, labels)
        check_classification_targets(labels)
        features = _features(table)
        found = _found(features)
        if not found.any():
            raise ValueError("no row of X holds a pose")
        self.n_features_in_ = table.shape[1]
        self.classes_, numbers = np.unique(labels[found], return_inverse=True)
        self.neighbours_ = Neighbours(features.take(found), numbers)
        return self

    def predict_proba(self, X: Poses | ArrayLike) -> Array:
        """(n, classes): each class's share of the vote, nearer voters having more say. NaN where `X` has no pose."""
        votes = self._vote(X)[0].astype(float)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Poses | ArrayLike) -> Array:
        """(n,) classes, and "unknown" where `X` has no pose."""
        shares = self.predict_proba(X)
        labels, missing = self.classes_[shares.argmax(axis=1)], np.isnan(shares[:, 0])
        return np.where(missing, UNKNOWN, labels.astype(object)) if missing.any() else labels

    def nearest_distance(self, X: Poses | ArrayLike) -> Array:
        """(n,) from each pose in `X` to the nearest sample. Above about 0.5, a pose is like none of them."""
        return self._vote(X)[1]

    def distance_to(self, X: Poses | ArrayLike, label: object) -> Array:
        """(n,) from each pose in `X` to the nearest samples of the class `label`; NaN where there is no pose."""
        check_is_fitted(self)
        if label not in self.classes_.tolist():
            raise ValueError(f"{label!r} is not one of classes_")
        features = _features(_table(X))
        distances = self.neighbours_.read(features).distances[:, self.classes_.tolist().index(label)]
        return np.where(_found(features), distances, np.nan)

    def _vote(self, X: Poses | ArrayLike) -> tuple[Array, Array]:
        check_is_fitted(self)
        features = _features(_table(X))
        votes, nearest = self.neighbours_.vote(features, self.n_neighbors)
        votes[~_found(features)] = nearest[~_found(features)] = np.nan
        return votes, nearest
