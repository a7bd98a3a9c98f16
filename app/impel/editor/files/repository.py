"""The repository's state, its changes and commits, as the editor's bodies."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from threading import Event

from impel.content.folder import ContentFolder
from impel.content.git import committing
from impel.content.git.changes import Change, GitStatus, Subject, WorkingTree
from impel.content.git.history import Commit
from impel.content.refusals import ConflictError
from impel.content.tables.files import sheets_in
from impel.content.texts import source_of
from impel.editor.files.review import Review
from impel.editor.schemas.git import ChangesReply, CommitRequest, FileChange, Repository
from impel.errors import ContentError, one_line
from impel.wording import encodable, listed, normalised


def repository(folder: ContentFolder) -> Repository:
    try:
        tree = WorkingTree(folder)
        statuses: list[tuple[Subject, GitStatus]] = [(Subject.at(path), "ignored") for path in tree.ignored]
        statuses += [(change.subjects[-1], change.status) for change in tree.changes]
        statuses = [*_through_sheets(folder, {name for (kind, name), _ in statuses if kind == "sheet"}), *statuses]
    except ConflictError as error:
        return Repository(unavailable=str(error), branch=None, author=None, statuses={}, changes=0)
    author = tree.git.attempt("var", "GIT_AUTHOR_IDENT")
    return Repository(
        unavailable=None,
        branch=tree.branch,
        author=author.decode("utf-8", "replace").rpartition(">")[0] + ">" if author else None,
        statuses={encodable(name): status for (kind, name), status in statuses if kind == "brain"},
        changes=len(tree.changes),
    )


def _through_sheets(folder: ContentFolder, changed: set[str]) -> Iterator[tuple[Subject, GitStatus]]:
    """A brain has changed if its CSV has."""
    for name, (file, *_) in folder.files.items() if changed else ():
        with suppress(ContentError):
            sheets = sheets_in(folder.root, file, folder.read(file), folder.limits)
            if any(normalised(sheet.relative_to(folder.root).as_posix()) in changed for sheet in sheets):
                yield Subject("brain", name), "modified"


def changes(folder: ContentFolder) -> ChangesReply:
    tree = WorkingTree(folder)
    return ChangesReply(changes=[_described(tree, change) for change in tree.changes])


def _described(tree: WorkingTree, change: Change) -> FileChange:
    kind, name = change.subjects[-1]
    return FileChange(
        file=encodable(change.path),
        kind=kind,
        name=encodable(name),
        status=change.status,
        old_file=encodable(change.old) if change.old and change.old != change.path else None,
        before=source_of(tree.before(change.old)) if change.old else "",
        after=source_of(tree.after(change.new)) if change.new else "",
        etag=tree.etag(change),
    )


def commit(folder: ContentFolder, request: CommitRequest, cancelled: Event) -> Commit:
    return committing.commit(folder, request.changes, request.message, _refuse_breakage, cancelled)


def _refuse_breakage(tree: WorkingTree, changes: Sequence[Change]) -> None:
    review, chosen = Review(tree), frozenset(changes)
    for (kind, name), problem in review.broken(chosen).items():
        missing = sorted(change.path for change in review.missing(chosen))
        hint = f" Commit {listed(missing)} with it." if missing else ""
        raise ConflictError(encodable(f"This commit would break the {kind} {name}. {one_line(problem)}{hint}"))
