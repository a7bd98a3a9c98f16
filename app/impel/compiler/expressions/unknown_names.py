"""What to say of a name that means nothing where it is written."""

from impel.compiler.expressions import timing
from impel.compiler.references import EnumValue, Row, Tag, group_of, names_of
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Symbol
from impel.syntax.yaml.nodes import Sequence
from impel.wording import did_you_mean, listed, quoted, suggest_or_list, typo_or_list

# Each hint searches every name, which would take minutes on a generated brain with thousands of mistakes.
_HINT_BUDGET = 20_000
_ADVICE = {
    **dict.fromkeys(["yes", "no", "on", "off"], " A truth is written true or false."),
    **dict.fromkeys(["random", "random.value"], ' For a number from 0 to 1, write "random()".'),
    **dict.fromkeys(["infinity", "inf", "float.maxvalue"], " Write a large number, such as 1e9."),
    "until_done": " It can only be used by itself, as an action's duration.",
    "pi": ' Define it under "values", as in "pi: 3.14159265".',
}


def unknown_name(context: Context, text: str, choices: tuple[EnumValue, ...] = ()) -> str:
    group, _, variable = text.partition(".")
    if hint := context.name_hints.get(text) or context.name_hints.get(f"{group}.") or context.name_hints.get(""):
        return hint
    if group in context.groups:
        if variable.lower() in ("count", "length"):
            return f'{group} has no variable {quoted(variable)}. For the number of members, write "count({group})".'
        return unknown_variable(context, group, variable) if variable else f"{group} is a target group."
    if text in context.curves:
        return f'{text} is a curve. Call it, as in "{text}(x)".'
    if text in context.functions:
        return f'{text} is a function. Call it, as in "{text}({", ".join(context.brain.functions[text].parameters)})".'
    if text in context.lookups:
        return f"{text} is a lookup. Call it, with the enums that it goes by in brackets."
    if len(rows := context.row_names.get(group, [])) > 1 and (variable or not group_of(choices)):
        tables = listed([row.group for row in rows])
        return f'{quoted(group)} is a row of {tables}. Say which is meant, as in "{rows[0].group}.{text}".'
    if text in context.tag_bits.names:
        return f'{quoted(text)} is a tag. Test a set of tags for it, with "is {text}".'
    if choices and isinstance(choices[0], Row):
        return unknown_row(context, group_of(choices), text)
    if choices and not isinstance(choices[0], Tag):
        return f"{quoted(text)} is not a value of this enum.{suggest_or_list(text.rpartition('.')[2], choices)}"
    is_affordable = len(context.problems) * len(context.symbols) < _HINT_BUDGET
    return f"Nothing is named {quoted(text)}.{_hint(context, text) if is_affordable else ''}"


def unknown_variable(context: Context, group: str, name: str) -> str:
    variables = [each.partition(".")[2] for each in context.own_symbols if each.startswith(f"{group}.")]
    if name == "id" and group in context.rows:
        return "A member's id is no number. Use the reference itself, which compares with == and is returned as its id."
    noun = "variable" if group in context.brain.targets else "column"
    return f"{group} has no {noun} {quoted(name)}.{suggest_or_list(name, variables)}"


def unknown_row(context: Context, group: str, name: str) -> str:
    if group not in context.brain.tables:
        cause = f" The members of {group} are sent by the game, so they have no names here." if group else ""
        known = [*context.groups, *context.symbols, *(() if group else context.row_names)]
        return f"Nothing is named {quoted(name)}.{did_you_mean(name, known) or cause}"
    return f"{group} has no row {quoted(name)}.{suggest_or_list(name, names_of(context.rows[group]))}"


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
    return did_you_mean(
        text, [*context.enum_codes, *context.groups, *context.symbols, *context.row_names, *timing.NAMES]
    )


def unknown_set(context: Context, symbol: Symbol, term: str) -> str | None:
    """The message for a set that `symbol` lacks, or None if it may have been cut out as invalid."""
    document = context.document
    for key in ("sets", "values"):
        declared = document.node((*symbol.path, key))
        if (isinstance(declared, Sequence) and declared.is_damaged) or document.is_lost((*symbol.path, key, term)):
            return None
    return f"{symbol.name} has no set {quoted(term)}.{typo_or_list(term, symbol.sets)}"
