"""Validates one agent's inputs and members, into rows of numbers in the order of the Program's columns."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Group, Input, Kind
from impel.errors import FieldError, RequestError, refusal
from impel.limits import Limits
from impel.runtime.requests import fields
from impel.runtime.requests.member_columns import Columns, MemberColumns

Id: TypeAlias = str | int
# Validated values by name. Pydantic lists them in the order of its schema, which is that of the columns.
Row: TypeAlias = dict[Any, Any]
# A few members' rows, or many members' columns, and their ids.
ReadMembers: TypeAlias = tuple[list[Row] | Columns, list[Id]]


def row_schema(variables: Sequence[Input], enum_names: tuple[str, ...], id_keys: Sequence[str] = ()) -> CoreSchema:
    entries = {}
    for variable in variables:
        value = fields.value_schema(variable, enum_names)
        if not variable.is_required:
            value = schema.with_default_schema(value, default=SchemaValidator(value).validate_python(variable.default))
        entries[variable.name] = schema.typed_dict_field(value, required=variable.is_required)
    for key in id_keys:
        optional_id = schema.with_default_schema(schema.nullable_schema(fields.ID), default=None)
        entries[key] = schema.typed_dict_field(optional_id, required=False)
    row = schema.typed_dict_schema(entries, extra_behavior="ignore")
    has_tuples = any(variable.kind in (Kind.VECTOR, Kind.TAGS) for variable in variables)
    return schema.no_info_after_validator_function(_flattened, row) if has_tuples else row


def _flattened(row: Row) -> Row:
    flat: Row = {}
    for name, value in row.items():
        if type(value) is tuple:
            for part, number in enumerate(value):
                flat[name, part] = number
        else:
            flat[name] = value
    return flat


class InputsReader:
    def __init__(self, compiled: CompiledBrain) -> None:
        self._declared = tuple(variable.name for variable in compiled.inputs)
        self.knows = frozenset(self._declared).issuperset
        validator = SchemaValidator(row_schema(compiled.inputs, compiled.enum_names))
        # Enough for a dict whose names it `knows`. It raises pydantic's own error.
        self.validate: Callable[[Any], Row] = validator.validate_python

    def read(self, inputs: Any, warnings: list[str]) -> Row:
        # A name may be unknown only because its accents are spelt apart.
        inputs = fields.with_normalised_keys(inputs)
        try:
            row = self.validate(inputs)
        except ValidationError as failure:
            raise RequestError(fields.field_errors(failure, "inputs")) from None
        warnings += fields.unknown_warnings("inputs", inputs, self._declared)
        return row


class MembersReader:
    def __init__(self, group: Group, compiled: CompiledBrain, limits: Limits) -> None:
        self.name = group.name
        self._needs_ids = group.domain in compiled.state.remembered_domains
        self._is_followed = group.domain in compiled.followed_domains
        self._limits = limits
        self._declared = ("id", *(variable.name for variable in group.inputs))
        self._knows = frozenset(self._declared).issuperset
        self._columns = MemberColumns(group.inputs, compiled.enum_names)
        self._validate = SchemaValidator(
            schema.list_schema(row_schema(group.inputs, compiled.enum_names, ["id"]))
        ).validate_python

    def read(self, members: Any, state: Any, warnings: list[str]) -> ReadMembers:
        if isinstance(members, list | tuple) and len(members) > self._limits.members:
            message = f"There are {len(members):,} members, which is over {self._limits.exceeded('members', 'members')}"
            raise refusal(f"targets.{self.name}", message)
        is_long = type(members) is list and len(members) >= self._columns.fewest
        values, ids = (is_long and self._columns.read(members)) or self._rows(members, warnings)
        if None in ids:
            if self._needs_ids or (self._is_followed and fields.has_past(state)):
                message = (missing_id_message if self._needs_ids else followed_id_message)(self.name)
                raise refusal(f"targets.{self.name}[{ids.index(None)}].id", message)
            ids = [position if given is None else given for position, given in enumerate(ids)]
        # 7 and "7" are the same id.
        is_one_type = is_long and len(set(map(type, ids))) == 1
        if len(ids) > 1 and len(set(ids if is_one_type else map(str, ids))) < len(ids):
            raise RequestError(self._repeats(ids))
        return values, ids

    def _rows(self, members: Any, warnings: list[str]) -> tuple[list[Row], list[Any]]:
        try:
            is_clean = type(members) is list and all(map(self._knows, members))
        except TypeError:
            # A member is no mapping, which validation will say.
            is_clean = False
        if not is_clean and isinstance(members := fields.as_list(members), list | tuple):
            members = [fields.with_normalised_keys(member) for member in members]
        try:
            rows: list[Row] = self._validate(members)
        except ValidationError as failure:
            if is_clean and any(fields.as_object(member) is not member for member in members):
                return self._rows(list(map(fields.as_object, members)), warnings)
            raise RequestError(fields.field_errors(failure, "targets", self.name)) from None
        if not is_clean:
            names = dict.fromkeys(name for member in members for name in member)
            warnings += fields.unknown_warnings(f"targets.{self.name}", names, self._declared)
        return rows, [row.pop("id") for row in rows]

    def _repeats(self, ids: list[Id]) -> Iterable[FieldError]:
        first: dict[str, int] = {}
        repeats = [(i, first[text]) for i, text in enumerate(map(str, ids)) if first.setdefault(text, i) != i]
        for position, earlier in repeats[: fields.MOST_ERRORS]:
            message = f"Member {earlier} has the same id. Ids are unique in a group, and default to the position."
            yield FieldError(f"targets.{self.name}[{position}].id", message)


def known_groups(targets: Any, compiled: CompiledBrain, warnings: list[str]) -> Mapping[str, Any]:
    if not isinstance(targets := fields.as_object(targets), Mapping):
        raise refusal("targets", "This should be an object that maps each group's name to its members.")
    groups: Mapping[str, Any] = fields.with_normalised_keys(targets)
    tables = [table.name for table in compiled.tables if table.name in groups]
    warnings += [
        f"targets.{name} is a table, whose rows are written in the brain, so it was ignored." for name in tables
    ]
    others = [name for name in groups if name not in tables]
    warnings += fields.unknown_warnings("targets", others, tuple(group.name for group in compiled.groups))
    return groups


def check_combinations(compiled: CompiledBrain, limits: Limits, sent_counts: Sequence[int], agent: str = "") -> None:
    """An empty group counts as one member, since the others are still combined."""
    counts, names = [*sent_counts, *(len(table.names) for table in compiled.tables)], compiled.group_names
    for groups, owner in compiled.combinations.items():
        if (total := math.prod([counts[group] or 1 for group in groups])) > limits.combinations:
            factors = " × ".join(f"{counts[group]:,} {names[group]}" for group in groups if counts[group])
            cause = f"{owner} has {total:,} combinations{agent} ({factors})"
            raise refusal("targets", f"{cause}, which is over {limits.exceeded('combinations', 'combinations')}")


def missing_id_message(group: str) -> str:
    return f"This is missing. The brain remembers each {group} by its id, so every member needs one."


def followed_id_message(group: str) -> str:
    cause = f"A duration, a retry_after or a cooldown_per applies to one {group}, which is recognised by its id"
    return f"This is missing. {cause}, so a request with a state needs one for every member."
