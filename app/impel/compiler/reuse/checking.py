"""Checks named parts by themselves, and says which uses bring out a mistake that a part alone does not have."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from impel.compiler.compiled import ScoredAction
from impel.compiler.deciders.actions import checked_curve
from impel.compiler.deciders.choices import Options
from impel.compiler.deciders.deciders import DeciderLowering
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.symbols.context import Context, Entry
from impel.compiler.variables import Kind
from impel.errors import Problem
from impel.schema.actions import Consideration
from impel.syntax.yaml.nodes import Path
from impel.wording import listed


def check_named_parts(context: Context, actions: Sequence[ScoredAction]) -> None:
    """It also records the names in what no use reads, and adds nothing to the Program or the state."""
    brain, document = context.brain, context.document
    if not brain.considerations and not brain.deciders:
        return
    # What a use has lowered with no mistake needs no second look.
    lowered = set() if context.problems else _lowered(context)
    alone = context.continued(brain)
    for name, consideration in brain.considerations.items():
        if not lowered.issuperset(document.written(("considerations", name, key)) for key in consideration.overrides):
            _check_consideration(alone, ("considerations", name), consideration)
    zero, one = alone.graph.constant(0.0), alone.graph.constant(1.0)
    # It may be used in a machine, and so may read `time_in_state`.
    alone.entry = Entry(partial(alone.graph.constant, 0.0), partial(alone.graph.constant, 0.0), {})
    for name, decider in brain.deciders.items():
        if ("deciders", name) not in lowered:
            DeciderLowering(Options(alone, actions, context.layers[0]), 0).lower(decider, ("deciders", name), one, zero)
    own = set(alone.problems)
    context.problems[:] = [each if each in own else _naming_uses(context, each) for each in context.problems]
    context.problems += alone.problems


def _lowered(context: Context) -> set[Path]:
    """The named deciders, and the keys of named considerations, that the brain's decision has a copy of."""
    document, found = context.document, set[Path]()
    for use in context.lowered_uses:
        if use[0] == "actions":
            found.update(document.written((*use, key)) for key in Consideration.model_fields)
        else:
            found.update(document.used_from(document.written(use)))
    return found


def _check_consideration(context: Context, path: Path, consideration: Consideration) -> None:
    """Its groups, its weight and a missing range are right or wrong only in a use."""
    texts: dict[Path, object] = {("input",): consideration.input, ("weight",): consideration.weight}
    texts |= {("range", index): end for index, end in enumerate(consideration.range or ())}
    for way, text in texts.items():
        if isinstance(text, str):
            lower_text(context, text, (*path, *way), Kind.NUMBER)
    if consideration.curve is not None:
        checked_curve(context, consideration.curve, (*path, "curve"))


def _naming_uses(context: Context, problem: Problem) -> Problem:
    document, places = context.document, dict[str, None]()
    for use, problems in context.lowered_uses.items():
        if problem in problems:
            written = document.written(use)
            span = document.span(written)
            start = span.source.index(problem.line, problem.column) if span.source.file == problem.file else -1
            # One in the use's own text needs no pointer to it.
            if not span.start <= start < span.end:
                where = f"line {span.line}" if span.source.file == problem.file else f"{span.source.file}:{span.line}"
                places[f"{'the decision' if written[0] == 'decide' else written[1]} ({where})"] = None
    if not places:
        return problem
    return replace(problem, message=f"{problem.message} This line fails where it is used by {listed(places)}.")
