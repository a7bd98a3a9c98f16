"""Reads a rule set's sentences, tables and Combs lists as one kind of rule."""

from collections.abc import Iterator
from typing import NamedTuple

from impel.compiler.expressions.expressions import ExpressionLowering
from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.schema.fuzzy import RuleSet, RuleTable
from impel.syntax.expressions.ast import Is, Name, Syntax
from impel.syntax.expressions.parser import parse_rule
from impel.syntax.expressions.tokens import LanguageError
from impel.syntax.yaml.nodes import Path
from impel.syntax.yaml.source import Span
from impel.wording import counted, listed


class Mention(NamedTuple):
    """A name, and where it was written."""

    text: str
    span: Span
    place: Place


class Clause(NamedTuple):
    """`variable is term`, in a table, a Combs list or a conclusion."""

    variable: Mention
    term: Mention
    hedges: tuple[str, ...] = ()


class Rule(NamedTuple):
    """The condition is an expression in `text`, or clauses joined by `and`. A null cell concludes nothing."""

    path: Path
    text: str
    condition: Syntax | tuple[Clause, ...]
    conclusions: tuple[Clause, ...]
    weight: float = 1.0


def rules_of(context: Context, name: str, rule_set: RuleSet) -> Iterator[Rule]:
    for index, text in enumerate(rule_set.rules):
        if rule := _sentence(context, text, ("fuzzy", name, "rules", index)):
            yield rule
    for index, table in enumerate(rule_set.tables):
        yield from _table(context, table, ("fuzzy", name, "tables", index))
    for output, variables in rule_set.combs.items():
        then = _heading(context, _key(context, ("fuzzy", name, "combs", output)))
        for variable, terms in variables.items():
            subject = _heading(context, _key(context, (*then.place.path, variable)))
            for term, concluded in terms.items():
                path = (*subject.place.path, term)
                clause = Clause(subject, _key(context, path))
                if concluded is not None:
                    yield _generated(path, (clause,), Clause(then, _scalar(context, concluded, path)))
                else:
                    yield Rule(path, "", (clause,), ())


def _key(context: Context, path: Path) -> Mention:
    return Mention(str(path[-1]), context.document.key_span(path), Place(path, is_key=True))


def _scalar(context: Context, text: str, path: Path) -> Mention:
    return Mention(text, context.document.span(path), Place(path))


def _word(context: Context, name: Name, path: Path) -> Mention:
    return Mention(name.text, context.text_span(path, name.start, name.end), Place(path, name.start, name.end))


def _heading(context: Context, variable: Mention, *terms: Mention) -> Mention:
    """Notes what a heading refers to, since one with no cells under it is never lowered."""
    if symbol := context.symbols.get(variable.text):
        context.refer(variable.place, symbol.path)
        for term in terms:
            if term.text in symbol.term_paths:
                context.refer(term.place, symbol.term_paths[term.text])
    return variable


def _sentence(context: Context, text: str, path: Path) -> Rule | None:
    try:
        parsed = parse_rule(text, context.limits)
    except LanguageError as error:
        context.problems.append(context.text_span(path, error.start, error.end).problem(error.message))
        return None
    if parsed.weight and parsed.weight.value > 1:
        ExpressionLowering(context, text, path).report(parsed.weight, "A rule's weight lies between 0 and 1.")
    conclusions = tuple(
        Clause(_word(context, each.output, path), _word(context, each.term, path), each.hedges)
        for each in parsed.conclusions
    )
    return Rule(path, text, parsed.condition, conclusions, parsed.weight.value if parsed.weight else 1.0)


def _table(context: Context, table: RuleTable, path: Path) -> Iterator[Rule]:
    document = context.document
    terms = [_scalar(context, term, (*path, "header", index)) for index, term in enumerate(table.header)]
    rows = _heading(context, _scalar(context, table.rows, (*path, "rows")))
    columns = _heading(context, _scalar(context, table.columns, (*path, "columns")), *terms)
    then = _heading(context, _scalar(context, table.then, (*path, "then")))
    header = [Clause(columns, term) for term in terms]
    for row, cells in table.cells.items():
        row_path = (*path, "cells", row)
        if len(cells) != len(header) and not document.is_damaged((*path, "header")):
            missing = f" It lacks {listed(table.header[len(cells) :])}; write null for no rule."
            message = f"This row has {counted(len(cells), 'cell')}, but the header has {len(header)}."
            context.report(row_path, message + (missing if len(cells) < len(header) else ""))
        row_clause = Clause(rows, _key(context, row_path))
        _heading(context, rows, row_clause.term)
        for index, (column_clause, cell) in enumerate(zip(header, cells, strict=False)):
            if cell is not None:
                conclusion = Clause(then, _scalar(context, cell, (*row_path, index)))
                yield _generated((*row_path, index), (row_clause, column_clause), conclusion)
            else:
                yield Rule((*row_path, index), "", (row_clause, column_clause), ())


def _generated(path: Path, clauses: tuple[Clause, ...], conclusion: Clause) -> Rule:
    *conditions, then = (f"{clause.variable.text} is {clause.term.text}" for clause in (*clauses, conclusion))
    return Rule(path, f"if {' and '.join(conditions)} then {then}", clauses, (conclusion,))


class ClauseLowering(ExpressionLowering):
    """Lowers a clause as the expression `variable is term`, and reports each half where it was written."""

    def __init__(self, context: Context, clause: Clause, path: Path) -> None:
        variable, term = clause.variable.text, clause.term.text
        super().__init__(context, f"{variable} is {term}", path)
        self._clause = clause
        end = len(self.text)
        self.tree = Is(0, end, Name(0, len(variable), variable), (), Name(end - len(term), end, term))

    def report(self, at: Syntax, message: str) -> None:
        self.context.problems.append(self._half(at).span.problem(message))

    def refer(self, at: Syntax, target: Path) -> None:
        place = self._half(at).place
        is_part = at is not self.tree.term and at is not self.tree.subject
        self.context.refer(place._replace(start=at.start, end=at.end) if is_part else place, target)

    def _half(self, at: Syntax) -> Mention:
        return self._clause.term if at is self.tree.term else self._clause.variable
