"""A weighted draw among combinations, with no row kept for each."""

from collections.abc import Iterator

from impel.ir.graph import Graph, Node
from impel.ir.loops.ceilings import ceiling_in
from impel.ir.loops.gathers import Gathers, unspread
from impel.ir.program import AGENT, NOTHING, Instruction, Op

# Until loops are formed, a SHORTLIST's numbers are its product and one of these.
SCORES, POSITIONS = 0, 1


def lower_draw(graph: Graph, gathers: Gathers, draw: Instruction, new_axes: Iterator[int]) -> Node:
    """A shortlist is a domain with one axis, which is negative."""
    return _among_shortlists(graph, gathers, draw, new_axes) if draw.numbers[0] > 0 else _as_race(graph, draw)


def _options(draw: Instruction) -> list[tuple[int, Node, Node]]:
    """Each one's domain, score and chance."""
    return list(zip(map(int, draw.numbers[1:]), draw.operands[2::2], draw.operands[3::2], strict=True))


def _winner(graph: Graph, option: int, option_count: int, member: Node) -> Node:
    return graph.add(graph.scale(member, option_count), graph.constant(option))


def _among_shortlists(graph: Graph, gathers: Gathers, draw: Instruction, new_axes: Iterator[int]) -> Node:
    """The top of all the options is among each action's own top, so only those need a chance."""
    operands, domains, shortlists = list(draw.operands[:2]), [], {}
    top = graph.apply(Op.MINIMUM, draw.operands[0], graph.constant(draw.numbers[0]))
    for option, (domain, score, chance) in enumerate(_options(draw)):
        if len(axes := graph.axes(domain)) > 1:
            listed = graph.domain_with([next(new_axes)])
            score, position = (graph.emit(Op.SHORTLIST, listed, (score, top), (domain, i)) for i in (SCORES, POSITIONS))
            chance = graph.spread(gathers.at(chance, gathers.coordinates(position, axes)), listed)
            domain, shortlists[option] = listed, position
        operands += [score, chance]
        domains.append(domain)
    winner = drawn = graph.emit(Op.DRAW, AGENT, tuple(operands), (draw.numbers[0], *domains))
    count = len(domains)
    member = graph.apply(
        Op.MAXIMUM, graph.apply(Op.FLOOR, graph.divide(drawn, graph.constant(count))), graph.constant(0)
    )
    for option, position in shortlists.items():
        has_won = graph.apply(Op.EQUAL, drawn, _winner(graph, option, count, member))
        winner = graph.where(has_won, _winner(graph, option, count, graph.at_member(position, member)), winner)
    return winner


def _as_race(graph: Graph, draw: Instruction) -> Node:
    """With no top, one pass finds the highest score, and another the shortest wait, as the engine's own draw does."""
    nothing = graph.constant(NOTHING)

    def greatest(op: Op, node: Node, is_open: Node, domain: int) -> Node:
        kept = graph.where(is_open, node, nothing)
        return (
            graph.over_members(op, kept, domain) if domain > AGENT else kept if op is Op.GREATEST else graph.constant(0)
        )

    options = [(domain, *_gate_and_score(graph, score), chance) for domain, score, chance in _options(draw)]
    highest = graph.fold(Op.MAXIMUM, (greatest(Op.GREATEST, score, gate, domain) for domain, gate, score, _ in options))
    least = graph.multiply(highest, draw.operands[1])
    winner, lead = graph.constant(-1.0), nothing
    for option, (domain, gate, score, chance) in enumerate(options):
        takes_part = graph.both(gate, graph.both(graph.above(score, 0.0), graph.apply(Op.LESS_OR_EQUAL, least, score)))
        takes_part = graph.both(takes_part, graph.apply(Op.LESS_OR_EQUAL, least, ceiling_in(graph, score)))
        luck = graph.apply(Op.LOG, graph.subtract(graph.constant(1.0), chance))
        earliness = graph.multiply(luck, graph.divide(highest, score))
        own, member = (greatest(op, earliness, takes_part, domain) for op in (Op.GREATEST, Op.POSITION_OF_GREATEST))
        winner = graph.where(graph.apply(Op.LESS, lead, own), _winner(graph, option, len(options), member), winner)
        lead = graph.apply(Op.MAXIMUM, lead, own)
    return winner


def _gate_and_score(graph: Graph, score: Node) -> tuple[Node, Node]:
    op, _, operands, _ = graph[unspread(graph, score)]
    if op is Op.WHERE and (otherwise := graph.known(operands[2])) is not None and otherwise <= 0:
        return operands[0], operands[1]
    return graph.constant(1.0), score
