"""The keys of a request other than its inputs and targets."""

import secrets
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic_core import CoreSchema, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from impel.compiler.state_table import STATUSES
from impel.errors import FieldError, RequestError
from impel.ir.keys import WHOLE_LIMIT, key_of
from impel.limits import Limits
from impel.runtime.requests import fields
from impel.wording import quoted, suggest_or_list

REQUEST_KEYS = ("inputs", "targets", "id", "time", "events", "ended", "state", "seed", "explain", "ranked")
BATCH_KEYS = (*REQUEST_KEYS, "forget")


class Options(NamedTuple):
    id: str | int | None
    time: float | None
    events: list[dict[str, Any]] | None
    ended: list[dict[str, str]] | None
    # Only the brain can check it.
    state: Any
    seed: int | None
    explain: bool | None
    ranked: int | None


_IDS = SchemaValidator(schema.list_schema(fields.ID))


@cache
def options_reader(limits: Limits) -> Callable[[tuple[Any, ...]], Options]:
    """It takes values in the order of `Options`."""
    validate = options_validator(limits).validate_python

    def read(values: tuple[Any, ...]) -> Options:
        try:
            return Options._make(validate(values))
        except ValidationError as failure:
            errors = fields.field_errors(failure)
        # The validator knows the keys by position: "[2][0].type" is "events[0].type".
        raise RequestError(FieldError(Options._fields[int(e.path[1])] + e.path[3:], e.message) for e in errors)

    return read


def unknown_key_errors(keys: Collection[str], known: tuple[str, ...] = REQUEST_KEYS) -> list[FieldError]:
    return [
        FieldError(key, f"A request has no key {quoted(key)}.{suggest_or_list(key, known)}")
        for key in list(keys)[: fields.MOST_ERRORS]
    ]


def read_events_or_reports(key: str, given: Any, limits: Limits, path: str) -> list[dict[str, Any]]:
    """One agent's "events" or "ended", in a batch."""
    try:
        return list(_list_validator(key, limits).validate_python(given))
    except ValidationError as failure:
        raise RequestError(fields.field_errors(failure, path)) from None


def read_forgotten(given: Any) -> NDArray[np.float64]:
    """The keys of the ids in a batch's "forget"."""
    try:
        ids = _IDS.validate_python(given.tolist() if isinstance(given, np.ndarray) else fields.as_list(given))
    except ValidationError as failure:
        raise RequestError(fields.field_errors(failure, "forget")) from None
    return np.array(list(map(key_of, ids)), np.float64)


def fresh_seed() -> int:
    """Lua's JSON keeps 14 digits, and a game may send the reply's seed back to repeat a decision."""
    return secrets.randbelow(10**14)


def _list_schema(key: str, limits: Limits) -> CoreSchema:
    def check_length(given: Any) -> Any:
        if isinstance(given, list | tuple) and len(given) > limits.events:
            raise ValueError(f"There are {len(given):,}, which is over {limits.exceeded('events', 'events')}")
        return fields.as_list(given)

    text = schema.typed_dict_field(schema.str_schema(strict=True))
    status = schema.typed_dict_field(schema.literal_schema(list(STATUSES)))
    event = schema.typed_dict_schema({"type": text}, extra_behavior="allow")
    report = schema.typed_dict_schema({"action": text, "status": status}, extra_behavior="forbid")
    items = schema.list_schema(event if key == "events" else report)
    return schema.no_info_before_validator_function(check_length, items)


@cache
def _list_validator(key: str, limits: Limits) -> SchemaValidator:
    return SchemaValidator(_list_schema(key, limits))


@cache
def options_validator(limits: Limits) -> SchemaValidator:
    """Of a tuple in the order of `Options`."""
    parts = [
        fields.ID,
        fields.NUMBER,
        _list_schema("events", limits),
        _list_schema("ended", limits),
        schema.any_schema(),
        fields.checked(fields.whole_number(1 - WHOLE_LIMIT, WHOLE_LIMIT - 1, "a whole number below 2^53")),
        fields.TRUTH,
        fields.checked(fields.whole_number(0, WHOLE_LIMIT, "how many options to list: a whole number")),
    ]
    return SchemaValidator(schema.tuple_schema([schema.nullable_schema(part) for part in parts]))
