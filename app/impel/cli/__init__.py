"""The `impel` command."""

import atexit
import gc
import io
import os
import sys

from impel.cli.commands import app
from impel.errors import ImpelError, SettingError, printable
from impel.limits import GC_THRESHOLD

# More objects than importing and loading a brain make. They all stay, so a search for garbage only delays a start.
_FIRST_GC_THRESHOLD = 300_000


def _collect_as_usual(_phase: str, _details: dict[str, int]) -> None:
    gc.set_threshold(GC_THRESHOLD)
    gc.callbacks.remove(_collect_as_usual)


def main() -> None:
    gc.set_threshold(_FIRST_GC_THRESHOLD)
    gc.callbacks.append(_collect_as_usual)
    # Python would otherwise search all that was imported for garbage as it exits.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a pipe in its legacy code page, and fail on names in other scripts.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="impel")
    except ImpelError as error:
        print(error, file=sys.stderr)
        sys.exit(2 if isinstance(error, SettingError) else 1)
    except OSError as error:
        sys.exit(printable(f"{error.filename}: {error.strerror}." if error.filename else f"{error}."))
    except Exception as error:
        if os.environ.get("IMPEL_TRACEBACK"):
            raise
        sys.exit(f"Impel has a bug: {type(error).__name__}: {error}. Set IMPEL_TRACEBACK=1 to see where.")
