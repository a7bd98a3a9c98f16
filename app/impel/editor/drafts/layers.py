"""Where a draft's table gets its rows: from ancestors, then from its own CSV, then from its own text."""

import json
from functools import cached_property
from pathlib import Path as File
from typing import Any

from impel.content.tables.columns import Column, columns_of
from impel.content.tables.files import sheet_file
from impel.editor.drafts.folder import DraftFolder
from impel.schema.brain import FORMAT_VERSION
from impel.syntax.patching.values import value_at
from impel.syntax.yaml.nodes import Document, node_at, to_plain

Rows = dict[str, Any]


def entries(value: Any, *path: str) -> dict[str, Any]:
    return held if isinstance(held := value_at(value, path), dict) else {}


class TableLayers:
    def __init__(self, folder: DraftFolder, brain: str, own: Any, merged: Document, table: str) -> None:
        """`own` is what the brain's own text means."""
        self._folder, self._brain, self._own, self._table = folder, brain, own, table
        node = node_at(merged.root, ("tables", table))
        self.columns: tuple[Column, ...] = columns_of(node) if node else ()
        self._merged = to_plain(node) if node else {}
        self.merged: Rows = _as_rows(entries(self._merged, "rows"))
        self.written: Rows = entries(own, "tables", table, "rows")

    @cached_property
    def sheet(self) -> File | None:
        """The CSV that the brain's own text names."""
        written = entries(self._own, "tables", self._table).get("from")
        try:
            file = self._folder.file(self._brain)
            return sheet_file(self._folder.root, file, written) if isinstance(written, str) else None
        except ValueError:
            return None

    @cached_property
    def inherited(self) -> Rows:
        """As this brain's columns read them."""
        if not self._own.get("extends"):
            return {}
        own = entries(self._own, "tables", self._table)
        table = {key: value for key, value in own.items() if key == "columns" or value is None}
        bare = {"impel": FORMAT_VERSION, "extends": self._own["extends"], "tables": {self._table: table}}
        document = self._folder.merged(self._brain, json.dumps(bare, ensure_ascii=False, default=str).encode())
        rows = node_at(document.root, ("tables", self._table, "rows"))
        return _as_rows(entries(to_plain(rows))) if rows else {}


def _as_rows(rows: Rows) -> Rows:
    return {name: entries(row) for name, row in rows.items()}
