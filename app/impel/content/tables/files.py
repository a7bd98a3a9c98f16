"""Which CSV a table's `from` names. A table's CSV is called a sheet."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePath, PureWindowsPath

from impel.content.folder import is_sheet_file
from impel.decoding import decode
from impel.errors import ContentError, refusal
from impel.limits import Limits
from impel.syntax.yaml.nodes import Mapping, Node, Scalar, child
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import read_source
from impel.wording import quoted

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
_FROM = re.compile(r"""\bfrom *: *["']?([^\r\n"',{}#]+\.[ct]sv)\b""", re.IGNORECASE)


def sheet_file(root: Path, brain: Path, written: str) -> Path:
    """Raises ValueError, with a message for the designer, for a path that a table cannot have."""
    if PureWindowsPath(written).anchor or "://" in written or "\0" in written:
        raise ValueError('"from" is the path of a CSV in the content folder, relative to this file.')
    relative = PurePath(os.path.relpath(brain.parent / written.replace("\\", "/"), root))
    if relative.parts[:1] == ("..",):
        raise ValueError(f"{quoted(written)} is outside the content folder, so it is not read. Move it inside.")
    if relative.suffix.lower() in _WORKBOOKS:
        raise ValueError(f"{quoted(written)} is a workbook. Save its sheet as CSV, and name that.")
    if not is_sheet_file(PurePath(f"sheet{relative.suffix}")):
        raise ValueError(f"{quoted(written)} is not the name of a CSV, which ends in .csv or .tsv.")
    if not is_sheet_file(relative):
        raise ValueError(f"{quoted(written)} is hidden or temporary, so it is no part of the content.")
    return root / relative


def sheet_name(root: Path, file: Path) -> str:
    """What a CSV is called among drafts and saves: its path after a slash, which no brain's name can have."""
    return f"/{PurePath(os.path.relpath(file, root)).as_posix()}"


def is_sheet_name(name: str) -> bool:
    return name.startswith("/")


def named_sheet(root: Path, name: str) -> Path:
    """Undoes `sheet_name`. Raises RequestError for a file that is no CSV of the content folder."""
    try:
        return sheet_file(root, root / "brain", name.removeprefix("/"))
    except ValueError as error:
        raise refusal("name", str(error)) from None


def from_nodes(own: Node) -> Iterator[tuple[str, Scalar]]:
    """Each table that one file gives a `from`, with that."""
    tables = child(own, "tables")
    for name, table in tables.values.items() if isinstance(tables, Mapping) else ():
        if isinstance(node := child(table, "from"), Scalar) and isinstance(node.value, str):
            yield name, node


def sheets_in(root: Path, brain: Path, data: bytes, limits: Limits) -> list[Path]:
    """The CSVs that a brain's own text names, read without loading it."""
    # UTF-16 has a zero byte beside each letter.
    if b"tables" not in data.replace(b"\0", b""):
        return []
    try:
        paths = [node.text for _, node in from_nodes(read_yaml(read_source("", data), limits, []))]
    except ContentError:
        paths = _FROM.findall(decode(data))
    files = []
    for written in paths:
        try:
            files.append(sheet_file(root, brain, written))
        except ValueError:
            continue
    return list(dict.fromkeys(files))
