"""Warnings about an expression that compares a thing with itself, which is nearly always a mistake of copying."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import reduce
from graphlib import TopologicalSorter
from itertools import pairwise

from impel.compiler.references import Place
from impel.runtime.brain import Blueprint
from impel.syntax.expressions import ast
from impel.syntax.expressions.ast import KEYWORDS, Call, Chain, Name, Syntax
from impel.syntax.yaml.nodes import Path
from impel.tools.analysis.checks.expression_texts import text_at, tree_at
from impel.tools.analysis.checks.family import Family
from impel.tools.analysis.checks.findings import Finding
from impel.wording import normalised, quoted

_WITH_A_GOAL = ("distance", "seek", "flee", "arrive", "pursue", "intercept", "evade")
# The arguments that each function sets against each other.
_OPPOSED = {
    **dict.fromkeys([*_WITH_A_GOAL, "lerp", "atan2"], ((0, 1),)),
    "avoid": ((0, 2),),
    "clamp": ((0, 1), (0, 2), (1, 2)),
}
_DRAWING = ("random", "wander")
_INVERSES = ("-", "/")
_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_WORD, _OPERATOR = re.compile(r"[^\W\d]\w*"), re.compile(r"[<>=\-/%(]")
_EXPRESSION_ROLES = ("gate", "condition", "considered", "expression")


def findings(blueprint: Blueprint, family: Family) -> Iterator[Finding]:
    for path, text, first, second, is_by_name in _Expressions(blueprint).pairs():
        one, other = (quoted(text[each.start : each.end]) for each in (first, second))
        # A value may stand in for what a descendant will put there.
        if is_by_name and any(
            _is_fixed(blueprint, descendant, path) for descendant in family.descendants(blueprint.name)
        ):
            continue
        same = f"{one} appears on both sides" if one == other else f"{one} and {other} are the same thing"
        span = blueprint.document.node(path).part(second.start, second.end)  # type: ignore[union-attr]
        yield Finding("self_comparison", path, f"{same}. Was one of them meant to be something else?", span=span)


def _is_fixed(parent: Blueprint, descendant: Blueprint | None, path: Path) -> bool:
    is_inherited = descendant is None or descendant.document.span(path).text == parent.document.span(path).text
    return is_inherited and (descendant is None or all(each[0] != path for each in _Expressions(descendant).pairs()))


class _Expressions:
    """Parts that must have the same value get the same number. A named value counts as what it stands for."""

    def __init__(self, blueprint: Blueprint) -> None:
        self._blueprint, self._targets = blueprint, blueprint.compiled.references.targets
        functions, lookups = blueprint.definition.functions, blueprint.definition.lookups
        self._own = {*functions, *lookups}
        self._drawing = {*_DRAWING, *(functions if blueprint.compiled.state.is_random else ())} - lookups.keys()
        self._numbers: dict[Hashable, int] = {}
        self._values: dict[Path, int] = {}
        # The numbers of the parts that are made of literals alone.
        self._literal: set[int] = set()

    def pairs(self) -> Iterator[tuple[Path, str, Syntax, Syntax, bool]]:
        """With each, whether it is the same only by what some value stands for."""
        sites, written = self._blueprint.compiled.sites.values(), self._blueprint.document.written
        read: dict[Path, set[Path]] = defaultdict(set)
        read.update((written(each.path), set()) for each in sites if each.role in _EXPRESSION_ROLES)
        for place, target in self._targets.items():
            if place.end is not None:
                read[place.path].update([target] if target[0] == "values" and len(target) == 2 else ())
        paths: dict[Path, Path] = {
            ("values", name): ("values", name) if isinstance(value, str) else ("values", name, "value")
            for name, value in self._blueprint.definition.values.items()
        }
        for value in TopologicalSorter({value: read[path] for value, path in paths.items()}).static_order():
            number = self._numbered(paths[value], tree_at(self._blueprint, paths[value]), {})
            # Two settings may happen to be equal.
            self._values[value] = self._number(value) if number in self._literal else number
        for path, values in read.items():
            text, numbers = text_at(self._blueprint, path), dict[int, int]()
            words = [each for each in _WORD.findall(text) if each.lower() not in KEYWORDS]
            if _OPERATOR.search(text) and (values or len(set(words)) < len(words)):
                self._numbered(path, tree := tree_at(self._blueprint, path), numbers)
                for first, second in (pair for part, _ in ast.walk(tree) for pair in self._opposed(part, numbers)):
                    is_by_name = text[first.start : first.end] != text[second.start : second.end]
                    yield path, text, first, second, is_by_name

    def _number(self, key: Hashable) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _numbered(self, path: Path, tree: Syntax, numbers: dict[int, int]) -> int:
        """`numbers` gets that of each part, under its identity."""
        parts = tuple(self._numbered(path, each, numbers) for each in tree.children())
        match tree:
            case Name():
                number = self._named(path, tree)
            case Call(function=function) if function.text in self._drawing:
                number = self._number((path, tree.start))
            case Call(function=function):
                is_unordered = function.text in ("min", "max", "distance", "dot") and function.text not in self._own
                over = tree.where is None, tree.group and tree.group.text, tree.member and tree.member.text
                number = self._number((function.text, over, *(sorted(parts) if is_unordered else parts)))
            case Chain(operators=operators):
                is_unordered = len(set(operators)) == 1 and operators[0] in ("+", "*", "and", "or")
                number = self._number((operators, *(sorted(parts) if is_unordered else parts)))
            case ast.Part(names=names):
                number = self._through(parts[0], names.text.split("."))
            case ast.Is(subject=subject):
                number = self._number((getattr(subject, "text", ""), parts, tree.hedges, tree.term.text))
            case _:
                detail = getattr(tree, "value", getattr(tree, "operator", ""))
                number = self._number((type(tree).__name__, detail, parts))
        if isinstance(tree, ast.Number | ast.Boolean) or (parts and self._literal.issuperset(parts)):
            self._literal.add(number)
        numbers[id(tree)] = number
        return number

    def _named(self, path: Path, name: Name) -> int:
        """A part of a vector or of a member counts as that of whatever its beginning stands for."""
        words = name.text.split(".")
        for count in range(len(words), 0, -1):
            text = ".".join(words[:count])
            end = name.end if count == len(words) else name.start + len(text)
            if target := self._targets.get(Place(path, name.start, end)):
                first = self._values[target] if target in self._values else self._number((normalised(text), target))
                return self._through(first, words[count:])
        return self._number(normalised(name.text))

    def _through(self, owner: int, words: list[str]) -> int:
        return reduce(lambda number, word: self._number((number, word)), words, owner)

    def _opposed(self, tree: Syntax, numbers: dict[int, int]) -> Iterator[tuple[Syntax, Syntax]]:
        pairs: list[tuple[Syntax, Syntax]] = []
        if isinstance(tree, Call) and len(given := tree.arguments) > 1 and tree.function.text not in self._own:
            pairs = [(given[a], given[b]) for a, b in _OPPOSED.get(tree.function.text, ())]
            pairs += [(given[0], given[1])] if tree.function.text in ("min", "max") and len(given) == 2 else []
        elif isinstance(tree, Chain) and tree.operators[0] in _COMPARISONS:
            pairs = list(pairwise(tree.operands))
        elif isinstance(tree, Chain) and "%" in tree.operators:
            pairs = [(tree.operands[0], tree.operands[1])] if tree.operators[0] != "*" else []
        elif isinstance(tree, Chain):
            sides: dict[tuple[int, bool], Syntax] = {}
            for operator, operand in zip(("", *tree.operators), tree.operands, strict=True):
                sides[numbers[id(operand)], is_inverse := operator in _INVERSES] = operand
                pairs += (
                    [(other, operand)] if (other := sides.pop((numbers[id(operand)], not is_inverse), None)) else []
                )
        return (pair for pair in pairs if numbers[id(pair[0])] == numbers[id(pair[1])] not in self._literal)
