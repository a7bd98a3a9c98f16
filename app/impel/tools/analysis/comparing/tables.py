"""Remarks on the rows and cells in which two versions of a brain's tables differ."""

from collections.abc import Iterator
from typing import Any

from impel.compiler.compiled import CompiledBrain
from impel.compiler.variables import Table
from impel.schema.tables import NONE
from impel.wording import counted, listed

_MOST_CELLS = 10


def changes_of_tables(old: CompiledBrain, new: CompiledBrain) -> Iterator[str]:
    before = {table.name: table for table in old.tables}
    for table in (each for each in new.tables if each.name in before):
        yield from _changes(before[table.name], table)


def _changes(old: Table, new: Table) -> Iterator[str]:
    before, after = (dict(zip(each.names, each.rows, strict=True)) for each in (old, new))
    for verb, some, others in (("gains", after, before), ("loses", before, after)):
        if rows := [name for name in some if name not in others]:
            yield f"The table {new.name} {verb} the row{'s' * (len(rows) > 1)} {listed(rows)}."
    cells = [
        f"In {new.name}, the {column} of {row} goes from {_shown(before[row][column])} to {_shown(cell)}."
        for row in after
        for column, cell in after[row].items()
        if column in before.get(row, ()) and _comparable(before[row][column]) != _comparable(cell)
    ]
    yield from cells[:_MOST_CELLS]
    if len(cells) > _MOST_CELLS:
        yield f"Besides these, {counted(len(cells) - _MOST_CELLS, 'cell')} of {new.name} changed."
    if [name for name in before if name in after] != [name for name in after if name in before]:
        yield f"The rows of {new.name} are in another order, and a tie goes to the first."


def _comparable(cell: Any) -> Any:
    """Tags have no order."""
    return set(cell) if isinstance(cell, list) and all(isinstance(each, str) for each in cell) else cell


def _shown(cell: Any) -> str:
    if isinstance(cell, list):
        return f"[{', '.join(map(_shown, cell))}]"
    if isinstance(cell, bool):
        return str(cell).lower()
    return NONE if cell is None else f"{cell:.12g}" if isinstance(cell, float) else str(cell)
