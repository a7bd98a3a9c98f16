"""`numba.cfunc`, but quick to load from the cache.

Before it looks there, numba readies its whole compiler, which imports SciPy and takes longer than the rest of a
command. Compiled code needs only numba's runtime, and compiling readies the rest by itself.
"""

from collections.abc import Callable
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.ccallback import CFunc
from numba.core.runtime import rtsys

from impel.engine.kernels.native import OPTIONS


def c_function(function: Callable[..., Any], signature: Any, cache: bool = False) -> Any:
    made: Any = CFunc(function, (signature.args, signature.return_type), locals={}, options=dict(OPTIONS))
    if cache:
        made._cache = _QuickCache(function)
    made.compile()
    return made


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:
            # A later numba may work otherwise, and it knows which errors of the disk to pass over.
            return super().load_overload(signature, context)
