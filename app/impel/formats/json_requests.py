"""Requests as JSON or JSON Lines."""

import codecs
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import orjson

from impel.errors import FieldError, RequestError, refusal
from impel.wording import described


class Entry(NamedTuple):
    """A request in a file, or why its line holds none."""

    line: int
    request: dict[str, Any] | RequestError


class MalformedJsonError(RequestError):
    def __init__(self, cause: str, line: int, column: int) -> None:
        super().__init__([FieldError("", f"This is not valid JSON, at column {column}: {cause}.")])
        self.line = line
        self.column = column


def parse_json(data: bytes | str) -> Any:
    try:
        return orjson.loads(data)
    except orjson.JSONDecodeError as error:
        failure = _wrong_encoding(data) or MalformedJsonError(error.msg, error.lineno, error.colno)
    # The standard parser also takes a byte-order mark, UTF-16, and NaN, which is then refused by its path.
    try:
        parsed = json.loads(data)
        orjson.dumps(parsed)
    except (ValueError, TypeError, RecursionError):
        raise failure from None
    return parsed


def _wrong_encoding(data: bytes | str) -> MalformedJsonError | None:
    """orjson puts it at the first column."""
    try:
        if isinstance(data, bytes):
            data.decode()
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode()
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        return MalformedJsonError("this character is in another encoding than UTF-8", line, column)
    return None


def as_request(parsed: Any) -> dict[str, Any]:
    if not isinstance(parsed, dict):
        raise refusal("", f'A request is an object, as in {{"inputs": {{...}}}}, not {described(parsed)}.')
    return parsed


def read_request(body: bytes) -> dict[str, Any]:
    if isinstance(parsed := parse_json(body or b"{}"), list):
        raise refusal("", 'A request is an object, not a list. Send many to decide-batch, as {"agents": [...]}.')
    return as_request(parsed)


def text_encoding(start: bytes) -> str:
    """PowerShell's `>` and Excel's "Unicode Text" write UTF-16."""
    return "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def read_requests(lines: Iterable[str]) -> Iterator[Entry]:
    """One JSON value, or one a line. Each line is given out as it arrives, so a game can talk through a pipe."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if not line.strip():
            continue
        try:
            yield from _entries(number, parse_json(line))
        except MalformedJsonError:
            yield from _document_or_lines(number, [line, *(rest for _, rest in numbered)])
        else:
            yield from _lines(numbered)


def _document_or_lines(first: int, lines: list[str]) -> Iterator[Entry]:
    try:
        yield from _entries(first, parse_json("".join(lines)))
    except MalformedJsonError as error:
        if any(line.startswith("{") and line.rstrip().endswith("}") for line in lines[1:]):
            yield from _lines(enumerate(lines, first))
        else:
            yield Entry(first + min(error.line, len(lines)) - 1, error)


def _lines(numbered: Iterable[tuple[int, str]]) -> Iterator[Entry]:
    for number, line in numbered:
        try:
            # Files joined end to end keep their byte-order marks.
            yield from _entries(number, parse_json(line.strip("\ufeff\r\n"))) if line.strip() else ()
        except MalformedJsonError as error:
            yield Entry(number, error)


def _entries(line: int, parsed: Any) -> Iterator[Entry]:
    for item in parsed if isinstance(parsed, list) else [parsed]:
        try:
            yield Entry(line, as_request(item))
        except RequestError as error:
            yield Entry(line, error)
