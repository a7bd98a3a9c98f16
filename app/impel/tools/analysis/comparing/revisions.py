"""How a content folder's brains behave, against a git revision."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import repeat
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from impel.content.folder import ContentFolder, by_name, is_brain_file
from impel.content.git.command import Git
from impel.content.loader import load_named
from impel.content.refusals import NotFoundError
from impel.content.tables.files import sheets_in
from impel.errors import ContentError, Problem
from impel.limits import Limits
from impel.tools.analysis.comparing.diff import Diff, diff, no_diff
from impel.tools.analysis.comparing.folding import folded
from impel.wording import quoted

Requests = Mapping[str | None, Sequence[Mapping[str, Any]]]


class _CommittedFolder(ContentFolder):
    def __init__(self, now: ContentFolder, revision: str) -> None:
        super().__init__(now.root, now.limits)
        self._contents, self._sheets = _files_at(Git(now.root), revision, now.limits)
        self._now, self._revision = now, revision
        self.files = by_name(sorted(self._contents))

    def label(self, file: Path) -> str:
        return f"{self._revision}:{self._now.label(file)}"

    def read(self, file: Path, *, is_confined: bool = True) -> bytes:
        return self._contents[file]

    def read_sheet(self, sheet: Path, brain: Path) -> bytes:
        if sheet not in self._sheets:
            raise ContentError([Problem(self.label(sheet), 1, 1, "It was not committed.")])
        return self._sheets[sheet]


def _files_at(git: Git, revision: str, limits: Limits) -> tuple[dict[Path, bytes], dict[Path, bytes]]:
    """The content folder's brains, and the CSVs that they name, as a commit has them, by their places on disk."""
    if (commit := git.commit_of(revision)) is None and revision != "HEAD":
        raise NotFoundError(f"git knows no revision {quoted(revision)}.")
    blobs = {path: blob for path, (mode, blob) in git.files_at(commit).items() if mode.startswith("100")}

    def read(is_wanted: Callable[[str], bool]) -> dict[Path, bytes]:
        wanted = {path: blob for path, blob in blobs.items() if is_wanted(path)}
        return {git.root / path: data for path, data in git.read(wanted, git.prefix).items()} if wanted else {}

    brains = read(lambda path: is_brain_file(PurePosixPath(path)))
    sheets = {sheet for file, data in brains.items() for sheet in sheets_in(git.root, file, data, limits)}
    return brains, read(lambda path: git.root / path in sheets)


class _Comparing(NamedTuple):
    old: ContentFolder
    new: ContentFolder
    seed: int
    requests: Requests | None


_Map = Callable[[Callable[[_Comparing, str], Diff | None], _Comparing, Sequence[str]], Iterable[Diff | None]]


def diffs_since(
    folder: ContentFolder,
    revision: str,
    is_wanted: Callable[[str, list[Path]], bool],
    seed: int,
    requests: Requests | None = None,
    map_over: _Map = lambda function, shared, names: map(function, repeat(shared), names),
) -> list[Diff]:
    """Of each brain whose meaning changed, even if only through what it extends. Raises ContentError.

    `requests` are by the brain that they were recorded from, or under None for any.
    """
    old = _CommittedFolder(folder, revision)
    files = old.files | folder.files
    edited = {name for name in files if (text := _text(folder, name)) is None or text != _text(old, name)}
    # An abstract brain is compared through its descendants.
    abstract = [name for name in folder.files if is_wanted(name, files[name]) and folder.is_abstract(name)]
    heirs = set(folder.with_descendants(abstract)) if abstract else set()
    names = sorted(name for name in folder.with_descendants(edited) if name in heirs or is_wanted(name, files[name]))
    found = map_over(_diff_of, _Comparing(old, folder, seed, requests), names)
    return folded(filter(None, found), descendants=files.keys() - edited)


def _text(folder: ContentFolder, name: str) -> list[bytes] | None:
    """With that of its CSVs, whatever line ends git has given them."""
    if name not in folder.files:
        return None
    try:
        data = folder.read(file := folder.only_file(name))
        sheets = (folder.read_sheet(each, file) for each in sheets_in(folder.root, file, data, folder.limits))
        return [each.replace(b"\r\n", b"\n") for each in (data, *sheets)]
    except ContentError:
        return None


def _diff_of(comparing: _Comparing, name: str) -> Diff | None:
    old, new, seed, requests = comparing
    if new.is_abstract(name):
        return _of_abstract(old, new, name)
    after = load_named(new, name) if name in new.files else None
    if after is None or name not in old.files:
        return no_diff(name, "It is gone." if after is None else "It is new.")
    if old.is_abstract(name):
        return no_diff(name, "It was abstract, and is served now.")
    try:
        before = load_named(old, name)
    except ContentError as error:
        return no_diff(name, f"It did not load before: {error.problems[0].message}")
    if before.revision == after.revision:
        return None
    own = None if requests is None else [*requests.get(name, ()), *requests.get(None, ())]
    return (
        no_diff(name, "It changed, but none of the requests is for this brain.")
        if own == []
        else diff(before, after, seed, own)
    )


def _of_abstract(old: ContentFolder, new: ContentFolder, name: str) -> Diff | None:
    """Only what the diffs of its descendants do not show."""
    if name in old.files and not old.is_abstract(name):
        return no_diff(name, "It is abstract now, so it is no longer served.")
    if any(new.concrete_descendants(name)):
        return None
    return no_diff(name, "It is abstract and nothing extends it, so no behaviour can be compared.")
