"""The outputs of a decision: the brain's own, overlaid by the chosen action's."""

from collections.abc import Sequence

from impel.compiler.compiled import FIRST_OUTPUT, Output
from impel.compiler.deciders.actions import ActionLowering
from impel.compiler.deciders.deciders import DeciderLowering
from impel.compiler.expressions import members
from impel.compiler.expressions.expressions import lower_text
from impel.compiler.expressions.lowering import NOUNS
from impel.compiler.references import Row, names_of
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.schema.tables import NONE
from impel.syntax.yaml.nodes import Path


class Outputs:
    def __init__(self, context: Context, actions: Sequence[ActionLowering]) -> None:
        self._graph = context.graph
        self._domains = [action.domain for action in actions]
        self._own = _brain_outputs(context)
        self._overlays: dict[str, dict[int, Term]] = {name: {} for name in self._own}
        terms = dict(self._own)
        for position, action in enumerate(actions):
            for name, text in action.action.outputs.items():
                path, earlier = (*action.path, "outputs", name), terms.get(name)
                choices = earlier.choices if earlier else ()
                is_open = earlier is not None and _is_bare_none(earlier)
                if (term := action.expression(text, path, choices=() if is_open else choices)) is None:
                    continue
                if is_open and term.kind is Kind.REFERENCE:
                    earlier, choices = self._make_nobody(context, name), ()
                if earlier and _returned_kind(earlier) is not _returned_kind(term):
                    message = f"This is {NOUNS[term.kind]}, but elsewhere the output {name} is {NOUNS[earlier.kind]}."
                    context.report(path, message)
                    continue
                if earlier and earlier.group and term.group and earlier.group != term.group:
                    context.report(
                        path, f"This is one of {term.group}, but elsewhere the output {name} is one of {earlier.group}."
                    )
                    continue
                context.references.tie(term.choices, choices)
                terms[name] = term._replace(choices=choices + term.choices)
                self._overlays.setdefault(name, {})[position] = term
        self.declared: list[Output] = []
        position = FIRST_OUTPUT
        for name, term in terms.items():
            returned_by = None if name in self._own else frozenset(self._overlays[name])
            facts = names_of(term.choices), len(term.nodes), term.group
            self.declared.append(Output(name, _returned_kind(term), position, returned_by, *facts))
            position += len(term.nodes)

    def _make_nobody(self, context: Context, name: str) -> Term:
        """So far it was `none`, and was taken for an enum's value of that name."""
        nobody = members.written(context, Row.of(""))
        self._own |= {name: nobody} if name in self._own else {}
        self._overlays[name] = dict.fromkeys(self._overlays[name], nobody)
        return nobody

    def nodes(self, deciders: DeciderLowering, member: Node) -> list[Node]:
        """Their columns, for what one layer's deciders choose."""
        graph, nodes = self._graph, []
        for name, width in ((output.name, output.width) for output in self.declared):
            for axis in range(width):
                node = self._own[name].nodes[axis] if name in self._own else graph.constant(0.0)
                for position, term in self._overlays[name].items():
                    for pick in deciders.picks(position):
                        node = graph.where(
                            pick, graph.at_member(term.nodes[axis], member, self._domains[position]), node
                        )
                nodes.append(node)
        return nodes


def _is_bare_none(term: Term) -> bool:
    return term.kind is Kind.ENUM and set(term.choices) == {NONE}


def _returned_kind(term: Term) -> Kind:
    return Kind.NUMBER if term.kind is Kind.TRUTH else term.kind


def _brain_outputs(context: Context) -> dict[str, Term]:
    written = context.brain.outputs
    entries: list[tuple[str, str, Path]]
    if isinstance(written, dict):
        entries = [(name, text, ("outputs", name)) for name, text in written.items()]
    else:
        entries = [(name, name, ("outputs", index)) for index, name in enumerate(written)]
    terms = {}
    for name, text, path in entries:
        term = lower_text(context, text, path)
        if term and not all(part.isidentifier() for part in name.split(".")):
            context.report(path, f'A list of outputs holds names. To name this, write "outputs: {{name: {text}}}".')
        if term and term.domain != AGENT:
            group = context.group_name(term.domain)
            groups = list(map(context.group_of, context.graph.axes(term.domain)))
            for_ = f"[{', '.join(groups)}]" if groups[1:] else group
            message = f"This has one value for each {group}, but an output has one for the agent."
            context.report(
                path, f'{message} Wrap it in highest() or the like, or return it from an action "for: {for_}".'
            )
        elif term:
            terms[name] = context.site("expression", text, path, term)
    return terms
