"""Fuzzy rules by the method of Wang and Mendel: each row proposes a rule, and rivals are settled by their degrees."""

from typing import Any, NamedTuple

import numpy as np

from impel.compiler.variables import Kind
from impel.runtime.requests.plain_lists import Array
from impel.tools.learning.brains import evaluated
from impel.tools.learning.examples import Column, Examples, Model, Rows, Sent, Settings
from impel.tools.learning.rounding import digits_for, rounded
from impel.tools.learning.trees import gains_of, grow_tree
from impel.wording import counted

_SET_NAMES = {
    2: ["low", "high"],
    3: ["low", "medium", "high"],
    4: ["lowest", "low", "high", "highest"],
    5: ["lowest", "low", "medium", "high", "highest"],
    6: ["lowest", "lower", "low", "high", "higher", "highest"],
    7: ["lowest", "lower", "low", "medium", "high", "higher", "highest"],
}
_MOST_RULES = 350
_ROWS_FOR_A_RULE = 2
_LEAST_GAIN = 0.01


class _Fuzzified(NamedTuple):
    """A column's clauses, and for each row the one that fits it best, with its degree."""

    column: Column
    declared: dict[str, Any]
    clauses: list[str]
    best: Array
    degrees: Array


def learn_rules(examples: Examples, rows: Rows, settings: Settings) -> Model:
    answer, conditions = examples.answer, _conditions(examples, rows, settings)
    conclusion = _fuzzified(answer, rows, settings.sets)
    cells, cell_of_row = _cells(conditions, len(rows))
    # Where the method keeps the one strongest rule, the rows vote by degree, so that no stray row decides.
    votes = np.zeros((len(cells), len(conclusion.clauses)))
    degrees = np.prod([each.degrees for each in [*conditions, conclusion]], axis=0)
    np.add.at(votes, (cell_of_row, conclusion.best), degrees)
    rules = [
        f"if {' and '.join(each.clauses[at] for each, at in zip(conditions, cell, strict=True)) or 'true'}"
        f" then {conclusion.clauses[winner]}"
        for cell, winner in zip(cells, votes.argmax(1), strict=True)
    ]
    usual = examples.usual_answer(rows)
    sections: dict[str, Any] = {}
    if examples.has_actions:
        commonest = answer.choices[int(usual)]
        output: dict[str, Any] = {"values": list(answer.choices), "default": commonest}
        sections["decide"] = None if commonest == examples.idle else {"utility": "all", "else": commonest}
    else:
        mean = rounded(usual, digits_for(answer.values.std(), 3))
        output = {**conclusion.declared, "defuzzify": "weighted_average", "default": mean}
    rule_set = {"and": "product", "aggregation": "sum", "outputs": {answer.name: output}, "rules": rules}
    return Model(
        counted(len(rules), "fuzzy rule"),
        [each.column for each in conditions],
        {"fuzzy": {"learned": rule_set}, **sections},
        dict(zip(answer.choices, conclusion.clauses, strict=False)),
        {each.column.name: each.declared for each in conditions},
    )


def _conditions(examples: Examples, rows: Rows, settings: Settings) -> list[_Fuzzified]:
    """Each input multiplies the rules, so they are taken as a decision tree ranks them, while the rules stay few."""
    if examples.are_cases:
        return [_fuzzified(each, rows, settings.sets) for each in examples.features]
    gains = gains_of(grow_tree(examples, rows, settings.depth))
    chosen: list[_Fuzzified] = []
    for feature in (each for each, gain in gains.items() if gain >= _LEAST_GAIN * sum(gains.values())):
        more = [*chosen, _fuzzified(feature, rows, settings.sets)]
        if len(_cells(more, len(rows))[0]) <= min(_MOST_RULES, len(rows) / _ROWS_FOR_A_RULE):
            chosen = more
    return sorted(chosen, key=lambda each: examples.features.index(each.column))


def _cells(conditions: list[_Fuzzified], size: int) -> tuple[Array, Array]:
    """The combinations of clauses that the rows fall in, and each row's."""
    best = np.array([each.best for each in conditions], np.intp).reshape(len(conditions), size).T
    cells, cell_of_row = np.unique(best, axis=0, return_inverse=True)
    return cells, cell_of_row.ravel()


def _fuzzified(column: Column, rows: Rows, sets: int) -> _Fuzzified:
    name, values = column.name, column.values[rows]
    if column.kind is not Kind.NUMBER:
        clauses = [f"{name} is {choice}" for choice in column.choices] or [f"not {name}", name]
        return _Fuzzified(column, {}, clauses, values.astype(np.intp), np.ones(len(rows)))
    names = _SET_NAMES[min(sets, max(column.distinct, 2))]
    declared = {"range": column.range, "sets": names, "partition": {"shape": "triangle"}}
    clauses = [f"{name} is {each}" for each in names]
    sent = Sent(len(rows), [Column(name, Kind.NUMBER, values)], {})
    degrees = np.array(evaluated(sent, clauses, inputs={name: declared}))
    return _Fuzzified(column, declared, clauses, degrees.argmax(0), degrees.max(0))
