"""Editing the graph in a .tflite file."""

from collections.abc import Iterable, Sequence

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

Kind = schema.BuiltinOperator
Operator = schema.OperatorT
_TYPES = {"float32": schema.TensorType.FLOAT32, "int8": schema.TensorType.INT8, "int32": schema.TensorType.INT32}


class Graph:
    """Tensors are known by their numbers, which no edit changes."""

    def __init__(self, content: bytes) -> None:
        self._model = schema.ModelT.InitFromPackedBuf(content, 0)
        self._main = self._model.subgraphs[0]
        self.input: int = self._main.inputs[0]
        self.outputs: list[int] = list(self._main.outputs)
        self.operators: list[Operator] = self._main.operators

    def kind(self, operator: Operator) -> int:
        code = self._model.operatorCodes[operator.opcodeIndex]
        return max(code.builtinCode, code.deprecatedBuiltinCode)

    def shape(self, tensor: int) -> Sequence[int]:
        return self._main.tensors[tensor].shape

    def leading_to(self, tensors: Iterable[int]) -> list[Operator]:
        """The operators that these tensors need, in running order."""
        needed = set(tensors)
        operators = []
        for operator in reversed(self.operators):
            if needed.intersection(operator.outputs):
                operators.append(operator)
                needed.update(operator.inputs)
        return operators[::-1]

    def add_tensor(self, shape: Sequence[int], dtype: str, step: object = None, zero: int = 0, axis: int = 0) -> int:
        """An integer tensor stands for `step` × (its values − `zero`). `step` may be an array along `axis`."""
        tensor = schema.TensorT()
        tensor.shape, tensor.type = list(shape), _TYPES[dtype]
        if step is not None:
            tensor.quantization = schema.QuantizationParametersT()
            tensor.quantization.scale = np.ravel(step).astype(np.float32)
            tensor.quantization.zeroPoint = np.full(np.size(step), zero, np.int64)
            tensor.quantization.quantizedDimension = axis
        self._main.tensors.append(tensor)
        return len(self._main.tensors) - 1

    def add_constant(self, values: np.ndarray, step: object = None, axis: int = 0) -> int:
        tensor = self.add_tensor(values.shape, values.dtype.name, step, axis=axis)
        buffer = schema.BufferT()
        buffer.data = np.frombuffer(values.tobytes(), np.uint8)
        self._main.tensors[tensor].buffer = len(self._model.buffers)
        self._model.buffers.append(buffer)
        return tensor

    def to_floats(self, integers: int, floats: int) -> Operator:
        """An operator, not yet among `operators`, that fills one tensor from another."""
        code = schema.OperatorCodeT()
        code.builtinCode = code.deprecatedBuiltinCode = Kind.DEQUANTIZE
        code.version = 2  # the first to take signed bytes
        operator = Operator()
        operator.opcodeIndex, operator.inputs, operator.outputs = len(self._model.operatorCodes), [integers], [floats]
        self._model.operatorCodes.append(code)
        return operator

    def pack(self) -> bytes:
        """The file, without the operators and weights that no output needs."""
        main = self._main
        main.inputs, main.outputs, main.operators = [self.input], self.outputs, self.leading_to(self.outputs)
        used = {tensor for operator in main.operators for tensor in (*operator.inputs, *operator.outputs)}
        for number, tensor in enumerate(main.tensors):
            if number not in used:
                self._model.buffers[tensor.buffer].data = tensor.sparsity = None
        self._model.signatureDefs = None  # they name the former input and outputs
        builder = flatbuffers.Builder()
        builder.Finish(self._model.Pack(builder), file_identifier=b"TFL3")
        return bytes(builder.Output())
