"""What a game's programmer needs to know of a brain."""

from collections.abc import Iterable
from typing import Any

import orjson

from impel.compiler.variables import Input
from impel.errors import RequestError
from impel.runtime.brain import Brain, blueprint_of
from impel.tools.analysis.steps import requests_of


def describe(brain: Brain) -> dict[str, Any]:
    _, _, definition, _, _, compiled = blueprint_of(brain)
    return {
        "description": definition.description,
        "inputs": _variables(compiled.inputs),
        "targets": {group.name: _variables(group.inputs) for group in compiled.groups},
        "tables": {table.name: table.names for table in compiled.tables},
        "actions": {
            name: {"description": each.description, "for": each.for_} for name, each in definition.actions.items()
        },
        "outputs": {output.name: output.kind.value for output in compiled.outputs},
        "events": {name: _variables(handler.fields) for name, handler in compiled.handlers.items()},
        "layers": [layer.name for layer in compiled.layers if layer.name],
        "needs_time": compiled.state.is_timed,
        "example": example_request(brain),
    }


def example_request(brain: Brain) -> dict[str, Any]:
    """The first scenario that makes a clean request, else the middle of every range."""
    blueprint = blueprint_of(brain)
    compiled = blueprint.compiled
    clock = {"time": 0} if compiled.state.reads_time else {}
    for scenario in blueprint.definition.scenarios.values():
        _, _, request = next(requests_of(scenario, ()))
        example = {key: request[key] for key in ("inputs", "targets") if request[key]}
        try:
            orjson.dumps(example)
            if example and not brain.decide(**example, time=0).warnings:
                return example | clock
        except (RequestError, TypeError):
            continue
    targets = {group.name: [{"id": f"{group.name}-1", **_typical(group.inputs)}] for group in compiled.groups}
    return {"inputs": _typical(compiled.inputs), **({"targets": targets} if targets else {}), **clock}


def _variables(variables: Iterable[Input]) -> dict[str, Any]:
    described = {}
    for variable in variables:
        optional = {"default": variable.default, "range": variable.range, "values": variable.choices or None}
        optional["of"] = variable.of or None
        described[variable.name] = {
            "type": variable.kind.value,
            "description": variable.description,
            "required": variable.is_required,
            **{key: value for key, value in optional.items() if value is not None},
        }
    return described


def _typical(variables: Iterable[Input]) -> dict[str, Any]:
    return {variable.name: variable.typical for variable in variables}
