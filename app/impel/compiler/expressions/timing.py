"""What expressions can ask about time, and about the actions that have run."""

from impel.compiler.expressions.lowering import Lowering
from impel.compiler.state.lifecycle import Lifecycle
from impel.compiler.state_table import STATUSES
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term, number, truth
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import LEAST_SLACK, NOTHING
from impel.syntax.expressions.ast import Call, Name
from impel.wording import quoted, suggest_or_list

NAMES = ("time", "time_in_state")
PARAMETERS = {"time_since": ("action", "if_never"), **dict.fromkeys(["running", *STATUSES], ("action",))}
# Adding this to a number from 0 up to it leaves no room for a fraction.
_WHOLE = 2.0**52


def read(lowering: Lowering, name: Name) -> Term | None:
    context = lowering.context
    if name.text == "time":
        context.state.reads_time = True
        return number(context.state.now())
    if context.entry is None:
        lowering.report(name, "time_in_state belongs to a machine, so only the conditions inside one can read it.")
        return None
    return _elapsed(context, _since(context, context.entry.timestamp()))


def call(lowering: Lowering, tree: Call) -> Term | None:
    context, graph, function, action = lowering.context, lowering.graph, tree.function.text, tree.arguments[0]
    if_never = lowering.checked(tree.arguments[1], Kind.NUMBER) if function == "time_since" else None
    if not isinstance(action, Name):
        lowering.report(action, f"{function}() takes the name of an action.")
        return None
    if action.text in lowering.arguments:
        lowering.report(action, f"{function}() takes the name of an action, which a parameter cannot stand for.")
        return None
    if action.text not in context.brain.actions:
        if not context.may_be_lost_action(action.text):
            hint = suggest_or_list(action.text, context.brain.actions)
            lowering.report(action, f"There is no action {quoted(action.text)}.{hint}")
        return None
    lowering.refer(action, ("actions", action.text))
    lifecycle = Lifecycle(context, action.text)
    if function == "running":
        return truth(lifecycle.running(), lifecycle.domain)
    if function in STATUSES:
        since_entry = context.entry and context.entry.statuses.get(action.text)
        return truth(graph.equals(since_entry() if since_entry else lifecycle.status, STATUSES.index(function)))
    started = lifecycle.last_start
    has_started = graph.above(started, NOTHING)
    return if_never and _elapsed(context, graph.where(has_started, _since(context, started), if_never.node))


def _elapsed(context: Context, seconds: Node) -> Term:
    context.elapsed_times.add(seconds)
    return number(seconds)


def _since(context: Context, timestamp: Node) -> Node:
    """Rounded to the microsecond, so that a hundred ticks of 0.1 make 10 seconds."""
    graph, whole = context.graph, context.graph.constant(_WHOLE)
    ticks = graph.scale(graph.subtract(context.state.now(), timestamp), round(1 / LEAST_SLACK))
    return graph.divide(graph.subtract(graph.add(ticks, whole), whole), graph.constant(round(1 / LEAST_SLACK)))
