"""Sets whose degree is written as a function of x."""

from impel.compiler.expressions.expressions import lower_text
from impel.compiler.membership.shapes import Curved
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, number
from impel.compiler.variables import Kind
from impel.ir.program import Op
from impel.syntax.yaml.nodes import Path


def function_shape(context: Context, text: str, path: Path, height: float) -> Curved | None:
    """It holds a Program of its own, since a shape is also sampled and plotted outside the brain."""
    graph, outer = context.graph, (context.symbols, context.name_hints, context.functions, context.lookups)
    x = graph.load(context.state.column(0.0))
    context.symbols = {"x": Symbol("x", path, context.defer("x", path, lambda: number(x)))}
    context.name_hints, context.functions, context.lookups = {"": "A set's function reads only x."}, {}, {}
    context.ordering.resolve(context.symbols["x"].value)
    term = lower_text(context, text, path, Kind.NUMBER)
    context.symbols, context.name_hints, context.functions, context.lookups = outer
    if term is None:
        return None
    if any(graph[node].op is Op.LOAD and node != x for node in graph.reached(term.nodes)):
        context.report(path, "A set's function reads only x.")
        return None
    program = graph.extracted("degree", term.nodes, [x], has_groups=False)
    return Curved("function", (), height, program.instructions[: program.routines["degree"][0].instruction + 1])
