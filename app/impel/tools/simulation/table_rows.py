"""A brain's table, as a world reads the row that an action was chosen for."""

from collections.abc import Sequence

from impel.compiler.variables import Kind, Table
from impel.runtime.requests.plain_lists import Array
from impel.schema.tables import NONE
from impel.tools.simulation.world import Variable


def row_variables(table: Table) -> dict[str, Variable]:
    """The row itself is the one with no name. A cell that names a sent member means nothing in a world."""
    columns = (each for each in table.columns if each.of_table or not each.of)
    return {"": Variable(Kind.ENUM, table.names or (NONE,))} | {each.name: Variable.of(each) for each in columns}


def row_columns(table: Table, enum_names: Sequence[str]) -> dict[str, Array]:
    columns: dict[str, Array] = {}
    for name, variable in row_variables(table).items():
        cells = [row[name] for row in table.rows] if name else table.names
        columns.update(zip(variable.keys(name), variable.columns(cells, enum_names), strict=True))
    return columns
