"""Every place where a brain's texts write the name of one of its definitions."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from impel.compiler.compiled import CompiledBrain
from impel.compiler.references import Place
from impel.editor.drafts.table_mentions import cell_mentions
from impel.runtime.brain import Blueprint
from impel.schema.base import RESERVED_NAMES
from impel.schema.uses import DECIDING_SECTIONS
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, Scalar, Sequence, child, node_at, to_plain
from impel.syntax.yaml.source import Span
from impel.wording import normalised

_SECTIONS_OF_STATE = {
    **dict.fromkeys(["action", "target", "ends", "decided", "score", "output", "value"], ("layers", "outputs")),
    "reference": ("layers", "outputs"),
    "member": ("layers", "targets"),
    **dict.fromkeys(["started", "ready", "status", "last_target", "retry", "retry_after", "retries"], ("actions",)),
    **dict.fromkeys(["start_draw", "cooldowns"], ("actions",)),
    **dict.fromkeys(["memory", "memories"], ("memory",)),
    "last": ("fuzzy",),
}


class Mention(NamedTuple):
    """`span` is exactly the name of `target`, and lies in the key or the value at `path`."""

    target: Path
    path: Path
    span: Span
    is_key: bool = False


def mentions_in(blueprint: Blueprint) -> Iterator[Mention]:
    """The uses. A definition's own name is not among them."""
    tables = {("targets", name): ("tables", name) for name in blueprint.definition.tables}
    for mention in _mentions(blueprint):
        # The name of a memory or of a state's entry does not tell a table from a target group.
        yield mention._replace(target=tables[mention.target]) if mention.target in tables else mention


def _mentions(blueprint: Blueprint) -> Iterator[Mention]:
    document = blueprint.document
    for place, target in blueprint.compiled.references.every_target():
        yield from _dotted(document, place, target)
    yield from mentions_in_cells(document, document.root)
    yield from _Scenarios(document, blueprint.compiled).mentions()
    for path in _output_keys(document):
        yield Mention(("outputs", path[-1]), path, key_text(document.key_span(path)), is_key=True)
    for index, name in enumerate(names if isinstance(names := blueprint.definition.outputs, list) else ()):
        yield Mention(("outputs", name), ("outputs", index), scalar_text(document.node(("outputs", index))))


def mentions_in_cells(merged: Document, written: Node) -> Iterator[Mention]:
    """`written` is the merged document, or one of the files that went into it."""
    own = Document(written) if isinstance(written, Mapping) else merged
    for target, path, is_key in cell_mentions(merged, written):
        yield Mention(target, path, key_text(own.key_span(path)) if is_key else scalar_text(own.node(path)), is_key)


def key_text(span: Span) -> Span:
    return span.within(1, len(span.text) - 1) if span.text[:1] in "\"'" else span


def scalar_text(node: Node) -> Span:
    return node.part(0, len(node.text)) if isinstance(node, Scalar) else node.span


def name_at(root: Node, path: Path) -> Span | None:
    parent = node_at(root, path[:-1])
    node = child(parent, path[-1]) if parent and path else None
    if isinstance(node, Scalar) and isinstance(parent, Mapping) and _names_a_machine(path, parent):
        return scalar_text(node)
    if node is not None and isinstance(parent, Mapping):
        span = key_text(parent.keys[str(path[-1])])
        return _own_name(span) if path[:-1] == ("memory",) else span
    return scalar_text(node) if isinstance(node, Scalar) else None


def _names_a_machine(path: Path, parent: Mapping) -> bool:
    return path[0] in DECIDING_SECTIONS and path[-1] == "machine" and "states" in parent.values


def _own_name(key: Span) -> Span:
    """That of a group's memory follows the group's."""
    return key.within(key.text.rfind(".") + 1, len(key.text))


def renamed(step: str | int, old: str, new: str) -> str | int:
    return ".".join(new if part == old else part for part in step.split(".")) if isinstance(step, str) else step


def names_in(node: Node, path: Path, name: str) -> list[tuple[Path, Span]]:
    """The keys, and the items of lists, that are spelt `name`."""
    if isinstance(node, Scalar):
        return [(path, scalar_text(node))] if isinstance(path[-1], int) and normalised(node.text) == name else []
    found = [((*path, name), key_text(node.keys[name]))] if isinstance(node, Mapping) and name in node.keys else []
    if path == ("memory",) and isinstance(node, Mapping):
        found += [
            ((*path, key), _own_name(key_text(span))) for key, span in node.keys.items() if key.endswith(f".{name}")
        ]
    below = node.values.items() if isinstance(node, Mapping) else enumerate(getattr(node, "items", ()))
    return found + [each for step, part in below for each in names_in(part, (*path, step), name)]


def _dotted(document: Document, place: Place, target: Path) -> Iterator[Mention]:
    """`ally.position.x` mentions a group, then its variable."""
    node = document.node(place.path)
    if place.is_key:
        span = key_text(document.key_span(place.path))
    elif isinstance(node, Scalar):
        span = node.part(place.start, len(node.text) if place.end is None else place.end)
    else:
        return
    yield from _parts(span, target, place.path, place.is_key)


def _parts(span: Span, target: Path, path: Path, is_key: bool) -> Iterator[Mention]:
    parts, targets = list(re.finditer(r"[^.\s]+", span.text)), [target]
    if (target[0] == "targets" and len(target) == 3) or target[::2] == ("tables", "columns"):
        # After a reference, as in "weapon.reach", the group is not written.
        is_after_group = len(parts) > 1 and normalised(parts[0][0]) == target[1]
        targets = [target[:2], target] if is_after_group else [target]
    elif target[::2] == ("tables", "rows"):
        # A row's name may hold any character.
        parts = list(re.finditer(r".+", span.text))
    elif target[0] == "memory" and len(target) == 2 and (group := str(target[1]).rpartition(".")[0]):
        # As in "source.hatred", the group may be left out.
        targets = [("targets", group), target] if len(parts) > 1 and normalised(parts[-2][0]) == group else [target]
        parts = parts[-len(targets) :]
    elif target[0] == "events" and len(target) in (2, 4):
        # After "event.", where at_me is nobody's name.
        parts = parts[1:] if len(target) == 4 else []
    for each, part in zip(targets, parts, strict=False):
        yield Mention(each, path, span.within(*part.span()), is_key)


def _children(document: Document, path: Path) -> list[Path]:
    if isinstance(node := node_at(document.root, path), Mapping):
        return [(*path, key) for key in node.values]
    return [(*path, index) for index in range(len(node.items))] if isinstance(node, Sequence) else []


def _output_keys(document: Document) -> Iterator[Path]:
    for holder in [(), *_children(document, ("actions",))]:
        yield from (path for path in _children(document, (*holder, "outputs")) if isinstance(path[-1], str))


class _Scenarios:
    """Scenarios are data, which the compiler never reads."""

    def __init__(self, document: Document, compiled: CompiledBrain) -> None:
        self._document = document
        self._compiled = compiled
        self._values = {
            site.name: path for path, site in compiled.sites.items() if site.role in ("value", "output", "memory")
        }

    def mentions(self) -> Iterator[Mention]:
        for scenario in self._below(("scenarios",)):
            for step in [scenario, *self._below((*scenario, "steps"))]:
                yield from self._request(step)
                for entry in self._below((*step, "state")):
                    yield from self._state(entry)
                yield from self._expectation((*step, "expect"))
            yield from self._expectation((*scenario, "always", "expect"))

    def _below(self, path: Path) -> list[Path]:
        return _children(self._document, path)

    def _declared(self, path: Path, *holder: str) -> list[Path]:
        """Without the keys that every member, or every event, has."""
        return [each for each in self._below(path) if each[-1] not in RESERVED_NAMES[holder]]

    def _key(self, path: Path, target: Path) -> Mention:
        return Mention(target, path, key_text(self._document.key_span(path)), is_key=True)

    def _request(self, step: Path) -> Iterator[Mention]:
        variables: list[tuple[Path, Path]] = [(path, ("inputs", path[-1])) for path in self._below((*step, "inputs"))]
        for group in self._below((*step, "targets")):
            yield self._key(group, ("targets", group[-1]))
            for member in self._below(group):
                variables += [
                    (path, ("targets", group[-1], path[-1])) for path in self._declared(member, "targets", "*")
                ]
        for path, target in variables:
            yield self._key(path, target)
            yield from self._enum_values(path, [target])
            yield from self._rows(path, self._referred_by(target))
        for event in self._below((*step, "events")):
            name = self._plain((*event, "type")) if (*event, "type") in self._below(event) else None
            if isinstance(name, str) and name in self._compiled.handlers:
                yield Mention(("events", name), (*event, "type"), scalar_text(self._document.node((*event, "type"))))
                for path in self._declared(event, "events", "*", "fields"):
                    yield self._key(path, ("events", name, "fields", path[-1]))
                    yield from self._enum_values(path, [("events", name, "fields", path[-1])])
                    yield from self._rows(path, self._referred_by(("events", name, "fields", path[-1])))
        for report in self._below((*step, "ended")):
            yield from self._actions((*report, "action"))

    def _state(self, entry: Path) -> Iterator[Mention]:
        """An entry of a recorded state, whose key is its kind and then names."""
        key, (kind, *names) = key_text(self._document.key_span(entry)), str(entry[-1]).split(":")
        spans = [key.within(*part.span()) for part in re.finditer(r"(?<=:)[^:]*", key.text)]
        if kind == "action":
            yield from self._actions(entry)
        for step in self._compiled.deciders if kind == "machine" else ():
            if getattr(step.definition, "machine", None) in names and isinstance(self._plain(entry), str):
                state = self._document.written((*step.path, "states", self._plain(entry)))
                yield Mention(state, entry, scalar_text(self._document.node(entry)))
        for section, name, span in zip(_SECTIONS_OF_STATE.get(kind, ()), names, spans, strict=False):
            target = self._values.get(name, ("fuzzy", name)) if section == "fuzzy" else (section, name)
            yield from _parts(span, target, entry, is_key=True)

    def _expectation(self, expect: Path) -> Iterator[Mention]:
        yield from self._actions((*expect, "action"))
        yield from self._actions((*expect, "plan"))
        yield from self._chosen(expect)
        for layer in self._below((*expect, "layers")):
            yield self._key(layer, ("layers", layer[-1]))
            yield from self._expectation(layer)
        for path in self._below((*expect, "values")):
            if target := self._values.get(str(path[-1])):
                yield from _parts(key_text(self._document.key_span(path)), target, path, is_key=True)
                yield from self._for_members(path, target)
        for path in self._below((*expect, "outputs")):
            yield self._key(path, ("outputs", path[-1]))
            written = [each for each in _output_keys(self._document) if each[-1] == path[-1]]
            listed = [each for each in self._below(("outputs",)) if self._plain(each) == path[-1]]
            yield from self._enum_values(path, self._enums_behind(written + listed))
            yield from self._rows(path, [each.of for each in self._compiled.outputs if each.name == path[-1]])

    def _chosen(self, expect: Path) -> Iterator[Mention]:
        named = {mention.target[1] for mention in self._actions((*expect, "action"))}
        actions = [each for each in self._compiled.actions if not named or each.name in named]
        yield from self._rows((*expect, "target"), [group for each in actions for group in each.definition.groups[:1]])
        for path in self._below((*expect, "targets")):
            section = "tables" if node_at(self._document.root, ("tables", path[-1])) else "targets"
            yield self._key(path, (section, path[-1]))
            yield from self._rows(path, [str(path[-1])])

    def _for_members(self, path: Path, value: Path, depth: int = 0) -> Iterator[Mention]:
        """What a value should be, which is nested by id for each group that it varies over."""
        site, compiled = self._compiled.sites[value], self._compiled
        groups = [compiled.group_names[each] for each in sorted(compiled.program.groups_of(site.domain))]
        if depth < len(groups) and isinstance(self._document.node(path), Mapping):
            for each in self._below(path):
                if node_at(self._document.root, row := ("tables", groups[depth], "rows", each[-1])):
                    yield self._key(each, row)
                yield from self._for_members(each, value, depth + 1)
        else:
            yield from self._enum_values(path, self._enums_behind([value]))
            yield from self._rows(path, [site.of])

    def _referred_by(self, variable: Path) -> list[str]:
        return [of.text] if isinstance(of := node_at(self._document.root, (*variable, "of")), Scalar) else []

    def _rows(self, path: Path, groups: list[str]) -> Iterator[Mention]:
        """The id at `path`, if it is a row of one of these."""
        if isinstance(node := node_at(self._document.root, path), Scalar):
            rows = (("tables", group, "rows", normalised(node.text)) for group in dict.fromkeys(groups))
            yield from (Mention(row, path, scalar_text(node)) for row in rows if node_at(self._document.root, row))

    def _plain(self, path: Path) -> Any:
        value = to_plain(self._document.node(path))
        return normalised(value) if isinstance(value, str) else value

    def _actions(self, path: Path) -> Iterator[Mention]:
        for each in self._below(path) or [path]:
            if each in self._below(each[:-1]) and isinstance(name := self._plain(each), str):
                yield Mention(("actions", name), each, scalar_text(self._document.node(each)))

    def _enums_behind(self, expressions: list[Path]) -> list[Path]:
        """The enums whose values the expressions may give."""
        found = list(expressions)
        for path in found:
            for place, target in self._compiled.references.targets.items():
                enum = target[:-2] if target[-2:-1] in (("values",), ("tags",)) and len(target) > 2 else target
                site = self._compiled.sites.get(enum)
                if place.path[: len(path)] == path and site and site.choices and enum not in found:
                    found.append(enum)
        return found

    def _enum_values(self, path: Path, enums: list[Path]) -> Iterator[Mention]:
        for each in self._below(path) or [path]:
            declared = (value for enum in enums for key in ("values", "tags") for value in self._below((*enum, key)))
            if target := next((value for value in declared if self._plain(value) == self._plain(each)), None):
                yield Mention(target, each, scalar_text(self._document.node(each)))
