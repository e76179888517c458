"""The two small networks that `scripts/fit_models.py` fits, and running their layers."""

from functools import cache
from pathlib import Path

import numpy as np

from posecls.core.poses import Array

WEIGHTS_FILE = Path(__file__).with_name("fitted.npz")

Weights = dict[str, Array]


@cache
def fitted_weights() -> Weights:
    return read_weights(WEIGHTS_FILE)


def read_weights(path: Path) -> Weights:
    with np.load(path, allow_pickle=False) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def run_layers(weights: Weights, network: str, values: Array) -> Array:
    """Apply the dense layers `<network>.0`, `<network>.1` and so on to the last axis, with ReLU between them."""
    layer = 0
    while f"{network}.{layer}.weight" in weights:
        values = values.clip(min=0) if layer else values
        values = values @ weights[f"{network}.{layer}.weight"].T + weights[f"{network}.{layer}.bias"]
        layer += 1
    return values
