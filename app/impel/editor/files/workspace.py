"""The list of brains that the editor shows."""

import os
from collections.abc import Mapping, Sequence
from weakref import WeakKeyDictionary

from impel.content.examples import EXAMPLES
from impel.content.folder import ContentFolder
from impel.content.index import FileVersion, FolderIndex
from impel.content.saving.disk import folder_id, is_writable
from impel.content.saving.rename_log import RenameLog
from impel.content.subfolders import subfolders
from impel.content.tables.files import sheet_name
from impel.decoding import decode, find_undecoded
from impel.editor.schemas.files import BrainFile
from impel.editor.schemas.renames import WorkspaceReply
from impel.errors import Problem, one_line
from impel.wording import encodable


class Listing:
    """Every tab asks for it once a second, so a file's row is made again only when the file has changed."""

    def __init__(self, index: FolderIndex, rename_log: RenameLog, is_read_only: bool) -> None:
        self._root, self._index, self._rename_log, self._is_read_only = index.root, index, rename_log, is_read_only
        self._rows: WeakKeyDictionary[FileVersion, BrainFile] = WeakKeyDictionary()
        self._undecoded: WeakKeyDictionary[FileVersion, bool] = WeakKeyDictionary()
        self._was_writable = True

    def workspace(self, problems: Mapping[str, Sequence[Problem]]) -> WorkspaceReply:
        (folder, worlds, _), renames, renames_since = self._rename_log.scan()
        # A drive can be mounted read-only with no change to any file.
        if (is_now_writable := os.access(self._root, os.W_OK)) != self._was_writable:
            self._rows, self._was_writable = WeakKeyDictionary(), is_now_writable
        return WorkspaceReply(
            id=folder_id(self._root),
            folder=encodable(self._root.resolve().name),
            is_read_only=self._is_read_only,
            brains=[self._row(folder, name, each[0], problems.get(name, ())) for name, each in folder.versions.items()],
            folders=list(subfolders(self._root)),
            world_files=[folder.label(each.file) for versions in worlds.values() for each in versions],
            world_etags={f"{encodable(name)}.world": each[0].etag for name, each in worlds.items()},
            sheet_etags={
                encodable(sheet_name(self._root, file)): sheet.etag if sheet.signature else None
                for versions in folder.versions.values()
                for file, sheet in versions[0].sheets.items()
            },
            examples=list(EXAMPLES),
            undecoded_worlds=[encodable(name) for name, each in worlds.items() if self._is_undecoded(each[0])],
            renames=renames,
            renames_since=renames_since,
        )

    def brain_file(self, name: str, problems: Sequence[Problem]) -> BrainFile:
        folder = self._index.scan().brains
        return self._row(folder, name, folder.versions[name][0], problems)

    def _row(self, folder: ContentFolder, name: str, version: FileVersion, problems: Sequence[Problem]) -> BrainFile:
        if (row := self._rows.get(version)) is None:
            row = self._rows[version] = BrainFile(
                name=encodable(name),
                file=folder.label(version.file),
                etag=version.etag,
                parents=list(map(encodable, version.parents)),
                sheets=[encodable(sheet_name(self._root, file)) for file in version.sheets],
                is_abstract=version.is_abstract,
                problems=[],
                is_writable=is_writable(version.file),
            )
        return {**row, "problems": list(map(one_line, problems))} if problems else row

    def _is_undecoded(self, version: FileVersion) -> bool:
        if version not in self._undecoded:
            content = version.content
            self._undecoded[version] = isinstance(content, bytes) and find_undecoded(decode(content)) is not None
        return self._undecoded[version]
