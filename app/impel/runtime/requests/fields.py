"""How each field of a request is validated, and how a refusal is worded. Single calls and batches share it."""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Any

from pydantic_core import CoreSchema, ErrorDetails, ValidationError
from pydantic_core import core_schema as schema

from impel.compiler.state_table import NONE
from impel.compiler.variables import Input, Kind, read_vector
from impel.errors import FieldError
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.wording import described, did_you_mean, encodable, nearest, normalised, quoted, suggest_or_list

# Enough to see what is wrong, without an answer that is larger than the request.
MOST_ERRORS = 100
_MOST_WARNINGS = 200
_LONGEST_NAME = 200

NUMBER = schema.float_schema(strict=True, allow_inf_nan=False)
TRUTH = schema.custom_error_schema(schema.literal_schema([True, False, 0, 1]), custom_error_type="bool_type")

_EXPECTED = {
    "float_type": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "string_type": "text",
    "string_unicode": "valid Unicode text",
    "list_type": "a list",
    "dict_type": "an object of names and values",
}


def checked(check: Callable[[Any], Any]) -> CoreSchema:
    """A validator that refuses by raising ValueError with a finished message."""
    return schema.no_info_plain_validator_function(check)


def whole_number(lowest: int, highest: int, wanted: str) -> Callable[[Any], int]:
    def check(value: Any) -> int:
        # Some engines' JSON has only floats, and sends 7 as 7.0.
        if isinstance(value, float) and value.is_integer() and abs(value) < WHOLE_LIMIT:
            value = int(value)
        is_whole = hasattr(value, "__index__") and not hasattr(value, "__len__") and not isinstance(value, bool)
        if not is_whole or not lowest <= operator.index(value) <= highest:
            raise ValueError(f"This should be {wanted}, not {described(value)}.")
        return operator.index(value)

    return check


_WHOLE_ID = whole_number(-(2**63), 2**64 - 1, "an id: text or a whole number")
ID = schema.union_schema(
    [
        schema.str_schema(strict=True),
        schema.int_schema(strict=True, ge=-(2**63), lt=2**64),
        checked(_WHOLE_ID),
    ],
    mode="left_to_right",
    custom_error_type="id_type",
    custom_error_message="an id: text or a whole number",
)


def value_schema(variable: Input, enum_names: tuple[str, ...]) -> CoreSchema:
    """Validates one value, and gives the number that the engine reads, or for a vector or tags a tuple of them."""
    if variable.kind is Kind.TAGS:
        return checked(partial(_tag_words, variable, frozenset(variable.choices)))
    if variable.kind is Kind.REFERENCE:
        rows = {name: float(position) for position, name in enumerate(variable.choices)}
        number_of = partial(_row_position, variable.of, rows) if variable.of_table else _member_key
        return schema.no_info_after_validator_function(number_of, schema.nullable_schema(ID))
    if variable.kind is Kind.ENUM:
        codes = {name: float(code) for code, name in enumerate(enum_names) if name in variable.choices}

        def code_of(value: Any) -> float:
            if not isinstance(value, str):
                choices = suggest_or_list("", variable.choices)
                raise ValueError(f"This should be the name of a value, not {described(value)}.{choices}")
            if (code := codes.get(normalised(value))) is None:
                raise ValueError(
                    f"{quoted(value)} is not a value of this enum.{suggest_or_list(value, variable.choices)}"
                )
            return code

        return checked(code_of)
    return {Kind.NUMBER: NUMBER, Kind.TRUTH: TRUTH, Kind.VECTOR: checked(read_vector)}[variable.kind]


def _tag_words(variable: Input, known: frozenset[str], value: Any) -> tuple[float, ...]:
    if not isinstance(value := as_list(value), list | tuple | set | frozenset):
        raise ValueError(f'This should be a list of tags, such as ["{variable.choices[0]}"], not {described(value)}.')
    names = [normalised(name) if isinstance(name, str) else name for name in value]
    for name in names:
        if not isinstance(name, str) or name not in known:
            written = quoted(name) if isinstance(name, str) else described(name).capitalize()
            raise ValueError(f"{written} is not one of these tags.{suggest_or_list(str(name), variable.choices)}")
    return variable.tag_bits.words(names)


def _row_position(table: str, rows: Mapping[str, float], given: str | int | None) -> float:
    # Unity's JsonUtility and Unreal write "" for text that is not set.
    if given is None or given == "":
        return NONE
    if (name := normalised(str(given))) not in rows:
        hint = "" if name.casefold() in ("none", "null") else suggest_or_list(name, rows)
        raise ValueError(f"{table} has no row {quoted(name)}.{hint or ' For none, send null.'}")
    return rows[name]


def _member_key(member: str | int | None) -> float:
    return NONE if member is None else key_of(member)


def path_text(steps: Iterable[object]) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).removeprefix(".")


def field_errors(failure: ValidationError, *prefix: str) -> list[FieldError]:
    errors = failure.errors(include_url=False)[:MOST_ERRORS]
    return [FieldError(path_text((*prefix, *error["loc"])), _message(error)) for error in errors]


def missing_message(name: str, given: object) -> str:
    names = [key for key in islice(given, _MOST_WARNINGS) if isinstance(key, str)] if isinstance(given, Mapping) else []
    near = nearest(name, names)
    return "This is missing, and it has no default." + (
        f" The request has {quoted(near)}; is it misspelt?" if near else ""
    )


def _message(error: ErrorDetails) -> str:
    kind = error["type"]
    if kind == "value_error":
        return str(error["ctx"]["error"])
    if kind == "missing":
        return missing_message(str(error["loc"][-1]), error["input"])
    if kind == "literal_error":
        return f"This should be {error['ctx']['expected']}, not {described(error['input'])}."
    if kind == "extra_forbidden":
        return "There is no such key."
    if kind in _EXPECTED or kind == "id_type":
        return f"This should be {_EXPECTED.get(kind, error['msg'])}, not {described(error['input'])}."
    return f"{error['msg']}."


def unknown_warnings(prefix: str, given: Iterable[object], declared: tuple[str, ...]) -> list[str]:
    known = frozenset(declared)
    unknown = [str(name)[:_LONGEST_NAME] for name in given if name not in known]
    warnings = [_unknown_warning(prefix, name, declared) for name in unknown[:_MOST_WARNINGS]]
    if len(unknown) > _MOST_WARNINGS:
        warnings.append(f"{len(unknown) - _MOST_WARNINGS:,} more names under {prefix} were ignored.")
    return warnings


# A game sends the same extra names on every tick.
@lru_cache(maxsize=4096)
def _unknown_warning(prefix: str, name: str, declared: tuple[str, ...]) -> str:
    path = encodable(f"{prefix}.{name}")
    return f"{path} is not declared in this brain, so it was ignored.{did_you_mean(name, declared)}"


def as_list(value: Any) -> Any:
    """Lua has one empty table for both, so its libraries write either {} for a list or [] for an object."""
    return [] if type(value) is dict and not value else value


def as_object(value: Any) -> Any:
    return {} if type(value) is list and not value else value


def has_past(state: Any) -> bool:
    """Whether a request's state is that of an agent that has decided before."""
    return isinstance(state, Mapping) and bool(state)


def with_normalised_keys(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return as_object(value)
    return {normalised(key) if isinstance(key, str) else key: part for key, part in value.items()}
