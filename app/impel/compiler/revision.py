"""A hash of what a brain or a world means, which comments, layout, descriptions and scenarios do not change."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from impel.schema.actions import Consideration
from impel.schema.base import Definition, ExpressionText
from impel.schema.tables import Table
from impel.schema.variables import Value
from impel.syntax.expressions.parser import canonical

_NO_MEANING = frozenset({"description", "scenarios", "extends", "abstract"})
# The order of these breaks ties, says which is the first, or decides how a sum rounds. No other order means anything.
_ORDERED = {"actions", "consider", "sets", "layers", "states", "to", "set", "rows"}
_ORDERED |= {"objects", "agents", "spawners", "senses", "contacts"}


def revision_of(definition: Definition, defaults: Mapping[str, Any] = {}) -> str:
    """With `defaults`, the revision that it had when those keys had these defaults."""
    return hashlib.sha256(json.dumps(_meaning(definition, defaults), sort_keys=True).encode()).hexdigest()[:12]


def _meaning(value: Any, defaults: Mapping[str, Any]) -> Any:
    if isinstance(value, ExpressionText):
        return canonical(value)
    if isinstance(value, Definition):
        # Defaults are left out, so that a key added to the format later changes no revision.
        fields = type(value).__pydantic_fields__
        written = {name: getattr(value, name) for name in value.model_fields_set - _NO_MEANING}
        if isinstance(value, Table):
            # Its rows hold what the CSV says, wherever that lies.
            written.pop("from_", None)
        written = {name: part for name, part in written.items() if part != defaults.get(name, fields[name].default)}
        if isinstance(value, Consideration) and value.use and "invert" in value.model_fields_set:
            # Beside "use", even the default replaces something.
            written["invert"] = value.invert
        meaning = {name: _meaning(part, defaults) for name, part in written.items()}
        meaning |= {name: list(meaning[name].items()) for name in _ORDERED if isinstance(meaning.get(name), dict)}
        # A value takes its long form just to be given a description.
        return meaning["value"] if isinstance(value, Value) and len(meaning) == 1 else meaning
    if isinstance(value, dict):
        return {key: _meaning(part, defaults) for key, part in value.items()}
    if isinstance(value, list):
        return [_meaning(part, defaults) for part in value]
    return float(value) if type(value) is int else value
