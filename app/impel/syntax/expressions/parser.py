"""The grammar of expressions and rules."""

import re
import sysconfig
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, lru_cache
from importlib.util import cache_from_source
from typing import Any

from lark import Lark, Token, Transformer, UnexpectedToken
from lark.lexer import Lexer

from impel.limits import Limits
from impel.syntax.expressions import ast
from impel.syntax.expressions.ast import KEYWORDS, Chain, Name, Rule, Syntax
from impel.syntax.expressions.tokens import LanguageError, tokenise
from impel.wording import did_you_mean, number_hint, quoted, typo_of

_GRAMMAR = """
rule: IF expression THEN conclusion (AND conclusion)* [WITH NUMBER]
conclusion: NAME IS (NOT | HEDGE)* NAME

?expression: either | either IF either ELSE expression -> conditional
?either: both | both (OR both)+ -> chain
?both: negation | negation (AND negation)+ -> chain
?negation: comparison | NOT negation -> unary
?comparison: sum
    | sum (COMPARE sum)+ -> chain
    | sum IS (NOT | HEDGE)* (NAME | ANY) -> membership
?sum: product | product ((PLUS | MINUS) product)+ -> chain
?product: signed | signed (TIMES signed)+ -> chain
?signed: atom | atom POWER signed -> chain | (MINUS | PLUS) signed -> unary
?atom: NUMBER -> number
    | (TRUE | FALSE) -> boolean
    | NAME -> name
    | OPEN expression CLOSE -> parenthesised
    | (NAME | ANY) OPEN (expression over? (WHERE expression)? (COMMA expression)*)? CLOSE -> call
    | atom PART -> part
over: FOR NAME (IN NAME)?

%declare IF THEN ELSE AND OR NOT IS WITH WHERE ANY TRUE FALSE HEDGE NAME NUMBER
%declare COMPARE PLUS MINUS TIMES POWER OPEN CLOSE COMMA FOR IN PART
"""
_SPLIT_NUMBER = re.compile(r"\d+(?:[, ]\d+)+(?:\.\d+)?")
_RULE_FORM = 'A rule reads "if health is low then danger is high".'


def parse_expression(text: str, limits: Limits) -> Syntax:
    tree: Syntax = parse_as(text, "expression", limits)
    return tree


def parse_rule(text: str, limits: Limits) -> Rule:
    rule: Rule = parse_as(text, "rule", limits)
    return rule


@lru_cache(maxsize=32768)
def canonical(text: str) -> str:
    """The text with spacing, keyword case and the spelling of numbers evened out."""
    return " ".join(repr(float(token)) if token.type == "NUMBER" else token for token in tokenise(text))


# Between two saves of a brain nearly every expression stays the same.
@lru_cache(maxsize=4096)
def parse_as(text: str, start: str, limits: Limits) -> Any:
    try:
        parsed: Any = _parser().parse(text, start=start)
    except UnexpectedToken as error:
        raise _explain(text, error, is_rule=start == "rule") from None
    except LanguageError as error:
        if start == "rule" and text[error.start : error.end] == "=" and "then" in text[: error.start].lower().split():
            raise LanguageError(f'A conclusion names a set with "is". {_RULE_FORM}', error.start, error.end) from None
        raise
    # Each level takes at least one character, so a short text needs no measuring.
    if len(text) > limits.nesting:
        tree = parsed.condition if isinstance(parsed, Rule) else parsed
        if max(_bracket_depth(text), *(depth for _, depth in ast.walk(tree))) > limits.nesting:
            message = f"This expression is nested deeper than {limits.exceeded('nesting', 'levels')}"
            raise LanguageError(message, 0, len(text))
    return parsed


def _bracket_depth(text: str) -> int:
    depth = deepest = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        deepest = max(deepest, depth)
    return deepest


@cache
def _parser() -> Lark:
    return Lark(
        _GRAMMAR,
        parser="lalr",
        lexer=_Lexer,
        start=["expression", "rule"],
        transformer=_Builder(),
        maybe_placeholders=False,
        # Analysing the grammar takes a fifth of a start, so its tables lie with the environment's bytecode. In Lark's
        # own place, the shared temp folder, another user could leave a pickle. Inside the package, they would keep it
        # importable after an uninstall.
        cache=cache_from_source(f"{sysconfig.get_path('purelib')}/impel_grammar.py") + ".lark",
    )


class _Lexer(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, text: str) -> Iterator[Token]:  # type: ignore[override]
        return tokenise(text)


def _name(token: Any) -> Name:
    return Name(token.start_pos, token.end_pos, token.value)


class _Builder(Transformer[Token, Any]):
    def number(self, parts: list[Any]) -> ast.Number:
        return ast.Number(parts[0].start_pos, parts[0].end_pos, float(parts[0]))

    def boolean(self, parts: list[Any]) -> Syntax:
        return ast.Boolean(parts[0].start_pos, parts[0].end_pos, parts[0].value == "true")

    def name(self, parts: list[Any]) -> Syntax:
        return _name(parts[0])

    def parenthesised(self, parts: list[Any]) -> Any:
        return replace(parts[1], start=parts[0].start_pos, end=parts[2].end_pos)

    def unary(self, parts: list[Any]) -> Syntax:
        return ast.Unary(parts[0].start_pos, parts[1].end, parts[0].value, parts[1])

    def chain(self, parts: list[Any]) -> Syntax:
        return Chain(parts[0].start, parts[-1].end, tuple(parts[::2]), tuple(t.value for t in parts[1::2]))

    def membership(self, parts: list[Any]) -> Syntax:
        subject, _, *hedges, term = parts
        return ast.Is(subject.start, term.end_pos, subject, tuple(h.value for h in hedges), _name(term))

    def conditional(self, parts: list[Any]) -> Syntax:
        return ast.Conditional(parts[0].start, parts[4].end, *parts[::2])

    def call(self, parts: list[Any]) -> Syntax:
        arguments = [part for part in parts if isinstance(part, Syntax)]
        is_filtered = any(isinstance(part, Token) and part.type == "WHERE" for part in parts)
        where = arguments.pop(1) if is_filtered else None
        over = next((part for part in parts if isinstance(part, tuple)), ())
        return ast.Call(parts[0].start_pos, parts[-1].end_pos, _name(parts[0]), tuple(arguments), where, *over)

    def over(self, parts: list[Any]) -> tuple[Name, ...]:
        """The group, then any name for its member."""
        return tuple(map(_name, parts[::-2]))

    def part(self, parts: list[Any]) -> Syntax:
        return ast.Part(parts[0].start, parts[1].end_pos, parts[0], _name(parts[1]))

    def conclusion(self, parts: list[Any]) -> ast.Conclusion:
        return ast.Conclusion(_name(parts[0]), tuple(hedge.value for hedge in parts[2:-1]), _name(parts[-1]))

    def rule(self, parts: list[Any]) -> Rule:
        conclusions = tuple(part for part in parts if isinstance(part, ast.Conclusion))
        weight = self.number(parts[-1:]) if isinstance(parts[-1], Token) else None
        return Rule(parts[1], conclusions, weight)


def _explain(text: str, error: UnexpectedToken, is_rule: bool) -> LanguageError:
    tokens = list(tokenise(text))
    if not tokens:
        return LanguageError("This is empty.", 0, len(text))
    at_end = error.token.type == "$END"
    token: Any = tokens[-1] if at_end else error.token
    before = [t for t in tokens if at_end or t.start_pos < token.start_pos]
    message = _end_message(before, is_rule) if at_end else _token_message(text, token, before, is_rule)
    return LanguageError(message, token.start_pos, token.end_pos)


def _end_message(tokens: list[Token], is_rule: bool) -> str:
    kinds = [token.type for token in tokens]
    if kinds.count("OPEN") > kinds.count("CLOSE"):
        return 'A "(" is not closed.'
    if is_rule:
        return f"This rule stops short. {_RULE_FORM}"
    if kinds.count("IF") > kinds.count("ELSE"):
        return 'This "if" needs an "else", as in "a if c else b".'
    return f"Something is missing after {quoted(tokens[-1])}."


def _token_message(text: str, token: Any, before: list[Token], is_rule: bool) -> str:
    kinds = [earlier.type for earlier in before]
    previous = kinds[-1] if kinds else ""
    if previous == "NUMBER" and token.type in ("COMMA", "NUMBER"):
        digits = _SPLIT_NUMBER.match(text, before[-1].start_pos or 0)
        if hint := digits and number_hint(digits[0]):
            return hint
    if is_rule and not before:
        return f'A rule starts with "if". {_RULE_FORM}'
    if is_rule and "THEN" in kinds:
        if previous == "WITH":
            return 'After "with" comes a number from 0 to 1.'
        return f'{quoted(token)} does not fit here. Conclusions read "a is low and b is high with 0.5".'
    if is_rule and token.type == "COMMA":
        return f"A rule has no comma between its parts. {_RULE_FORM}"
    return _misplaced_message(token, before, previous)


def _misplaced_message(token: Token, before: list[Token], previous: str) -> str:
    kinds = [earlier.type for earlier in before]
    lacks_operand = previous not in ("NAME", "NUMBER", "CLOSE", "TRUE", "FALSE", "PART")
    if token.type == "IF" and lacks_operand:
        return 'A choice is written "a if c else b".'
    if token.type in ("AND", "OR") and lacks_operand:
        return f'"{token}" stands between two conditions, as in "a {token} b".'
    if (previous == "IS" or kinds[-2:] == ["IS", "NOT"]) and token.type in ("TRUE", "FALSE", "NUMBER"):
        return f'"is" tests a set or an enum. To compare, write "{"==" if previous == "IS" else "!="} {token}".'
    if previous == "IS" and token.type == "COMPARE":
        return f'A comparison needs no "is". Write "{token}" alone.'
    if token.type == "NOT" and previous == "NAME":
        return f'Write "is not", as in "{before[-1]} is not low", or put "not" before the condition.'
    if token.type == "OPEN" and not lacks_operand:
        return 'An operator is missing before "(". To multiply, write "*".'
    if token.type == "COMMA" and kinds.count("OPEN") == kinds.count("CLOSE"):
        return 'A comma stands only between arguments. Remove the ",", or join conditions with "and".'
    if token.type == "IF" and kinds[-2:] in (["FOR", "NAME"], ["IN", "NAME"]):
        return 'To use only some members, write "where" in place of "if".'
    if token.type == "WHERE":
        return '"where" ends the first argument of an aggregate, as in "count(ally where ally.health < 50)".'
    if token.type == "FOR" or previous in ("FOR", "IN"):
        example = '"count(gap < 4 for enemy where enemy.visible)"'
        return f'An aggregate has one "for", after its first argument and before any "where", as in {example}.'
    if token.type == "HEDGE":
        return f'A hedge stands between "is" and the set, as in "health is {token} low".'
    if token.type == "CLOSE" and kinds.count("CLOSE") >= kinds.count("OPEN"):
        return 'This ")" closes nothing.'
    if token.type == "NAME" and previous in ("NAME", "NUMBER", "CLOSE", "PART"):
        if "IS" in kinds and previous == "NAME" and (hedge := typo_of(before[-1], ast.HEDGES)):
            return f'{quoted(before[-1])} is not a hedge. Did you mean "{hedge}"?'
        hint = did_you_mean(token, sorted(KEYWORDS))
        return f"An operator or keyword is missing before {quoted(token)}.{hint}"
    return f"{quoted(token)} does not fit here."
