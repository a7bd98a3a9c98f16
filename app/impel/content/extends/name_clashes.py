"""Finds a name that two parents each introduce and use, so that merging would give one of them the other's meaning."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations
from typing import TypeAlias

from pydantic import ValidationError

from impel.compiler.brain import compile_brain
from impel.compiler.expressions.functions import signatures
from impel.compiler.revision import revision_of
from impel.content.extends.inheritance import Merger, merges
from impel.content.extends.lineage import BrainFile
from impel.content.tables.rows import with_rows
from impel.errors import ContentError, Problem
from impel.limits import Limits
from impel.schema.brain import BrainDefinition
from impel.syntax.yaml.nodes import Document, Mapping, Node, Path, Scalar, Sequence, node_at, to_plain
from impel.wording import normalised, quoted

# The sections whose definitions are read by name. Some merge, and the others replace each other whole.
_NOUNS = {"values": "value", "curves": "curve", "functions": "function", "fuzzy": "rule set", "networks": "network"}
_NOUNS |= {"lookups": "lookup", "considerations": "consideration", "deciders": "decider"}
# A section and a name in it, then for a part of a definition that is replaced whole, the way to that.
_Key: TypeAlias = Path
_PARTS = {"sets": "sets for", "do": "a handler for"}
_CALLED = r"[\w.]+(?=\s*\()"
_VARIABLES = ("inputs", "memory")


def name_clashes(brain: BrainFile, merged: Document, limits: Limits) -> Iterator[Problem]:
    reported: set[_Key] = set()
    for file in brain.with_ancestors():
        parents = [(_Parent(parent, limits), reference) for parent, reference in file.parents]
        pairs = list(permutations(parents, 2))
        heirs = [each for each in brain.with_ancestors() if file in each.with_ancestors()]
        shared = {key for (one, _), (other, _) in pairs for key in one.keys & other.keys}
        for (loser, _), (winner, reference) in pairs:
            for key in sorted(winner.keys - loser.keys - reported, key=str):
                if _is_kept(key, merged, winner, heirs) and _hides_built_in(key, loser, winner):
                    reported.add(key)
                    yield reference.span.problem(
                        f"The parent {loser.name} calls the built-in {key[1]}(), which the {_NOUNS[str(key[0])]} of "
                        f"{winner.name} at {merged.key_span(key).seen_from(reference.span)} would replace. "
                        "Rename that, or define it in the child to give both the same."
                    )
            for key in sorted(loser.keys & winner.keys - reported, key=str):
                if _is_kept(key, merged, winner, heirs) and _is_clash(key, merged, loser, winner, shared):
                    reported.add(key)
                    places = [document.key_span(key).seen_from(reference.span) for document in (loser.document, merged)]
                    what = f"a {_NOUNS[str(key[0])]}" if len(key) == 2 else _PARTS[str(key[-1])]
                    name = quoted(".".join(map(str, key[1:-1] or key[1:])))
                    yield reference.span.problem(
                        f"The parents {loser.name} and {winner.name} each use {what} {name} of their own, at "
                        f"{places[0]} and {places[1]}, and the second would replace the first. "
                        "Rename one, or define it in the child to give both the same."
                    )


def _is_kept(key: _Key, merged: Document, parent: "_Parent", heirs: list[BrainFile]) -> bool:
    """Whether the brain has this parent's definition, and no heir has settled what the name means."""
    if (kept := node_at(merged.root, key)) is None:
        return False
    if merges(key):
        return not any(node_at(each.own, key) for each in heirs)
    return parent.has_written(key, kept)


def _hides_built_in(key: _Key, loser: "_Parent", winner: "_Parent") -> bool:
    is_called = key[0] in ("functions", "lookups") and key[1] in signatures()
    return is_called and loser.calls(str(key[1]), apart_from=winner)


def _is_clash(key: _Key, merged: Document, loser: "_Parent", winner: "_Parent", shared: set[_Key]) -> bool:
    kept = (winner.document if merges(key) else merged).node(key)
    if loser.has_written(key, kept):
        return False
    # Both have the name from one ancestor, so the winner's is an override.
    if loser.introducers(key) & winner.introducers(key) and winner.document.node(key) is kept:
        return False
    if _meaning(key, kept) == _meaning(key, loser.document.node(key)):
        return False
    if key[0] == "events" and len(key) > 2:
        # Each changes a memory that the other lacks, so neither was written to override the other.
        return bool(winner.changed_by(key) - loser.memories and loser.changed_by(key) - winner.memories)
    if len(key) > 2:
        return winner.reads_sets(key[:-1]) and loser.reads_sets(key[:-1])
    return winner.uses(key, shared) and loser.uses(key, shared)


class _Parent:
    """As it is by itself, with what it inherits."""

    def __init__(self, file: BrainFile, limits: Limits) -> None:
        self.name = file.name
        self.files = set(file.with_ancestors())
        self._file = file
        self._limits = limits

    @cached_property
    def document(self) -> Document:
        merger = Merger([])
        files = self._file.with_ancestors()
        return Document(with_rows([merger.add(each.own) for each in files][-1], files, self._limits, []))

    @cached_property
    def keys(self) -> set[_Key]:
        root = self.document.root
        groups = _entries(root, ("targets",)) + [(*table, "columns") for table in _entries(root, ("tables",))]
        variables = [each for holder in (*((name,) for name in _VARIABLES), *groups) for each in _entries(root, holder)]
        parts = [(*each, "sets") for each in variables] + [(*each, "do") for each in _entries(root, ("events",))]
        whole = [each for section in _NOUNS for each in _entries(root, (section,))]
        return {*whole, *(each for each in parts if node_at(root, each))}

    @cached_property
    def memories(self) -> set[str]:
        return {str(path[1]).rpartition(".")[2] for path in _entries(self.document.root, ("memory",))}

    def changed_by(self, handler: _Key) -> set[str]:
        root, node = self.document.root, self.document.node(handler)
        items = range(len(node.items) if isinstance(node, Sequence) else 0)
        return {str(path[-1]).rpartition(".")[2] for item in items for path in _entries(root, (*handler, item, "set"))}

    def reads_sets(self, variable: Path) -> bool:
        return any(target[: len(variable) + 1] == (*variable, "sets") for _, target in self._mentions)

    def calls(self, function: str, apart_from: "_Parent") -> bool:
        """In a file that the other does not extend, and so was not written to override."""
        files = self.files - apart_from.files
        return any(word == function for each in files for _, word in _words(each.own, (), _CALLED))

    def has_written(self, key: _Key, definition: Node) -> bool:
        return any(node_at(each.own, key) is definition for each in self._file.with_ancestors())

    def introducers(self, key: _Key) -> set[str]:
        """The files that write it without having inherited it."""
        writers = {each for each in self._file.with_ancestors() if node_at(each.own, key)}
        return {each.name for each in writers if writers.isdisjoint(each.with_ancestors()[:-1])}

    def uses(self, key: _Key, shared: set[_Key]) -> bool:
        """A mention in a definition that parents share counts only if that is used, since it may be a setting too."""
        reached: list[Path] = [key]
        for definition in reached:
            readers = self._readers.get(definition, set())
            if not readers <= shared:
                return True
            reached += readers.difference(reached)
        return False

    @cached_property
    def _readers(self) -> dict[Path, set[Path]]:
        """For each definition, those that mention it or its outputs."""
        readers: dict[Path, set[Path]] = {}
        for path, target in self._mentions:
            readers.setdefault(target[:2], set()).add(path[:2])
        return readers

    @cached_property
    def _mentions(self) -> list[tuple[Path, Path]]:
        try:
            definition = BrainDefinition.model_validate(to_plain(self.document.root))
            targets = compile_brain(definition, self.document, self._limits).references.targets
        except (ValidationError, ContentError):
            return list(self._spellings())
        return [(place.path, target) for place, target in targets.items()]

    def _spellings(self) -> Iterator[tuple[Path, Path]]:
        """A parent that reads what only its child or another parent declares does not compile by itself."""
        root, named = self.document.root, defaultdict[str, list[Path]](list)
        for key in (each for each in self.keys if len(each) == 2):
            outputs = node_at(root, (*key, "outputs"))
            names = outputs.values if isinstance(outputs, Mapping) else [word for _, word in _words(outputs, ())]
            for name in names if outputs else [str(key[1])]:
                named[name].append(key)
        # A consideration may share its name with a value, so only a place that can use one mentions it.
        return (
            (path, key)
            for path, word in _words(root, ())
            for key in named.get(word, ())
            if (key[0] == "considerations") == _uses_consideration(path)
        )


def _uses_consideration(path: Path) -> bool:
    match path:
        case ("actions", _, "consider", _, *rest) | ("considerations", _, *rest):
            return rest in ([], ["use"])
    return False


def _entries(root: Node, path: Path) -> list[Path]:
    node = node_at(root, path)
    return [(*path, name) for name in node.values] if isinstance(node, Mapping) else []


def _words(node: Node | None, path: Path, pattern: str = r"[\w.]+") -> Iterator[tuple[Path, str]]:
    if isinstance(node, Scalar):
        yield from ((path, word) for word in re.findall(pattern, normalised(node.text)))
    elif isinstance(node, Sequence):
        for index, item in enumerate(node.items):
            yield from _words(item, (*path, index), pattern)
    elif isinstance(node, Mapping):
        for key, value in node.values.items():
            yield from [(path, key)] if "combs" in path and re.fullmatch(pattern, key) else ()
            yield from () if key == "description" else _words(value, (*path, key), pattern)


def _meaning(key: _Key, definition: Node) -> object:
    plain = to_plain(definition)
    if len(key) > 2:
        return plain
    if key[0] == "curves" and isinstance(plain, str):
        plain = {"formula": plain}
    try:
        return revision_of(BrainDefinition.of_sections({str(key[0]): {key[1]: plain}}))
    except ValidationError:
        return plain
