"""Installs Windows' Python with Impel's pinned libraries, for the tests that run it under Wine."""

import os

from . import processes
from .core import PLATFORMS, build_core
from .environment import NO_BYTECODE, ROOT, RUNTIME, Environment
from .processes import SetupError
from .programs import install_from_conda_forge

_VERSION = "3.12"
_HOME = ROOT / ".venv" / "windows"
_FOLDER = _HOME / "python"
PYTHON = ["wine", str(_FOLDER / "python.exe")]
# Libraries that are written in Rust need this function, and Wine 8 has it only under its older name.
_FORWARDER = "LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n"


def variables() -> dict[str, str]:
    """With these, `PYTHON` runs Impel from its source."""
    return {
        "WINEPREFIX": str(_HOME / "prefix"),
        "WINEDEBUG": "-all",
        # NumPy needs Microsoft's own C runtime. The others would offer to install .NET and a browser, and add menus.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winemenubuilder.exe=",
        "WINEPATH": f"Z:{_FOLDER / 'Library' / 'bin'}",
        "PYTHONPATH": f"Z:{ROOT / 'app'}",
        NO_BYTECODE: "",
        "PYTHONPYCACHEPREFIX": f"Z:{_HOME / 'bytecode'}",
    }


def install() -> None:
    """Adds what is missing or stale. It needs Wine, micromamba and binutils."""
    if not (_FOLDER / "bcryptprimitives.dll").exists():
        _install_python()
    platform = ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", _VERSION]
    target = ["--target", str(_FOLDER / "Lib" / "site-packages")]
    Environment(ROOT).install("the libraries for Windows", "--quiet", *platform, *target, *RUNTIME)
    build_core(ROOT, PLATFORMS["windows-x64"], ROOT / "app" / "impel" / "engine")


def _install_python() -> None:
    install_from_conda_forge(_FOLDER, f"python={_VERSION}", subdir="win-64")
    if not (_FOLDER / "python.exe").exists():
        raise SetupError("Windows' Python is not installed. Put micromamba on PATH, and run the script again.")
    # Wine cannot answer this module's queries, and Python does without it.
    (_FOLDER / "DLLs" / "_wmi.pyd").unlink()
    (_FOLDER / "forwarder.def").write_text(_FORWARDER, "ascii")
    link = ["ld", "-m", "i386pep", "--shared", "--entry", "0", "-o", "bcryptprimitives.dll", "forwarder.def"]
    for command in (["wine", "winecfg", "-v", "win10"], link):
        if processes.run(command, _FOLDER, os.environ | variables(), is_aside=True):
            raise SetupError(f"Could not prepare Wine: {command[0]} failed. The reason is printed above.")
