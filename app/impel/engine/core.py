"""Loads the C core, which `engine/` holds the source of and installing Impel builds."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from impel.errors import ImpelError

FILE = Path(__file__).with_name("libimpel" + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so"))

try:
    _LIBRARY = ctypes.CDLL(str(FILE))
except OSError as error:
    raise ImpelError(f"The engine cannot be loaded, so install Impel again for this machine: {error}") from None


def function(name: str, result: Any, *parameters: Any, releases_gil: bool = False) -> Callable[..., Any]:
    prototype = ctypes.CFUNCTYPE if releases_gil else ctypes.PYFUNCTYPE
    return prototype(result, *parameters)((name, _LIBRARY))


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    """Of a `ctypes.Structure`, in the order of the C struct that it mirrors."""
    return [(name, kind) for name in names.split()]
