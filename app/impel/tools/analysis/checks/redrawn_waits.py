"""Warnings about a random wait that is written through a value, and so is drawn anew at every decision.

The first short draw ends it, so it is shorter the more often the agent decides.
"""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import TypeAlias

from impel.compiler.references import Place
from impel.runtime.brain import Blueprint
from impel.syntax.expressions.ast import Call, Chain, Name, Syntax, walk
from impel.syntax.yaml.nodes import Path, Scalar
from impel.tools.analysis.checks.expression_texts import tree_at
from impel.tools.analysis.checks.findings import Finding

_Mentions: TypeAlias = dict[Path, set[Path]]
_TIMER, _DRAW = ("timer",), ("draw",)
_ORDERINGS = ("<", "<=", ">", ">=")
_MESSAGE = (
    "This wait is drawn anew at every decision, so it ends sooner the more often the agent decides. "
    "Write both the timer and random() in the comparison itself, to draw it once."
)


def findings(blueprint: Blueprint) -> Iterator[Finding]:
    compiled = blueprint.compiled
    if not (compiled.state.is_random and compiled.state.is_timed):
        return
    reached = _reached_by_values(blueprint)
    suspects = {*reached, *(("functions", name) for name in blueprint.definition.functions)}
    readers = (place.path for place, target in compiled.references.targets.items() if target in suspects and place.end)
    for path in dict.fromkeys(path for path in readers if path[0] not in ("fuzzy", "scenarios", "functions")):
        if isinstance(node := blueprint.document.node(path), Scalar):
            parts = [part for part, written in _orderings(blueprint, path, {}) if _is_redrawn(written, reached)]
            for part in dict.fromkeys(parts):
                yield Finding("redrawn_wait", path, _MESSAGE, span=node.part(part.start, part.end))


def _is_redrawn(written: set[Path], reached: _Mentions) -> bool:
    named = set[Path]().union(*(reached.get(each, ()) for each in written))
    return {_TIMER, _DRAW} <= written | named and (_TIMER not in written or _DRAW in named)


def _orderings(blueprint: Blueprint, path: Path, given: _Mentions) -> Iterator[tuple[Syntax, set[Path]]]:
    """What each mentions. One inside a function is told with the call that leads to it."""
    for part, _ in walk(tree_at(blueprint, path)):
        if isinstance(part, Chain) and part.operators[0] in _ORDERINGS:
            yield part, _mentions(blueprint, path, part, given)
        elif isinstance(part, Call) and part.function.text in blueprint.definition.functions:
            function = ("functions", part.function.text)
            arguments: _Mentions = {
                (*function, "parameters", index): _mentions(blueprint, path, each, given)
                for index, each in enumerate(part.arguments)
            }
            yield from ((part, written) for _, written in _orderings(blueprint, (*function, "value"), arguments))


def _reached_by_values(blueprint: Blueprint) -> dict[Path, set[Path]]:
    """For each value, whether there is a timer in it and whether a draw, however indirectly."""
    written: dict[Path, set[Path]] = {}
    for name, value in blueprint.definition.values.items():
        path = ("values", name) if isinstance(value, str) else ("values", name, "value")
        written[path[:2]] = _mentions(blueprint, path, tree_at(blueprint, path), {})
    read = {value: mentions & written.keys() for value, mentions in written.items()}
    reached: dict[Path, set[Path]] = {}
    for each in TopologicalSorter(read).static_order():
        reached[each] = (written[each] & {_TIMER, _DRAW}).union(*(reached[other] for other in read[each]))
    return reached


def _mentions(blueprint: Blueprint, path: Path, tree: Syntax, given: _Mentions) -> set[Path]:
    """`given` has what the argument for each parameter mentions."""
    found: set[Path] = set()
    for part, _ in walk(tree):
        match part:
            case Name() if target := blueprint.compiled.references.targets.get(Place(path, part.start, part.end)):
                found |= given.get(target, {target})
            case Call(function=Name(text=name)) if name in blueprint.definition.functions:
                body = ("functions", name, "value")
                found |= _mentions(blueprint, body, tree_at(blueprint, body), {})
            case Name(text="time_in_state") | Call(function=Name(text="time_since")):
                found.add(_TIMER)
            case Call(function=Name(text="random")):
                found.add(_DRAW)
    return found
