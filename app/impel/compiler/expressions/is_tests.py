"""`is`: a degree in a fuzzy set, or a test for an enum's value, a tag or a table's row."""

from impel.compiler.expressions import missing, names, tags
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.expressions.unknown_names import unknown_row, unknown_set
from impel.compiler.membership.operators import hedged
from impel.compiler.references import EnumValue, Row
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, Term, truth
from impel.compiler.variables import Kind
from impel.ir.graph import Node
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Is
from impel.wording import quoted, suggest_or_list


def test(lowering: Lowering, tree: Is) -> Term | None:
    context, graph = lowering.context, lowering.graph
    symbol = None if is_enum_value(context, tree.subject) else names.find(lowering, tree.subject)
    if symbol and symbol.sets:
        degree = symbol.seen(_set_degree(lowering, symbol, tree))
    else:
        subject = names.value_of(context, symbol) if symbol else lowering.lower(tree.subject)
        degree = subject and _choice_degree(lowering, symbol, subject, tree)
    lowering.allow_missing()
    return degree and truth(hedged(graph, missing.tested(graph, degree).node, tree.hedges), degree.domain)


def _set_degree(lowering: Lowering, symbol: Symbol, tree: Is) -> Term | None:
    context, term = lowering.context, tree.term.text
    degree: Term | None
    if term in symbol.sets:
        lowering.refer(tree.term, symbol.term_paths[term])
        degree = context.ordering.need(symbol.sets[term])
    elif term == "any":
        value = None if symbol.domain_of_sets else context.ordering.need(symbol.value)
        degree = truth(context.graph.constant(1.0), value.domain if value else AGENT)
        degree = degree._replace(present=value.present if value else None)
    else:
        if problem := unknown_set(context, symbol, term):
            lowering.report(tree.term, problem)
        return None
    return degree._replace(domain=symbol.domain_of_sets()) if degree and symbol.domain_of_sets else degree


def _choice_degree(lowering: Lowering, symbol: Symbol | None, subject: Term, tree: Is) -> Term | None:
    context, graph, term = lowering.context, lowering.graph, tree.term.text
    if term == "any" and subject.kind not in (Kind.TAGS, Kind.REFERENCE):
        holds = graph.constant(1.0)
    elif term in subject.choices:
        choice = subject.choices[subject.choices.index(term)]
        lowering.refer(tree.term, choice.path)
        holds = is_choice(context, subject, choice)
    else:
        _report_unknown(lowering, symbol, subject, tree)
        return None
    return Term(Kind.TRUTH, (holds,), (), subject.domain, subject.present)


def is_choice(context: Context, subject: Term, choice: EnumValue) -> Node:
    if subject.kind is Kind.TAGS:
        return tags.has(context, subject.nodes, choice)
    return context.graph.equals(subject.node, choice.position if isinstance(choice, Row) else context.enum_code(choice))


def _report_unknown(lowering: Lowering, symbol: Symbol | None, subject: Term, tree: Is) -> None:
    context, term = lowering.context, tree.term.text
    name = symbol.name if symbol else lowering.written(tree.subject)
    if subject.kind is Kind.REFERENCE:
        if subject.group not in context.brain.tables or term == "any":
            hint = f'Write "exists({name})".' if term == "any" else 'Compare two references with "==".'
            lowering.report(tree.term, f'"is" tests a reference for a row of its table. {hint}')
        elif not context.may_lack_rows(subject.group):
            lowering.report(tree.term, unknown_row(context, subject.group, term))
        return
    declared = symbol if symbol and symbol.path else None
    lists = [(*declared.path, *key) for key in ((), ("sets",), ("tags",))] if declared else []
    if declared and (any(map(context.document.is_damaged, lists)) or not unknown_set(context, declared, term)):
        return
    if subject.choices:
        noun = "tag" if subject.kind is Kind.TAGS else "value"
        lowering.report(tree.term, f"{name} has no {noun} {quoted(term)}.{suggest_or_list(term, subject.choices)}")
    elif subject.kind is Kind.TRUTH:
        lowering.report(tree.subject, f'{name} is a truth, which needs no "is". Write it alone, or after "not".')
    elif declared:
        lowering.report(tree.subject, f'{name} has no sets. Give it some, as in "sets: [low, high]".')
    else:
        written = lowering.written(tree.subject)
        lowering.report(tree.subject, f'"is" tests a variable. Name {written} under "values", and give it sets.')
