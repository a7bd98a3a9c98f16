"""The compose file, as Compose itself reads it."""

import json
import os
import subprocess

import pytest

from scripts.bootstrap.deployment import NO_COMPOSE, find_compose
from scripts.bootstrap.environment import ROOT
from tests.processes import environment


def required(found, otherwise):
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(otherwise)
    return found


def composed(*names, **settings):
    """The services that `docker compose up NAMES` would start."""
    command = [*required(find_compose(), NO_COMPOSE), "--env-file", os.devnull, "config", "--format", "json", *names]
    return json.loads(subprocess.check_output(command, cwd=ROOT, env=environment(**settings), timeout=60))["services"]
