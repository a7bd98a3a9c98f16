"""The JSON Schemas that let an editor complete and check a brain's file, or a world's."""

import json
from typing import Any

from impel.schema.brain import BrainDefinition
from impel.schema.world import WorldDefinition

SCHEMA_FILE = "brain.schema.json"
WORLD_SCHEMA_FILE = "world.schema.json"
# Pydantic leaves a bound under its own name when it follows a validator.
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}


def brain_schema_text() -> str:
    schema = BrainDefinition.model_json_schema()
    note = {"anyOf": [{"type": "string"}, {"$ref": "#/$defs/Variable"}], "description": "A note for people."}
    schema["properties"]["targets"]["additionalProperties"]["properties"] = {"description": note}
    return _text_of(schema)


def schema_files() -> dict[str, str]:
    return {SCHEMA_FILE: brain_schema_text(), WORLD_SCHEMA_FILE: _text_of(WorldDefinition.model_json_schema())}


def _text_of(schema: dict[str, Any]) -> str:
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", **_as_written(schema)}
    return json.dumps(schema, indent=2, ensure_ascii=False).replace('"#/$defs/', '"#/definitions/') + "\n"


def _as_written(schema: dict[str, Any]) -> dict[str, Any]:
    """Loosen a model's schema to what files hold: a definition may be left empty, or be null to remove it."""
    result: dict[str, Any] = {}
    for key, value in schema.items():
        if key == "$defs":
            result["definitions"] = {name: _as_written(part) for name, part in value.items()}
        elif key == "properties":
            result[key] = {name: part if name == "impel" else _nullable(part) for name, part in value.items()}
        elif key == "additionalProperties" and isinstance(value, dict):
            result[key] = _nullable(value)
        elif key in ("oneOf", "anyOf"):
            result["anyOf"] = [_as_written(part) for part in value]
        elif key == "items":
            result[key] = _as_written(value)
        else:
            result[_BOUNDS.get(key, key)] = value
    return result


def _nullable(schema: dict[str, Any]) -> dict[str, Any]:
    rules = _as_written(schema)
    rules.pop("title", None)
    notes = {key: note for key in ("description", "default") if (note := rules.pop(key, None)) is not None}
    choices = rules["anyOf"] if list(rules) == ["anyOf"] else [rules]
    null = {"type": "null"}
    return {**notes, "anyOf": [choice for choice in choices if choice != null] + [null]}
