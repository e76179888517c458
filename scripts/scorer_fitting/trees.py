"""Fitting boosted trees, and storing them as the scorer reads them."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from posecls.counting.scorer import Evidence, Trees

# Evidence that can only speak for, and only against. Saying so keeps the trees from learning a source's quirks.
FOR = [
    "clarity",
    "share_of_clarity",
    "rhythm_once",
    "rhythm_twice",
    "rhythm_long",
    "votes",
    "weight",
    "signal",
    "size",
    "largest_joint",
    "seen_share",
    "legs_seen",
    "rise",
    "chance",
    "less_alike_beside",
    "more_alike_beside",
    "less_in_time_beside",
    "more_in_time_beside",
    "likest",
    "fellows",
    "alike_share",
    "lead",
    "repeats_beside",
    "explained",
    "set_explained",
    "count",
    "score",
    "link",
    "margin",
    "pooled_margin",
    "agreement",
    "elsewhere",
    "like_others",
]
AGAINST = [
    "ends_elsewhere",
    "walked",
    "zoomed",
    "detour",
    "wavering",
    "jump",
    "jitter",
    "cost",
    "set_cost",
    "backwards",
    "set_backwards",
    "off_the_set",
    "cost_over_rival",
    "rivals_within",
    "rival_around",
    "rival_larger",
    "least_detour_beside",
    "most_detour_beside",
    "everyday",
    "set_everyday",
    "pose_misfit",
    "oddness",
    "smaller",
]


class Table(NamedTuple):
    evidence: Evidence
    targets: np.ndarray
    weights: np.ndarray
    fold: int


def fit(tables: list[Table], names: list[str], trees: int, depth: int, rate: float) -> dict[str, Any]:
    values = np.column_stack([np.concatenate([table.evidence[name] for table in tables]) for name in names])
    targets, weights = (np.concatenate([table[column] for table in tables]) for column in (1, 2))
    model = HistGradientBoostingClassifier(
        max_iter=trees,
        max_depth=depth,
        learning_rate=rate,
        min_samples_leaf=30,
        l2_regularization=5,
        max_features=0.35,
        max_bins=63,
        early_stopping=False,
        monotonic_cst=[(name in FOR) - (name in AGAINST) for name in names],
        random_state=0,
    ).fit(values[weights > 0], targets[weights > 0], weights[weights > 0])
    # scikit-learn has no public view of these trees, so the copy is checked against the model.
    columns, limits, leaves = zip(*(_as_heap(tree.nodes, depth) for (tree,) in model._predictors), strict=True)
    stored = {
        "evidence": names,
        "bias": round(model._baseline_prediction.item(), 4),
        "columns": columns,
        "limits": limits,
        "leaves": leaves,
    }
    copied = Trees(stored).log_odds(dict(zip(names, values[:2000].T, strict=True)))
    assert np.median(np.abs(copied - model.decision_function(values[:2000]))) < 0.01
    return stored


def _as_heap(nodes: np.ndarray, depth: int) -> tuple[list[int], list[float], list[float]]:
    """A leaf above the last level stands for both of its children."""
    level, columns, limits = [nodes[0]], [], []
    for _ in range(depth):
        columns += [int(node["feature_idx"]) for node in level]
        limits += [float(f"{node['num_threshold']:.5g}") for node in level]
        level = [node if node["is_leaf"] else nodes[node[child]] for node in level for child in ("left", "right")]
    return columns, limits, [round(float(node["value"]), 4) for node in level]


def out_of_fold(tables: list[Table], names: list[str], *shape: Any) -> list[np.ndarray]:
    """Each table's log-odds, by trees that were fitted without its fold."""
    folds = {table.fold for table in tables}
    trees = {fold: Trees(fit([table for table in tables if table.fold != fold], names, *shape)) for fold in folds}
    return [trees[table.fold].log_odds(table.evidence) for table in tables]
