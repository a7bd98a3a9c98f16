"""Builds the yardsticks that are written in C and C++."""

import shutil
import subprocess
from pathlib import Path

from scripts.bootstrap.processes import SetupError


def shared_library(compiler: str, source: Path, folder: Path, *options: str) -> Path:
    if not shutil.which(compiler):
        raise SetupError(f"This needs {compiler}.")
    library = folder / f"{source.stem}.so"
    command = [compiler, "-shared", "-fPIC", "-o", str(library), str(source), *options]
    built = subprocess.run(command, capture_output=True, text=True, check=False)
    if built.returncode:
        raise SetupError(f"{compiler} could not build {source.name}.\n{built.stderr}")
    return library
