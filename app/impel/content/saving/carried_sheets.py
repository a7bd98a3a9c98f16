"""Keeps tables' CSVs within reach of their brains when either is moved."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from impel.content.folder import ContentFolder
from impel.content.refusals import ConflictError
from impel.content.tables.files import from_nodes, sheet_file, sheets_in
from impel.content.texts import source_of
from impel.errors import ContentError
from impel.syntax.patching.rendering import scalar_text
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import Source


def readers_by_sheet(folder: ContentFolder) -> dict[Path, list[Path]]:
    readers: dict[Path, list[Path]] = {}
    for file in (each for files in folder.files.values() for each in files):
        with suppress(ContentError):
            for sheet in sheets_in(folder.root, file, folder.read(file), folder.limits):
                readers.setdefault(sheet, []).append(file)
    return readers


def carried_sheets(folder: ContentFolder, old: Path, new: Path) -> dict[Path, Path]:
    """A brain takes along the CSVs beside it that no other names, where there is room for them."""
    own = [sheet for sheet, readers in readers_by_sheet(folder).items() if readers == [old]]
    taken = {name.casefold() for name in os.listdir(new.parent)} if own else ()  # noqa: PTH208
    return {
        sheet: new.with_name(sheet.name)
        for sheet in own
        if sheet.parent == old.parent
        and sheet.is_file()
        and not sheet.is_symlink()
        and sheet.name.casefold() not in taken
    }


def from_changes(folder: ContentFolder, brain: Path, moves: Mapping[Path, Path]) -> Iterator[tuple[str, str]]:
    """Each part of a brain's text with a `from` that the moves would make untrue, and what it should then be."""

    def moved(path: Path) -> Path:
        return next((new / path.relative_to(old) for old, new in moves.items() if path.is_relative_to(old)), path)

    def path_to(sheet: Path, file: Path) -> str:
        return Path(os.path.relpath(sheet, file.parent)).as_posix()

    data = folder.read(brain)
    sheets = sheets_in(folder.root, brain, data, folder.limits)
    if all(path_to(sheet, brain) == path_to(moved(sheet), moved(brain)) for sheet in sheets):
        return
    try:
        root = read_yaml(Source("", source_of(data).lstrip("\ufeff")), folder.limits, [])
    except ContentError:
        raise ConflictError(f"Fix {folder.label(brain)} first, since the path of its CSV has to change.") from None
    for node in dict.fromkeys(node for _, node in from_nodes(root)):
        with suppress(ValueError):
            sheet = sheet_file(folder.root, brain, node.text)
            if (path := path_to(moved(sheet), moved(brain))) != path_to(sheet, brain):
                lead = node.span.source.text[node.span.source.line_around(node.span.start).start : node.span.start]
                lead = lead[max(lead.rfind("from"), 0) :]
                yield lead + node.span.text, lead + scalar_text(path, True)
