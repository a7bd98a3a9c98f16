"""Applies edits of a table's merged rows where they belong: in the draft's own CSV, or else in its text."""

from pathlib import Path as File
from typing import Any

from impel.content.refusals import ConflictError
from impel.content.tables.editing import SheetEditor
from impel.content.tables.files import sheet_file, sheet_name
from impel.content.tables.sheets import Sheet, read_sheet
from impel.content.texts import sheet_source
from impel.editor.drafts.folder import DraftFolder
from impel.editor.drafts.layers import Rows, TableLayers, entries
from impel.editor.drafts.operations import apply_to_text, edited_document
from impel.errors import one_line
from impel.schema.tables import NONE
from impel.syntax.patching.text_editor import BOM, TextEditor
from impel.syntax.patching.values import MISSING, PatchError, is_same, value_at, with_key
from impel.syntax.yaml.nodes import Path
from impel.wording import normalised, quoted

Operation = tuple[str, Path, Any]


class TableEditor:
    """`folder` has the text that `editor` starts with. `sheets` gains the CSVs that change, by their drafts' names."""

    def __init__(self, editor: TextEditor, folder: DraftFolder, brain: str, table: str, sheets: dict[str, str]) -> None:
        self._editor, self._folder, self._brain, self._sheets = editor, folder, brain, sheets
        self._path, merged = ("tables", table), folder.merged(brain)
        if table not in getattr(merged.node(("tables",)), "keys", ()):
            raise PatchError(f"The brain has no table {quoted(table)}. It may just have been changed.")
        self._layers = layers = TableLayers(folder, brain, editor.meaning, merged, table)
        self._written: Rows = {name: row if row is None else dict(entries(row)) for name, row in layers.written.items()}
        self._sheet: SheetEditor | None = None
        self._spares_sheet = False

    def _open(self, file: File, source: str | None = None) -> SheetEditor:
        if source is None:
            source = sheet_source(self._folder.read_sheet(file, self._folder.file(self._brain)))
        self._sheet = SheetEditor(self._folder.label(file), source, self._layers.columns, self._folder.limits)
        self._file, self._original = file, source
        return self._sheet

    def edit_rows(self, operations: list[Operation], spares_sheet: bool) -> None:
        """Their paths start at the rows."""
        self._spares_sheet = spares_sheet
        if self._layers.sheet:
            self._open(self._layers.sheet)
        old = wanted = self._layers.merged
        cleared: set[Path] = set()
        restored: list[Path] = []
        for op, path, value in operations:
            if op == "inherit":
                restored.append(path)
                continue
            wanted = entries(edited_document({"rows": wanted}, op, ("rows", *path), value), "rows")
            if op == "rekey" and len(path) == 1:
                old = self._rename(old, str(path[0]), normalised(value))
            # A cell that could not be read is not among the merged rows, and can be cleared all the same.
            cleared |= {path} if op == "remove" else set()
        for name in {**old, **wanted}:
            if name not in wanted:
                self._remove_row(name)
            elif name not in old or old[name] is not wanted[name] or cleared:
                self._change_row(name, old.get(name), entries(wanted, name), cleared)
        for path in restored:
            self._restore(*map(str, path[:2]))
        is_moved = any(op == "move" and len(path) == 1 for op, path, _ in operations)
        self._finish(list(wanted) if is_moved else None)

    def _in_sheet(self, name: str) -> dict[str, Any] | None:
        return self._sheet.rows.get(name) if self._sheet else None

    def _rename(self, rows: Rows, old: str, new: str) -> Rows:
        """One that is inherited can only be removed, and added anew."""
        if old in self._layers.inherited or old not in rows:
            return rows
        if self._sheet:
            self._sheet.rename_row(old, new)
        if old in self._written:
            self._editor.rekey((*self._path, "rows", old), new)
            self._written = with_key(self._written, old, new)
        return with_key(rows, old, new)

    def _remove_row(self, name: str) -> None:
        if self._sheet:
            self._sheet.remove_row(name)
        if name in self._layers.inherited:
            self._written[name] = None
        else:
            self._written.pop(name, None)

    def _change_row(self, name: str, old: dict[str, Any] | None, new: dict[str, Any], cleared: set[Path]) -> None:
        inherited = self._layers.inherited.get(name)
        if old is None:
            if name == NONE or not name.strip() or name != name.strip() or not name.isprintable():
                raise PatchError(f"{quoted(name)} cannot be a row's name.")
            # One that was removed comes back with the cells that it had.
            self._written.pop(name, None)
            old = (inherited or {}) | (self._in_sheet(name) or {})
            if inherited is None and self._sheet:
                self._sheet.add_row(name)
            elif inherited is None:
                self._written[name] = {}
        for column in dict.fromkeys([*new, *old, *(each.name for each in self._layers.columns)]):
            value = new.get(column, MISSING)
            if not is_same(value, old.get(column, MISSING)) or (value is MISSING and (name, column) in cleared):
                self._set(name, column, value)

    def _set(self, name: str, column: str, value: Any) -> None:
        inherited = value_at(self._layers.inherited, (name, column))
        written, in_sheet = self._written.get(name), self._in_sheet(name)
        is_in_text = (
            self._spares_sheet or not self._sheet or (written is not None and (column in written or in_sheet is None))
        )
        if self._sheet and (value is MISSING or not is_in_text):
            self._sheet.set(name, column, MISSING if is_same(value, inherited) else value)
        beneath = (self._in_sheet(name) or {}).get(column, inherited)
        if is_same(value, beneath):
            self._unwrite(name, column)
        elif is_in_text or value is MISSING:
            self._written.setdefault(name, {})[column] = None if value is MISSING else value

    def _unwrite(self, name: str, column: str) -> None:
        """With the row, if that was written only to hold it."""
        if row := self._written.get(name):
            row.pop(column, None)
            if not row and (name in self._layers.inherited or self._in_sheet(name) is not None):
                del self._written[name]

    def _restore(self, name: str, column: str | None = None) -> None:
        """Drops what overrides an inherited row or cell."""
        if column is None:
            self._written.pop(name, None)
            if self._sheet and name in self._layers.inherited:
                self._sheet.remove_row(name)
        elif column in (self._written.get(name) or {}):
            self._unwrite(name, column)
        elif self._sheet:
            self._sheet.set(name, column, MISSING)

    def _finish(self, order: list[str] | None = None) -> None:
        rows = (*self._path, "rows")
        if value_at(self._editor.meaning, rows) is None and self._written:
            raise PatchError('This table drops its inherited rows with "rows: null". Keep its own in a CSV.')
        if self._written:
            apply_to_text(self._editor, "set", rows, self._written)
        elif self._layers.written:
            self._remove_with_holders(rows)
        if order:
            self._arrange(order)
        if self._sheet and (source := self._sheet.source) != self._original:
            self._sheets[sheet_name(self._folder.root, self._file)] = source

    def _remove_with_holders(self, path: Path) -> None:
        """A table that is only inherited leaves nothing behind."""
        while (
            len(path) > 1 and self._layers.inherited and list(value_at(self._editor.meaning, path[:-1])) == [path[-1]]
        ):
            path = path[:-1]
        apply_to_text(self._editor, "remove", path, None)

    def _arrange(self, order: list[str]) -> None:
        inherited, in_sheet = self._layers.inherited, self._sheet.rows if self._sheet else {}
        first = [name for name in inherited if name in set(order)] if inherited else []
        if order[: len(first)] != first:
            raise PatchError("Inherited rows keep their order, and come first. Reorder them where they are defined.")
        own = order[len(first) :]
        if sorted(own, key=lambda name: name not in in_sheet) != own:
            raise PatchError("The rows of the CSV come before those that are written in the brain.")
        if self._sheet:
            self._sheet.arrange(own)
        if moved := [name for name in own if name not in in_sheet]:
            wanted, slots = iter(moved), set(moved)
            keys = [
                next(wanted) if name in slots else name for name in entries(self._editor.meaning, *self._path, "rows")
            ]
            self._editor.arrange((*self._path, "rows"), keys)

    def add_title(self, column: str) -> None:
        """So that a new column is there when the CSV is next opened in a spreadsheet."""
        if self._layers.sheet:
            self._open(self._layers.sheet).add_column(column)
            self._finish()

    def drop_cells(self, column: str) -> None:
        """Those in the CSV stay, as any column may that the table does not declare."""
        for name in list(self._written):
            self._unwrite(name, column)
        self._finish()

    def move_to_sheet(self, written: Any) -> None:
        if self._layers.sheet:
            raise PatchError("This table has a CSV already.")
        try:
            file = sheet_file(self._folder.root, self._folder.file(self._brain), str(written))
            self._folder.refuse_new_sheet(file)
        except (ValueError, ConflictError) as error:
            raise PatchError(str(error)) from None
        titles = ["name", *(column.name for column in self._layers.columns)]
        titles[0] = "id" if "name" in titles[1:] else "name"
        sheet = self._open(file, ("\t" if file.suffix.lower() == ".tsv" else ",").join(titles) + "\n")
        for name, row in list(self._written.items()):
            if row is not None:
                sheet.add_row(name)
                for column, value in list(row.items()):
                    # What a null removes, an empty cell would inherit.
                    if value is not None or value_at(self._layers.inherited, (name, column)) is MISSING:
                        sheet.set(name, column, MISSING if value is None else value)
                        del row[column]
                self._written = {each: cells for each, cells in self._written.items() if each != name or cells}
        apply_to_text(self._editor, "set", (*self._path, "from"), written)
        self._finish()
        # Without the mark, Excel reads a CSV in the system's code page.
        self._sheets[sheet_name(self._folder.root, file)] = BOM * (not sheet.source.isascii()) + sheet.source

    def move_to_text(self) -> None:
        """The CSV stays where it is, since it may have other columns, and other readers."""
        if (file := self._layers.sheet) is None:
            raise PatchError("This table has no CSV of its own.")
        data = self._folder.read_sheet(file, self._folder.file(self._brain))
        read = read_sheet(Sheet(self._folder.label(file), data), self._layers.columns, self._folder.limits)
        if mistakes := [each for each in read.problems if each.severity == "error"]:
            raise PatchError(f"Fix the CSV first. {one_line(mistakes[0])}")
        inherited, merged = self._layers.inherited, self._layers.merged
        names = dict.fromkeys([*read.rows.values, *self._written])
        self._written = {name: None for name in names if name in inherited and name not in merged}
        for name in (each for each in names if each in merged):
            above = inherited.get(name, {})
            cells = {
                column: cell for column, cell in merged[name].items() if not is_same(cell, above.get(column, MISSING))
            }
            if (cells := cells | dict.fromkeys(above.keys() - merged[name].keys())) or name not in inherited:
                self._written[name] = cells
        self._finish()
        self._remove_with_holders((*self._path, "from"))
        if self._written:
            self._editor.arrange((*self._path, "rows"), list(self._written))
