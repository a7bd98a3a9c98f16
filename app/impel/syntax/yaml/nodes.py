"""The document tree."""

import re
from copy import copy
from dataclasses import dataclass, field
from typing import TypeAlias

from impel.errors import Problem
from impel.syntax.yaml.source import Span

Path: TypeAlias = tuple[str | int, ...]

# What comes before a scalar's text: an anchor, then a block's header or a quote.
_OPENING = re.compile(r"""(?:&\S+\s+)?(?:[|>][^\r\n]*|["'])?""")


@dataclass(slots=True, eq=False)
class Scalar:
    span: Span
    value: str | int | float | bool | None
    text: str
    is_plain: bool = True

    @property
    def is_empty(self) -> bool:
        return self.is_plain and not self.text

    @property
    def is_null(self) -> bool:
        return self.value is None and not self.is_empty

    def part(self, start: int, end: int) -> Span:
        """Where `text[start:end]` was written, allowing for quotes, escapes and folded lines."""
        written = self.span.text
        if written == self.text:
            return self.span.within(start, end)
        if written[1:-1] == self.text:
            return self.span.within(start + 1, end + 1)
        cursor = opening.end() if (opening := _OPENING.match(written)) else 0
        places = []
        for character in self.text[:end]:
            found = cursor if character.isspace() else written.find(character, cursor)
            if found < 0:
                return self.span
            places.append(found)
            cursor = found + (not character.isspace())
        return self.span.within(places[start] if start < len(places) else cursor, cursor)


@dataclass(slots=True, eq=False)
class Unreadable:
    """Stands for something whose mistake has been reported already."""

    span: Span


@dataclass(slots=True, eq=False)
class Sequence:
    span: Span
    items: list["Node"] = field(default_factory=list)
    # Set when an invalid part was cut out, so that its absence is not reported as a second mistake.
    is_damaged: bool = False


@dataclass(slots=True, eq=False)
class Mapping:
    span: Span
    values: dict[str, "Node"] = field(default_factory=dict)
    keys: dict[str, Span] = field(default_factory=dict)
    # The keys whose invalid values were cut out.
    lost: frozenset[str] = frozenset()

    @property
    def is_damaged(self) -> bool:
        return bool(self.lost)

    def put(self, key: str, key_span: Span, value: "Node") -> None:
        self.values[key] = value
        self.keys[key] = key_span

    def remove(self, key: str) -> None:
        self.values.pop(key, None)
        self.keys.pop(key, None)

    def copy(self) -> "Mapping":
        return Mapping(self.span, dict(self.values), dict(self.keys), self.lost)


Node: TypeAlias = Scalar | Sequence | Mapping | Unreadable


def child(node: Node, step: str | int) -> Node | None:
    if isinstance(node, Mapping) and isinstance(step, str):
        return node.values.get(step)
    if isinstance(node, Sequence) and isinstance(step, int) and step < len(node.items):
        return node.items[step]
    return None


def to_plain(node: Node) -> object:
    """The node as dicts, lists and scalars. A value left empty means `{}`."""
    if isinstance(node, Scalar):
        return {} if node.is_empty else node.value
    if isinstance(node, Mapping):
        return {key: to_plain(value) for key, value in node.values.items()}
    if isinstance(node, Sequence):
        return [to_plain(item) for item in node.items]
    return node


class Document:
    """A tree, addressed by paths. A path that leads nowhere stands for its last real ancestor."""

    def __init__(self, root: Mapping) -> None:
        self.root = root
        # The names in parts that were cut out as misplaced or misnamed, whose uses are no further mistake.
        self.stray_names: set[str] = set()
        self.warnings: list[Problem] = []
        # For each file that a part of a brain may come from, a CSV included: the brain that answers for it.
        self.authors: dict[str, str] = {}
        # Each place that uses a named part, with that part's path. A path goes on through a use into the part.
        self.uses: dict[Path, Path] = {}

    def with_uses(self, uses: dict[Path, Path]) -> "Document":
        other = copy(self)
        other.uses = uses
        return other

    def written(self, path: Path) -> Path:
        """Where it stands in the tree. What a use does not write itself is written in the part that it uses."""
        if not self.uses:
            return path
        place: Path = ()
        for step in path:
            if place in self.uses:
                holders = self.used_from(place)
                place = next((each for each in holders if node_at(self.root, (*each, step))), holders[-1])
            place = (*place, step)
        return place

    def used_from(self, place: Path) -> list[Path]:
        """A written place, then the part that it uses, the part that this one uses, and so on."""
        chain = {place: None}
        while (place := self.uses.get(place, place)) not in chain:
            chain[place] = None
        return list(chain)

    def defined(self, path: Path) -> Path:
        """As `written`, but a use stands for its part."""
        return self.used_from(self.written(path))[-1]

    def node(self, path: Path) -> Node:
        node: Node = self.root
        for step in self.written(path):
            if (below := child(node, step)) is None:
                break
            node = below
        return node

    def span(self, path: Path) -> Span:
        return self.node(path).span

    def key_span(self, path: Path) -> Span:
        """The name of the definition at `path`, or the definition itself where it has none."""
        path = self.written(path)
        parent = self.node(path[:-1])
        if path and isinstance(parent, Mapping) and path[-1] in parent.keys:
            return parent.keys[str(path[-1])]
        return self.span(path)

    def is_damaged(self, path: Path) -> bool:
        node = self.node(path)
        return isinstance(node, Unreadable) or (isinstance(node, Mapping | Sequence) and node.is_damaged)

    def is_lost(self, path: Path) -> bool:
        """Whether the node at `path`, or one above it, was cut out as invalid."""
        node: Node = self.root
        for step in self.written(path):
            if (below := child(node, step)) is None:
                return isinstance(node, Mapping) and step in node.lost
            node = below
        return False


def node_at(root: Node, path: Path) -> Node | None:
    """Unlike `Document.node`, it gives None where the path leads nowhere."""
    node: Node | None = root
    for step in path:
        node = node and child(node, step)
    return node
