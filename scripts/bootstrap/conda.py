"""Installs the programs that tests need from conda-forge."""

import shutil
from pathlib import Path

from . import processes
from .environment import ROOT

_INSTALLERS = ("micromamba", "mamba", "conda")


def install(title: str, folder: Path, *packages: str) -> None:
    """Does nothing on a machine that has no installer, so the caller looks for the programs again."""
    if installer := next(filter(None, map(shutil.which, _INSTALLERS)), None):
        processes.say(f"Installing {title} from conda-forge...")
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix", str(folder)]
        processes.run([installer, "create", *options, *packages], ROOT, is_aside=True)
