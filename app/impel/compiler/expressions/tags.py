"""Tests sets of tags, and counts what two have in common."""

from collections.abc import Sequence

from impel.compiler.expressions.lowering import NOUNS, Lowering
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import Op
from impel.syntax.expressions.ast import Call, Syntax
from impel.wording import suggest_or_list


def has(context: Context, words: tuple[Node, ...], name: str) -> Node:
    word, bit = context.tag_bits.place(name)
    return context.graph.apply(Op.COMMON_BITS, words[word], context.graph.constant(bit))


def words_of(context: Context, names: Sequence[str], truths: Sequence[Node]) -> list[Node]:
    """The set of those names whose truths hold."""
    graph = context.graph
    words = [graph.constant(0.0)] * context.tag_bits.width
    for (word, bit), truth in zip(map(context.tag_bits.place, names), truths, strict=True):
        words[word] = graph.add(words[word], graph.scale(graph.at_least(truth, 0.5), bit))
    return words


def overlap(lowering: Lowering, tree: Call) -> Term | None:
    context, graph = lowering.context, lowering.graph
    first, second = (_names(lowering, argument) for argument in tree.arguments)
    if first is None or second is None:
        return None
    context.references.tie(first.choices, second.choices)
    if not (common := [name for name in first.choices if name in second.choices]):
        message = f"{' and '.join(map(lowering.written, tree.arguments))} have no name in common."
        lowering.report(tree.arguments[1], message + suggest_or_list(second.choices[0], first.choices))
        return None
    context.references.overlapping.update(map(str, common))
    if first.kind is second.kind is Kind.ENUM:
        return number(graph.apply(Op.EQUAL, first.node, second.node))
    words = sorted({context.tag_bits.place(name)[0] for name in common})
    counts = (graph.apply(Op.COMMON_BITS, *(_word(context, each, word) for each in (first, second))) for word in words)
    return number(graph.fold(Op.ADD, counts))


def _names(lowering: Lowering, tree: Syntax) -> Term | None:
    term = lowering.lower(tree)
    if term and term.kind not in (Kind.TAGS, Kind.ENUM):
        lowering.report(tree, f"{lowering.written(tree)} is {NOUNS[term.kind]}, but overlap() takes tags or enums.")
        return None
    return term


def _word(context: Context, term: Term, word: int) -> Node:
    """An enum's value counts as a set of one tag."""
    if term.kind is Kind.TAGS:
        return term.nodes[word]
    bits, tags = context.tag_bits, set(context.tag_bits.names)
    return context.graph.pick(term.node, [bits.words([name] * (name in tags))[word] for name in context.enum_codes])
