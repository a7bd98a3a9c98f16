"""A decision tree as `if` and `switch` deciders or, for a number, as conditional expressions."""

from typing import Any

from impel.compiler.variables import Kind
from impel.tools.importers.drafting import claimed
from impel.tools.learning.examples import Examples, Model, Rows, Settings
from impel.tools.learning.rounding import digits_for, rounded
from impel.tools.learning.trees import Tree, gains_of, grow_tree

_LONGEST_BRANCH = 40


def learn_tree(examples: Examples, rows: Rows, settings: Settings) -> Model:
    tree = grow_tree(examples, rows, settings.depth)
    if examples.has_actions:
        sections = {"decide": _decider(tree, examples) or _nothing()}
    else:
        sections = {"values": _Expressions(examples).values(tree)}
    leaves = len(tree.leaves())
    summary = f"a decision tree with {leaves:,} {'leaf' if leaves == 1 else 'leaves'}"
    return Model(summary, list(gains_of(tree)), sections)


def _nothing() -> dict[str, Any]:
    return {"utility": []}


def _question(tree: Tree, holds: bool = True) -> str:
    assert tree.feature
    if tree.feature.kind is Kind.NUMBER:
        return f"{tree.feature.name} {'<' if holds else '>='} {tree.threshold}"
    return tree.feature.name if holds else f"not {tree.feature.name}"


def _decider(tree: Tree, examples: Examples) -> Any:
    """None where it yields no action."""
    usual = examples.answer.choices[int(tree.answer)]
    action = None if usual == examples.idle else usual
    if tree.feature is None:
        return action
    branches = {way: _decider(branch, examples) for way, branch in tree.branches.items()}
    if tree.feature.kind is Kind.ENUM:
        otherwise = {"else": action} if action and len(branches) < len(tree.feature.choices) else {}
        cases = {tree.feature.choices[way]: case or _nothing() for way, case in branches.items() if case or otherwise}
        return {"switch": tree.feature.name, "cases": cases, **otherwise}
    holds = branches[True] is not None
    decider = {"if": _question(tree, holds), "then": branches[holds], "else": branches[not holds]}
    return {key: part for key, part in decider.items() if part}


class _Expressions:
    """A branch that would make its line long becomes a value of its own."""

    def __init__(self, examples: Examples) -> None:
        self._name = examples.answer.name
        self._digits = digits_for(examples.answer.values.std(), 6 if examples.are_cases else 3)
        self._taken = set(examples.taken)
        self._values: dict[str, Any] = {}

    def values(self, tree: Tree) -> dict[str, Any]:
        whole = self._whole(tree)
        return self._values | {self._name: whole}

    def _whole(self, tree: Tree) -> float | str:
        usual = rounded(tree.answer, self._digits)
        if tree.feature is None:
            return usual
        parts = {way: self._part(branch) for way, branch in tree.branches.items()}
        if tree.feature.kind is not Kind.ENUM:
            return f"{parts[True]} if {_question(tree)} else {parts[False]}"
        last = parts.popitem()[1] if len(parts) == len(tree.feature.choices) else usual
        tests = (f"{part} if {tree.feature.name} is {tree.feature.choices[way]} else" for way, part in parts.items())
        return f"{' '.join(tests)} {last}"

    def _part(self, tree: Tree) -> float | str:
        whole = self._whole(tree)
        if not isinstance(whole, str):
            return whole
        if len(whole) <= _LONGEST_BRANCH:
            return f"({whole})"
        name = claimed(self._name, self._taken)
        self._values[name] = whole
        return name
