"""brains/fuzzy_healer.yaml in C++ FuzzyLite, which reads the engine that pyfuzzylite writes."""

import ctypes
from collections.abc import Callable

import fuzzylite as fl
import numpy as np

from .fuzzylite_healer import healer
from .worker import serve


def prepare(defuzzifier: str, columns: dict[str, list[float]], library: str) -> tuple[str, Callable[[], object]]:
    native = ctypes.CDLL(library)
    native.load.restype, native.version.restype = ctypes.c_void_p, ctypes.c_char_p
    engine = healer(defuzzifier)
    with fl.settings.context(decimals=17):
        loaded = ctypes.c_void_p(native.load(fl.FllExporter().to_string(engine).encode()))
    inputs = np.array([columns[variable.name] for variable in engine.input_variables])
    outputs = np.empty((len(engine.output_variables), inputs.shape[1]))

    def evaluate() -> object:
        native.run(loaded, ctypes.c_size_t(inputs.shape[1]), inputs.ctypes, outputs.ctypes)
        return {variable.name: column for variable, column in zip(engine.output_variables, outputs, strict=True)}

    return f"C++ FuzzyLite {native.version().decode()}", evaluate


if __name__ == "__main__":
    serve(prepare)
