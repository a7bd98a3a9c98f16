"""The seeded utility brain as C that is written for it alone: one loop over the agents, with every number inline."""

import ctypes
import platform
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.native import shared_library
from benchmarks.response_curves import INPUTS, Actions, Consideration
from benchmarks.workloads import Columns

# Fast-math lets gcc call glibc's vector exp, log and sine. Its start file would make this whole process flush
# subnormal numbers to zero.
_OPTIONS = (
    "-O3",
    "-march=native",
    "-fopenmp-simd",
    "-ffast-math",
    "-nostartfiles",
    f"-I{Path(__file__).parent}",
    "-lm",
)
_WIDTHS = [[f"-mprefer-vector-width={bits}"] for bits in (256, 512)] if platform.machine() == "x86_64" else [[]]
# Which is quickest depends on the processor.
VARIANTS = [width + series for width in _WIDTHS for series in ([], ["-DINLINE_SERIES"])]

Decide = Callable[[], tuple[np.ndarray, np.ndarray]]


def built(actions: Actions, columns: Columns, folder: Path, variant: list[str]) -> Decide:
    """A call that gives the chosen action, or -1, and its score."""
    source = folder / f"brain{VARIANTS.index(variant)}.c"
    source.write_text(_source(actions), encoding="ascii")
    function = ctypes.CDLL(str(shared_library("gcc", source, folder, *variant, *_OPTIONS))).decide
    count = len(next(iter(columns.values())))
    results = np.empty(count, np.int64), np.empty(count)
    addresses = [ctypes.c_void_p(array.ctypes.data) for array in (*columns.values(), *results)]

    def decide() -> tuple[np.ndarray, np.ndarray]:
        function(ctypes.c_int64(count), *addresses)
        return results

    return decide


def _source(actions: Actions) -> str:
    columns = ", ".join(f"const double *restrict {name}s" for name in INPUTS)
    lines = [
        f"void decide(int64_t count, {columns}, int64_t *restrict chosen, double *restrict scores) {{",
        "#pragma omp simd",
        "for (int64_t i = 0; i < count; i++) {",
        *(f"const double {name} = unit({name}s[i] / {high});" for name, high in INPUTS.items()),
        "double best = 0, score; int64_t action = -1;",
    ]
    for index, considerations in enumerate(actions):
        factors = [f"({'1 - ' * each.invert}unit({_response(each)}))" for each in considerations]
        lines += [f"score = {' * '.join(factors)};", f"action = score > best ? {index} : action;"]
        lines += ["best = score > best ? score : best;"]
    return "\n".join(['#include "curves.h"', *lines, "chosen[i] = action; scores[i] = best;", "}}", ""])


def _response(curve: Consideration) -> str:
    x, m, k, centre, b = curve.input, curve.slope, curve.exponent, 0.5 + curve.x_shift, curve.y_shift
    power = f"sqrt({x})" if k == 0.5 else " * ".join([x] * int(k))
    return {
        "linear": f"{m} * {x} + {b}",
        "polynomial": f"{m} * {power} + {b}",
        "logistic": f"{m} / (1 + exponential({-10 * k} * ({x} - {centre}))) + {b}",
        "normal": f"{m} * exponential({-30 * k} * ({x} - {centre}) * ({x} - {centre})) + {b}",
        "sine": f"{0.5 * m} * wave({x}) + {0.5 + b}",
        "logit": f"{m / 5} * logarithm(odds({x})) + {0.5 + b}",
        "step": f"{x} >= {centre} ? {m + b} : {b}",
    }[curve.formula]
