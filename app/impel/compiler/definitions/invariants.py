"""The conditions of scenarios that should always hold."""

from impel.compiler.expressions.expressions import lower_text
from impel.compiler.symbols.context import Context
from impel.compiler.variables import Kind
from impel.ir.program import AGENT


def lower_invariants(context: Context, are_kept: bool) -> None:
    """Unless they are kept they are only checked, since a test must add nothing to a brain's Program or its state."""
    conditions = {title: each.always.if_ for title, each in context.brain.scenarios.items() if each.always}
    if not any(conditions.values()):
        return
    own = context if are_kept else context.continued(context.brain)
    for title, text in conditions.items():
        path = ("scenarios", title, "always", "if")
        if text is None or (term := lower_text(own, text, path, Kind.TRUTH)) is None:
            continue
        if term.domain != AGENT:
            own.report(path, f"This has one value for each {own.group_name(term.domain)}. Wrap it in any() or all().")
        own.site("condition", text, path, term)
    context.problems += [] if are_kept else own.problems
