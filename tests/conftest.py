import gc
import os
import signal
import textwrap

import pytest
from hypothesis import HealthCheck, settings

import impel

_COMMON = {"deadline": None, "database": None, "derandomize": True, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=30, **_COMMON)
settings.register_profile("long", max_examples=240, **_COMMON)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


def pytest_configure():
    """A shell starts a background job with Ctrl+C ignored, and the processes that tests interrupt would inherit it."""
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The folders with long files go first, so that the workers end at about the same time."""
    long = (
        "browser",
        "setup",
        "engine",
        "faults",
        "server",
        "deployment",
        "csharp",
        "tuning",
        "analysis",
        "simulation",
    )
    items.sort(
        key=lambda item: next((place for place, name in enumerate(long) if name in item.nodeid.split("/")), len(long))
    )


def pytest_collection_finish():
    """What has been imported lives to the end, and searching it for garbage again and again slows every test."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture
def content(tmp_path):
    folder = tmp_path / "content"
    folder.mkdir()
    return folder


@pytest.fixture
def write(content):
    """Writes a brain into the content folder. `impel: 1` is added as the last line, so line numbers hold."""

    def write(text, name="brain"):
        file = content / f"{name}.yaml"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n").rstrip() + "\nimpel: 1\n", encoding="utf-8")
        return file

    return write


@pytest.fixture
def load(write):
    return lambda text, name="brain": impel.load(write(text, name))


@pytest.fixture
def problems(load):
    """The problems of a brain that must fail to load."""

    def problems(text, name="brain"):
        with pytest.raises(impel.ContentError) as failure:
            load(text, name)
        return failure.value.problems

    return problems
