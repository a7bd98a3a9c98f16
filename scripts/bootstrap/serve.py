"""What scripts/run.py does."""

import os
from itertools import pairwise
from pathlib import Path
from typing import NoReturn

from .environment import ROOT, RUNTIME, Environment
from .learning import ensure_learning
from .processes import hand_over

# The options of `impel serve` that take no value. A test keeps this in step with the command.
FLAGS = frozenset({"--help", "--read-only", "--no-read-only", "--access-log", "--no-access-log"})


def main(arguments: list[str]) -> NoReturn:
    environment = Environment(ROOT)
    environment.ensure(RUNTIME)
    ensure_learning(environment)
    # -P keeps a stray yaml.py in the caller's folder from being imported in place of the real one.
    hand_over([environment.python, "-P", "-m", "impel", "serve", *with_folder(arguments, ROOT / "content")])


def with_folder(arguments: list[str], default: Path) -> list[str]:
    """Name the default folder unless the caller named one, which stays relative to where they are."""
    if os.environ.get("IMPEL_CONTENT"):
        return arguments
    for previous, word in pairwise(["", *arguments]):
        if previous == "--" or not (word.startswith("-") or _expects_value(previous)):
            return arguments
    return [str(default), *arguments]


def _expects_value(word: str) -> bool:
    return word.startswith("-") and "=" not in word and word not in FLAGS
