"""Declares tables. Their cells become constants of the Program, so a request sends nothing for them."""

from typing import Any

from impel.compiler.definitions.literals import checked_literal
from impel.compiler.definitions.variables import checked_variable, declare_symbol
from impel.compiler.references import Place
from impel.compiler.symbols.context import Context
from impel.compiler.symbols.terms import Term
from impel.compiler.variables import Input, Kind, Table
from impel.ir.keys import key_of
from impel.syntax.yaml.nodes import Path
from impel.wording import quoted, suggest_or_list


def declare_tables(context: Context) -> tuple[Table, ...]:
    return tuple(
        _declare_table(context, name) for name in context.brain.tables if context.claim(name, ("tables", name))
    )


def _declare_table(context: Context, name: str) -> Table:
    graph, table, path, domain = context.graph, context.brain.tables[name], ("tables", name), context.groups[name]
    if len(table.rows) > context.limits.members:
        limit = context.limits.exceeded("members", "members")
        context.report_at_name(path, f"{name} has {len(table.rows):,} rows, which is over {limit}")
    position = graph.index(context.axis(name))
    context.state.fix_members(domain, len(table.rows), graph.pick(position, list(map(key_of, table.rows))))
    _check_keys(context, name)
    columns, rows = [], {row: dict[str, Any]() for row in table.rows}
    for key, variable in table.columns.items():
        column, like = checked_variable(context, (*path, "columns", key), variable, -1)
        numbers = []
        for row, cells in table.rows.items() if like else ():
            assert like
            rows[row][key] = cell = _cell(context, cells.get(key), column, like, (*path, "rows", row, key))
            numbers.append(column.numbers(cell, context.enum_codes))
        nodes = tuple(graph.pick(position, [each[part] for each in numbers]) for part in range(column.width))
        term = like and like._replace(domain=domain)
        declare_symbol(context, "column", f"{name}.{key}", (*path, "columns", key), variable, term, nodes)
        columns.append(column)
    return Table(name, domain, tuple(columns), tuple(rows), tuple(rows.values()))


def _check_keys(context: Context, name: str) -> None:
    table, path = context.brain.tables[name], ("tables", name)
    for row, cells in table.rows.items():
        for key in cells:
            if key in table.columns:
                context.refer(Place((*path, "rows", row, key), is_key=True), (*path, "columns", key))
            elif not context.may_be_lost(f"{name}.{key}"):
                hint = suggest_or_list(key, table.columns) or ' Declare it under "columns".'
                context.report_at_name((*path, "rows", row, key), f"{name} has no column {quoted(key)}.{hint}")


def _cell(context: Context, written: Any, column: Input, like: Term, path: Path) -> Any:
    """One that is wrong counts as typical, so that checking goes on."""
    if written is not None and written != {}:
        cell = checked_literal(context, written, like, path)
        return column.typical if cell is None and column.kind is not Kind.REFERENCE else cell
    table, row, key = map(str, (path[1], path[3], path[4]))
    columns = context.brain.tables[table].columns
    # A misspelt key, or a default that is wrong, has been reported.
    is_told = columns[key].default is not None or not context.brain.tables[table].rows[row].keys() <= columns.keys()
    if column.is_required and not is_told and not context.document.is_damaged(path[:-1]):
        message = f'{row} has no {key}. Write one, or give the column a "default".'
        context.report_at_name(path[:-1], message)
    return column.typical
