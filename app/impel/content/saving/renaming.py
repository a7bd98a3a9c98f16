"""Renames a brain's file, and its name wherever other files use it."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from typing_extensions import TypedDict

from impel.content.folder import ContentFolder, brain_name, world_name
from impel.content.parents import EXTENDS_LINES
from impel.content.refusals import ConflictError, StaleError
from impel.content.saving.rename_log import RenameLog
from impel.content.saving.store import Store, existing_file, new_file
from impel.content.texts import bytes_of, etag_of, source_of
from impel.decoding import decode, find_undecoded
from impel.errors import ContentError
from impel.limits import Limits
from impel.syntax.patching.text_editor import TextEditor
from impel.syntax.patching.values import PatchError
from impel.wording import encodable, normalised


class MoveReply(TypedDict):
    # The brains whose `extends` followed.
    changed: list[str]
    # The worlds whose agents followed.
    worlds: list[str]


def rename_brain(store: Store, log: RenameLog, name: str, to: str, etag: str) -> MoveReply:
    name, to = normalised(name), normalised(to)
    with store.transaction() as transaction:
        folder = store.folder()
        file = existing_file(folder, name)
        if etag_of(folder.read(file)) != etag:
            raise StaleError([name])
        new_file(folder, to, replacing=name)
        others = {other: files for other, files in folder.files.items() if other != name}
        children = dict(_rewritten(folder, others, {name: to}, _with_parents))
        worlds = dict(_rewritten(folder, folder.worlds, {name: to}, _with_brains))
        with log.renaming(name, to):
            transaction.write(children | worlds, {file: file.with_name(to + file.suffix)})
    return MoveReply(
        changed=[encodable(brain_name(each)) for each in children],
        worlds=[encodable(world_name(each)) for each in worlds],
    )


def with_renames(source: str, names: Mapping[str, str], limits: Limits) -> str:
    """A draft with the change that a rename makes to files. One whose `extends` cannot be read stays as it is."""
    with suppress(PatchError):
        source = _with_parents(source, names, limits)
        if "agents" in source:
            source = _with_brains(source, names, limits)
    return source


def _rewritten(
    folder: ContentFolder,
    files: Mapping[str, list[Path]],
    names: Mapping[str, str],
    rewrite: Callable[[str, Mapping[str, str], Limits], str],
) -> Iterator[tuple[Path, bytes]]:
    for file in (file for each in files.values() for file in each):
        try:
            data = folder.read(file)
        except ContentError:
            continue
        source = source_of(data)
        if not any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", normalised(source)) for name in names):
            continue
        try:
            rewritten = rewrite(source, names, folder.limits)
        except PatchError as error:
            raise ConflictError(f"Fix {folder.label(file)} first, since it may name this brain. {error}") from None
        if rewritten != source and find_undecoded(decode(data)) is not None:
            raise ConflictError(f"{folder.label(file)} names this brain, and is not UTF-8. Choose its encoding first.")
        if rewritten != source:
            yield file, bytes_of(rewritten, data)


def _with_parents(source: str, names: Mapping[str, str], limits: Limits) -> str:
    """The lines of `extends` are read alone if they can be, so that a mistake elsewhere does not stand in the way."""
    if found := EXTENDS_LINES.search(source):
        with suppress(PatchError):
            return source[: found.start()] + _extending(found[0], names, limits) + source[found.end() :]
    return _extending(source, names, limits) if "extends" in source else source


def _extending(source: str, names: Mapping[str, str], limits: Limits) -> str:
    editor = TextEditor(source, limits)
    parents = _part(editor.meaning, "extends")
    if isinstance(parents, list):
        for index, parent in enumerate(parents):
            _rename_at(editor, ("extends", index), parent, names)
    else:
        _rename_at(editor, ("extends",), parents, names)
    return editor.source


def _with_brains(source: str, names: Mapping[str, str], limits: Limits) -> str:
    editor = TextEditor(source, limits)
    agents = _part(editor.meaning, "agents")
    for kind, agent in agents.items() if isinstance(agents, dict) else ():
        _rename_at(editor, ("agents", kind, "brain"), _part(agent, "brain"), names)
    return editor.source


def _rename_at(editor: TextEditor, path: tuple[str | int, ...], value: Any, names: Mapping[str, str]) -> None:
    if value is not None and (new := names.get(normalised(str(value)))):
        editor.assign(path, new)


def _part(mapping: Any, key: str) -> Any:
    return mapping.get(key) if isinstance(mapping, dict) else None
