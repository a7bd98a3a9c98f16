"""The commits that changed a brain or its CSVs, under whatever names it has had."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from typing_extensions import TypedDict

from impel.content.folder import ContentFolder, brain_name, is_content_file
from impel.content.git.changes import WorkingTree
from impel.content.git.command import Git
from impel.content.git.renames import renames
from impel.content.refusals import NotFoundError
from impel.content.tables.files import sheets_in
from impel.wording import encodable, normalised, quoted

_MOST_COMMITS = 200
_LOG = (
    "-c",
    "log.follow=false",
    "log",
    "--no-show-signature",
    "--encoding=UTF-8",
    "-z",
    "--format=%x01%H%x00%an%x00%aI%x00%s",
)


class Commit(TypedDict):
    hash: str
    author: str
    # ISO 8601.
    date: str
    subject: str


class Version(Commit):
    # What the brain was called then, and where it was.
    name: str
    file: str


class _Entry(NamedTuple):
    commit: Commit
    # As `git log --name-status` has it; empty for a merge.
    status: str


def history(folder: ContentFolder, name: str) -> list[Version]:
    tree = WorkingTree(folder)
    return [
        Version(**commit, name=encodable(brain_name(Path(path))), file=encodable(path.removeprefix(tree.git.prefix)))
        for commit, path in _versions(tree, name)
    ]


def version(folder: ContentFolder, name: str, hash_: str) -> tuple[bytes, dict[Path, bytes]]:
    """With the CSVs that it named then, each by the place where its `from` leads today."""
    tree = WorkingTree(folder)
    for commit, path in _versions(tree, name):
        if commit["hash"] == hash_ and (data := _at_commit(tree.git, hash_, path)) is not None:
            file, sheets = folder.only_file(normalised(name)), {}
            for sheet in sheets_in(folder.root, file, data, folder.limits):
                then = posixpath.join(posixpath.dirname(path), Path(os.path.relpath(sheet, file.parent)).as_posix())
                if (held := _at_commit(tree.git, hash_, posixpath.normpath(then))) is not None:
                    sheets[sheet] = held
            return data, sheets
    raise NotFoundError(f"No commit {quoted(hash_)} left a version of {quoted(name)}.")


def _at_commit(git: Git, commit: str, path: str) -> bytes | None:
    blob = git.attempt("rev-parse", "--verify", f"{commit}:{path}")
    return git.read({path: blob.decode().strip()})[path] if blob else None


def described(git: Git, revision: str) -> Commit:
    return _log(git, "-1", revision, "--")[0].commit


def _versions(tree: WorkingTree, name: str) -> Iterator[tuple[Commit, str]]:
    """Each commit with the file's path then, from the top of the repository."""
    if normalised(name) not in tree.folder.files:
        raise NotFoundError(f"There is no brain {quoted(name)}.")
    path = tree.folder.only_file(normalised(name)).relative_to(tree.folder.root).as_posix()
    sheets = sheets_in(root := tree.folder.root, root / path, tree.after(path), tree.folder.limits)
    path = next((each.old for each in tree.changes if each.old and normalised(each.path) == normalised(path)), path)
    own = islice(_followed(tree.git, tree.head, tree.git.prefix + path), _MOST_COMMITS)
    paths = [tree.git.prefix + sheet.relative_to(root).as_posix() for sheet in sheets]
    return _with_sheets(tree.git, tree.head, list(own), paths) if paths and tree.head else own


def _with_sheets(git: Git, head: str, own: list[tuple[Commit, str]], sheets: list[str]) -> Iterator[tuple[Commit, str]]:
    """Adds the commits that changed only its CSVs, since the brain was first committed."""

    def changing(paths: Iterable[str]) -> list[Commit]:
        return [
            each.commit for each in _log(git, f"-{_MOST_COMMITS}", head, "--", *map(":(top,literal){}".format, paths))
        ]

    positions = {commit["hash"]: at for at, (commit, _) in enumerate(own)}
    of_sheets, following = {commit["hash"] for commit in changing(sheets)}, 0
    for commit in changing({*sheets, *(path for _, path in own)}):
        if (at := positions.get(commit["hash"])) is not None:
            following = at + 1
            yield own[at]
        elif commit["hash"] in of_sheets and following < len(own):
            yield commit, own[following][1]


def _followed(git: Git, start: str | None, path: str) -> Iterator[tuple[Commit, str]]:
    while start:
        entries = _log(
            git, f"-{_MOST_COMMITS}", "--root", "--no-renames", "--name-status", start, "--", f":(top,literal){path}"
        )
        start = None
        for commit, status in entries:
            if status != "D":
                yield commit, path
            if status == "A" and (source := _source_of(git, commit["hash"], path)):
                start, path = f"{commit['hash']}^", source
                break


def _source_of(git: Git, commit: str, path: str) -> str | None:
    """The file that this commit renamed to `path`."""
    changes = [each for each in git.changes_in(commit) if is_content_file(PurePosixPath(PurePosixPath(each.path).name))]
    gone = {each.path: each.old_blob for each in changes if each.status == "D"}
    come = {each.path: each.blob for each in changes if each.status == "A"}
    texts = git.read(gone | come) if gone else {}
    return renames(gone, come, texts.__getitem__, texts.__getitem__).get(path)


def _log(git: Git, *arguments: str) -> list[_Entry]:
    # A subject or an author can hold the mark too, but not between a NUL and a hash with its author.
    starts = r"(?<![^\0])\x01(?=[0-9a-f]{40,}\0[^\0]*\0\d{4}-)"
    log = git.run(*_LOG, *arguments).decode("utf-8", "replace")
    return [
        _Entry(
            Commit(hash=fields[0], author=fields[1], date=fields[2], subject=fields[3]), "".join(fields[4:5]).strip()
        )
        for fields in (record.split("\0") for record in re.split(starts, log)[1:])
        if len(fields) >= 4
    ]
