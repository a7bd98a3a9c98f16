"""What a name means in an expression, with the parts that follow its dots."""

import re
from dataclasses import replace
from functools import partial

from impel.compiler.expressions import members, timing
from impel.compiler.expressions.lowering import Lowering, is_enum_value
from impel.compiler.expressions.unknown_names import unknown_name, unknown_variable
from impel.compiler.references import EnumValue, Row, Tag, group_of
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.ordering import Deferred
from impel.compiler.symbols.terms import Symbol, Term
from impel.compiler.variables import Kind
from impel.schema.tables import NONE
from impel.syntax.expressions.ast import Conditional, Name, Part, Syntax
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted

_AXES = ("x", "y", "z")
_WORD = re.compile(r"[^.\s()]+")
# The sections whose names a reference can read, if they vary over its group.
_COMPUTED = ("values", "fuzzy", "networks")


def ambiguity(context: Context, tree: Syntax) -> int:
    """Of a name that may be a bare value or row. Among peers the least goes first, since it can explain the others.

    0 is a declared enum or reference, 1 a group, and 2 what can only be a row or none.
    """
    if isinstance(tree, Conditional):
        return 2 if {1, 2} & {ambiguity(context, tree.then), ambiguity(context, tree.otherwise)} else 3
    if not isinstance(tree, Name):
        return 3
    if symbol := context.symbols.get(tree.text):
        term = symbol.value.result
        return 0 if symbol.path[:1] == ("fuzzy",) or (term and term.kind in (Kind.ENUM, Kind.REFERENCE)) else 3
    if tree.text in context.enum_codes:
        return 3
    if tree.text in context.groups:
        return 1
    return 2 if tree.text == NONE or len(context.row_names.get(tree.text, ())) == 1 else 3


def known_symbol(context: Context, name: str, path: Path, term: Term | None) -> Symbol:
    """One whose value is at hand. With None, nothing more is said about it."""
    return Symbol(name, path, Deferred(name, context.document.span(path), lambda: term, term, is_done=True))


def value_of(context: Context, symbol: Symbol) -> Term | None:
    return symbol.seen(context.ordering.need(symbol.value))


def read(lowering: Lowering, tree: Name | Part, choices: tuple[EnumValue, ...]) -> Term | None:
    context = lowering.context
    if isinstance(tree, Name) and tree.text not in lowering.arguments:
        if row := expected_row(lowering, tree, tree.text, choices):
            return row
        expected = [each for each in choices if each == tree.text and not isinstance(each, Tag | Row)]
        if expected or is_enum_value(context, tree):
            return _bare_value(lowering, tree, expected)
    if symbol := find(lowering, tree, may_be_row=not choices):
        return value_of(context, symbol)
    assert isinstance(tree, Name)
    if tree.text in timing.NAMES and tree.text not in context.curves:
        return timing.read(lowering, tree)
    if not context.may_be_lost(tree.text) and not context.may_lack_rows(group_of(choices)):
        lowering.report(tree, unknown_name(context, tree.text, choices))
    return None


def expected_row(lowering: Lowering, at: Syntax, name: str, choices: tuple[EnumValue, ...]) -> Term | None:
    """The row of that name, or none, if a reference is expected and can be that."""
    context, rows = lowering.context, [each for each in choices if isinstance(each, Row)]
    # Beside `none` alone, it may be of any table.
    is_free = rows and not group_of(choices) and name not in context.symbols and name not in context.groups
    if is_free and len(namesakes := context.row_names.get(name, [])) == 1:
        rows += namesakes
    if (row := next((each for each in rows if each == name), None)) is None:
        return None
    declared = context.brain.inputs.get(name)
    if row.path and (name == row.group or (declared and declared.of == row.group)):
        other = "the row in hand" if name == row.group else "an input that refers to one"
        lowering.report(at, f"{quoted(name)} is both a row of {row.group} and {other}. Rename one of them.")
    lowering.refer(at, row.path)
    return members.written(context, row)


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
    is_hidden = first.text not in context.groups and context.name_hints.keys() & {first.text, f"{first.text}."}
    if is_hidden or "" in context.name_hints or first.text in context.curves:
        return None
    if row := _row_after_table(context, words):
        lowering.refer(first, context.group_path(row.group))
        lowering.refer(words[1], row.path)
        return known_symbol(context, f"{row.group}.{row}", row.path, members.written(context, row)), words[2:]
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


def _row_after_table(context: Context, words: list[Name]) -> Row | None:
    """As in `ability.slash`, unless that reads what is computed for the row in hand."""
    if len(words) < 2 or ((symbol := context.own_symbols.get(words[1].text)) and symbol.path[0] in _COMPUTED):
        return None
    return next((row for row in context.row_names.get(words[1].text, ()) if row.group == words[0].text), None)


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
        hint = _part_hint(context, owner.name, word.text, term)
        lowering.report(whole, f"{owner.name} has no part {quoted(word.text)}. {hint}")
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


def _part_hint(context: Context, owner: str, part: str, term: Term) -> str:
    if term.kind is Kind.REFERENCE:
        return "It is none here, which belongs to no group."
    is_bare_value = term.kind is Kind.ENUM and context.graph.known(term.node) is not None
    if rows := context.row_names.get(term.choices[0] if is_bare_value else owner):
        return f'For the row, write "{rows[0].group}.{rows[0]}".'
    if part in term.choices:
        return f'Write "{owner} is {part}".' if term.kind is Kind.TAGS else f'Write the value bare: "{part}".'
    if term.kind is Kind.VECTOR and part.lower() in ("magnitude", "length"):
        return f'Write "length({owner})".'
    return (
        "A vector has the parts x, y and z." if term.kind is Kind.VECTOR else "Only a vector or a reference has parts."
    )
