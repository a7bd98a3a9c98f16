"""Makes, renames and deletes folders, and moves brains, worlds and folders between them. No name changes."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote, unquote

from typing_extensions import TypedDict

from impel.content.folder import ServedFolder, brain_name, is_world_file
from impel.content.refusals import ConflictError, NotFoundError
from impel.content.saving.carried_sheets import carried_sheets, from_changes
from impel.content.saving.disk import locked, refuse_read_only
from impel.content.saving.new_files import is_safe_name
from impel.content.saving.store import Store, Transaction
from impel.content.subfolders import existing_folder, is_searched, path_from, subfolders
from impel.content.texts import bytes_of, source_of
from impel.decoding import decode, find_undecoded
from impel.errors import ContentError, refusal
from impel.wording import counted, encodable, listed, normalised, quoted

# One with a relative path: no scheme, drive or slash comes first.
_SCHEMA_COMMENT = re.compile(
    r"(?:^|(?<=[\r\ufeff]))(?P<lead>[ \t]*#[ \t]*(?:yaml-language-server[ \t]*:[ \t]*\$schema=|\$schema:[ \t]*))"
    r"(?P<path>(?![/\\]|[A-Za-z][\w+.-]*:|none\s)[^\s#]+)",
    re.MULTILINE,
)
# A file manager leaves these in any folder that it has shown.
_VIEW_SETTINGS = (".DS_Store", "Thumbs.db", "desktop.ini")


class CommentChange(TypedDict):
    """A brain's `$schema` comment, or a table's `from`, whose relative path followed a move."""

    brain: str
    before: str
    after: str


class Moved(TypedDict):
    # Each old path, with its new one.
    paths: dict[str, str]
    comments: list[CommentChange]


def make_folder(store: Store, path: str, name: str) -> str:
    with locked(store.root):
        new = existing_folder(store.root, path) / _folder_name(name)
        _refuse_taken(new)
        refuse_read_only(new)
        with _explained(f"{new.name} could not be made"):
            new.mkdir()
    return store.folder().label(new)


def delete_folder(store: Store, path: str) -> None:
    with locked(store.root), _explained(f"{path} could not be deleted"):
        doomed = _subfolder(store.root, path)
        if held := sorted(encodable(each.name) for each in doomed.iterdir() if each.name not in _VIEW_SETTINGS):
            names = [*held[:3], counted(len(held) - 3, "other")] if len(held) > 4 else held
            raise ConflictError(f"Only an empty folder is deleted, and {path} holds {listed(names)}.")
        refuse_read_only(doomed)
        for name in _VIEW_SETTINGS:
            (doomed / name).unlink(missing_ok=True)
        doomed.rmdir()


def rename_folder(store: Store, path: str, name: str) -> Moved:
    with store.transaction() as transaction:
        old = _subfolder(store.root, path)
        return _carry_out(store, transaction, {old: old.with_name(_folder_name(name))})


def move_into(store: Store, paths: Sequence[str], destination: str) -> Moved:
    with store.transaction() as transaction:
        folder, into = store.folder(), existing_folder(store.root, destination)
        known = subfolders(store.root) | {folder.label(file): file for file in _files(folder)}
        if missing := [path for path in paths if path not in known]:
            raise NotFoundError(f"There is no {quoted(missing[0])}. It may just have been moved.")
        chosen = {known[path] for path in paths}
        # What lies in a chosen folder goes with it.
        return _carry_out(
            store, transaction, {old: into / old.name for old in sorted(chosen) if chosen.isdisjoint(old.parents)}
        )


def _carry_out(store: Store, transaction: Transaction, wanted: dict[Path, Path]) -> Moved:
    """Every move is checked before the first is made, and each is made whole, with its comments, or not at all."""
    # As text, since Windows takes paths that differ in case for equal.
    folder, moves = store.folder(), {old: new for old, new in wanted.items() if str(old) != str(new)}
    if len({_folded(new.name) for new in moves.values()}) < len(moves):
        raise ConflictError("Two of these have the same name, so they cannot lie in one folder.")
    files = _files(folder)
    links = {file: file.resolve() for file in files if file.is_symlink()}
    carried = {old: [file for file in files if file.is_relative_to(old)] if old.is_dir() else [old] for old in moves}
    for old, new in moves.items():
        _refuse_unsafe(old, new, links)
        sheets = carried_sheets(folder, old, new)
        rewritten = _rewritten(folder, files if old.is_dir() else [old], {old: new} | sheets)
        for file in [old, new, *carried[old], *sheets, *rewritten]:
            refuse_read_only(file)
    comments = []
    for old, new in moves.items():
        # A comment outside a folder can point into it.
        together = {old: new} | carried_sheets(now := store.folder(), old, new)
        rewritten = _rewritten(folder, _files(now) if old.is_dir() else [old], together)
        try:
            transaction.write({file: data for file, (data, _) in rewritten.items()}, together)
        except ConflictError as error:
            done = [*moves].index(old)
            raise ConflictError(f"{done} of {len(moves)} were moved. Of the rest, {error}") if done else error from None
        comments += [each for file, (_, changes) in rewritten.items() if not is_world_file(file) for each in changes]
    return Moved(paths={folder.label(old): folder.label(new) for old, new in moves.items()}, comments=comments)


def _refuse_unsafe(old: Path, new: Path, links: dict[Path, Path]) -> None:
    if old in new.parents:
        raise ConflictError(f"{old.name} cannot be moved into itself.")
    _refuse_taken(new, old)
    if old.is_dir() and any(old.rglob(".git")):
        raise ConflictError(f'{old.name} holds a git repository of its own. Move it with "git mv".')
    for link, target in links.items():
        if link.is_relative_to(old) or target.is_relative_to(old.resolve()):
            raise ConflictError(f"{link.name} is a link, which moving {old.name} could break, so nothing was moved.")


def _rewritten(
    folder: ServedFolder, files: list[Path], moves: dict[Path, Path]
) -> dict[Path, tuple[bytes, list[CommentChange]]]:
    """The files with a relative path that the moves would make untrue, as they should then be."""
    found = {}
    for file in files:
        with suppress(ContentError):
            data = folder.read(file)
            changes = [*_comment_changes(file, data, *next(iter(moves.items()))), *from_changes(folder, file, moves)]
            for before, after in changes:
                data = _replaced(data, before, after)
            if changes:
                brain = encodable(brain_name(file))
                found[file] = data, [CommentChange(brain=brain, before=old, after=new) for old, new in changes]
    return found


def _comment_changes(file: Path, data: bytes, old: Path, new: Path) -> Iterator[tuple[str, str]]:
    old, new = _absolute(old), _absolute(new)

    def moved(path: Path) -> Path:
        return new / path.relative_to(old) if path.is_relative_to(old) else path

    if comment := _SCHEMA_COMMENT.search(source_of(data)):
        here = _absolute(file).parent
        schema = _absolute(here / unquote(comment["path"]).replace("\\", "/"))
        if (path := path_from(moved(_absolute(file)).parent, moved(schema))) != path_from(here, schema):
            yield comment[0], comment["lead"] + re.sub(r"[\s#%]", lambda unsafe: quote(unsafe[0]), path)


def _absolute(path: Path) -> Path:
    """Without following links, as a text editor reads the comment."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def _replaced(data: bytes, before: str, after: str) -> bytes:
    """A file that is not Unicode would lose bytes as text, and its encoding has ASCII where UTF-8 has."""
    if find_undecoded(decode(data)) is None:
        return bytes_of(source_of(data).replace(before, after, 1), data)
    return data.replace(before.encode(), after.encode(), 1)


def _files(folder: ServedFolder) -> list[Path]:
    return [file for named in (folder.files, folder.worlds) for files in named.values() for file in files]


def _subfolder(root: Path, path: str) -> Path:
    if not path:
        raise refusal("path", "This is the content folder itself. Name a folder inside it.")
    return existing_folder(root, path)


def _folder_name(typed: str) -> str:
    if not is_safe_name(name := normalised(typed)):
        message = f"{quoted(name)} cannot be a folder's name. Use up to 80 letters, digits, _ and inner - or spaces."
        raise refusal("name", message)
    if not is_searched(Path(name)):
        raise refusal("name", f"Impel looks for no brains in a folder called {name}. Choose another name.")
    return name


def _folded(name: str) -> str:
    """Windows and macOS would take two names that differ in case for one."""
    return normalised(name).casefold()


def _refuse_taken(new: Path, replacing: Path | None = None) -> None:
    with _explained(f"{new.parent.name} could not be read"):
        for name in os.listdir(new.parent):  # noqa: PTH208
            if _folded(name) == _folded(new.name) and new.with_name(name) != replacing:
                raise ConflictError(f"{quoted(encodable(name))} is in that folder already, so nothing was changed.")


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ConflictError(f"{what}: {error.strerror}.") from None
