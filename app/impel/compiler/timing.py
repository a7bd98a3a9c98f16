"""What expressions can ask about time, and about the actions that have run."""

from impel.compiler.compiled import Kind
from impel.compiler.context import Context
from impel.compiler.graph import Node
from impel.compiler.lifecycle import Lifecycle
from impel.compiler.lowering import Lowering
from impel.compiler.state_table import SLACK, STATUSES
from impel.compiler.terms import Term, number, truth
from impel.engine.program import NOTHING
from impel.language.syntax import Call, Name
from impel.wording import quoted, suggest_or_list

NAMES = ("time", "time_in_state")
PARAMETERS = {"time_since": ("action", "if_never"), **dict.fromkeys(["running", *STATUSES], ("action",))}
# Adding this to a number from 0 up to it leaves no room for a fraction.
_WHOLE = 2.0**52


def read(lowering: Lowering, name: Name) -> Term | None:
    context = lowering.context
    if name.text == "time":
        return number(context.state.now())
    if context.entered is None:
        lowering.report(name, "time_in_state belongs to a machine, so only the conditions inside one can read it.")
        return None
    return number(_since(context, context.entered()))


def call(lowering: Lowering, tree: Call) -> Term | None:
    context, graph, function, action = lowering.context, lowering.graph, tree.function.text, tree.arguments[0]
    if_never = lowering.checked(tree.arguments[1], Kind.NUMBER) if function == "time_since" else None
    if not isinstance(action, Name):
        lowering.report(action, f"{function}() takes the name of an action.")
        return None
    if action.text not in context.brain.actions:
        if not context.may_be_lost_action(action.text):
            hint = suggest_or_list(action.text, context.brain.actions)
            lowering.report(action, f"There is no action {quoted(action.text)}.{hint}")
        return lowering.mention(None, action)
    lowering.refer(action, ("actions", action.text))
    lifecycle = Lifecycle(context, action.text)
    if function == "running":
        return lowering.mention(truth(lifecycle.running(), lifecycle.domain), action)
    if function in STATUSES:
        return truth(graph.equals(lifecycle.status, STATUSES.index(function)))
    started = lifecycle.last_start
    return if_never and number(graph.where(graph.above(started, NOTHING), _since(context, started), if_never.node))


def _since(context: Context, moment: Node) -> Node:
    """Rounded to the microsecond, so that a hundred ticks of 0.1 make 10 seconds."""
    graph, whole = context.graph, context.graph.constant(_WHOLE)
    ticks = graph.scale(graph.subtract(context.state.now(), moment), round(1 / SLACK))
    return graph.divide(graph.subtract(graph.add(ticks, whole), whole), graph.constant(round(1 / SLACK)))
