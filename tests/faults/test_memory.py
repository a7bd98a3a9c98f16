"""Memory stays flat, though nothing that the server is sent ever repeats."""

from functools import partial
from itertools import count, islice

import pytest

from tests.faults.servers import MIB, ask, post
from tests.processes import eventually

_fresh = count()


def request():
    number = next(_fresh)
    return {
        "id": f"agent-{number}",
        "time": number,
        "inputs": {"health": number % 100, **({f"unknown_{number}": 1} if number % 4 == 0 else {})},
        "targets": {"foe": [{"id": f"foe-{number}", "gap": number % 90}]},
        "explain": number % 50 == 0,
    }


def singly(server, decisions):
    for _ in range(decisions // 100):
        with server.socket() as connection:
            refused = post(f"/v1/brains/missing-{next(_fresh)}/decide", {})
            last = f"GET /missing-{next(_fresh)} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".encode()
            connection.sendall(
                b"".join(post("/v1/brains/grudge/decide", request()) for _ in range(100)) + refused + last
            )
            replies = b"".join(iter(lambda: connection.recv(MIB), b""))
            assert replies.count(b"HTTP/1.1 200") == 100


def in_lists(server, decisions):
    for _ in range(decisions // 500):
        reply = server.decide("grudge", {"agents": [request() for _ in range(500)]}, "decide-batch")
        assert reply.text.count('"revision"') == 500


def in_columns(server, decisions):
    for _ in range(decisions // 1000):
        ids = [f"agent-{next(_fresh)}" for _ in range(1000)]
        foes = {"counts": [1] * 1000, "id": [f"foe-{each}" for each in ids]}
        columns = {"id": ids, "time": 0, "inputs": {f"unknown_{ids[0]}": 1}, "targets": {"foe": foes}}
        assert len(server.decide("grudge", columns, "decide-batch").json()["score"]) == 1000


def on_streams(server, decisions):
    """Half of the agents are forgotten, and the rest go with their connection."""
    for _ in range(decisions // 1000):
        with server.stream() as stream:
            for _ in range(10):
                requests = [{"brain": "grudge", **request()} for _ in range(100)]
                leaving = [{"brain": "grudge", "id": each["id"], "forget": True} for each in requests[::2]]
                assert not any("error" in reply for reply in ask(stream, requests + leaving))


def growth(server, work, rounds):
    """In MiB, over the second half of the rounds. In the first, caches of a fixed size fill up."""
    readings = []
    for _ in range(rounds):
        work()
        readings.append(server.memory() / MIB)
    print("MiB after each round:", *(f"{each:.1f}" for each in readings))
    return min(readings[-2:]) - max(readings[: rounds // 2])


@pytest.mark.parametrize(
    ("each", "rounds", "most"), [(5000, 4, 8), pytest.param(100_000, 10, 8, marks=pytest.mark.slow)]
)
def test_memory_is_flat_over_decisions(server, each, rounds, most):
    def work():
        for way, share in [(singly, 1), (in_lists, 1), (on_streams, 2), (in_columns, 6)]:
            way(server, each * share // 10)

    # The keys of the last 65,536 ids are remembered.
    in_columns(server, 70_000)
    assert growth(server, work, rounds) < most


def brain(version):
    """Every name, expression, rule, curve and set is new."""
    width = 0.1 + version / 1e5
    return f"""
impel: 1
inputs:
  x{version}: {{range: [0, {version + 10}], default: 1, sets: [low, high]}}
fuzzy:
  block:
    outputs:
      y{version}: {{range: [0, 1], sets: {{low: {{gaussian: [0.2, {width}]}}, high: {{triangle: [0, 1, 1]}}}}}}
    rules: [if x{version} is low then y{version} is high, if x{version} is high then y{version} is low]
actions:
  act{version}: {{when: x{version} < {version + 2}, score: y{version} + random() / {version + 1}}}
"""


@pytest.mark.parametrize(("each", "rounds", "most"), [(10, 4, 8), pytest.param(100, 10, 12, marks=pytest.mark.slow)])
def test_memory_is_flat_over_reloads(server, each, rounds, most):
    versions = count()

    def serves(name, version):
        return server.decide(name, {"explain": True}).json().get("action") == f"act{version}"

    def work():
        """Half are saved through the server, and half are found on the disk, where half of those have new names."""
        for version in islice(versions, each // 2):
            assert server.save("saved", brain(version)).is_success
            assert serves("saved", version)
        for file in server.content.glob("found-*.yaml"):
            file.unlink()
        found = {f"found-{place if place % 2 else f'v{v}'}": v for place, v in enumerate(islice(versions, each // 2))}
        for name, version in found.items():
            (server.content / f"{name}.yaml").write_text(brain(version))
        for name, version in found.items():
            eventually(partial(serves, name, version))

    assert growth(server, work, rounds) < most
