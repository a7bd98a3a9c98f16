"""Commits, and the brains' history."""

from pydantic import Field
from typing_extensions import TypedDict

from impel.content.git.changes import FileKind, GitStatus
from impel.content.git.history import Version
from impel.editor.schemas.analysis import Replaying
from impel.editor.schemas.common import Body
from impel.editor.schemas.files import SourceText
from impel.tools.analysis.comparing.diff import Diff


class Repository(TypedDict):
    # Why git cannot be used here; None where it can.
    unavailable: str | None
    branch: str | None
    # "Name <email>", as a commit would record it; None where git knows none.
    author: str | None
    # The brains that are not clean, deleted ones included.
    statuses: dict[str, GitStatus]
    # How many brains and worlds could be committed.
    changes: int


class FileChange(TypedDict):
    # Relative to the content folder.
    file: str
    kind: FileKind
    name: str
    status: GitStatus
    # Where HEAD has it, if it was renamed or moved.
    old_file: str | None
    # The text at HEAD and on disk; empty where there is none.
    before: str
    after: str
    # Stands for all of this, and for the branch.
    etag: str


class ChangesReply(TypedDict):
    changes: list[FileChange]


class ChosenChanges(Body):
    changes: dict[str, str] = Field(min_length=1, description="Each chosen change's file, with its etag as shown.")


class Breakage(TypedDict):
    kind: FileKind
    name: str
    problem: str


class ReviewReply(TypedDict):
    # What the commit would leave unable to load, or with half of a rename. It is refused unless this is empty.
    broken: list[Breakage]
    # The files of other changes that would fix those.
    missing: list[str]
    # The brains whose meaning would change only through what they extend, or through a CSV.
    inheriting: list[str]


class CommitDiffRequest(ChosenChanges, Replaying):
    name: str = Field(description="The brain, as the commit would name it.")


class CommitDiff(Diff):
    # The same for brains that changed alike.
    likeness: str


class CommitRequest(ChosenChanges):
    message: str = Field(min_length=1)


class PastVersion(SourceText):
    # The text that each of its CSVs had then, by its draft's name.
    sheets: dict[str, str]


class History(TypedDict):
    commits: list[Version]
