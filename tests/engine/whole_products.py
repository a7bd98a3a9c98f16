"""Random Graphs over products, and what they give when every row of every instruction is computed, in NumPy."""

import math
import random

import numpy as np

from impel.ir.graph import Graph
from impel.ir.program import AGENT, FIRST_GROUP, NOTHING, SATURATION, Op

GROUPS = 3
# The last is a second pass over the first group.
AXES = (0, 1, 2, 3)
_ARITHMETIC = {Op.ADD: np.add, Op.SUBTRACT: np.subtract, Op.MULTIPLY: np.multiply}
_EXACT = {
    Op.MINIMUM: np.minimum,
    Op.MAXIMUM: np.maximum,
    Op.DIVIDE: np.divide,
    Op.LESS: np.less,
    Op.LESS_OR_EQUAL: np.less_equal,
    Op.EQUAL: np.equal,
    Op.WHERE: lambda condition, then, otherwise: np.where(condition >= 0.5, then, otherwise),
}


class RandomGraph:
    def __init__(self, seed, domains=None, columns=None, size=14):
        """`domains` are the columns after the counts. It reads `columns`: two of the agent's, then the members'."""
        self.random, self.graph = random.Random(seed), Graph(GROUPS)
        graph = self.graph
        domains = domains or [AGENT, AGENT, *[FIRST_GROUP + group for group in range(GROUPS)] * 2, self.domain(2)]
        added = [graph.add_column(domain) for domain in domains]
        self.nodes = [graph.load(column) for column in columns or added]
        self.nodes += [graph.index(1), graph.gather(self.nodes[2], 0, graph.index(3))]
        steps = [self.arithmetic] * 4 + [self.gated, self.reduced] * 2 + [self.gathered, self.at_best, self.drawn]
        for _ in range(size):
            self.nodes.append(self.random.choice([*steps, self.branched, self.found])())
        wanted = [*self.nodes[-2:], self.reduced(), self.random.choice([self.at_best, self.drawn])()]
        self.results = [graph.result(node, max(graph.domain(node), AGENT)) for node in wanted]
        self.program = graph.program({})

    def node(self):
        return self.random.choice(self.nodes[-5:] if self.random.random() < 0.4 else self.nodes)

    def operand(self):
        """At times through an instruction that is slow enough to be given idle rows."""
        node = self.node()
        return self.graph.apply(Op.MODULO, node, self.graph.constant(4.0)) if self.random.random() < 0.2 else node

    def axes(self, *nodes):
        return {axis for node in nodes for axis in self.graph.axes(self.graph.domain(node))}

    def domain(self, fewest, *nodes):
        axes = sorted(self.axes(*nodes).union(self.random.sample(AXES, fewest)))
        return self.graph.domain_in_order(self.random.sample(axes, len(axes)))

    def truth(self):
        graph, count = self.graph, self.random.randint(1, 3)
        parts = [graph.above(self.node(), self.random.choice([-2, 0, 1])) for _ in range(count)]
        if self.random.random() < 0.1:
            return graph.where(graph.above(self.nodes[0], 0), graph.fold(Op.MINIMUM, parts), self.truth())
        return graph.fails(graph.either(*parts)) if self.random.random() < 0.2 else graph.fold(Op.MINIMUM, parts)

    def arithmetic(self):
        return self.graph.apply(self.random.choice([*_ARITHMETIC, Op.MINIMUM, Op.MAXIMUM]), self.operand(), self.node())

    def gated(self, otherwise=0.0):
        score = self.arithmetic()
        if self.random.random() < 0.5:
            score = self.graph.apply(self.random.choice([*_ARITHMETIC]), score, self.random.choice(self.nodes[2:5]))
        if self.random.random() < 0.2:
            score = self.graph.divide(score, self.graph.constant(3.0))
        return self.graph.where(self.truth(), score, self.graph.constant(otherwise))

    def branched(self):
        graph = self.graph
        mask = graph.branch(graph.constant(1.0), graph.above(self.random.choice(self.nodes[:2]), 0))
        return graph.where(mask, self.reduced(), self.node())

    def reduced(self):
        graph, op = self.graph, self.random.choice([Op.SUM, Op.SUM, Op.GREATEST, Op.POSITION_OF_GREATEST, None])
        node = self.gated(0.0 if op is Op.SUM else NOTHING) if self.random.random() < 0.7 else self.arithmetic()
        domain = self.domain(self.random.randint(1, 2))
        if op is None:
            return graph.for_any(self.truth(), domain)
        # Thirds, so that the order of a sum shows.
        node = graph.where(self.truth(), graph.scale(node, 1 / 3), graph.constant(0.0)) if op is Op.SUM else node
        return graph.apply(Op.MAXIMUM, graph.over_members(op, node, domain), graph.constant(-9.0))

    def gathered(self):
        graph, axis = self.graph, self.random.choice(AXES)
        position = graph.index(self.random.choice([0, 3])) if self.random.random() < 0.5 else self.node()
        is_there = graph.both(graph.at_least(position, 0), graph.apply(Op.LESS, position, graph.load(axis % GROUPS)))
        return graph.where(is_there, graph.gather(self.arithmetic(), axis, position), graph.constant(0.0))

    def found(self):
        return self.graph.find(self.nodes[2], self.node())

    def at_best(self):
        scores, other = self.gated(NOTHING), self.arithmetic()
        domain = self.domain(2, scores, other)
        return self.graph.at_member(other, self.graph.over_members(Op.POSITION_OF_GREATEST, scores, domain), domain)

    def drawn(self):
        graph, top = self.graph, self.random.choice([0, 0, 1, 3, 40])
        tops = (
            graph.constant(top)
            if top < 40
            else graph.pick(graph.apply(Op.MAXIMUM, self.nodes[0], graph.constant(0)), [2, 900, 5, 1])
        )
        operands, domains = [tops, graph.constant(self.random.choice([0.0, 0.5]))], []
        for option in range(self.random.randint(1, 3)):
            score = self.gated(self.random.choice([0.0, NOTHING]))
            domains.append(domain := self.domain(0 if option else 2, score))
            chance = graph.constant(option / 7)
            for axis in graph.axes(domain):
                chance = graph.apply(
                    Op.MODULO,
                    graph.scale(graph.add(chance, graph.index(axis)), math.pi * (7 + axis)),
                    graph.constant(1.0),
                )
            operands += [graph.spread(score, domain), graph.spread(chance, domain)]
        return graph.emit(Op.DRAW, AGENT, tuple(operands), (10**6 if top == 40 else top, *domains))

    def columns(self, counts):
        """One agent's, with few values so that there are ties."""
        numbers = np.random.default_rng(self.random.randrange(2**32))
        shapes = [[counts[group] for group in self.program.groups_of(each)] for each in self.program.columns[GROUPS:]]
        return [np.array(each, float) for each in (*counts, *(numbers.integers(-2, 4, shape) for shape in shapes))]


def evaluated(program, columns):
    """For one agent, an array for each instruction, with a dimension for each axis of its domain."""
    values = []

    def shape_of(axes):
        return [int(columns[axis % GROUPS]) for axis in axes]

    def arranged(node, domain, axes):
        """With a dimension for each of `axes`."""
        own = program.axes_of(int(domain))
        value = np.broadcast_to(values[node], shape_of(own)).transpose(
            [own.index(each) for each in axes if each in own]
        )
        missing = [place for place, axis in enumerate(axes) if axis not in own]
        return np.broadcast_to(np.expand_dims(value, missing), shape_of(axes))

    def rows_along(node, domain, axes, along):
        shape = shape_of(axes)
        return arranged(node, domain, (*axes, *along)).reshape(math.prod(shape), math.prod(shape_of(along)))

    for op, domain, operands, numbers in program.instructions:
        axes, given = program.axes_of(domain), [values[each] for each in operands]
        shape = shape_of(axes)
        if op in (Op.CONSTANT, Op.LOAD):
            value = numbers[0] if op is Op.CONSTANT else columns[numbers[0]]
        elif op is Op.INDEX:
            value = np.arange(*shape)
        elif op in _ARITHMETIC:
            with np.errstate(over="ignore"):
                value = _ARITHMETIC[op](*given).clip(-SATURATION, SATURATION)
        elif op in _EXACT or op is Op.MODULO:
            value = _EXACT.get(op, np.mod)(*given)
        elif op is Op.PICK:
            value = np.reshape([_at(numbers, each) for each in given[0].flat], shape)
        elif op is Op.BROADCAST:
            value = arranged(operands[0], numbers[0], axes)
        elif op is Op.FIND:
            keys = given[0].tolist()
            value = np.reshape([keys.index(key) if key >= 0 and key in keys else -1 for key in given[1].flat], shape)
        elif op is Op.GATHER:
            value = _gathered(given[0], program.axes_of(numbers[0]), numbers[1], np.broadcast_to(given[1], shape), axes)
        elif op is Op.DRAW:
            options = [
                [arranged(node, each, program.axes_of(each)).ravel() for node in operands[2 + 2 * i : 4 + 2 * i]]
                for i, each in enumerate(numbers[1:])
            ]
            value = _winner(int(given[0]), given[1], options)
        else:
            along = [axis for axis in program.axes_of(numbers[0]) if axis not in axes]
            rows = rows_along(operands[0], numbers[0], axes, along).tolist()
            positions = np.broadcast_to(given[-1] if op is Op.MEMBER_AT else 0, shape).flat
            value = np.reshape([_reduced(op, *each) for each in zip(rows, positions, strict=True)], shape)
        values.append(np.broadcast_to(np.asarray(value, float), shape))
    return values


def _at(values, position):
    return values[int(position)] if 0 <= position < len(values) else 0.0


def _gathered(source, source_axes, axis, positions, axes):
    found = np.empty(positions.shape)
    for members in np.ndindex(positions.shape):
        line = source[tuple(slice(None) if each == axis else members[axes.index(each)] for each in source_axes)]
        found[members] = _at(line, positions[members])
    return found


def _reduced(op, rows, position):
    if op is Op.MEMBER_AT:
        return _at(rows, position)
    if op is Op.SUM:
        return np.clip(np.cumsum([0.0, *rows])[-1], -SATURATION, SATURATION)
    greatest = max(rows, default=NOTHING)
    return greatest if op is Op.GREATEST else rows.index(greatest) if greatest > NOTHING else -1


def _winner(top, share, options):
    rows = [
        (score, chance, option + len(options) * member)
        for option, columns in enumerate(options)
        for member, (score, chance) in enumerate(zip(*columns, strict=True))
        if score > 0
    ]
    ranked = sorted(range(len(rows)), key=lambda place: -rows[place][0])[: top or None]
    listed = [rows[place] for place in sorted(ranked) if rows[place][0] >= share * rows[ranked[0]][0]]
    return min(listed, key=lambda row: -math.log(1 - row[1]) / row[0])[2] if listed else -1
