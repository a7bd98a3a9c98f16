"""Writes fuzzy systems as a brain."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from impel.schema.fuzzy import WEIGHTED_METHODS
from impel.syntax.expressions.names import legal
from impel.tools.importers.drafting import Draft, claimed
from impel.tools.importers.fuzzy.derived import lift_moving_terms
from impel.tools.importers.fuzzy.shapes import literal
from impel.tools.importers.fuzzy.systems import (
    Block,
    Conclusion,
    Condition,
    Formula,
    Output,
    Rule,
    System,
    Term,
    Test,
    Value,
    Variable,
    uses,
)
from impel.tools.importers.reading import FaultError
from impel.wording import tidy

_DEFAULTS = {"and": "min", "or": "max", "implication": "min", "aggregation": "max"}

# Only the operators that make a difference.
_Operators = dict[str, str]


class _RuleSet(NamedTuple):
    name: str
    operators: _Operators


def fuzzy_brain(systems: Sequence[System]) -> Draft:
    if not any(system.outputs or system.inputs for system in systems):
        raise FaultError(1, "This file declares no variables.")
    return _Writer(systems).draft


class _Writer:
    def __init__(self, systems: Sequence[System]) -> None:
        self.draft = draft = Draft()
        self._names: dict[Variable | Term, str] = {}
        self._taken, self._rule_set_names = set[str](), set[str]()
        self._known_inputs: list[tuple[Variable, System]] = []
        if description := " ".join(system.description for system in systems).strip():
            draft.put(("description",), description, 1)
        for system in systems:
            draft.remarks += system.remarks
            lift_moving_terms(system)
            for variable in system.variables:
                # Tools save an unused range as 0 to 0.
                if variable.range and variable.range[0] == variable.range[1] and not variable.is_clamped:
                    variable.range = None
            for variable in system.inputs:
                self._input(variable, system, system.name if len(systems) > 1 else "")
        for system in systems:
            for variable in [*system.outputs, *system.values]:
                self._name(variable, system.name if len(systems) > 1 else "")
            for value in system.values:
                self._value(value)
            self._rules(system)
        for output in (each for system in systems for each in [*system.outputs, *system.values] if not each.is_derived):
            draft.put(("outputs", -1), self._names[output], output.line)

    def _name(self, variable: Variable, prefix: str) -> None:
        def name(part: Variable | Term, taken: set[str], stand_in: str, prefix: str = "") -> None:
            self._names[part] = (
                claimed(legal(part.name) or stand_in, taken)
                if part.is_derived
                else self.draft.name(part.name, part.line, taken, stand_in, prefix)
            )

        name(variable, self._taken, "variable", prefix)
        taken = set[str]()
        for term in variable.terms:
            name(term, taken, "set")

    def _input(self, variable: Variable, system: System, prefix: str) -> None:
        for twin, owner in self._known_inputs:
            if owner is not system and _meaning(twin) == _meaning(variable):
                pairs = zip([variable, *variable.terms], [twin, *twin.terms], strict=True)
                self._names |= {own: self._names[other] for own, other in pairs}  # type: ignore[misc, index]
                return
        self._known_inputs.append((variable, system))
        self._name(variable, prefix)
        is_open = bool(variable.range and variable.terms and not variable.is_clamped)
        self._variable(("inputs", self._names[variable]), variable, {"clamp": False if is_open else None})

    def _value(self, value: Value) -> None:
        path, text = ("values", self._names[value]), self._spelt(value.formula)
        if value.terms or value.description:
            self._variable(path, value, {"value": text})
        else:
            self.draft.put(path, text, value.line)

    def _variable(self, path: tuple[str, ...], variable: Variable, more: dict[str, Any]) -> None:
        default = None if variable.default is None else tidy(variable.default)
        keys: dict[str, Any] = {
            "description": variable.description or None,
            "range": variable.range and list(map(tidy, variable.range)),
        }
        keys |= {**more, "default": default}
        self.draft.put(path, {key: value for key, value in keys.items() if value is not None}, variable.line)
        for term in variable.terms:
            is_formula = term.shape in ("expression", "function")
            value = self._spelt(term.value) if is_formula else term.value
            height = {} if term.height == 1 else {"height": term.height}
            self.draft.put((*path, "sets", self._names[term]), {term.shape: value, **height}, term.line)

    def _spelt(self, formula: Formula) -> str:
        if len(formula) == 1 and isinstance(formula[0], Test):
            return self._condition(formula[0])
        return "".join(map(self._part, formula))

    def _part(self, part: str | Variable | Term | Test) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, Test):
            return f"({self._condition(part)})"
        if isinstance(part, Variable) and part.is_clamped and part.range and not isinstance(part, Output):
            return f"clamp({self._names[part]}, {', '.join(literal(end, part.line) for end in part.range)})"
        return self._names[part]

    def _rules(self, system: System) -> None:
        rule_sets: list[_RuleSet] = []
        homes: dict[Output, _RuleSet] = {}
        for output in system.outputs:
            concluding = [(block, rule) for block in system.blocks for rule in block.rules if _concludes(rule, output)]
            needed = _operators_of(output, concluding)
            if (home := next((each for each in rule_sets if _agree(each.operators, needed)), None)) is None:
                block = concluding[0][0] if concluding else Block("", output.line)
                rule_sets.append(home := self._rule_set(block.name or system.name, block))
            home.operators.update(needed)
            homes[output] = home
        for home in rule_sets:
            self._write_operators(home)
        for output, home in homes.items():
            self._output(output, home.name)
        for block in system.blocks:
            relay = None
            for rule in block.rules:
                for home in rule_sets:
                    own = tuple(each for each in rule.conclusions if homes[each.output] is home)
                    condition = self._condition(rule.condition)
                    if own and not _agree(home.operators, _logic_of(block, rule)):
                        relay = relay or self._relay(block)
                        condition = self._relayed(relay, rule, condition)
                    if own:
                        self._rule(home.name, rule, condition, own)

    def _rule_set(self, name: str, block: Block) -> _RuleSet:
        rule_set = _RuleSet(claimed(legal(name) or "rules", self._rule_set_names), {})
        self.draft.put(
            ("fuzzy", rule_set.name), {"description": block.description} if block.description else {}, block.line
        )
        return rule_set

    def _write_operators(self, rule_set: _RuleSet) -> None:
        written = {key: rule_set.operators.get(key, usual) for key, usual in _DEFAULTS.items()}
        self.draft.document["fuzzy"][rule_set.name] |= dict(sorted(written.items() - _DEFAULTS.items()))

    def _output(self, output: Output, rule_set: str) -> None:
        path = ("fuzzy", rule_set, "outputs", self._names[output])
        if output.defuzzify == "enum":
            values = [self._names[term] for term in output.terms]
            self.draft.put(path, {"description": output.description, "values": values}, output.line)
            return
        keys = {
            "defuzzify": None if output.defuzzify == "centroid" else output.defuzzify,
            "resolution": output.resolution,
            "sampling": output.sampling,
            "merge_equal": output.merges_equal or None,
            "clamp": output.is_clamped or None,
            "keep_last": output.keeps_last or None,
        }
        self._variable(path, output, keys)

    def _relay(self, block: Block) -> tuple[str, str]:
        """A rule set has one "and" and one "or". A block with others fires in a set of its own, and passes that on."""
        note = "These conditions have operators of their own. Other rules read how strongly each one holds."
        rule_set = self._rule_set(f"{block.name or 'more'}_conditions", replace(block, description=note))
        rule_set.operators.update({"and": block.and_ or "min", "or": block.or_ or "max"})
        self._write_operators(rule_set)
        output = claimed(rule_set.name, self._taken)
        self.draft.put(("fuzzy", rule_set.name, "outputs", output), {"values": []}, block.line)
        return rule_set.name, output

    def _relayed(self, relay: tuple[str, str], rule: Rule, condition: str) -> str:
        rule_set, output = relay
        values = self.draft.document["fuzzy"][rule_set]["outputs"][output]["values"]
        values.append(f"rule_{len(values) + 1}")
        self.draft.put(("fuzzy", rule_set, "rules", -1), f"if {condition} then {output} is {values[-1]}", rule.line)
        return f"{output} is {values[-1]}"

    def _rule(self, rule_set: str, rule: Rule, condition: str, conclusions: Sequence[Conclusion]) -> None:
        if not 0 <= rule.weight <= 1:
            raise FaultError(rule.line, f"A weight lies between 0 and 1, so {rule.weight:g} cannot be carried over.")
        then = " and ".join(self._condition(Test(*each)) for each in conclusions)
        weight = "" if rule.weight == 1 else f" with {tidy(rule.weight)}"
        self.draft.put(("fuzzy", rule_set, "rules", -1), f"if {condition} then {then}{weight}", rule.line)

    def _condition(self, condition: Condition, around: str = "") -> str:
        if isinstance(condition, Test):
            term = self._names[condition.term] if condition.term else "any"
            return " ".join([self._names[condition.variable], "is", *condition.hedges, term])
        operator, parts = condition
        if operator == "not":
            return f"not {self._condition(parts[0], operator)}"
        if len(parts) < 2:
            return self._condition(parts[0], around) if parts else "true" if operator == "and" else "false"
        text = f" {operator} ".join(self._condition(part, operator) for part in parts)
        return f"({text})" if around else text


def _meaning(variable: Variable) -> object:
    terms = [(term.name, term.shape, term.value, term.height) for term in variable.terms]
    return variable.name, variable.range, variable.default, terms


def _concludes(rule: Rule, output: Output) -> bool:
    return any(each.output is output for each in rule.conclusions)


def _agree(some: _Operators, others: _Operators) -> bool:
    return all(some.get(key, value) == value for key, value in others.items())


def _logic_of(block: Block, rule: Rule) -> _Operators:
    return {
        key: value for key, value in (("and", block.and_), ("or", block.or_)) if value and uses(rule.condition, key)
    }


def _operators_of(output: Output, concluding: Sequence[tuple[Block, Rule]]) -> _Operators:
    """Where its rules differ in "and" or "or", the first counts."""
    operators = {"aggregation": output.aggregation} if output.aggregation and concluding else {}
    for block, rule in concluding:
        operators = _logic_of(block, rule) | operators
        implication = None if output.defuzzify in (*WEIGHTED_METHODS, "enum") else block.implication
        if implication and operators.setdefault("implication", implication) != implication:
            message = f"Earlier rules shape {output.name} by another implication, and one output can have only one."
            raise FaultError(rule.line, message)
    return operators
