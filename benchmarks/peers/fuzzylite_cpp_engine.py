"""An engine of one input and one output in C++ FuzzyLite, given in its own language."""

import ctypes
from collections.abc import Callable

from .worker import serve


def prepare(fll: str, column: list[float], library: str) -> tuple[str, Callable[[], object]]:
    native = ctypes.CDLL(library)
    native.load.restype, native.version.restype = ctypes.c_void_p, ctypes.c_char_p
    engine = ctypes.c_void_p(native.load(fll.encode()))
    inputs, outputs = (ctypes.c_double * len(column))(*column), (ctypes.c_double * len(column))()

    def evaluate() -> object:
        native.run(engine, ctypes.c_size_t(len(column)), inputs, outputs)
        return memoryview(outputs).cast("B").cast("d")

    return f"C++ FuzzyLite {native.version().decode()}", evaluate


if __name__ == "__main__":
    serve(prepare)
