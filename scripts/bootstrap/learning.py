"""The `learn` extra, which the server can do without."""

import sys

from .environment import LEARNING, Environment
from .platforms import NEWEST_LEARNING_PYTHON, dotted
from .processes import SetupError, say


def ensure_learning(environment: Environment) -> None:
    """Install it, or say why not."""
    if sys.version_info[:2] > NEWEST_LEARNING_PYTHON:
        say(f"Learning and tuning need Python {dotted(NEWEST_LEARNING_PYTHON)} or older. All else works.")
        return
    try:
        environment.ensure(LEARNING)
    except SetupError:
        say(f"Could not install {LEARNING.name}, so learning and tuning are off. The next start tries again.")
