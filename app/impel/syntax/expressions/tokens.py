"""Cuts an expression into tokens, and points out habits from other languages."""

import math
import re
from collections.abc import Iterator

from lark import Token

from impel.syntax.expressions.ast import HEDGES, KEYWORDS
from impel.wording import normalised, number_hint, odd_character, quoted


class LanguageError(Exception):
    """A mistake in an expression or a rule, between two offsets of its text."""

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end


# Any character beyond ASCII may be part of a word here, since `\w` leaves out the vowel signs of many
# scripts; `str.isidentifier` has the last say. The classes list what is left out, since `re` takes 2 ms to compile
# each range that runs to the end of Unicode.
_LETTER, _LETTER_OR_DIGIT = r"[^\0-@\[-^`{-\x7f]", r"[^\0-/:-@\[-^`{-\x7f]"
# With no operand after it, "%" is a percent sign; else "50% - x" would pass for a remainder.
_PERCENT = r"%(?!\s*(?!(?i:if|else|and|or|then)\b)[\w.(])"
_WORD = f"{_LETTER}{_LETTER_OR_DIGIT}*"
_TOKEN = re.compile(
    rf"""[ \t\r\n]*(?:
        (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)(?P<suffix>[A-Za-z_]\w*|{_PERCENT})?
      | (?P<dot>(?<=\))\.)?(?P<word>{_WORD}(?:\.{_WORD})*)
      | (?P<symbol>&&|\|\||\*\*|//|===|!==|<>|=<|=>|[-+*/<>=!]=|[^ \t\r\n])
    )""",
    re.VERBOSE,
)
_SYMBOLS = {
    **dict.fromkeys(["<", "<=", ">", ">=", "==", "!="], "COMPARE"),
    **dict.fromkeys(["*", "/", "%"], "TIMES"),
    "+": "PLUS",
    "-": "MINUS",
    "^": "POWER",
    "(": "OPEN",
    ")": "CLOSE",
    ",": "COMMA",
}
_REPLACEMENTS = {
    "&&": "and",
    "&": "and",
    "||": "or",
    "|": "or",
    "!": "not",
    "~": "not",
    "=": "==",
    "===": "==",
    "!==": "!=",
    "<>": "!=",
    "=<": "<=",
    "=>": ">=",
    "**": "^",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "×": "*",
    "÷": "/",
    "²": "^2",
}
_ADVICE = {
    "?": 'Write "a if c else b" in place of "c ? a : b".',
    "//": 'There is no "//". Write floor(a / b); a comment starts with "#".',
    **dict.fromkeys(["+=", "-=", "*=", "/="], 'Write the new value in full, as in "ammo: ammo - 1".'),
    **dict.fromkeys("[]{}", 'An expression has round brackets only, and no lists. Join alternatives with "or".'),
    ":": 'A ":" cannot stand in an expression. If it ends a key, put a space after it.',
    **dict.fromkeys("\"'", "An expression has no quoted text. Write an enum's value bare, as in weather is rain."),
}
_KEYWORD_KINDS = {word: "HEDGE" if word in HEDGES and word != "not" else word.upper() for word in KEYWORDS}
_ENDS_OF_OPERANDS = frozenset({"NAME", "NUMBER", "CLOSE", "TRUE", "FALSE", "ANY", "PART"})


def tokenise(text: str) -> Iterator[Token]:
    kinds = ("", "")
    kind: str | None
    for match in _TOKEN.finditer(text.rstrip(" \t\r\n")):
        if word := match["word"]:
            start = match.start("word")
            if match["dot"]:
                kind, value = "PART", word if word.isascii() else _checked_name(word, start)
            elif kind := _KEYWORD_KINDS.get(word.lower()) or _word_of_aggregate(word.lower(), kinds):
                value = word.lower()
            else:
                kind, value = "NAME", word if word.isascii() else _checked_name(word, start)
        elif number := match["number"]:
            start, kind, value = match.start("number"), "NUMBER", number
            if suffix := match["suffix"]:
                raise LanguageError(_suffix_message(number, suffix), start, match.end())
            if math.isinf(float(number)):
                raise LanguageError("This number is too large.", start, match.end())
        else:
            start, value = match.start("symbol"), match["symbol"]
            if (kind := _SYMBOLS.get(value)) is None:
                raise _foreign(value, start, text[:start])
        kinds = kinds[1], kind
        yield Token(kind, value, start_pos=start, end_pos=match.end())


def _word_of_aggregate(word: str, before: tuple[str, str]) -> str | None:
    """Both are free as names, so each is a word only where no name can stand."""
    if word == "for" and before[1] in _ENDS_OF_OPERANDS:
        return "FOR"
    return "IN" if word == "in" and before == ("FOR", "NAME") else None


def _suffix_message(number: str, suffix: str) -> str:
    message = number_hint(number + suffix) or "A number takes no suffix."
    may_be_factor = suffix[0].isalpha() and suffix.lower() not in ("f", "d", "m", "l", *KEYWORDS)
    return f"{message} To multiply, write {quoted(f'{number} * {suffix}')}." if may_be_factor else message


def _checked_name(word: str, start: int) -> str:
    for offset, character in enumerate(word):
        is_first = offset == 0 or word[offset - 1] == "."
        if character != "." and not (character if is_first else "_" + character).isidentifier():
            raise _foreign(character, start + offset)
    return normalised(word)


def _foreign(symbol: str, start: int, before: str | None = None) -> LanguageError:
    if symbol == "=" and before == "":
        message = 'An expression does not start with "=". Remove it.'
    elif symbol == ";":
        is_in_call = before and before.count("(") > before.count(")")
        message = 'Separate arguments with ",", not ";".' if is_in_call else 'Remove the ";".'
    elif symbol in _REPLACEMENTS:
        message = f'Write "{_REPLACEMENTS[symbol]}" in place of "{symbol}".'
    else:
        advice = _ADVICE.get(symbol) or odd_character(symbol[0])
        message = advice or f"{quoted(symbol)} cannot stand in an expression."
    return LanguageError(message, start, start + len(symbol))
