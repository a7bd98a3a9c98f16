"""Reads the comments that silence warnings."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, get_args

from impel.errors import Problem
from impel.syntax.yaml.source import Source, Span
from impel.tools.analysis.checks.family import Placed, author
from impel.tools.analysis.checks.findings import Code
from impel.wording import quoted, suggest_or_list

# A CSV has no comments, so there it is a cell.
_SILENCE = re.compile(r"(?:^|[\s,;\"])#\s*silence\s+(?P<code>\w+)\s*(?::(?P<reason>[^#]*)|$)", re.IGNORECASE)


class Silence(NamedTuple):
    brain: str
    line: int
    code: str


def silences_of(placed: Placed) -> list[Silence]:
    """The comments with a reason, on the line where the definition starts or among the comments right above it."""
    span, finding = placed.place, placed.finding
    lines, first = span.source.lines, span.line - 1
    while first > 0 and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    return [
        Silence(author(span.source), number, finding.code)
        for number in range(first + 1, span.line + 1)
        for match in _SILENCE.finditer(lines[number - 1])
        if match["code"] == finding.code and (match["reason"] or "").strip()
    ]


def written_silences(source: Source) -> dict[Silence, Span]:
    """Those that have a known code and a reason."""
    return {
        Silence(author(source), span.line, span.text): span
        for span, reason in _comments(source)
        if span.text in get_args(Code) and (reason or "").strip()
    }


def _comments(source: Source) -> Iterator[tuple[Span, str | None]]:
    """The code of each, and its reason."""
    for number, line in enumerate(source.lines, 1):
        for match in _SILENCE.finditer(line) if "#" in line else ():
            start = source.index(number, match.start("code") + 1)
            yield Span(source, start, start + len(match["code"])), match["reason"]


def faulty_silences(source: Source) -> Iterator[Problem]:
    for span, reason in _comments(source):
        if (code := span.text) not in get_args(Code) and (reason is not None or "_" in code):
            message = f"No warning has the code {quoted(code)}.{suggest_or_list(code, get_args(Code))}"
        elif code in get_args(Code) and not (reason or "").strip():
            message = f'This silences nothing until it gives a reason, as in "# silence {code}: it is meant".'
        else:
            continue
        yield replace(span.warning(message), code="faulty_silence")
