"""Running a bundled network on LiteRT."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event, Lock

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from posecls.core.errors import InputError
from posecls.core.poses import Array

MODEL_FOLDER = Path(__file__).parent.parent / "models"
_LOADING = Lock()
_ANNOUNCED = Event()


class Network:
    """A network that any number of threads can run at once, each on one core."""

    def __init__(self, name: str) -> None:
        self._path = MODEL_FOLDER / f"{name}.tflite"
        self._idle: SimpleQueue[tuple[Interpreter, int, list[int]]] = SimpleQueue()

    def run(self, rgb: Array) -> list[Array]:
        """The outputs for a crop of RGB bytes.

        Tensors are copied in and out. LiteRT refuses to run while a view of one lives, and a profiler or debugger
        keeps views alive by holding our stack frames.
        """
        try:
            loaded = self._idle.get_nowait()
        except Empty:
            loaded = self._load()
        interpreter, input_index, output_indices = loaded
        # The build gives every network signed bytes for its input.
        interpreter.set_tensor(input_index, (rgb ^ np.uint8(128)).view(np.int8)[None])
        interpreter.invoke()
        outputs = [interpreter.get_tensor(index)[0] for index in output_indices]
        self._idle.put(loaded)
        return outputs

    def _load(self) -> tuple[Interpreter, int, list[int]]:
        if not self._path.exists():
            raise InputError(f"the model {self._path.name} is missing: install posecls again, which fetches it")
        interpreter = Interpreter(model_path=str(self._path), num_threads=1)
        with _first_load_silenced():
            interpreter.allocate_tensors()
        outputs = [output["index"] for output in interpreter.get_output_details()]
        return interpreter, interpreter.get_input_details()[0]["index"], outputs


@contextmanager
def _first_load_silenced() -> Iterator[None]:
    """LiteRT announces its CPU delegate once on the C standard error, and has no switch for that."""
    with _LOADING:
        if _ANNOUNCED.is_set():
            yield
            return
        _ANNOUNCED.set()
        with Path(os.devnull).open("wb") as nowhere:
            original = os.dup(2)
            os.dup2(nowhere.fileno(), 2)
            try:
                yield
            finally:
                os.dup2(original, 2)
                os.close(original)


def sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
