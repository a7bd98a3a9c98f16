"""Requests and their exact replies, as data that every runtime runs. It needs no test library.

A case's first line names its brain. Each other line has a request and its reply. A request's state is that of the last
reply to its id. After a change that is meant to move some digits, `python -m tests.conformance.cases` records the
replies again.
"""

import json
from pathlib import Path

import impel

FOLDER = Path(__file__).with_name("cases")
NAMES = sorted(file.stem for file in FOLDER.glob("*.jsonl"))


def lines_of(name):
    return list(map(json.loads, (FOLDER / f"{name}.jsonl").read_text("utf-8").splitlines()))


def brain_of(name):
    return impel.load(FOLDER / lines_of(name)[0]["brain"])


def exchanges(name):
    states = {}
    for line in lines_of(name)[1:]:
        request, reply = line["request"], line["reply"]
        yield {**request, "state": states.get(request["id"])}, reply
        states[request["id"]] = reply["state"]


def comparable(reply):
    """Each runtime words its own warnings, and a revision is no part of a decision."""
    kept = {key: value for key, value in reply.items() if key not in ("revision", "warnings")}
    return kept | {"warning_count": len(reply.get("warnings", ()))}


def failures():
    for name in NAMES:
        brain = brain_of(name)
        for line, (request, reply) in enumerate(exchanges(name), 2):
            if comparable(brain.decide(**request).to_dict()) != reply:
                yield f"{name}.jsonl:{line}"


def record(name):
    brain, states, lines = brain_of(name), {}, lines_of(name)
    for line in lines[1:]:
        decision = brain.decide(**line["request"], state=states.get(line["request"]["id"]))
        line["reply"], states[line["request"]["id"]] = comparable(decision.to_dict()), decision.state
    text = "".join(json.dumps(line, ensure_ascii=False, separators=(",", ":")) + "\n" for line in lines)
    (FOLDER / f"{name}.jsonl").write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    for each in NAMES:
        record(each)
