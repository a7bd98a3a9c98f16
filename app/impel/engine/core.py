"""Loads the C core, which `engine/` holds the source of and installing Impel builds."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from impel.engine.interface import FINGERPRINT
from impel.errors import ImpelError

FILE = Path(__file__).with_name("libimpel" + {"win32": ".dll", "darwin": ".dylib"}.get(sys.platform, ".so"))


def _load() -> ctypes.CDLL:
    hint = "Install Impel again, or in a clone run python scripts/run.py."
    try:
        library = ctypes.CDLL(str(FILE))
    except OSError as error:
        raise ImpelError(f"The engine cannot be loaded: {error}. {hint}") from None
    # After a pull, the old build would misread what it is given.
    if library.impel_interface() != FINGERPRINT:
        raise ImpelError(f"The engine was built for another version of Impel. {hint}")
    return library


_LIBRARY = _load()


def function(name: str, result: Any, *parameters: Any, releases_gil: bool = False) -> Callable[..., Any]:
    prototype = ctypes.CFUNCTYPE if releases_gil else ctypes.PYFUNCTYPE
    return prototype(result, *parameters)((name, _LIBRARY))


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    """Of a `ctypes.Structure`, in the order of the C struct that it mirrors."""
    return [(name, kind) for name in names.split()]
