"""Where each cell of a row is written, and how a cell is written."""

import re
from functools import cache

from impel.syntax.yaml.source import Source, Span

# What a spreadsheet would run as a formula, after any apostrophes that mark it as text.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@cache
def _field(delimiter: str) -> re.Pattern[str]:
    """DOS's end-of-file mark is no part of the last."""
    plain = rf"[^{re.escape(delimiter)}\r\n\x1a]*+"
    return re.compile(rf'(?: *"(?:[^"]|"")*+")?{plain}(?:\x1a++(?!\Z){plain})*')


def fields_at(source: Source, line: int, delimiter: str) -> list[Span]:
    """The fields of the row that starts on this line, each with its quotes and its padding."""
    text, start, fields = source.text, source.index(line, 1), []
    while match := _field(delimiter).match(text, start):
        fields.append(Span(source, start, match.end()))
        if not text.startswith(delimiter, match.end()):
            break
        start = match.end() + 1
    return fields


def unpadded(field: Span) -> Span:
    text = field.text
    start = len(text) - len(text.lstrip()) if text.strip() else 0
    return field.within(start, start + len(text.strip()))


def as_text(cell: str) -> str:
    """With the apostrophe that keeps a spreadsheet from running it."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unmarked(cell: str) -> str:
    """Undoes `as_text`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def field_text(cell: str, delimiter: str, replaced: str = "") -> str:
    """With the padding and the quotes of the field that it replaces."""
    padding = replaced[: len(replaced) - len(replaced.lstrip(" "))] if replaced.strip() else ""
    needs_quotes = delimiter in cell or re.search(r'["\r\n]', cell) or (cell and replaced.lstrip().startswith('"'))
    return padding + ('"' + cell.replace('"', '""') + '"' if needs_quotes else cell)
