"""A brain's text with every name resolved to its definition, so that it can be read or written with other names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from impel.runtime.brain import Blueprint
from impel.schema.deciders import Machine
from impel.schema.uses import written_deciders
from impel.schema.variables import Variable
from impel.syntax.yaml import nodes
from impel.syntax.yaml.nodes import Document, Node, Path, Scalar
from impel.wording import normalised

_NO_MEANING = ("impel", "extends", "abstract", "scenarios")
_TOKEN = re.compile(r"[\w.]+|[<>=!]=|\S")


class Name(NamedTuple):
    kind: str
    text: str
    # What it is unique in, as a member's variable is in its group.
    owner: "Name | None" = None

    @property
    def label(self) -> str:
        return f"{self.owner.label}.{self.text}" if self.owner else self.text


# A key or a scalar, cut at its names.
Text: TypeAlias = tuple[str | Name, ...]


def tokens_of(text: Text) -> Iterator[str | Name]:
    for part in text:
        yield from [part] if isinstance(part, Name) else _TOKEN.findall(part.lower())


class Leaf(NamedTuple):
    keys: tuple[Text | int, ...]
    text: Text
    # What is defined by its keys, or by itself.
    within: tuple[Name, ...]


class Outline:
    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        found = list(_definitions(blueprint))
        self._defined = {path: name for path, name, _ in found}
        # In the order of the file.
        self.definitions = {name: definition for _, name, definition in found}
        self._mentions: dict[tuple[Path, bool], list[tuple[int, int | None, Name]]] = defaultdict(list)
        for place, target in blueprint.compiled.references.targets.items():
            if target in self._defined:
                self._mentions[place.path, place.is_key].append((place.start, place.end, self._defined[target]))
        for path, name in self._defined.items():
            is_key = isinstance(path[-1], str) and name.kind != "machine"
            # A listed output is both: a mention of a value, and the name under which that is returned.
            if path[0] != "outputs" or is_key:
                self._mentions[path, is_key] = [(0, None, name)]

    def variable(self, name: Name) -> Variable | None:
        return found if isinstance(found := self.definitions[name], Variable) else None

    def leaves(self) -> Iterator[Leaf]:
        return self._leaves(self.blueprint.document.root, (), (), ())

    def written_with(self, names: Mapping[Name, str]) -> Document:
        """Without its scenarios."""
        root = self._rewritten(self.blueprint.document.root, (), names)
        assert isinstance(root, nodes.Mapping)
        root.remove("scenarios")
        if isinstance(listed := root.values.get("outputs"), nodes.Sequence):
            named = nodes.Mapping(listed.span)
            for index, item in enumerate(listed.items):
                output = self._defined["outputs", index]
                named.put(names.get(output, output.text), item.span, item)
            if list(named.values) != nodes.to_plain(listed) and all(map(str.isidentifier, named.values)):
                root.values["outputs"] = named
        return Document(root)

    def _leaves(self, node: Node, path: Path, keys: tuple[Text | int, ...], within: tuple[Name, ...]) -> Iterator[Leaf]:
        if name := self._defined.get(path):
            within = (*within, name)
            keys = (*keys[:-1], (name,)) if name.kind == "output" else keys
        elif isinstance(node, Scalar) and (path[-1] == "description" or path[::2] == ("tables", "from")):
            return
        if isinstance(node, nodes.Mapping) and node.values:
            for key, below in node.values.items():
                if path or key not in _NO_MEANING:
                    yield from self._leaves(below, (*path, key), (*keys, self._text((*path, key), key, True)), within)
        elif isinstance(node, nodes.Sequence) and path[-1] != "weights":
            for index, below in enumerate(node.items):
                yield from self._leaves(below, (*path, index), (*keys, index), within)
        else:
            yield Leaf(keys, self._text(path, node.text, False) if isinstance(node, Scalar) else (), within)

    def _rewritten(self, node: Node, path: Path, names: Mapping[Name, str]) -> Node:
        def spelt(place: Path, written: str, is_key: bool) -> str:
            parts = self._text(place, written, is_key)
            return "".join(names.get(each, each.text) if isinstance(each, Name) else each for each in parts)

        if isinstance(node, nodes.Mapping):
            other = nodes.Mapping(node.span)
            for key, below in node.values.items():
                other.put(spelt((*path, key), key, True), node.keys[key], self._rewritten(below, (*path, key), names))
            return other
        if isinstance(node, nodes.Sequence):
            return replace(node, items=[self._rewritten(each, (*path, n), names) for n, each in enumerate(node.items)])
        if isinstance(node, Scalar) and (path, False) in self._mentions:
            return replace(node, value=(text := spelt(path, node.text, False)), text=text)
        return node

    def _text(self, path: Path, written: str, is_key: bool) -> Text:
        parts, cursor = list[str | Name](), 0
        for start, end, name in sorted(self._mentions.get((path, is_key), ()), key=lambda each: each[0]):
            if start >= cursor:
                parts += [written[cursor:start], *_dotted(written[start:end], name)]
                cursor = len(written) if end is None else end
        return tuple(filter(None, [*parts, written[cursor:]]))


def _dotted(written: str, name: Name) -> Iterator[str | Name]:
    """`ally.position.x` holds a group and its variable, and `source.hatred` a memory without its group."""
    if name.kind == "row":
        yield name
        return
    wanted = [name.owner, name] if name.owner and name.owner.kind in ("group", "table") else [name]
    for position, part in enumerate(written.split(".")):
        yield "." * bool(position)
        # What follows "event." is a field, or at_me.
        is_prefix = name.kind == "event" if position else name.kind == "field" and "." in written
        match = next((each for each in wanted if each.text == normalised(part.strip()) and not is_prefix), None)
        wanted = wanted[wanted.index(match) + 1 :] if match else wanted
        yield match or part


_Found: TypeAlias = Iterator[tuple[Path, Name, object]]


def _definitions(blueprint: Blueprint) -> _Found:
    brain = blueprint.definition
    yield from _section(("inputs",), brain.inputs, "input")
    for path, group, _ in _section(("targets",), brain.targets, "group"):
        yield path, group, None
        yield from _section(path, brain.targets[group.text], "variable", group)
    for text, table in brain.tables.items():
        yield ("tables", text), (name := Name("table", text)), None
        yield from _section(("tables", text, "columns"), table.columns, "column", name)
        yield from ((("tables", text, "rows", row), Name("row", row, name), None) for row in table.rows)
    for key, memory in brain.memory.items():
        owner, _, text = key.rpartition(".")
        holder = Name("table" if owner in brain.tables else "group", owner) if owner else None
        yield from _with_terms(("memory", key), Name("memory", text, holder), memory)
    for text, handler in brain.events.items():
        yield ("events", text), Name("event", text), handler
        yield from _section(("events", text, "fields"), handler.fields, "field", Name("event", text))
    yield from _section(("curves",), brain.curves, "curve")
    for path, function, definition in _section(("functions",), brain.functions, "function"):
        yield path, function, definition
        yield from _section((*path, "parameters"), brain.functions[function.text].parameters, "parameter", function)
    yield from _section(("lookups",), brain.lookups, "lookup")
    yield from _section(("values",), brain.values, "value")
    for text, rule_set in brain.fuzzy.items():
        yield ("fuzzy", text), Name("rule set", text), rule_set
        yield from _section(("fuzzy", text, "outputs"), rule_set.outputs, "fuzzy output")
    for text, network in brain.networks.items():
        yield ("networks", text), Name("network", text), network
        yield from _section(("networks", text, "outputs"), network.outputs, "network output")
    yield from _section(("outputs",), brain.outputs, "output")
    for text, action in brain.actions.items():
        yield ("actions", text), Name("action", text), action
        yield from _section(("actions", text, "outputs"), action.outputs, "output")
        if isinstance(action.consider, dict):
            yield from _section(("actions", text, "consider"), action.consider, "consideration", Name("action", text))
    yield from _section(("layers",), brain.layers, "layer")
    yield from _section(("considerations",), brain.considerations, "consideration")
    yield from _section(("deciders",), brain.deciders, "decider")
    for path, decider in written_deciders(brain):
        if isinstance(decider, Machine):
            yield (*path, "machine"), (machine := Name("machine", decider.machine)), decider
            yield from _section((*path, "states"), decider.states, "state", machine)


def _section(path: Path, held: Mapping[str, object] | list[str], kind: str, owner: Name | None = None) -> _Found:
    for index, text in enumerate(held):
        if isinstance(held, list):
            yield (*path, index), Name(kind, text, owner), None
        else:
            yield from _with_terms((*path, text), Name(kind, text, owner), held[text])


def _with_terms(path: Path, name: Name, definition: object) -> _Found:
    yield path, name, definition
    for key, kind in (("values", "enum value"), ("tags", "tag"), ("sets", "set")) if name.kind != "group" else ():
        yield from _section((*path, key), getattr(definition, key, None) or [], kind, name)
