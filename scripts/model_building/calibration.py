"""Watching a network's values on made-up pictures, so that the build needs no photos."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from ai_edge_litert.interpreter import Interpreter, OpResolverType

PICTURES = 32  # more do not bring the landmarks nearer to the float network's


class Values(NamedTuple):
    """For each channel of a tensor."""

    lowest: np.ndarray
    highest: np.ndarray
    mean: np.ndarray


def fallen_leaves(rng: np.random.Generator, side: int) -> np.ndarray:
    """RGB from 0 to 1. Heaps of shapes, few large and many small, have the edges and flat parts of a photo."""
    pixels = np.full((side, side, 3), rng.random(3), np.float32)
    places = np.mgrid[:side, :side].astype(np.float32)
    saturation, darkest, lightest, smallest = rng.uniform((0, 0, 0.6, 0.03), (0.18, 0.3, 1.1, 0.23))
    for radius in side / np.sqrt(np.sort(rng.uniform(1, smallest**-2, rng.integers(10, 120)))):
        turn, stretch, blur, shading = rng.uniform((0, 0.3, 1, -0.08), (np.pi, 3, 3, 0.08))
        axes = np.float32([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        along, across = np.tensordot(axes, places - side * rng.random((2, 1, 1), np.float32), 1)
        reach = rng.choice([np.maximum, np.hypot])(abs(along) / stretch, abs(across) * stretch)
        cover = np.clip(0.5 + (radius - reach) / blur, 0, 1)
        inside = cover > 0
        colour = rng.uniform(darkest, lightest) + rng.normal(0, saturation, 3) + along[inside, None] * shading / radius
        pixels[inside] += cover[inside, None] * (colour - pixels[inside])
    return np.clip(pixels + rng.normal(0, rng.uniform(0, 0.015), (side, side, 1)), 0, 1).astype(np.float32)


class Calibration:
    def __init__(self, content: bytes, darkest: float, tensors: Sequence[int]) -> None:
        """`darkest` is the input that stands for black; 1 is white."""
        self._interpreter = interpreter = Interpreter(
            model_content=content,
            experimental_preserve_all_tensors=True,
            experimental_op_resolver_type=OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES,
        )
        interpreter.allocate_tensors()
        entry = interpreter.get_input_details()[0]
        rng = np.random.default_rng(0)
        seen: dict[int, list[Values]] = {tensor: [] for tensor in tensors}
        for _ in range(PICTURES):
            interpreter.set_tensor(
                entry["index"], darkest + (1 - darkest) * fallen_leaves(rng, entry["shape"][1])[None]
            )
            interpreter.invoke()
            for tensor, values in seen.items():
                image = interpreter.get_tensor(tensor)[0]
                values.append(Values(*(summary(summary(image, 0), 0) for summary in (np.min, np.max, np.mean))))
        self.values = {}
        for tensor, values in seen.items():
            lowest, highest, mean = np.array(values, float).transpose(1, 0, 2)
            self.values[tensor] = Values(lowest.min(axis=0), highest.max(axis=0), mean.mean(axis=0))

    def weights(self, tensor: int) -> np.ndarray:
        """As the network computes with them; the file holds them as halves, some sparse."""
        return self._interpreter.get_tensor(tensor).astype(float)
