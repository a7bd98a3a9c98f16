"""Tables: target groups whose members are written in the content."""

import re
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, Field

from impel.schema.base import Definition, Name, Reference, mistake, unreserved_in
from impel.schema.variables import Variable

NONE = "none"
# One name in a cell of tags.
TAG = re.compile(r"[^\s,|]+")


def _check_row_name(name: str) -> str:
    if name == NONE:
        raise mistake(f'"{NONE}" means no row at all, so no row can have that name.')
    if not name.strip():
        raise mistake("A row needs a name.")
    return name


RowName = Annotated[Reference, AfterValidator(_check_row_name)]


class Table(Definition):
    """A target group whose members are written here or in a CSV, and not sent."""

    foreign_keys: ClassVar = dict.fromkeys(["file", "csv", "source"], 'Its CSV is named by "from".')

    columns: dict[Annotated[Name, unreserved_in("tables", "*", "columns")], Variable] = Field(
        {}, description='Declared like a group\'s variables. With a "default", a cell may be left out.'
    )
    from_: str | None = Field(
        None, alias="from", description="A CSV of rows, relative to this file. Its first column holds their names."
    )
    rows: dict[RowName, dict[Reference, Any]] = Field({}, description="Each row's cells. Its name is its id.")
