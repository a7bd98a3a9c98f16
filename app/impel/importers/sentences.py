"""Reads the rules of FLL and FCL, which are nearly one language."""

from impel.importers.reading import Cursor, FaultError, Remark, Token, number_of
from impel.importers.systems import Conclusion, Condition, Joined, Rule, System, Term, Test, Variable, find, lookup
from impel.language.syntax import HEDGES

_ENDS = ("", "and", "or", "then", "with", ")", ",", ";")


class RuleReader:
    """With `binds_equally`, "and" and "or" are taken from left to right."""

    def __init__(self, cursor: Cursor, system: System, binds_equally: bool) -> None:
        self._cursor = cursor
        self._system = system
        self._binds_equally = binds_equally

    def rules(self) -> list[Rule]:
        """One, unless its conclusions have weights of their own."""
        cursor, line = self._cursor, self._cursor.peek().line
        cursor.expect("if")
        condition = self._condition()
        cursor.expect("then")
        concluded = [self._conclusion()]
        while cursor.accept("and", ","):
            concluded.append(self._conclusion())
        weights = [1.0 if weight is None else weight for _, weight in concluded]
        if all(weight is None for _, weight in concluded[:-1]):
            return [Rule(line, condition, tuple(each for each, _ in concluded), weights[-1])]
        return [Rule(line, condition, (each,), weight) for (each, _), weight in zip(concluded, weights, strict=True)]

    def _condition(self) -> Condition:
        cursor, alternatives, factors = self._cursor, list[Condition](), [self._factor()]
        while cursor.is_at("and", "or"):
            operator = cursor.take()
            if operator.text.lower() == "or":
                alternatives, factors = [*alternatives, _joined("and", factors)], []
            elif alternatives and self._binds_equally:
                message = (
                    "AND after OR was read from left to right, as jFuzzyLogic does. In the standard, AND binds first."
                )
                self._system.remarks.append(Remark(operator.line, message))
                alternatives, factors = [], [_joined("or", [*alternatives, _joined("and", factors)])]
            factors.append(self._factor())
        return _joined("or", [*alternatives, _joined("and", factors)])

    def _factor(self) -> Condition:
        cursor = self._cursor
        with cursor.nested():
            if cursor.peek(1).text.lower() != "is" and cursor.accept("not"):
                return Joined("not", (self._factor(),))
            if cursor.accept("("):
                inner = self._condition()
                cursor.expect(")")
                return inner
        variable = find(cursor.take("a variable"), self._system.variables, "variable")
        hedges, token = self._predicate(variable)
        is_any = token.text.lower() == "any" and lookup(token.text, variable.terms) is None
        return Test(variable, hedges, None if is_any else _term(token, variable))

    def _predicate(self, variable: Variable) -> tuple[tuple[str, ...], Token]:
        cursor, hedges = self._cursor, []
        if cursor.is_at(*_ENDS):
            message = (
                f'A variable that stands for a degree cannot be carried over. Write "{variable.name} IS" and a term.'
            )
            raise FaultError(cursor.peek().line, message)
        cursor.expect("is")
        # A term may itself be called "very".
        while cursor.is_at(*HEDGES) and cursor.peek(1).text.lower() not in _ENDS:
            hedges.append(cursor.take().text.lower())
        return tuple(hedges), cursor.take("a term")

    def _conclusion(self) -> tuple[Conclusion, float | None]:
        cursor = self._cursor
        is_enclosed = cursor.accept("(")
        output = find(cursor.take("an output"), self._system.outputs, "output")
        hedges, token = self._predicate(output)
        if is_enclosed:
            cursor.expect(")")
        weight = number_of(*cursor.take("a weight")) if cursor.accept("with") else None
        return Conclusion(output, hedges, _term(token, output)), weight


def _term(token: Token, variable: Variable) -> Term:
    return find(token, variable.terms, f"term of {variable.name} called")


def _joined(operator: str, parts: list[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Joined(operator, tuple(parts))
