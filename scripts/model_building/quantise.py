"""Turning a network's trunk from floats to bytes, which halves its time.

LiteRT gives all the channels of a tensor one step, which is too coarse for the narrow ones. So each channel is
stored stretched to fill the bytes, and the weights before and after it make up for that.
"""

from typing import NamedTuple

import numpy as np
from ai_edge_litert.schema_py_generated import ActivationFunctionType

from model_building.calibration import Calibration
from model_building.graph import Graph, Kind, Operator

CAP = 6.0  # of ReLU6
HEADROOM = 1.2  # over the widest value seen: clipping costs far more than coarser steps do
TRUST = 0.75  # the power of a channel's narrowness by which it is stretched, as photos may use it more than leaves
MAX_BIAS = 2**29  # steps; leaves room for the products in a 32-bit sum
CONVOLUTIONS = {Kind.CONV_2D: 0, Kind.DEPTHWISE_CONV_2D: 3}  # the weights' axis of output channels


class Stored(NamedTuple):
    """A channel's true value is its `share` × `step` × (byte − `zero`)."""

    tensor: int
    step: float
    zero: int
    share: np.ndarray


def take_bytes(graph: Graph, darkest: float) -> Stored:
    """Make the input a picture's bytes less 128. `darkest` is the float that stood for black; 1 is white."""
    step, zero = (1 - darkest) / 255, 0 if darkest else -128
    floats, graph.input = graph.input, graph.add_tensor(graph.shape(graph.input), "int8", step, zero)
    graph.operators.insert(0, graph.to_floats(graph.input, floats))
    return Stored(graph.input, step, zero, np.ones(3))


def quantise(graph: Graph, darkest: float, trunk_end: int) -> None:
    """Make the input bytes, and all that leads to `trunk_end`. The heads stay floats: they are small, and delicate."""
    trunk = [step for step in graph.leading_to([trunk_end]) if graph.kind(step) in (*CONVOLUTIONS, Kind.ADD, Kind.PAD)]
    picture = graph.input
    calibration = Calibration(graph.pack(), darkest, [picture, *(operator.outputs[0] for operator in trunk)])
    limits = _limits(graph, trunk, calibration, darkest)
    shares = _shares(graph, trunk, limits)
    stored = {picture: take_bytes(graph, darkest)}
    operators = []
    for operator in graph.leading_to(graph.outputs):
        operators.append(operator)
        source, target = operator.inputs[0], operator.outputs[0]
        if operator in trunk:
            if graph.kind(operator) == Kind.PAD:
                _, step, zero, share = stored[source]
            else:
                share = shares[target]
                lowest, highest = (limits[target] / share).min(), (limits[target] / share).max()
                step = (highest - lowest) / 255
                zero = round(-128 - lowest / step)
            stored[target] = Stored(graph.add_tensor(graph.shape(target), "int8", step, zero), step, zero, share)
            if graph.kind(operator) in CONVOLUTIONS:
                operator.inputs = [source, *_rounded_weights(graph, operator, calibration, stored[source], share)]
            operator.inputs = [stored[tensor].tensor if tensor in stored else tensor for tensor in operator.inputs]
            operator.outputs = [stored[target].tensor]
            operators.append(graph.to_floats(stored[target].tensor, target))  # packing drops it if no head reads it
        elif graph.kind(operator) in CONVOLUTIONS:
            weights, bias = map(calibration.weights, operator.inputs[1:])
            weights *= stored[source].share if source in stored else 1
            # Whole floats, since LiteRT is slower on the halves that the file had.
            operator.inputs = [source, *(graph.add_constant(values.astype(np.float32)) for values in (weights, bias))]
        elif source in stored and (stored[source].share != 1).any():
            raise ValueError(f"tensor {source} is stretched, and only a convolution can make up for that")
    graph.operators = operators


def _is_capped(operator: Operator) -> bool:
    return getattr(operator.builtinOptions, "fusedActivationFunction", None) == ActivationFunctionType.RELU6


def _limits(graph: Graph, trunk: list[Operator], calibration: Calibration, darkest: float) -> dict[int, np.ndarray]:
    """The lowest and highest value that each channel of each tensor must hold: (2, channels)."""
    first = next(operator for operator in trunk if graph.kind(operator) in CONVOLUTIONS)
    limits = {}
    for operator in trunk:
        lowest, highest, _ = calibration.values[operator.outputs[0]]
        limit = HEADROOM * np.array([np.minimum(lowest, 0), np.maximum(highest, 0)])
        if _is_capped(operator):
            limit[1] = CAP
        if operator is first:
            # Some of its channels are hundreds of times fainter than others. No picture can take them above this.
            weights, bias = map(calibration.weights, operator.inputs[1:])
            limit[1] = np.clip(np.maximum(weights, darkest * weights).sum(axis=(1, 2, 3)) + bias, 1e-3, CAP)
        limits[operator.outputs[0]] = limit
    return limits


def _shares(graph: Graph, trunk: list[Operator], limits: dict[int, np.ndarray]) -> dict[int, np.ndarray]:
    """Each channel's width, as a share of the widest. Tensors that are added together must have the same."""
    groups = {tensor: [tensor] for tensor in limits}
    for operator in trunk:
        if graph.kind(operator) == Kind.ADD:
            joined = [member for tensor in (*operator.inputs, *operator.outputs) for member in groups[tensor]]
            groups.update(dict.fromkeys(joined, joined))
    shares = {}
    for operator in trunk:
        widths = np.abs([limits[member] for member in groups[operator.outputs[0]]]).max(axis=(0, 1))
        shares[operator.outputs[0]] = np.maximum(widths / widths.max(), 1e-4) ** (1 if _is_capped(operator) else TRUST)
    return shares


def _rounded_weights(
    graph: Graph, operator: Operator, calibration: Calibration, source: Stored, share: np.ndarray
) -> tuple[int, int]:
    """New weight and bias tensors for a convolution whose output channels have `share`."""
    axis = CONVOLUTIONS[graph.kind(operator)]
    weights, bias = map(calibration.weights, operator.inputs[1:])
    others = tuple(other for other in range(4) if other != axis)
    weights, bias = weights * source.share / np.expand_dims(share, others), bias / share
    step = np.maximum(np.abs(weights).max(axis=others) / 127, np.abs(bias) / source.step / MAX_BIAS + 1e-9)
    rounded = np.round(weights / np.expand_dims(step, others))
    # Inputs are mostly positive, so rounding errors shift a channel's mean. The bias takes that back.
    errors = rounded * np.expand_dims(step, others) - weights
    bias -= (errors * calibration.values[operator.inputs[0]].mean / source.share).sum(axis=others)
    return (
        graph.add_constant(rounded.astype(np.int8), step, axis),
        graph.add_constant(np.round(bias / step / source.step).astype(np.int32), step * source.step),
    )
