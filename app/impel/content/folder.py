"""A content folder: which files in it are brains and worlds, and what they are called."""

import errno
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from operator import attrgetter
from pathlib import Path, PurePath
from typing import NamedTuple

from impel.content.parents import children_by_parent, descendants, is_abstract_in, parents_in
from impel.errors import ContentError, Problem
from impel.limits import Limits
from impel.syntax.yaml.nodes import Node
from impel.syntax.yaml.reader import read_yaml
from impel.syntax.yaml.source import read_source
from impel.wording import encodable, listed, nearest, normalised, quoted

_SUFFIXES = (".yaml", ".yml")
_SHEET_SUFFIXES = (".csv", ".tsv")
# Hidden files, editors' locks and autosaves, and the copies that `git mergetool` leaves.
_LITTER = re.compile(r"^[.~#]|[._](BACKUP|BASE|LOCAL|REMOTE)[._]\d+\.\w+$")
_WORLD = ".world"
_FOREIGN_FOLDERS = ("lost+found", "node_modules", "__MACOSX")


def brain_name(file: Path) -> str:
    return normalised(file.stem)


def is_world_file(file: PurePath) -> bool:
    return file.stem.lower().endswith(_WORLD)


def world_name(file: Path) -> str:
    return normalised(file.stem[: -len(_WORLD)] if is_world_file(file) else file.stem)


def enclosing_content(path: Path) -> Path | None:
    """The nearest folder named `content` at or above `path`, written the way that `path` is."""
    for folder in (Path(os.path.abspath(path)), *Path(os.path.abspath(path)).parents):  # noqa: PTH100
        if folder.name == "content":
            return folder if path.is_absolute() else Path(os.path.relpath(folder))
    return None


class ContentFile(NamedTuple):
    path: str
    file: Path
    name: str
    is_world: bool


# A server lists its folder for every request, and this is nine tenths of a listing's time.
@lru_cache(maxsize=2**16)
def _content_file(path: str) -> ContentFile | None:
    if not _is_content((file := Path(path)).name):
        return None
    return ContentFile(path, file, world_name(file), is_world_file(file))


def content_files(root: Path, on_error: Callable[[OSError], None] | None = None) -> Iterator[ContentFile]:
    """The brains and worlds. A folder that cannot be listed is passed over, and `on_error` is told."""
    return filter(None, map(_content_file, _paths_below(str(root), on_error or (lambda _: None))))


def brain_files(root: Path) -> Iterator[Path]:
    return (each.file for each in content_files(root) if not each.is_world)


def world_files(root: Path) -> Iterator[Path]:
    return (each.file for each in content_files(root) if each.is_world)


def searched_files(root: Path, is_wanted: Callable[[str], object]) -> Iterator[Path]:
    """Those with a wanted name."""
    return (file for file in map(Path, _paths_below(str(root), lambda _: None)) if is_wanted(file.name))


def _paths_below(folder: str, on_error: Callable[[OSError], None]) -> list[str]:
    """A folder's own files come first. The listing tells each entry's kind, so only a link costs a call of its own."""
    try:
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=attrgetter("name"))
    except OSError as error:
        on_error(error)
        return []
    own, below = [], []
    for entry in entries:
        try:
            if entry.is_file():
                own.append(entry.path)
            elif entry.is_dir(follow_symlinks=False) and _is_searched(entry.name):
                below += _paths_below(entry.path, on_error)
        except OSError as error:
            if error.errno != errno.ELOOP and _is_content(entry.name):
                on_error(error)
    return own + below


def is_brain_file(relative: PurePath) -> bool:
    """Whether a file at this place in a content folder is, or was, a brain."""
    return _is_content(relative.name) and not is_world_file(relative) and all(map(_is_searched, relative.parts[:-1]))


def is_content_file(relative: PurePath) -> bool:
    """A brain or a world."""
    return _is_content(relative.name) and all(map(_is_searched, relative.parts[:-1]))


def is_sheet_file(relative: PurePath) -> bool:
    """Whether a file at this place in a content folder can be a table's CSV."""
    is_sheet = relative.name.lower().endswith(_SHEET_SUFFIXES) and not _LITTER.search(relative.name)
    return is_sheet and all(map(_is_searched, relative.parts[:-1]))


def _is_searched(folder: str) -> bool:
    return not folder.startswith(".") and folder not in _FOREIGN_FOLDERS


def _is_content(file: str) -> bool:
    return file.lower().endswith(_SUFFIXES) and not _LITTER.search(file)


def by_name(files: Iterable[Path], name_of: Callable[[Path], str] = brain_name) -> dict[str, list[Path]]:
    named: dict[str, list[Path]] = {}
    for file in files:
        named.setdefault(name_of(file), []).append(file)
    return dict(sorted(named.items()))


class ContentFolder:
    def __init__(self, root: Path, limits: Limits) -> None:
        self.root = root
        self.limits = limits
        self._ancestors: dict[Path, tuple[bytes, Node, list[Problem]]] = {}

    @cached_property
    def files(self) -> dict[str, list[Path]]:
        """Each brain's name, with its file; more than one is a mistake."""
        return self._listed(are_worlds=False)

    @cached_property
    def worlds(self) -> dict[str, list[Path]]:
        return self._listed(are_worlds=True)

    def _listed(self, are_worlds: bool) -> dict[str, list[Path]]:
        named: dict[str, list[Path]] = {}
        for _, file, name, is_world in content_files(self.root):
            if is_world == are_worlds:
                named.setdefault(name, []).append(file)
        return dict(sorted(named.items()))

    def parents_named_in(self, file: Path) -> list[str]:
        """One that cannot be read extends nothing."""
        try:
            return parents_in(self.read(file), self.limits)
        except ContentError:
            return []

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """For each name in an `extends`, the brains that have it there."""
        return children_by_parent((name, self.parents_named_in(files[0])) for name, files in self.files.items())

    def with_descendants(self, names: Iterable[str]) -> list[str]:
        """The brains given, then all that extend them, however distantly."""
        return [*(given := list(dict.fromkeys(names))), *descendants(self.children, given)]

    def is_abstract_file(self, file: Path, *, is_confined: bool = True) -> bool:
        """One that cannot be read is not."""
        try:
            return is_abstract_in(self.read(file, is_confined=is_confined), self.limits)
        except ContentError:
            return False

    def is_abstract(self, name: str) -> bool:
        return name in self.files and self.is_abstract_file(self.files[name][0])

    def concrete_descendants(self, name: str) -> Iterator[str]:
        """Those that are not abstract, the nearest first."""
        return (each for each in descendants(self.children, [name]) if not self.is_abstract(each))

    def label(self, file: Path) -> str:
        """How messages name the file."""
        return str(file)

    def only_file(self, name: str) -> Path:
        return self._only(name, self.files[name])

    def only_world(self, name: str) -> Path:
        return self._only(name, self.worlds[name])

    def _only(self, name: str, files: list[Path]) -> Path:
        if len(files) > 1:
            message = f'{listed(map(self.label, files))} share the name "{name}". Rename or remove one.'
            raise ContentError(Problem(self.label(file), 1, 1, message) for file in files)
        return files[0]

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        """The file's bytes. One that the user named is not confined to the folder."""
        try:
            if is_confined and not file.resolve().is_relative_to(self.root.resolve()):
                cause = "This is a link that leads out of the content folder, so it is not read."
            else:
                with file.open("rb") as stream:
                    # Asking for the limit itself would set aside that much memory for every small file.
                    size = os.fstat(stream.fileno()).st_size or self.limits.file_bytes
                    data = stream.read(min(size, self.limits.file_bytes) + 1)
                if len(data) <= self.limits.file_bytes:
                    return data
                raise ContentError([self.too_large(file)])
        except OSError as error:
            cause = f"The file cannot be read: {error.strerror}."
        raise ContentError([Problem(self.label(file), 1, 1, cause)])

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        """The bytes of a CSV that this brain's file names."""
        try:
            return self.read(sheet)
        except ContentError:
            if os.path.lexists(sheet):
                raise
        others = searched_files(self.root, lambda name: is_sheet_file(PurePath(name)))
        paths = {file.name: Path(os.path.relpath(file, brain.parent)).as_posix() for file in others}
        hint = f" Did you mean {quoted(paths[near])}?" if (near := nearest(sheet.name, paths)) else ""
        raise ContentError([Problem(self.label(sheet), 1, 1, f"There is no such file.{hint}")])

    def too_large(self, file: Path) -> Problem:
        return Problem(self.label(file), 1, 1, f"The file is over {self.limits.exceeded('file_bytes', 'bytes')}")

    def parse(self, file: Path, data: bytes, problems: list[Problem]) -> Node:
        """Its root is the caller's to change."""
        return read_yaml(read_source(self.label(file), data), self.limits, problems)

    def parse_ancestor(self, file: Path, data: bytes, problems: list[Problem]) -> Node:
        """Its children share one tree, which none may change."""
        known = self._ancestors.get(file)
        if known is None or known[0] != data:
            found: list[Problem] = []
            known = self._ancestors[file] = data, self.parse(file, data, found), found
        problems += known[2]
        return known[1]


class ServedFolder(ContentFolder):
    """Its messages do not tell where on the machine it is."""

    def label(self, file: Path) -> str:
        return encodable(file.relative_to(self.root).as_posix())
