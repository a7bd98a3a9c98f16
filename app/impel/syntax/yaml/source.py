"""A file's text, and places in it."""

import bisect
import re
from dataclasses import dataclass, replace
from functools import cached_property

from impel.decoding import EncodingError, decode, find_undecoded, shown
from impel.errors import Problem

_LINE_END = re.compile(r"\r\n|\r|\n")


class Source:
    """The decoded text of one file, without its byte-order mark."""

    def __init__(self, file: str, text: str) -> None:
        self.file = file
        self.text = text

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    def position(self, index: int) -> tuple[int, int]:
        """The line and column of a character, from 1."""
        line = bisect.bisect_right(self._line_starts, index)
        return line, index - self._line_starts[line - 1] + 1

    def index(self, line: int, column: int) -> int:
        return self._line_starts[line - 1] + column - 1

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_END.split(self.text)

    def line_around(self, index: int) -> "Span":
        line, column = self.position(index)
        return Span(self, index - column + 1, index - column + 1 + len(self.lines[line - 1]))


@dataclass(frozen=True, slots=True)
class Span:
    """A range of characters in a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    def within(self, start: int, end: int) -> "Span":
        return Span(self.source, self.start + start, self.start + end)

    def problem(self, message: str) -> Problem:
        line, column = self.source.position(self.start)
        length = self.end - self.start
        return Problem(self.source.file, line, column, message, shown(self.source.lines[line - 1]), length)

    def warning(self, message: str) -> Problem:
        return replace(self.problem(message), severity="warning")

    def seen_from(self, other: "Span") -> str:
        """This place, as a message about `other` should cite it."""
        return f"line {self.line}" if self.source is other.source else f"{self.source.file}:{self.line}"


def read_source(file: str, data: bytes) -> Source:
    """A brain or a world, which has to be Unicode throughout."""
    if (index := find_undecoded(text := decode(data))) is not None:
        hint = "Save it as UTF-8, or open it in the editor, which asks for its encoding."
        raise EncodingError(file, text, index, hint=hint)
    return Source(file, text)
