"""How kernels are compiled, and the few operations that numba lacks."""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Integers: TypeAlias = NDArray[np.int64]
Bytes: TypeAlias = NDArray[np.uint8]
Codes: TypeAlias = NDArray[np.uint32]

_Function = TypeVar("_Function", bound=Callable[..., Any])

# No fast-math, so that every row gets the same bits whether it falls in a vector lane or not.
OPTIONS = {"error_model": "numpy"}


def kernel(function: _Function) -> _Function:
    """Compiled without reference counting, which would otherwise cost more than a small kernel's work."""
    compiled: _Function = register_jitable(_nrt=False, **OPTIONS)(function)
    return compiled


def inlined(function: _Function) -> _Function:
    """For what a loop must see through to be vectorised, or is too small to be worth a call."""
    compiled: _Function = register_jitable(forceinline=True, _nrt=False, **OPTIONS)(function)
    return compiled


def making_arrays(function: _Function) -> _Function:
    """For a kernel that makes an array from an address, which numba allows only with reference counting."""
    compiled: _Function = register_jitable(_nrt=True, **OPTIONS)(function)
    return compiled


def _reinterpretation(source: Any, target: Any) -> Any:
    def typer(context: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            convert = builder.inttoptr if target is types.voidptr else builder.bitcast
            return convert(arguments[0], context.get_value_type(target))

        return target(source), generate

    return intrinsic(typer)


def _type_multiply_add(context: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one step where the processor can."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        double = ir.DoubleType()
        function = builder.module.declare_intrinsic("llvm.fmuladd", [double], ir.FunctionType(double, [double] * 3))
        return builder.call(function, arguments)

    return types.float64(types.float64, types.float64, types.float64), generate


def _type_prefetch(context: Any, address: Any) -> Any:
    """Asks for a cache line to be read into L2. It is only a hint, so any address is safe."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        byte, word = context.get_value_type(types.voidptr), ir.IntType(32)
        function = builder.module.declare_intrinsic(
            "llvm.prefetch", [byte], ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        )
        is_write, locality, is_data = word(0), word(2), word(1)
        builder.call(function, [builder.inttoptr(arguments[0], byte), is_write, locality, is_data])
        return context.get_dummy_value()

    return types.none(types.int64), generate


def _type_fetch_add(context: Any, address: Any, amount: Any) -> Any:
    """Adds to the int64 at an address in one step that no other thread can split, and gives what it held."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        counter = builder.inttoptr(arguments[0], ir.IntType(64).as_pointer())
        return builder.atomic_rmw("add", counter, arguments[1], "monotonic")

    return types.int64(types.int64, types.int64), generate


fetch_add: Callable[[int, int], int] = intrinsic(_type_fetch_add)
prefetch: Callable[[int], None] = intrinsic(_type_prefetch)
pointer: Callable[[int], Any] = _reinterpretation(types.int64, types.voidptr)
multiply_add: Callable[[float, float, float], float] = intrinsic(_type_multiply_add)
bits_of: Callable[[float], int] = _reinterpretation(types.float64, types.int64)
from_bits: Callable[[int | np.int64], float] = _reinterpretation(types.int64, types.float64)
# numba gives each literal a type of its own, and would compile whatever it is passed to once more for it.
widened: Callable[[int], int] = _reinterpretation(types.int64, types.int64)
