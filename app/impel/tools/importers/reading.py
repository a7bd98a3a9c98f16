"""What every importer reads with: faults that know their line, numbers, and a cursor over tokens."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, NoReturn, TypeVar

from impel.wording import listed, quoted, typo_of

_Value = TypeVar("_Value")

NUMBER = r"(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_SIGNED = re.compile(rf"[-+]?(?:{NUMBER}|inf(?:inity)?|nan)", re.IGNORECASE | re.ASCII)
_DEEPEST = 40
_MOST_CHOICES = 40


class Remark(NamedTuple):
    line: int
    message: str


class FaultError(Exception):
    """Something in the file that is wrong, or cannot be carried over."""

    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.remark = Remark(line, message)


def number_of(text: str, line: int) -> float:
    """It may be infinite, or NaN."""
    if not _SIGNED.fullmatch(text.strip()):
        hint = " Write a decimal point, not a comma." if re.fullmatch(r"\s*-?\d+,\d+\s*", text) else ""
        raise FaultError(line, f"This should be a number, not {quoted(text)}.{hint}")
    return float(text)


def chosen(table: Mapping[str, _Value], word: str, line: int, noun: str, note: str = "") -> _Value:
    """By a word in any letter case. `note` ends the error for any other word."""
    for key, value in table.items():
        if key.casefold() == word.casefold():
            return value
    raise FaultError(line, f"The {noun} {quoted(word)} cannot be carried over.{choices(word, table)} {note}".strip())


def choices(word: str, known: Iterable[str]) -> str:
    """A sentence to append, with more of the choices than is usual, since no page lists another tool's words."""
    names = [name for name in dict.fromkeys(known) if name]
    if meant := typo_of(word, names):
        return f" Did you mean {quoted(meant)}?"
    if len(names) > _MOST_CHOICES:
        names[_MOST_CHOICES:] = [f"{len(names) - _MOST_CHOICES} more"]
    return f" Choose from {listed([', '.join(names[:-1]), names[-1]] if names[1:] else names, 'or')}." if names else ""


class Token(NamedTuple):
    text: str
    line: int


class Cursor:
    """Keywords are given in lower case, and match in any."""

    def __init__(self, tokens: Iterable[Token], last_line: int) -> None:
        self._tokens = [*tokens, Token("", last_line)]
        self._position = 0
        self._depth = 0

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._position + ahead, len(self._tokens) - 1)]

    def is_at(self, *keywords: str, ahead: int = 0) -> bool:
        return self.peek(ahead).text.lower() in keywords

    def until(self, *keywords: str) -> list[Token]:
        """Takes all before the next keyword, or before the end."""
        tokens = []
        while not self.is_at("", *keywords):
            tokens.append(self.take())
        return tokens

    def take(self, wanted: str = "more") -> Token:
        if not (token := self.peek()).text:
            self.fail(wanted)
        self._position += 1
        return token

    def accept(self, *keywords: str) -> bool:
        return self.is_at(*keywords) and bool(self.take())

    def expect(self, *keywords: str) -> None:
        if not self.accept(*keywords):
            self.fail(quoted(keywords[0]))

    def fail(self, wanted: str) -> NoReturn:
        text, line = self.peek()
        raise FaultError(line, f"There should be {wanted} here, {f'not {quoted(text)}' if text else 'but it ends'}.")

    @contextmanager
    def nested(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise FaultError(self.peek().line, f"This is nested more than {_DEEPEST} deep.")
        yield
        self._depth -= 1
