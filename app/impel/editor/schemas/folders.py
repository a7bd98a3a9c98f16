"""The content folder as a whole: its folders, the families of its brains, and searches of it."""

from typing import Literal, TypeAlias

from pydantic import Field, FiniteFloat
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body, Steps

# "text" is a match in a file that does not parse, and so has no paths.
Role: TypeAlias = Literal["definition", "override", "removal", "use", "text"]


class FolderPath(Body):
    path: str = Field(description="A folder, from the content folder, with slashes.")


class FolderName(FolderPath):
    name: str = Field(description="Its new name, or that of a folder to make in it.")


class MadeFolder(TypedDict):
    path: str


class MovesRequest(Body):
    paths: list[str] = Field(min_length=1, description="Folders, and the files of brains and worlds.")
    into: str = Field(description="A folder; empty for the content folder itself.")


class WithDrafts(Body):
    drafts: dict[str, str] = Field({}, description="Unsaved texts that stand in for brains' files.")


class FamilyRequest(WithDrafts):
    name: str = Field(description="The brain whose family it is.")
    path: Steps | None = Field(None, description="One of that brain's numbers, to compare.")


class FamilyNumber(TypedDict):
    path: Steps
    # Text for an expression, and None for what is left out and has no default.
    value: float | str | None
    is_written: bool


class FamilyCell(TypedDict):
    value: float | str | None
    # The brain that wrote it; None for a default.
    origin: str | None
    takes_expression: bool
    # Whether it could be inherited again, and what it then would be.
    is_override: bool
    inherited: float | str | None


class FamilyMember(TypedDict):
    name: str
    parents: list[str]
    relation: Literal["ancestor", "self", "sibling", "descendant"]
    # With a number to compare, there is either its cell or the reason why not.
    cell: FamilyCell | None
    absence: str | None


class Family(TypedDict):
    members: list[FamilyMember]
    numbers: list[FamilyNumber]
    # The brains whose files do not parse, so that it is not known what they extend.
    unread: list[str]


class CellRequest(WithDrafts):
    name: str = Field(description="The brain whose family it is.")
    path: Steps = Field(description="One of that brain's numbers.")
    member: str = Field(description="The brain in which to change it.")
    value: FiniteFloat | str | None = Field(description="A number or an expression; null inherits it again.")


class CellReply(TypedDict):
    # The new text of the member's CSV, if the number is in that, by its draft's name.
    sheets: dict[str, str]
    # The member's new text.
    source: str
    remarks: list[str]


class SearchRequest(WithDrafts):
    query: str = Field(min_length=1, max_length=200, description="A name, or a part of one, in any letter case.")
    is_whole: bool = Field(False, description="Whether only a whole name matches.")


class Hit(TypedDict):
    role: Role
    path: Steps
    label: str
    line: int
    column: int
    # A part of the line: what comes before the name, the name, and what follows.
    excerpt: list[str]


class FileHits(TypedDict):
    name: str
    file: str
    is_world: bool
    # For a CSV, its name among drafts. `name` is then that of a brain which reads it.
    sheet: str | None
    hits: list[Hit]


class SearchReply(TypedDict):
    files: list[FileHits]
    # Counted before a long list is cut short.
    file_count: int
    hit_count: int
    # The files that could not be searched.
    unread: list[str]
