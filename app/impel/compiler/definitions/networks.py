"""Lowers neural networks to plain arithmetic."""

from functools import partial

from impel.compiler.expressions.expressions import lower_text
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.symbols.terms import Symbol, Term, number
from impel.compiler.variables import Kind
from impel.ir.graph import UNIT, Graph, Node
from impel.ir.program import AGENT, Op
from impel.schema.networks import Activation, Network, NetworkLayer
from impel.syntax.yaml.nodes import Path
from impel.wording import counted

OUTPUT_RANGES = {"tanh": (-1.0, 1.0), "sigmoid": UNIT, "softmax": UNIT}


def neuron_path(network: Path, layer: int, neuron: int) -> Path:
    """The site of a neuron, which is where its bias is written."""
    return (*network, "layers", layer, "biases", neuron)


def declare_networks(context: Context) -> None:
    for name, network in context.brain.networks.items():
        path = ("networks", name)
        last_layer = context.defer(f"the network {name}", path, partial(_lower_network, context, name, network))
        for index, output in enumerate(network.outputs):
            place = (*path, "outputs", index)
            if context.claim(output, place):
                value = context.defer(output, place, partial(_lower_output, context, last_layer, output, place, index))
                context.symbols[output] = Symbol(output, place, value, OUTPUT_RANGES.get(network.layers[-1].activation))


def _lower_output(context: Context, last_layer: Deferred[list[Term]], name: str, path: Path, index: int) -> Term | None:
    neurons = context.ordering.need(last_layer)
    return context.site("value", name, path, neurons[index], str(path[1])) if neurons else None


def _lower_network(context: Context, name: str, network: Network) -> list[Term] | None:
    path = ("networks", name)
    terms = _inputs(context, name, network)
    if not _has_right_shape(context, path, network) or terms is None:
        return None
    domain = context.domain_of(AGENT, *(term.domain for term in terms))
    if not context.note_combinations(domain, path):
        return None
    for depth, layer in enumerate(network.layers):
        sums = _weighted_sums(context.graph, layer, [term.node for term in terms])
        terms = [
            context.site("neuron", name, neuron_path(path, depth, index), number(node, domain), name)
            for index, node in enumerate(_activated(context.graph, layer.activation, sums))
        ]
    return terms


def _inputs(context: Context, name: str, network: Network) -> list[Term] | None:
    terms = []
    for index, text in enumerate(network.inputs):
        path = ("networks", name, "inputs", index)
        if term := lower_text(context, text, path, Kind.NUMBER):
            terms.append(context.site("expression", text, path, term, name))
    return terms if len(terms) == len(network.inputs) else None


def _has_right_shape(context: Context, path: Path, network: Network) -> bool:
    """Reports each list of a wrong length. One that has lost an invalid item has no length to compare."""
    faults = []

    def size_of(place: Path, size: int) -> int | None:
        return None if context.document.is_damaged(place) else size

    def check(place: Path, size: int, noun: str, wanted: int | None, reason: str) -> None:
        if size != wanted or context.document.is_damaged(place):
            faults.append(place)
        if wanted is not None and size != wanted:
            context.report(place, f"This has {counted(size, noun)}, but needs {wanted}: one for each {reason}.")

    is_chain_whole = not context.document.is_damaged((*path, "layers"))
    width = size_of((*path, "inputs"), len(network.inputs))
    for depth, layer in enumerate(network.layers):
        place, source = (*path, "layers", depth), f"neuron of layer {depth}" if depth else "input"
        for index, row in enumerate(layer.weights):
            check((*place, "weights", index), len(row), "weight", width if is_chain_whole else None, source)
        width = size_of((*place, "weights"), len(layer.weights))
        check((*place, "biases"), len(layer.biases), "number", width, 'row of "weights"')
    last = width if is_chain_whole else None
    check((*path, "outputs"), len(network.outputs), "name", last, "neuron of the last layer")
    return not faults


def _weighted_sums(graph: Graph, layer: NetworkLayer, values: list[Node]) -> list[Node]:
    return [
        graph.fold(Op.ADD, [graph.constant(bias), *(graph.scale(x, w) for x, w in zip(values, row, strict=True) if w)])
        for row, bias in zip(layer.weights, layer.biases, strict=True)
    ]


def _activated(graph: Graph, activation: Activation, sums: list[Node]) -> list[Node]:
    match activation:
        case "tanh":
            return [graph.line(graph.logistic(each, 0.0, 2.0), slope=2.0, y_shift=-1.0) for each in sums]
        case "sigmoid":
            return [graph.logistic(each, 0.0, 1.0) for each in sums]
        case "relu":
            return [graph.apply(Op.MAXIMUM, each, graph.constant(0.0)) for each in sums]
        case "linear":
            return sums
    # Less the greatest, so that no power overflows.
    greatest = graph.fold(Op.MAXIMUM, sums)
    powers = [graph.apply(Op.EXP, graph.subtract(each, greatest)) for each in sums]
    total = graph.fold(Op.ADD, powers)
    return [graph.divide(each, total) for each in powers]
