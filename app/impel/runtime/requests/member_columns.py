"""Reads one agent's many members a variable at a time, with no Python run for each member that is plainly right."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import chain, repeat
from operator import itemgetter
from typing import Any, TypeAlias

from pydantic_core import CoreSchema, SchemaValidator
from pydantic_core import core_schema as schema

from impel.compiler.variables import Input, Kind
from impel.runtime.requests import fields

# For each of the Program's columns, a number for each member.
Columns: TypeAlias = list[Sequence[float]]
_Reader: TypeAlias = Callable[[list[Any]], Iterable[Sequence[float]]]

_KEPT_TAG_SETS = 1024


def _list_validator(item: CoreSchema) -> Callable[[Any], list[Any]]:
    return SchemaValidator(schema.list_schema(item, fail_fast=True)).validate_python


_numbers, _ids = _list_validator(fields.NUMBER), _list_validator(schema.nullable_schema(fields.ID))


class MemberColumns:
    def __init__(self, variables: Sequence[Input], enum_names: tuple[str, ...]) -> None:
        self._declared = frozenset(["id", *(variable.name for variable in variables)])
        self._readers = [(each.name, each.default, _reader_of(each, enum_names)) for each in variables]
        # With fewer, a member at a time is quicker. Pydantic reads numbers and truths by itself.
        self.fewest = 16 if all(each.kind in (Kind.NUMBER, Kind.TRUTH) for each in variables) else 4

    def read(self, members: list[Any]) -> tuple[Columns, list[Any]] | None:
        """With the ids, or None for each. Gives None if there is a mistake or an unknown name, and does not word it."""
        if set(map(type, members)) != {dict} or not self._declared.issuperset(set().union(*members)):
            return None
        columns: Columns = []
        try:
            for name, default, read in self._readers:
                columns += read(list(map(dict.get, members, repeat(name), repeat(default))))
            return columns, _ids(list(map(dict.get, members, repeat("id"))))
        except ValueError:
            return None


def _reader_of(variable: Input, enum_names: tuple[str, ...]) -> _Reader:
    value = fields.value_schema(variable, enum_names)
    validate, validate_one = _list_validator(value), SchemaValidator(value).validate_python
    if variable.kind is Kind.VECTOR:
        return partial(_vectors, validate)
    if variable.kind is Kind.TAGS:
        return partial(_tags, validate, lru_cache(_KEPT_TAG_SETS)(validate_one))
    if variable.kind is Kind.ENUM or variable.of_table:
        names = [*variable.choices, *[None] * variable.of_table]
        return partial(_named, validate, {name: validate_one(name) for name in names})
    return lambda values: [validate(values)]


def _vectors(validate: Callable[[Any], list[Any]], values: list[Any]) -> Iterable[Sequence[float]]:
    kinds, parts = set(map(type, values)), list[Sequence[Any]]()
    with suppress(KeyError, ValueError):
        if kinds <= {list, tuple}:
            parts = list(zip(*values, strict=True))
        elif kinds == {dict} and "Z" not in (names := set().union(*values)):
            parts = [list(map(itemgetter(name), values)) for name in ("xyz" if "z" in names else "xy")]
    if len(parts) not in (2, 3) or not {int, float}.issuperset(map(type, chain(*parts))):
        return zip(*validate(values), strict=True)
    return [*map(_numbers, parts), [0.0] * len(values)][:3]


def _tags(
    validate: Callable[[Any], list[Any]], words_of: Callable[[frozenset[str]], Any], values: list[Any]
) -> Iterable[Sequence[float]]:
    if set(map(type, values)) <= {list, tuple}:
        with suppress(TypeError):
            return zip(*map(words_of, map(frozenset, values)), strict=True)
    return zip(*validate(values), strict=True)


def _named(
    validate: Callable[[Any], list[Any]], numbers: Mapping[Any, float], values: list[Any]
) -> Iterable[Sequence[float]]:
    try:
        return [list(map(numbers.__getitem__, values))]
    except (KeyError, TypeError):
        return [validate(values)]
