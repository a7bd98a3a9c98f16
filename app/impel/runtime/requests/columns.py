"""Validates a batch's columns, and lines them up as the Program's."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeGuard

import numpy as np
from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Group, Input, Kind, batch_key
from impel.errors import FieldError, RequestError, refusal
from impel.ir.keys import WHOLE_LIMIT
from impel.ir.program import AGENT, FIRST_GROUP
from impel.limits import Limits
from impel.runtime.requests import fields
from impel.runtime.requests.members import Ids, Members
from impel.runtime.requests.plain_lists import (
    Array,
    looked_up,
    packed,
    plain_counts,
    plain_floats,
    plain_vectors,
    with_zero_z,
)
from impel.runtime.requests.rows import check_combinations, known_groups, missing_id_message
from impel.wording import counted

_BETWEEN_VECTORS = re.compile(r"(?<=\)), ?")
_IN_PARTS = (Kind.VECTOR, Kind.TAGS)
_COUNT = fields.checked(fields.whole_number(0, WHOLE_LIMIT, "a count of members: a whole number from 0"))


class Batch:
    """Checked columns. Arrays of numbers are kept as they came, whatever their type, and are never copied whole.

    One value may stand for a whole column; it is kept as an array with no dimensions.
    """

    def __init__(
        self, compiled: CompiledBrain, limits: Limits, inputs: Any, targets: Any, ids: Any, trusted: Container[int] = ()
    ) -> None:
        """The `trusted` columns are not searched for NaN, since the engine will do that as it reads them."""
        self._trusted = trusted
        self.warnings: list[str] = []
        self.columns: dict[int, Array] = {column: np.array(value) for column, value in compiled.state.resting.items()}
        self._compiled = compiled
        self._limits = limits
        self._errors: list[FieldError] = []
        self._lengths: dict[int, tuple[int, str]] = {}
        self._read_variables("inputs", {} if inputs is None else inputs, compiled.inputs, AGENT, ())
        # The numbers that stand for the agents' ids, if they have any.
        self.keys: Array | None = None if ids is None else self._guarded(lambda: self._read_ids("id", ids, AGENT).keys)
        groups = self._guarded(lambda: known_groups({} if targets is None else targets, compiled, self.warnings)) or {}
        self.members = [self._read_group(group, groups.get(group.name)) for group in compiled.groups]
        self.raise_errors()
        if compiled.combinations:
            self._check_combinations()

    def _check_combinations(self) -> None:
        compiled, limits = self._compiled, self._limits
        # Mostly not even the largest groups of different agents are too many.
        with suppress(RequestError):
            return check_combinations(compiled, limits, [members.most for members in self.settled_members()])
        for groups in compiled.combinations if self.agents else ():
            agent = int(np.prod([np.maximum(self.member_counts[group], 1.0) for group in groups], axis=0).argmax())
            own = [int(members.counts[agent]) for members in self.settled_members()]
            check_combinations(compiled, limits, own, f" for agent {agent}")
        return None

    @cached_property
    def member_counts(self) -> list[Array]:
        """Each agent's, for each group and then each table."""
        tables = (np.full(self.agents, len(table.names)) for table in self._compiled.tables)
        return [*(members.counts for members in self.settled_members()), *tables]

    @property
    def agents(self) -> int:
        if AGENT not in self._lengths:
            raise refusal("inputs", 'No column tells how many agents there are. Send one, or a list under "id".')
        return self._lengths[AGENT][0]

    def raise_errors(self) -> None:
        if self._errors:
            raise RequestError(self._errors[: fields.MOST_ERRORS])

    def add(self, path: str, value: Any, variable: Input, domain: int) -> None:
        array = self._guarded(lambda: self.read_values(path, value, variable, domain))
        if array is not None:
            parts = [array[..., part] for part in range(variable.width)] if variable.kind in _IN_PARTS else [array]
            self.columns.update(enumerate(parts, variable.column))

    def settled_members(self) -> list[Members]:
        """Each group's members; none for a group that was left out."""
        return [members or self._no_members for members in self.members]

    @cached_property
    def _no_members(self) -> Members:
        return Members(np.broadcast_to(np.int64(0), self.agents))

    def _guarded(self, read: Callable[[], Any]) -> Any:
        try:
            return read()
        except RequestError as error:
            self._errors += error.errors
            return None

    def _read_variables(
        self, path: str, given: Any, variables: Sequence[Input], domain: int, extra: tuple[str, ...]
    ) -> None:
        if not isinstance(given := fields.as_object(given), Mapping):
            self._errors.append(FieldError(path, "This should be an object that maps names to columns."))
            return
        given = fields.with_normalised_keys(given)
        keys = [batch_key(each.name, path.removeprefix("targets.") if extra else "") for each in variables]
        self.warnings += fields.unknown_warnings(path, given, (*extra, *keys))
        has_no_rows = domain != AGENT and self._lengths[domain][0] == 0
        for key, variable in zip(keys, variables, strict=True):
            if key in given:
                self.add(f"{path}.{key}", given[key], variable, domain)
            elif has_no_rows or not variable.is_required:
                self.columns.update(
                    enumerate(map(np.array, variable.resting(self._compiled.enum_codes)), variable.column)
                )
            else:
                self._errors.append(FieldError(f"{path}.{key}", fields.missing_message(key, given)))

    def _read_group(self, group: Group, given: Any) -> Members | None:
        path = f"targets.{group.name}"
        members = None if given is None else self._guarded(lambda: self._read_counts(path, given))
        if given is not None and members is None:
            return None
        self._lengths[group.domain] = (members.total if members else 0, f"{path}.counts")
        self._read_variables(path, given or {}, group.inputs, group.domain, ("counts", "id"))
        if members and given.get("id") is not None:
            self._guarded(lambda: self._read_member_ids(f"{path}.id", given["id"], members, group.domain))
        elif self._lengths[group.domain][0] and group.domain in self._compiled.state.remembered_domains:
            self._errors.append(FieldError(f"{path}.id", missing_id_message(group.name)))
        return members

    def _read_counts(self, path: str, given: Any) -> Members:
        if not isinstance(given, Mapping) or "counts" not in given:
            raise refusal(path, 'In a batch, a group is its columns and "counts": how many members each agent has.')
        path, counts = f"{path}.counts", _as_sequence(given["counts"])
        self.check_length(path, counts, AGENT)
        if isinstance(counts, list) and (plain := plain_counts(counts)) is not None:
            counts = plain
        elif not (_is_array_of("iu", counts) and counts.ndim == 1 and counts.min(initial=0) >= 0):
            counts = np.array(_validated_list(path, _COUNT, counts), np.int64)
        if (most := counts.max(initial=0)) > self._limits.members:
            message = f"There are {most:,} members, which is over {self._limits.exceeded('members', 'members')}"
            raise refusal(f"{path}[{counts.argmax()}]", message)
        return Members(counts.astype(np.int64, copy=False))

    def _read_ids(self, path: str, ids: Any, domain: int) -> Ids:
        ids = _as_sequence(ids)
        self.check_length(path, ids, domain)
        if _is_array_of("iu", ids) and ids.ndim == 1:
            return Ids.of_integers(ids)
        ids = ids.tolist() if isinstance(ids, np.ndarray) else ids
        return (isinstance(ids, list) and Ids.if_plain(ids)) or Ids.of_valid(_validated_list(path, fields.ID, ids))

    def _read_member_ids(self, path: str, given: Any, members: Members, domain: int) -> None:
        members.ids = self._read_ids(path, given, domain)
        if (row := members.first_repeat()) is not None:
            raise refusal(f"{path}[{row}]", "Another member of the same agent has this id.")

    def read_values(self, path: str, value: Any, variable: Input, domain: int) -> Array:
        kind = variable.kind
        value = _as_sequence(unpacked_vectors(value) if kind is Kind.VECTOR else value)
        if is_column(value, kind):
            self.check_length(path, value, domain)
            if isinstance(value, np.ndarray) and (array := self._numeric(path, value, variable)) is not None:
                return array
        element = fields.value_schema(variable, self._compiled.enum_names)
        if not is_column(value, kind):
            return np.array(_validated(path, element, value), np.float64)
        if kind is Kind.NUMBER and isinstance(value, list) and (array := plain_floats(value)) is not None:
            return array
        if kind is Kind.VECTOR and isinstance(value, list) and (array := plain_vectors(value)) is not None:
            return array
        if kind is Kind.ENUM and isinstance(value, list):
            codes = {name: float(self._compiled.enum_codes[name]) for name in variable.choices}
            if (array := looked_up(value, codes)) is not None:
                return array
        # Whatever is not plainly right goes value by value, which also finds and words each mistake.
        values = _validated_list(path, element, value)
        return np.array(values, np.float64).reshape(-1, variable.width) if kind in _IN_PARTS else packed(values)

    def _numeric(self, path: str, array: Array, variable: Input) -> Array | None:
        kind = variable.kind
        if kind is Kind.VECTOR:
            is_valid = array.shape[1:] in ((2,), (3,)) and _is_array_of("fiu", array) and np.isfinite(array).all()
            return None if not is_valid else array if array.shape[1] == 3 else with_zero_z(array)
        if kind is Kind.TAGS:
            return self._tag_words(path, array, variable) if _is_array_of("fiub", array) and array.size else None
        if kind is Kind.REFERENCE:
            return self._references(path, array, variable) if array.ndim == 1 and _is_array_of("iu", array) else None
        if array.ndim != 1 or not _is_array_of("fiub" if kind is Kind.TRUTH else "fiu", array):
            return None
        if kind is Kind.ENUM:
            return self._enum_codes(path, array, variable.choices) if _is_array_of("iu", array) else None
        if kind is Kind.NUMBER and variable.column in self._trusted:
            return array
        return array if (np.isfinite(array) if kind is Kind.NUMBER else (array == 0) | (array == 1)).all() else None

    def _tag_words(self, path: str, mask: Array, variable: Input) -> Array:
        if mask.dtype != bool or mask.shape[1:] != (len(variable.choices),):
            wanted = f"booleans with a column for each of its {counted(len(variable.choices), 'tag')}"
            raise refusal(path, f"An array of tags holds {wanted}, not {mask.dtype} in the shape {mask.shape}.")
        return np.asarray(mask @ np.array([variable.tag_bits.words([name]) for name in variable.choices]))

    def _references(self, path: str, integers: Array, variable: Input) -> Array:
        """They are a table's rows by position, and otherwise ids."""
        if not variable.of_table:
            return Ids.of_integers(integers).keys
        if len(strays := np.flatnonzero((integers < -1) | (integers >= len(variable.choices)))):
            message = f"An integer counts the rows of {variable.of} from 0 to {len(variable.choices) - 1}, or is -1 for"
            raise refusal(f"{path}[{strays[0]}]", f"{message} none, so it cannot be {integers[strays[0]]}.")
        return integers

    def _enum_codes(self, path: str, positions: Array, choices: tuple[str, ...]) -> Array:
        if len(strays := np.flatnonzero((positions < 0) | (positions >= len(choices)))):
            message = f"An integer counts the enum's values from 0 to {len(choices) - 1}, so it cannot be"
            raise refusal(f"{path}[{strays[0]}]", f"{message} {positions[strays[0]]}.")
        return np.take(
            np.array([self._compiled.enum_names.index(name) for name in choices], np.float64), positions.astype(np.intp)
        )

    def check_length(self, path: str, column: Any, domain: int) -> None:
        if not isinstance(column, list | tuple | np.ndarray):
            raise refusal(path, "This should be a list or an array.")
        if domain == AGENT and len(column) > self._limits.agents:
            raise refusal(
                path, f"There are {len(column):,} agents, which is over {self._limits.exceeded('agents', 'agents')}"
            )
        length, witness = self._lengths.setdefault(domain, (len(column), path))
        if len(column) != length:
            verb = "adds up to" if domain >= FIRST_GROUP else "has"
            raise refusal(path, f"This has {counted(len(column), 'value')}, but {witness} {verb} {length:,}.")


def is_column(value: Any, kind: Kind) -> TypeGuard[Any]:
    """Rather than one value for all, which for a vector or tags is a list too."""
    if not isinstance(value, list | tuple | np.ndarray):
        return False
    if kind is Kind.TAGS:
        return getattr(value, "ndim", 1) > 1 or (len(value) > 0 and not isinstance(value[0], str))
    return not (kind is Kind.VECTOR and len(value) and isinstance(value[0], int | float | np.number))


def unpacked_vectors(column: Any) -> Any:
    """Godot writes a PackedVector2Array as one text, "[(1, 2), (3, 4)]"."""
    if isinstance(column, str) and (column == "[]" or (column.startswith("[(") and column.endswith(")]"))):
        return list(filter(None, _BETWEEN_VECTORS.split(column[1:-1])))
    return column


def _as_sequence(value: Any) -> Any:
    """A NumPy array for anything that offers one, such as a pandas column."""
    if isinstance(value, range):
        return list(value)
    if not hasattr(value, "__array__"):
        return fields.as_list(value)
    array = np.asanyarray(value)
    # A masked array's gaps become None, and are refused.
    return array if type(array) is np.ndarray and array.ndim else array.tolist()


def _is_array_of(kinds: str, value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in kinds and value.dtype.itemsize <= 8


def _validated(path: str, expected: CoreSchema, value: Any) -> Any:
    try:
        return SchemaValidator(expected).validate_python(value.tolist() if isinstance(value, np.ndarray) else value)
    except ValidationError as failure:
        raise RequestError(fields.field_errors(failure, path)) from None


def _validated_list(path: str, item: CoreSchema, values: Any) -> Any:
    values = values.tolist() if isinstance(values, np.ndarray) else values
    with suppress(ValidationError):
        return SchemaValidator(schema.list_schema(item, fail_fast=True)).validate_python(values)
    # Only the first mistakes are told, and collecting a million would take seconds.
    length = fields.MOST_ERRORS
    while length < len(values):
        try:
            _validated(path, schema.list_schema(item), values[:length])
        except RequestError as error:
            if len(error.errors) == fields.MOST_ERRORS:
                raise
        length *= 4
    return _validated(path, schema.list_schema(item), values)
