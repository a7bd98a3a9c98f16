"""Checks a value that is written in a brain, such as a default or a table's cell, against its variable."""

from typing import Any

from impel.compiler.expressions.unknown_names import unknown_row
from impel.compiler.references import EnumValue, Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Kind, is_number, read_vector
from impel.schema.tables import NONE, TAG
from impel.syntax.yaml.nodes import Path
from impel.wording import described, normalised, number_hint, quoted, suggest_or_list


def checked_literal(context: Context, value: Any, like: Term, path: Path) -> Any:
    """As a request would send it, or None if it does not suit a variable that is `like` this."""
    if like.kind is Kind.TAGS:
        return _tags(context, value, like.choices, path)
    if like.kind is Kind.REFERENCE:
        return _id(context, value, like, path)
    if like.kind is Kind.ENUM:
        return _choice(context, value, like.choices, Place(path), "values")
    if like.kind is Kind.VECTOR:
        try:
            return list(read_vector(value))
        except ValueError as error:
            message = str(error)
    elif like.kind is Kind.TRUTH:
        if value in (True, False):
            return bool(value)
        message = f"This should be true or false, not {described(value)}."
    elif is_number(value):
        return value
    else:
        found = "empty" if value == {} else described(value)
        message = f"This should be a number, such as 0.5, not {found}.{_number_hint(value, path[-1] == 'default')}"
    context.report(path, message)
    return None


def _choice(context: Context, value: Any, choices: tuple[EnumValue, ...], place: Place, noun: str) -> str | None:
    if isinstance(value, str) and normalised(value) in choices:
        context.refer(place, choices[choices.index(normalised(value))].path)
        return normalised(value)
    written = quoted(value) if isinstance(value, str) else "This"
    context.report(place.path, f"{written} is not one of the {noun}.{suggest_or_list(str(value), choices)}")
    return None


def _tags(context: Context, value: Any, choices: tuple[EnumValue, ...], path: Path) -> list[str] | None:
    if isinstance(value, str):
        written = [(match[0], Place(path, *match.span())) for match in TAG.finditer(value)]
    elif isinstance(value, list) or value == {}:
        written = [(name, Place((*path, index))) for index, name in enumerate(value)]
    else:
        context.report(path, f'This should be a list of tags, such as "[{choices[0]}]", not {described(value)}.')
        return None
    names = [_choice(context, name, choices, place, "tags") for name, place in written]
    return None if None in names else [str(each) for each in choices if each in names]


def _id(context: Context, value: Any, like: Term, path: Path) -> str | int | None:
    if value in (NONE, {}):
        return None
    if isinstance(value, bool) or not isinstance(value, str | int):
        context.report(path, f"This should be the id of one {like.group}, not {described(value)}.")
    elif like.group in context.brain.targets:
        return value
    elif (name := normalised(str(value))) in like.choices:
        context.refer(Place(path), like.choices[like.choices.index(name)].path)
        return name
    elif not context.may_lack_rows(like.group):
        context.report(path, unknown_row(context, like.group, name))
    return None


def _number_hint(value: object, is_default: bool) -> str:
    if isinstance(value, str) and (hint := number_hint(value)):
        return f" {hint}"
    if not is_default:
        return ""
    if isinstance(value, str):
        return ' For an enum, list its "values".' if value.isidentifier() else ""
    if isinstance(value, list):
        return ' For a vector, add "type: vector".'
    return ' For a truth, add "type: bool".' if isinstance(value, bool) else ""
