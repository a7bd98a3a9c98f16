"""What a name means in an expression, with the parts that follow its dots."""

import re
from dataclasses import replace
from functools import partial

from impel.compiler.compiled import Kind
from impel.compiler.expressions import members, timing
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.expressions.unknown_names import unknown_name, unknown_variable
from impel.compiler.references import EnumValue, Row, Tag
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.symbols.terms import Symbol, Term
from impel.schema.tables import NONE
from impel.syntax.expressions.ast import Name, Part, Syntax
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted

_AXES = ("x", "y", "z")
_WORD = re.compile(r"[^.\s()]+")
# The sections whose names a reference can read, if they vary over its group.
_COMPUTED = ("values", "fuzzy", "networks")


def has_choices(context: Context, tree: Syntax) -> bool:
    """Whether it is a declared enum or reference, beside which a value or a row can be written bare."""
    if not isinstance(tree, Name) or (symbol := context.symbols.get(tree.text)) is None:
        return isinstance(tree, Name) and tree.text in context.groups
    term = symbol.value.result
    return symbol.path[:1] == ("fuzzy",) or (term is not None and term.kind in (Kind.ENUM, Kind.REFERENCE))


def known_symbol(context: Context, name: str, path: Path, term: Term | None) -> Symbol:
    """One whose value is at hand. With None, nothing more is said about it."""
    return Symbol(name, path, Deferred(name, context.document.span(path), lambda: term, term, is_done=True))


def value_of(context: Context, symbol: Symbol) -> Term | None:
    return symbol.seen(context.ordering.need(symbol.value))


def read(lowering: Lowering, tree: Name | Part, choices: tuple[EnumValue, ...]) -> Term | None:
    context = lowering.context
    if isinstance(tree, Name) and tree.text not in lowering.arguments:
        expected = [each for each in choices if each == tree.text and not isinstance(each, Tag)]
        if expected and isinstance(expected[0], Row):
            lowering.refer(tree, expected[0].path)
            return members.written(context, expected[0])
        if expected or is_enum_value(context, tree):
            return _bare_value(lowering, tree, expected)
    if symbol := find(lowering, tree, may_be_row=not choices):
        return value_of(context, symbol)
    assert isinstance(tree, Name)
    if tree.text in timing.NAMES and tree.text not in context.curves:
        return timing.read(lowering, tree)
    if not context.may_be_lost(tree.text) and not any(map(context.may_lack_rows, _groups_of(choices))):
        lowering.report(tree, unknown_name(context, tree.text, choices))
    return None


def _groups_of(choices: tuple[EnumValue, ...]) -> list[str]:
    return [each.group for each in choices[:1] if isinstance(each, Row)]


def _bare_value(lowering: Lowering, name: Name, expected: list[EnumValue]) -> Term:
    context = lowering.context
    # Where no enum is expected, it is the value of every enum that has it.
    value, *namesakes = expected or context.enum_values[name.text]
    if not context.ordering.is_waiting:
        context.references.ties.update((value.path, namesake.path) for namesake in namesakes)
    lowering.refer(name, value.path)
    return Term(Kind.ENUM, (context.graph.constant(context.enum_code(name.text)),), (value,))


def find(lowering: Lowering, tree: Syntax, may_be_row: bool = True) -> Symbol | None:
    """None if it does not begin with a symbol, a group or a row. A mistake after that is reported here."""
    context = lowering.context
    if isinstance(tree, Part):
        text = lowering.text[tree.owner.start : tree.owner.end]
        symbol, words = known_symbol(context, text, (), lowering.lower(tree.owner)), _words(lowering, tree.names)
    elif not isinstance(tree, Name):
        return None
    elif tree.text.partition(".")[0] not in lowering.arguments and (plain := context.symbols.get(tree.text)):
        lowering.refer(tree, plain.path)
        return plain
    elif found := _beginning(lowering, _words(lowering, tree), may_be_row):
        symbol, words = found
    else:
        return None
    for word in words:
        symbol = _part(lowering, symbol, word, tree)
    return symbol


def _words(lowering: Lowering, name: Name) -> list[Name]:
    written = _WORD.finditer(lowering.text, name.start, name.end)
    return [Name(*match.span(), text) for match, text in zip(written, name.text.split("."), strict=False)]


def _beginning(lowering: Lowering, words: list[Name], may_be_row: bool) -> tuple[Symbol, list[Name]] | None:
    """The longest that has a meaning, and the words after it."""
    context, first = lowering.context, words[0]
    for count in range(1 if first.text in lowering.arguments else len(words), 0, -1):
        if symbol := context.symbols.get(".".join(word.text for word in words[:count])):
            lowering.refer(Syntax(first.start, words[count - 1].end), symbol.path)
            return symbol, words[count:]
    rows = context.row_names.get(first.text, []) if may_be_row or words[1:] else []
    if context.name_hints.keys() & {"", first.text, f"{first.text}."} or first.text in context.curves:
        return None
    if first.text in context.groups:
        path, term = context.group_path(first.text), members.in_hand(context, context.axis(first.text))
    elif first.text == NONE and may_be_row and not words[1:]:
        path, term = (), members.written(context, Row.of(""))
    elif len(rows) == 1 and first.text not in timing.NAMES:
        path, term = rows[0].path, members.written(context, rows[0])
    else:
        return None
    lowering.refer(first, path)
    return known_symbol(context, first.text, path, term), words[1:]


def _part(lowering: Lowering, owner: Symbol, word: Name, whole: Syntax) -> Symbol:
    context, name = lowering.context, f"{owner.name}.{word.text}"
    term = value_of(context, owner)
    if term and term.kind is Kind.VECTOR and word.text in _AXES:
        return known_symbol(
            context, name, (), term._replace(kind=Kind.NUMBER, nodes=(term.nodes[_AXES.index(word.text)],))
        )
    if term and term.group:
        if symbol := _of_member(lowering, term.group, word, whole):
            lowering.refer(word, symbol.path)
            return replace(symbol, name=name).then(partial(members.through, context, term, context.axis(term.group)))
    elif term:
        lowering.report(
            whole, f"{owner.name} has no part {quoted(word.text)}. {_part_hint(owner.name, word.text, term)}"
        )
    return known_symbol(context, name, (), None)


def _of_member(lowering: Lowering, group: str, word: Name, whole: Syntax) -> Symbol | None:
    """Its variable or its memory, or else what is computed for each member of its group."""
    context, name = lowering.context, f"{group}.{word.text}"
    if symbol := context.own_symbols.get(name):
        return symbol
    if context.may_be_lost(name):
        return None
    if (symbol := context.own_symbols.get(word.text)) is None or symbol.path[0] not in _COMPUTED:
        if not context.may_be_lost(word.text):
            is_plain = (
                isinstance(whole, Name) and whole.text.startswith(f"{group}.") and group not in lowering.arguments
            )
            lowering.report(
                whole, unknown_name(context, name) if is_plain else unknown_variable(context, group, word.text)
            )
        return None
    # An output's sets can be read by the rules of its own rule set, before it has a value.
    value = None if symbol.domain_of_sets else context.ordering.need(symbol.value)
    if (domain := symbol.domain_of_sets() if symbol.domain_of_sets else value and value.domain) is None:
        return None
    if context.axis(group) not in context.graph.axes(domain):
        lowering.report(whole, f"{word.text} does not vary over {group}, so no member has its own. Write it alone.")
        return None
    return symbol


def _part_hint(owner: str, part: str, term: Term) -> str:
    if part in term.choices:
        return f'Write "{owner} is {part}".' if term.kind is Kind.TAGS else f'Write the value bare: "{part}".'
    if term.kind is Kind.VECTOR and part.lower() in ("magnitude", "length"):
        return f'Write "length({owner})".'
    return (
        "A vector has the parts x, y and z." if term.kind is Kind.VECTOR else "Only a vector or a reference has parts."
    )
