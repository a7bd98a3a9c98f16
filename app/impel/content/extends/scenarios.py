"""Which scenarios a brain has: its own, and those that its ancestors hand down."""

from collections.abc import Iterator
from typing import NamedTuple, Protocol, Self

from impel.content.parents import is_abstract
from impel.errors import Problem
from impel.syntax.yaml.nodes import Mapping, Node, Scalar, child
from impel.syntax.yaml.source import Span
from impel.wording import did_you_mean, quoted


class Writer(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def written(self) -> Mapping: ...

    def with_ancestors(self) -> list[Self]: ...


class _Scenario(NamedTuple):
    writer: Writer
    title: Span
    node: Node


def with_scenarios(merged: Mapping, brain: Writer, problems: list[Problem]) -> Mapping:
    """A scenario is replaced whole, and that includes whether it is inherited any further."""
    held: dict[str, _Scenario] = {}
    for file in brain.with_ancestors():
        own, ancestors = child(file.written, "scenarios"), file.with_ancestors()
        if isinstance(own, Scalar) and own.is_null:
            held = {title: each for title, each in held.items() if each.writer not in ancestors}
        if not isinstance(own, Mapping):
            continue
        for title, node in own.values.items():
            if isinstance(node, Scalar) and node.is_null:
                is_checked_here = file is brain or is_abstract(file.written)
                if is_checked_here and title not in held and "extends" not in merged.lost:
                    problems += _idle_null(own.keys[title], title, file, list(held))
                held.pop(title, None)
            elif file is brain or _is_handed_down(file.written, node):
                held[title] = _Scenario(file, own.keys[title], node)
            elif title in held and held[title].writer in ancestors:
                del held[title]
    problems += _idle_refusals(brain.written)
    merged, own = merged.copy(), child(brain.written, "scenarios")
    is_blank = own is None or (isinstance(own, Scalar) and own.value is None)
    if isinstance(own, Mapping) or (held and is_blank):
        # The section stands where the last of them is written.
        last = brain.written if isinstance(own, Mapping) else list(held.values())[-1].writer.written
        scenarios = Mapping(last.values["scenarios"].span, lost=own.lost if isinstance(own, Mapping) else frozenset())
        # Its own come first, since they show what it is for, and the editor opens with the first.
        for title, each in sorted(held.items(), key=lambda item: item[1].writer is not brain):
            scenarios.put(title, each.title, each.node)
        merged.put("scenarios", last.keys["scenarios"], scenarios)
    elif own is not None and not (isinstance(own, Scalar) and own.is_null):
        merged.put("scenarios", brain.written.keys["scenarios"], own)
    return merged


def _is_handed_down(file: Mapping, scenario: Node) -> bool:
    return is_abstract(file) or (isinstance(flag := child(scenario, "inherit"), Scalar) and flag.value is True)


def _idle_null(place: Span, title: str, brain: Writer, inherited: list[str]) -> Iterator[Problem]:
    hint = did_you_mean(title, inherited)
    for file in brain.with_ancestors()[:-1]:
        node = child(scenarios, title) if (scenarios := child(file.written, "scenarios")) else None
        if isinstance(node, Mapping):
            if _is_handed_down(file.written, node):
                # A nearer ancestor has dropped it already, as with any other name.
                return
            hint = f' The one in {file.name} has no "inherit: true", so it runs only there.'
    yield place.problem(f"null drops an inherited scenario, but none called {quoted(title)} is inherited.{hint}")


def _idle_refusals(file: Mapping) -> Iterator[Problem]:
    scenarios = child(file, "scenarios")
    for node in scenarios.values.values() if is_abstract(file) and isinstance(scenarios, Mapping) else ():
        if isinstance(flag := child(node, "inherit"), Scalar) and flag.value is False:
            yield flag.span.problem("An abstract brain's scenarios run only in its descendants, so all are inherited.")
