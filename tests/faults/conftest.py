import shutil
import sys
from contextlib import contextmanager

import pytest

from tests.brains import CONTENT
from tests.faults.servers import DREAMER, MIB, running

# They cap and weigh processes by Linux's means.
collect_ignore_glob = [] if sys.platform == "linux" else ["test_*.py"]

_GRUDGE = """
impel: 1
inputs: {health: {range: [0, 100], default: 50}}
targets: {foe: {gap: {range: [0, 100], default: 1}}}
actions:
  hit: {for: foe, cooldown: 2, consider: [{input: foe.gap, invert: true}]}
  rest: {score: random() / 10}
"""
_MATCHMAKER = """\
impel: 1
targets: {ally: {}}
outputs: {pairs: sum(count(other != ally for other in ally))}
"""


@contextmanager
def _capped(folder, **settings):
    content = folder / "content"
    content.mkdir()
    for name in ("guard", "healer"):
        shutil.copy(CONTENT / f"{name}.yaml", content)
    (content / "grudge.yaml").write_text(_GRUDGE)
    (content / "matchmaker.yaml").write_text(_MATCHMAKER)
    (content / "dreamer.yaml").write_text(DREAMER)
    with running(content, **settings) as server:
        server.cap_memory(1024 * MIB)
        yield server


@pytest.fixture(scope="session")
def _shared_server(tmp_path_factory):
    """The limits that take long to reach are lowered."""
    lowered = {"WAIT_SECONDS": 2, "STREAM_AGENTS": 3000, "RECORDING_BYTES": MIB, "PENDING_BYTES": 8 * MIB}
    lowered["STREAM_BYTES"] = 8 * MIB
    settings = {f"IMPEL_MAX_{name}": str(value) for name, value in lowered.items()}
    with _capped(tmp_path_factory.mktemp("faults"), **settings) as server:
        yield server


@pytest.fixture(scope="session")
def _default_server(tmp_path_factory):
    with _capped(tmp_path_factory.mktemp("faults")) as server:
        yield server


@pytest.fixture
def server(request):
    """Under a memory cap. A slow test gets one with every limit at its default. Afterwards it must still serve."""
    server = request.getfixturevalue("_default_server" if request.node.get_closest_marker("slow") else "_shared_server")
    logged = server.log.stat().st_size
    yield server
    assert server.decide("guard", {"inputs": {"health": 100}}).json()["action"] == "patrol"
    log = server.log.read_bytes()[logged:].decode()
    assert "Traceback" not in log, log[:4000]
