"""Terms, values and outputs that a file does not name, which say in our format what it means."""

from impel.tools.importers.fuzzy.memberships import at, filled, membership
from impel.tools.importers.fuzzy.systems import (
    Block,
    Conclusion,
    Formula,
    Output,
    Rule,
    System,
    Term,
    Test,
    Value,
    Variable,
    replacing,
)

_POWERS = {0.5: "somewhat", 1: "", 2: "very", 3: "extremely", 4: "very_very"}


def reshaped(variable: Variable, term: Term, power: float, is_negated: bool) -> Term:
    """The term raised to a power, and then perhaps negated."""
    formula = membership(term) if power == 1 else filled("{f} ^ {p}", term.line, f=membership(term), p=power)
    formula = filled("1 - {f}", term.line, f=formula) if is_negated else formula
    words = ["not" * is_negated, _POWERS.get(power, ""), term.name, "" if power in _POWERS else f"power_{power:g}"]
    return _added(variable, Term("_".join(filter(None, words)), term.line, "function", formula, is_derived=True))


def itself(variable: Variable, line: int) -> Test:
    """A variable that stands for a degree."""
    return Test(variable, (), _added(variable, _identity("holding", line)))


def degree(system: System, name: str, line: int, formula: Formula, term: str = "holding") -> Test:
    """A test that holds as far as the formula says."""
    system.values.append(value := Value(name, line, terms=[_identity(term, line)], formula=formula, is_derived=True))
    return Test(value, (), value.terms[0])


def named(system: System, name: str, line: int, formula: Formula) -> Formula:
    """Reads a new value that holds the formula, unless that is only a name or a number."""
    if len(formula) == 1 and not isinstance(formula[0], Test):
        return formula
    system.values.append(value := Value(name, line, formula=formula, is_derived=True))
    return [value]


def strength(system: System, block: Block, rule: Rule) -> Test:
    """A test that holds as strongly as the rule fires, so that a formula can read that."""
    note = "How strongly each of these rules fires."
    fired = next((each for each in system.outputs if each.is_derived and each.description == note), None)
    if fired is None:
        system.outputs.append(
            fired := Output(f"{system.name}_fired", rule.line, note, defuzzify="enum", is_derived=True)
        )
    fired.terms.append(term := Term(f"line_{rule.line}", rule.line, "", None, is_derived=True))
    block.rules.append(rule._replace(conclusions=(Conclusion(fired, (), term),)))
    return Test(fired, (), term)


def lift_moving_terms(system: System) -> None:
    """A set's function reads only x, so an input's term that reads other variables becomes a value."""
    lifted: dict[Term | None, Test] = {}
    for variable in system.inputs:
        for term in [each for each in variable.terms if each.shape in ("function", "expression")]:
            if term.shape == "expression" or not all(isinstance(part, str) for part in term.value):
                formula = at(term.value, [variable])
                lifted[term] = degree(system, f"{variable.name}_{term.name}", term.line, formula, term.name)
                variable.terms.remove(term)

    def moved(test: Test) -> Test:
        return lifted[test.term]._replace(hedges=test.hedges) if test.term in lifted else test

    for block in system.blocks if lifted else ():
        block.rules = [rule._replace(condition=replacing(rule.condition, moved)) for rule in block.rules]


def _identity(name: str, line: int) -> Term:
    return Term(name, line, "ramp", [0, 1], is_derived=True)


def _added(variable: Variable, term: Term) -> Term:
    for twin in variable.terms:
        if twin.is_derived and (twin.name, twin.value) == (term.name, term.value):
            return twin
    variable.terms.append(term)
    return term
