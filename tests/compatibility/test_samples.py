"""What users have stored goes on working. docs/compatibility.md says what to do when one of these fails."""

import base64
import json
import re

import pytest
from pydantic import BaseModel

import impel
from impel.analysis.scenarios import run_scenarios
from impel.compiler.functions import signatures
from impel.exporting.typed_names import MARK, class_of
from impel.formats.recordings import read_entries
from impel.importers.writing import is_untouched
from impel.language.syntax import KEYWORDS
from impel.runtime.brain import blueprint_of
from impel.schema.base import ExpressionText
from impel.schema.json_schema import schema_files
from impel.simulation.runs import run_world
from impel.tuning.checkpoints import resumed
from impel.tuning.goals.scenarios import ScenarioGoal
from impel.tuning.search import Tuning
from tests.compatibility.samples import (
    BRAINS,
    CHECKSUMS,
    FOLDER,
    FREEZE,
    STORED,
    WORLDS,
    brain,
    checksums,
    exchanges,
    outcome,
    world,
)
from tests.csharp.conftest import csharp, sdk  # noqa: F401
from tests.csharp.parity import differences
from tests.tuning.subjects import candidates_of


def changes(recorded, now):
    """A reply may gain keys, and a later version writes its state in its own way."""
    if "state" in recorded and recorded["state"]["version"] != now["state"]["version"]:
        now = {**now, "state": recorded["state"]}
    return list(differences(recorded, {key: now.get(key) for key in recorded}))


def test_no_sample_has_changed():
    listed, found = set(CHECKSUMS.read_text("utf-8").splitlines()), checksums()
    assert not listed - found, "A frozen sample is never edited or removed. Restore it, and add another beside it."
    assert not found - listed, f"Freeze new samples with: {FREEZE}"


@pytest.mark.parametrize("name", BRAINS)
def test_a_brain_gives_its_recorded_replies_from_its_recorded_states(name):
    for request, reply in exchanges(name):
        assert changes(reply, brain(name).decide(**request).to_dict()) == [], request


def test_scenarios_of_every_kind_still_pass():
    assert [each.failures for each in run_scenarios(brain("ranger")).outcomes] == [[], [], []]


@pytest.mark.parametrize("name", BRAINS)
def test_an_exported_asset_gives_those_replies_in_the_csharp_runtime(csharp, name):  # noqa: F811
    (first, _), *_ = recorded = list(exchanges(name))
    # The client learns the brain's types from a first decision. The asset then takes that one's place.
    csharp.decide(brain(name), first)
    assert csharp.ask({"load": base64.b64encode((STORED / "asset_1" / f"{name}.impel").read_bytes()).decode()}) == {}
    for request, reply in recorded:
        assert changes(reply, csharp.decide(brain(name), request)) == [], request


def test_an_exported_class_is_known_as_ours_and_keeps_its_identifiers():
    stored = (STORED / "asset_1" / "Keeper.cs").read_text("utf-8")
    fresh = class_of(blueprint_of(impel.load(STORED / "state_1" / "keeper.yaml")), "Keeper", "Stored")
    assert stored.startswith(MARK)
    assert set(re.findall(r"public .*", fresh)) >= set(re.findall(r"public .*", stored)) != set()


@pytest.mark.parametrize("name", WORLDS)
def test_a_world_keeps_its_revision_and_plays_as_it_did(name):
    assert changes(json.loads((STORED / "runs_1" / f"{name}.json").read_text("utf-8")), outcome(name)) == []
    assert run_world(world(name), 0, seconds=0.5).metrics.keys() == set(world(name).metrics)


def test_a_batchs_state_follows_its_ids_as_it_did():
    request, recorded = json.loads((STORED / "batch_state_1.json").read_text("utf-8"))
    batch = brain("ranger").decide_batch(**request)
    chosen = {name: layer.action_index.tolist() for name, layer in batch.layers.items()}
    assert changes(recorded, {"chosen": chosen, "state": batch.state.to_dict(), "warnings": batch.warnings}) == []


def test_a_recording_is_read_whole_and_replays_as_it_happened():
    entries, remarks = read_entries((STORED / "recording_1.jsonl").read_bytes())
    assert (len(entries), remarks) == (4, [])
    for entry in entries:
        assert changes(entry["reply"], brain("rival").decide(**entry["request"]).to_dict()) == []


def test_a_tuning_resumes_from_its_checkpoint():
    candidates = candidates_of(FOLDER / "ranger.yaml", "actions.trap")
    tuning = Tuning(candidates, ScenarioGoal(candidates.blueprint, 0), population=4, generations=9, seed=0)
    progress = resumed(tuning, (STORED / "checkpoint_1.json").read_bytes())
    assert (len(progress.population), len(progress.history)) == (4, 1)


@pytest.mark.parametrize("name", ["imported", "learned"])
def test_a_made_brain_is_still_known_to_be_unedited(name):
    assert is_untouched((FOLDER / f"{name}.yaml").read_text("utf-8"))


def choices_in(schema):
    if isinstance(schema, dict):
        yield from schema.get("enum", ())
    for part in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from choices_in(part)


def written_in(value):
    if isinstance(value, BaseModel):
        model = type(value).model_config.get("title", type(value).__name__)
        for name in value.model_fields_set:
            key, part = type(value).model_fields[name].alias or name, getattr(value, name)
            yield from (f"{model}.{key}", *[f"{model}.{key}: {part}"] * isinstance(part, str), *written_in(part))
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from written_in(part)
    elif isinstance(value, str):
        yield from (f"{name}()" for name in re.findall(r"(\w+)\(", value) if isinstance(value, ExpressionText))
        yield from re.findall(r"\w+", value) if isinstance(value, ExpressionText) or value.startswith("if ") else ()


def test_every_key_choice_function_and_keyword_of_the_formats_has_a_sample():
    offered = {f"{name}()" for name in signatures()} | set(KEYWORDS)
    for schema in map(json.loads, schema_files().values()):
        for model, definition in [(schema["title"], schema), *schema["definitions"].items()]:
            for key, part in definition["properties"].items():
                # Every definition has the one description.
                offered |= {f"{model}.{key}"} if key != "description" or definition is schema else set()
                offered |= {f"{model}.{key}: {choice}" for choice in choices_in(part)}
    definitions = [blueprint_of(brain(name)).definition for name in BRAINS]
    definitions += [world(name).compiled.definition for name in WORLDS]
    # Merging takes this key out of an heir.
    assert "extends:" in (FOLDER / "scout.yaml").read_text("utf-8")
    missing = offered - {"Impel brain.extends", *written_in(definitions)}
    assert not missing, f"Add a file that uses these to {FOLDER.name}, and run: {FREEZE}"
