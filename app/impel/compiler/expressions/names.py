"""What a name means in an expression: its value, or its degree in a set."""

from impel.compiler.compiled import Kind
from impel.compiler.expressions import timing
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.membership.operators import hedged
from impel.compiler.references import EnumValue
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol, Term, number, truth
from impel.ir.program import AGENT
from impel.syntax.expressions.ast import Is, Name, Syntax
from impel.syntax.yaml.nodes import Sequence
from impel.wording import did_you_mean, listed, quoted, suggest_or_list, typo_or_list

_AXES = ("x", "y", "z")
# Each hint searches every name, which would take minutes on a generated brain with thousands of mistakes.
_HINT_BUDGET = 20_000
_ADVICE = {
    **dict.fromkeys(["yes", "no", "on", "off"], " A truth is written true or false."),
    **dict.fromkeys(["random", "random.value"], ' For a number from 0 to 1, write "random()".'),
    **dict.fromkeys(["infinity", "inf", "float.maxvalue"], " Write a large number, such as 1e9."),
    "until_done": " It can only be used by itself, as an action's duration.",
    "pi": ' Define it under "values", as in "pi: 3.14159265".',
}


def is_declared_enum(context: Context, tree: Syntax) -> bool:
    symbol = context.symbols.get(tree.text) if isinstance(tree, Name) else None
    if symbol is None:
        return False
    term = symbol.value.result
    return symbol.path[0] == "fuzzy" or (term is not None and term.kind is Kind.ENUM)


def read(lowering: Lowering, name: Name, choices: tuple[EnumValue, ...]) -> Term | None:
    context, text = lowering.context, name.text
    if (text in choices and text not in lowering.arguments) or is_enum_value(context, name):
        return _bare_value(lowering, name, choices)
    if symbol := context.symbols.get(text):
        lowering.refer(name, symbol.path)
        return context.ordering.need(symbol.value)
    owner, _, axis = text.rpartition(".")
    if symbol := context.symbols.get(owner):
        lowering.refer(name, symbol.path)
        term = context.ordering.need(symbol.value)
        if term and term.kind is Kind.VECTOR and axis in _AXES:
            return number(term.nodes[_AXES.index(axis)], term.domain)
        if term:
            lowering.report(name, f"{owner} has no part {quoted(axis)}. {_part_hint(owner, axis, term)}")
    elif text in timing.NAMES and text not in context.groups and text not in context.curves:
        return timing.read(lowering, name)
    elif not context.may_be_lost(text):
        lowering.report(name, unknown_name(context, text, choices))
    return None


def _bare_value(lowering: Lowering, name: Name, choices: tuple[EnumValue, ...]) -> Term:
    context = lowering.context
    # Where no enum is expected, it is the value of every enum that has it.
    value, *namesakes = [each for each in choices if each == name.text] or context.enum_values[name.text]
    if not context.ordering.is_waiting:
        context.references.ties.update((value.path, namesake.path) for namesake in namesakes)
    lowering.refer(name, value.path)
    return Term(Kind.ENUM, (context.graph.constant(context.enum_code(name.text)),), (value,))


def _part_hint(owner: str, part: str, term: Term) -> str:
    if part in term.choices:
        return f'Write the value bare: "{part}".'
    if term.kind is Kind.VECTOR and part.lower() in ("magnitude", "length"):
        return f'Write "length({owner})".'
    return "Only a vector has parts: x, y and z."


def unknown_name(context: Context, text: str, choices: tuple[str, ...] = ()) -> str:
    group, _, variable = text.partition(".")
    if hint := context.name_hints.get(text) or context.name_hints.get(f"{group}.") or context.name_hints.get(""):
        return hint
    if group in context.groups:
        variables = [name.partition(".")[2] for name in context.symbols if name.startswith(f"{group}.")]
        if variable.lower() in ("count", "length"):
            return f'{group} has no variable {quoted(variable)}. For the number of members, write "count({group})".'
        if variable:
            return f"{group} has no variable {quoted(variable)}.{suggest_or_list(variable, variables)}"
        example = f'"{group}.{variables[0]}" or ' if variables else ""
        return f'{group} is a target group. Write {example}"count({group})".'
    if text in context.curves:
        return f'{text} is a curve. Call it, as in "{text}(x)".'
    if text in context.functions:
        return f'{text} is a function. Call it, as in "{text}({", ".join(context.brain.functions[text].parameters)})".'
    if text in context.lookups:
        return f"{text} is a lookup. Call it, with the enums that it goes by in brackets."
    if choices:
        return f"{quoted(text)} is not a value of this enum.{suggest_or_list(text.rpartition('.')[2], choices)}"
    is_affordable = len(context.problems) * len(context.symbols) < _HINT_BUDGET
    return f"Nothing is named {quoted(text)}.{_hint(context, text) if is_affordable else ''}"


def _hint(context: Context, text: str) -> str:
    if members := [f'"{name}"' for name in context.symbols if name.endswith(f".{text}")]:
        return f" Did you mean {listed(members, 'or')}?"
    owner, _, last = text.rpartition(".")
    if owner.lower() in ("this", "self", "agent", "inputs", "values") and last in context.symbols:
        return f' Write "{last}" alone.'
    if owner and last in context.enum_codes:
        return f' Write the value bare: "{last}".'
    is_case_typo = any(name.casefold() == text.casefold() for name in context.symbols)
    if not is_case_typo and (advice := _ADVICE.get(text.lower().removeprefix("mathf."))):
        return advice
    if not is_case_typo and (having := next((each for each in context.symbols.values() if text in each.sets), None)):
        return f' It is a set, which is tested as in "{having.name} is {text}".'
    return did_you_mean(text, [*context.enum_codes, *context.groups, *context.symbols, *timing.NAMES])


def test(lowering: Lowering, tree: Is) -> Term | None:
    context, graph = lowering.context, lowering.graph
    symbol = context.symbols.get(tree.subject.text) if isinstance(tree.subject, Name) else None
    degree = _set_degree(lowering, symbol, tree) if symbol and symbol.sets else _enum_degree(lowering, symbol, tree)
    return degree and degree._replace(nodes=(hedged(graph, degree.node, tree.hedges),))


def _set_degree(lowering: Lowering, symbol: Symbol, tree: Is) -> Term | None:
    context, term = lowering.context, tree.term.text
    degree: Term | None
    lowering.refer(tree.subject, symbol.path)
    if term in symbol.sets:
        lowering.refer(tree.term, symbol.term_paths[term])
        degree = context.ordering.need(symbol.sets[term])
    elif term == "any":
        value = None if symbol.domain_of_sets else context.ordering.need(symbol.value)
        degree = truth(context.graph.constant(1.0), value.domain if value else AGENT)
    else:
        if problem := unknown_set(context, symbol, term):
            lowering.report(tree.term, problem)
        return None
    return degree._replace(domain=symbol.domain_of_sets()) if degree and symbol.domain_of_sets else degree


def unknown_set(context: Context, symbol: Symbol, term: str) -> str | None:
    """The message for a set that `symbol` lacks, or None if it may have been cut out as invalid."""
    document = context.document
    for key in ("sets", "values"):
        declared = document.node((*symbol.path, key))
        if (isinstance(declared, Sequence) and declared.is_damaged) or document.is_lost((*symbol.path, key, term)):
            return None
    return f"{symbol.name} has no set {quoted(term)}.{typo_or_list(term, symbol.sets)}"


def _enum_degree(lowering: Lowering, symbol: Symbol | None, tree: Is) -> Term | None:
    context, graph, term = lowering.context, lowering.graph, tree.term.text
    if (subject := lowering.lower(tree.subject)) is None:
        return None
    if term == "any":
        return truth(graph.constant(1.0))
    if term in subject.choices:
        lowering.refer(tree.term, subject.choices[subject.choices.index(term)].path)
        return truth(graph.equals(subject.node, context.enum_code(term)))
    is_damaged = symbol and any(map(context.document.is_damaged, [symbol.path, (*symbol.path, "sets")]))
    if symbol and (is_damaged or not unknown_set(context, symbol, term)):
        return None
    name = symbol.name if symbol else lowering.written(tree.subject)
    if subject.kind is Kind.ENUM:
        lowering.report(tree.term, f"{name} has no value {quoted(term)}.{suggest_or_list(term, subject.choices)}")
    elif subject.kind is Kind.TRUTH:
        lowering.report(tree.subject, f'{name} is a truth, which needs no "is". Write it alone, or after "not".')
    elif symbol:
        lowering.report(tree.subject, f'{name} has no sets. Give it some, as in "sets: [low, high]".')
    else:
        lowering.report(tree.subject, f'"is" tests a variable. Name {name} under "values", and give it sets.')
    return None
