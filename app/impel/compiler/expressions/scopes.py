"""Which group an aggregate goes over, and the names that it binds while it does."""

from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import NamedTuple, TypeVar

from impel.compiler.expressions import members, names
from impel.compiler.expressions.lowering import Lowering
from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Argument, Symbol, Term
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Call, Syntax
from impel.wording import listed

_Lowered = TypeVar("_Lowered")


class Pass(NamedTuple):
    """One pass over a group. `domain` is the agent's if the parts mention none."""

    domain: int
    # What the result still varies over.
    rest: int
    # Where none of the parts is missing.
    present: Node | None
    # A function's arguments were set apart from the group, from each first axis to its second.
    moves: dict[int, int]

    def result(self, context: Context, term: Term) -> Term:
        term = term._replace(domain=self.rest)
        for own, apart in self.moves.items():
            term = members.moved(context, apart, own, term)
        return term


def over_group(
    lowering: Lowering, tree: Call, part: Syntax, lower: Callable[[], _Lowered]
) -> tuple[_Lowered | None, Pass | None]:
    """Lowers what a call computes for each member. `part` is blamed if it is unclear which group is meant."""
    context, graph = lowering.context, lowering.graph
    if tree.group and not _is_group(lowering, tree):
        return None, None
    with _own_names(lowering):
        axis = _declared_axis(lowering, tree)
        moves = _set_arguments_apart(lowering, range(len(context.groups)) if axis is None else [axis])
        given = {each for term in _arguments(lowering) for each in graph.axes(term.domain)}
        lowered, scope = lowering.scope(part, lower, AGENT if axis is None else graph.domain_with([axis]))
    if scope is None:
        return lowered, None
    axes = graph.axes(scope.domain)
    if axis is None:
        free = [each for each in axes if each < len(context.groups)]
        if free and len(groups := dict.fromkeys(context.group_of(each) for each in axes if each not in given)) > 1:
            _report_ambiguity(lowering, tree, part, list(groups), free)
            return lowered, None
        axis = free[0] if free else None
    along, rest = [each for each in axes if each == axis], [each for each in axes if each != axis]
    return lowered, Pass(graph.domain_with(along), graph.domain_with(rest), scope.present, moves)


def _is_group(lowering: Lowering, tree: Call) -> bool:
    context, group = lowering.context, tree.group
    assert group
    if group.text in lowering.arguments:
        lowering.report(group, f'{group.text} is one member here, so "for" cannot go over it.')
    elif tree.member and "." in tree.member.text:
        lowering.report(tree.member, 'A name for the member is one word, as in "for other in enemy".')
    else:
        span = context.text_span(lowering.path, group.start, group.end)
        return context.find_group(group.text, Place(lowering.path, group.start, group.end), span)
    return False


@contextmanager
def _own_names(lowering: Lowering) -> Iterator[None]:
    context = lowering.context
    outer = context.symbols, context.taken_axes, lowering.arguments
    context.symbols, context.taken_axes, lowering.arguments = ChainMap({}, outer[0]), [*outer[1]], dict(outer[2])
    yield
    context.symbols, context.taken_axes, lowering.arguments = outer


def _declared_axis(lowering: Lowering, tree: Call) -> int | None:
    context = lowering.context
    if tree.group is None or tree.member is None:
        return context.axis(tree.group.text) if tree.group else None
    axis, name = _further_axis(context, context.axis(tree.group.text)), tree.member.text
    context.symbols[name] = names.known_symbol(context, name, (), members.in_hand(context, axis))
    lowering.arguments[name] = Argument(is_parameter=False)
    return axis


def _further_axis(context: Context, axis: int) -> int:
    step = len(context.groups)
    context.taken_axes.append(next(each for each in count(axis + step, step) if each not in context.taken_axes))
    return context.taken_axes[-1]


def _parameters(lowering: Lowering) -> dict[str, Symbol]:
    return {name: lowering.context.symbols[name] for name, each in lowering.arguments.items() if each.is_parameter}


def _arguments(lowering: Lowering) -> list[Term]:
    return [term for symbol in _parameters(lowering).values() if (term := symbol.seen(symbol.value.result))]


def _set_arguments_apart(lowering: Lowering, axes: range | list[int]) -> dict[int, int]:
    """An argument is evaluated where its call stands, so the members that it varies over are not those gone over."""
    context = lowering.context
    captured = {axis for term in _arguments(lowering) for axis in context.graph.axes(term.domain) if axis in axes}
    moves = {axis: _further_axis(context, axis) for axis in sorted(captured)}
    for own, apart in moves.items():
        for name, symbol in _parameters(lowering).items():
            context.symbols[name] = symbol.then(partial(members.moved, context, own, apart))
    return moves


def _report_ambiguity(lowering: Lowering, tree: Call, part: Syntax, groups: list[str], free: list[int]) -> None:
    name = tree.function.text
    if part is not tree.arguments[0]:
        lowering.report(part, f"This mentions {listed(groups)}, but {name}() goes over one group.")
        return
    # An action's own groups are less likely to be meant.
    likely = min(free, key=lambda axis: axis in lowering.graph.axes(lowering.draw_domain))
    text = lowering.text
    mended = (
        f"{text[tree.function.start : part.end]} for {lowering.context.group_of(likely)}{text[part.end : tree.end]}"
    )
    mended = " ".join(mended.split())
    # The call may stand in brackets of its own.
    while mended.count(")") > mended.count("("):
        mended = mended[:-1].rstrip()
    lowering.report(part, f'This mentions {listed(groups)}, so say which one {name}() goes over, as in "{mended}".')
