"""Weighs a finding that a definition is of no use against the other brains that have that definition."""

from collections.abc import Callable, Iterator
from itertools import chain

from impel.content.extends.inheritance import merges
from impel.runtime.brain import Blueprint
from impel.syntax.yaml.nodes import Mapping, Node, Path, Sequence, node_at
from impel.syntax.yaml.source import Span
from impel.tools.analysis.checks.family import Family, Placed, key_of
from impel.tools.analysis.checks.findings import IDLE_CODES
from impel.tools.analysis.checks.unused import used_in

# What these hold runs only where a brain names it.
_USED_BY_NAME = ("deciders", "considerations")


def holds_throughout(placed: Placed, brain: str, family: Family, examine: Callable[[Blueprint], list[Placed]]) -> bool:
    """Whether what was found in `brain` is so in the brain that wrote it, and in all that extend that one."""
    if placed.finding.code not in IDLE_CODES:
        return True

    def is_idle_in(name: str) -> bool:
        known = family.findings_in(name)
        if known is not None and any(_covers(each, placed) for each in known):
            return True
        if (blueprint := family.member(name)) is None:
            # A part for others to combine need not load by itself, but a descendant may need anything once mended.
            return name == placed.author
        if not _has_definition(blueprint, placed):
            return True
        return known is None and any(_covers(each, placed) for each in examine(blueprint))

    key = (placed.finding.code, placed.finding.path, *_identity(placed.place))
    if key not in family.verdicts:
        relatives = chain([placed.author], family.descendant_names(placed.author))
        family.verdicts[key] = all(is_idle_in(each) for each in relatives if each != brain)
    return family.verdicts[key]


def _identity(span: Span) -> tuple[str, int]:
    return key_of(span.source.file), span.start


def _is_named(path: Path) -> bool:
    """Whether the path means the same definition in every brain. In what is replaced whole, only its text does."""
    return merges(path[:-1])


def _covers(other: Placed, placed: Placed) -> bool:
    """Whether a relative's finding says that this definition, or one that holds it, is of no use there."""
    if other.finding.code not in IDLE_CODES:
        return False
    path, theirs = placed.finding.path or (), other.finding.path or ()
    if path[: len(theirs)] == theirs and (_is_named(theirs) or other.author == placed.author):
        return True
    return _identity(other.place) == _identity(placed.place)


def _has_definition(blueprint: Blueprint, placed: Placed) -> bool:
    path, root = placed.finding.path or (), blueprint.document.root
    if path[0] in _USED_BY_NAME and path[:2] not in used_in(blueprint):
        return False
    if _is_named(path):
        return node_at(root, path) is not None
    wanted = _identity(placed.place)
    return any(each.start == placed.place.start and _identity(each) == wanted for each in _places(root))


def _places(node: Node) -> Iterator[Span]:
    """Of every key and every item of a list."""
    if isinstance(node, Mapping):
        yield from node.keys.values()
        yield from chain.from_iterable(map(_places, node.values.values()))
    elif isinstance(node, Sequence):
        yield from (item.span for item in node.items)
        yield from chain.from_iterable(map(_places, node.items))
