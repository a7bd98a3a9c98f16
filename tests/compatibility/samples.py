"""The frozen samples in tests/stored, and what is recorded of a new one."""

import hashlib
import json
from functools import cache
from pathlib import Path
from random import Random

import impel
from impel.compiler.compiled import Kind
from impel.exporting.asset import asset_of
from impel.limits import Limits
from impel.loading.folder import ContentFolder, brain_files, world_files, world_name
from impel.runtime.brain import blueprint_of
from impel.simulation.loading import load_world
from impel.simulation.runs import run_world, summary_of

STORED = Path(__file__).parents[1] / "stored"
FOLDER = STORED / "format_1"
CHECKSUMS = STORED / "SHA256SUMS"
BRAINS = sorted(file.stem for file in brain_files(FOLDER))
WORLDS = sorted(map(world_name, world_files(FOLDER)))
# In the others a curve's last digit, which differs between processors, can sway a choice.
PORTABLE_WORLDS = ("yard",)
FREEZE = "python -m tests.compatibility.freeze"


@cache
def brain(name):
    return impel.load(FOLDER / f"{name}.yaml")


@cache
def world(name):
    return load_world(ContentFolder(FOLDER, Limits()), FOLDER / f"{name}.world.yaml")


def exchanges(name):
    """One agent's requests and replies. Each request gets the state that was recorded before it."""
    state = None
    for line in (STORED / "replies_1" / f"{name}.jsonl").read_text("utf-8").splitlines():
        request, reply = json.loads(line)
        yield {**request, "state": state}, reply
        state = reply["state"]


def outcome(name):
    if name not in PORTABLE_WORLDS:
        return {"revision": world(name).revision}
    return {"revision": world(name).revision, **summary_of(world(name), [run_world(world(name), 1)])}


def checksums():
    files = sorted(file for file in STORED.rglob("[!.]*") if file.is_file() and file != CHECKSUMS)
    return {f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.relative_to(STORED).as_posix()}" for file in files}


def record_new_samples():
    """Writes only files that are not there."""
    makers = {f"runs_1/{name}.json": (_outcome_text, name) for name in WORLDS}
    for name in BRAINS:
        makers[f"replies_1/{name}.jsonl"] = _exchanges_text, name
        makers[f"asset_1/{name}.impel"] = (lambda name: asset_of(blueprint_of(brain(name)))), name
    for path, (make, name) in makers.items():
        if not (file := STORED / path).exists():
            file.parent.mkdir(exist_ok=True)
            file.write_bytes(make(name))


def _outcome_text(name):
    return json.dumps(outcome(name), indent=1).encode() + b"\n"


def _exchanges_text(name):
    compiled, random, state, lines = blueprint_of(brain(name)).compiled, Random(name), None, []
    for tick in range(24 if compiled.state.is_timed else 6):
        request = _request(compiled, random, tick)
        reply = brain(name).decide(**request, state=state).to_dict()
        lines.append(json.dumps([request, reply], ensure_ascii=False, separators=(",", ":")) + "\n")
        state = reply["state"]
    return "".join(lines).encode()


def _request(compiled, random, tick):
    def value(variable):
        if variable.kind is Kind.NUMBER:
            return round(random.uniform(*variable.range or (0, 10)), 2)
        if variable.kind is Kind.VECTOR:
            return [random.randint(-9, 9) for _ in "xyz"]
        return random.choice(variable.choices or (True, False))

    def values(variables):
        return {each.name: value(each) for each in variables if each.default is None or random.random() < 0.7}

    ids = ("wolf", 7, "é")
    return {
        "id": "me",
        "time": tick * 0.75,
        "seed": 1,
        "inputs": values(compiled.inputs),
        "targets": {
            group.name: [{"id": each, **values(group.inputs)} for each in random.sample(ids, random.randint(1, 3))]
            for group in compiled.groups
            if random.random() < 0.9
        },
        "events": [
            {"type": name, "source": random.choice(ids), "target": "me", **values(handler.fields)}
            for name, handler in compiled.handlers.items()
            if random.random() < 0.3
        ],
        "ended": [
            {"action": action.name, "status": random.choice(["done", "failed"])}
            for action in compiled.actions
            if random.random() < 0.1
        ],
    }
