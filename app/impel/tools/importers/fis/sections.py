"""The layout of a .fis file: its sections, their keys, and numbers as MATLAB writes them."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

from impel.tools.importers.reading import FaultError, Token, chosen, number_of

_Value = TypeVar("_Value")

# Text in quotes or brackets holds no comment.
COMMENT = re.compile(r"(?<!\w)'[^\r\n]*?'(?=[ \t]*(?:[:,;%#\r\n]|\Z))|\[[^\[\]\r\n]*\]|(?P<comment>[%#][^\r\n]*)")
# Spaces part a list's items, unless an operator stands between them with a space after it, or none before it.
_JOINED = re.compile(r"(?<=[-+*/^(])\s+|\s+(?=[*/^)]|[-+]\s)")
_CONSTANTS = {"pi": math.pi, "eps": 2.0**-52, "Inf": math.inf, "inf": math.inf}
_FUNCTIONS = {name: getattr(math, name) for name in ("sqrt", "exp", "log", "log10", "sin", "cos", "tan")}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_LONGEST_NUMBER = 100


class Section(NamedTuple):
    heading: Token
    entries: dict[str, Token]
    lines: list[Token]

    def get(self, key: str, otherwise: str | None = None) -> Token:
        """An empty value counts as left out."""
        if (token := self.entries.get(key.lower())) is None and otherwise is None:
            raise FaultError(self.heading.line, f"[{self.heading.text}] lacks its {key}.")
        text, line = token or Token("", self.heading.line)
        text = text[1:-1].replace("''", "'") if re.fullmatch(r"'.*'|\".*\"", text) else text
        return Token(text or otherwise or "", line)

    def check_count(self, key: str, count: int, allows_more: bool) -> None:
        """A file that was cut short would otherwise pass for a smaller system."""
        text, line = self.get(key, str(count))
        if (stated := number_of(text, line)) != count and not (allows_more and stated < count):
            raise FaultError(line, f"{key} is {text}, but the file holds {count}.")


def built_in(table: Mapping[str, _Value], word: str, line: int, noun: str) -> _Value:
    """For a word that names a function, which may be one that the file's author wrote."""
    return chosen(table, word, line, noun, "A custom function is code, which a brain cannot run.")


def comments_in(text: str) -> list[str]:
    return [match[0] for match in COMMENT.finditer(text) if match["comment"]]


def sections_of(text: str) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    section = None
    code = COMMENT.sub(lambda match: "" if match["comment"] else match[0], text)
    for line, whole in enumerate(code.split("\n"), 1):
        if not (content := whole.strip().rstrip("; \t")):
            continue
        if heading := re.fullmatch(r"\[\s*(\w+)\s*(\d*)\s*\]", content):
            name = heading[1] + heading[2]
            if name.lower() in sections:
                raise FaultError(line, f"There is a section {content} already.")
            section = sections[name.lower()] = Section(Token(name, line), {}, [])
        elif section and section.heading.text.lower() == "rules":
            section.lines.append(Token(content, line))
        elif section and (entry := re.fullmatch(r"(\w+)\s*=\s*(.*)", content)):
            if section.entries.setdefault(entry[1].lower(), Token(entry[2], line)).line != line:
                raise FaultError(line, f"{entry[1]} has been set already.")
        else:
            raise FaultError(line, "This should be a heading such as [System], or Key=value below one.")
    return sections


def numbers_in(text: str, line: int) -> list[float]:
    """MATLAB evaluates each, so it may be arithmetic such as -pi/2."""
    return [_number(word, line) for word in re.findall(r"[^\s,;\[\]]+", _JOINED.sub("", text))]


def _number(word: str, line: int) -> float:
    # MATLAB's powers group from the left, and Python's from the right.
    if len(word) <= _LONGEST_NUMBER and re.fullmatch(r"[\w.+\-*/()]*\^?[\w.+\-*/()]*", word, re.ASCII):
        try:
            return _evaluated(ast.parse(word.replace("^", "**"), mode="eval").body)
        except (SyntaxError, ValueError, ArithmeticError):
            pass
    return number_of(word, line)


def _evaluated(node: Any) -> float:
    match node:
        case ast.Constant(int() | float() as value) if not isinstance(value, bool):
            return float(value)
        case ast.Name(name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_evaluated(operand))
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _OPERATORS[type(sign)](_evaluated(left), _evaluated(right))
        case ast.Call(ast.Name(name), [argument], []) if name in _FUNCTIONS:
            return float(_FUNCTIONS[name](_evaluated(argument)))
    raise ValueError
