"""The brains' files."""

from pydantic import Field
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body
from impel.server.schemas import FileChoice


class BrainFile(TypedDict):
    name: str
    # Relative to the content folder.
    file: str
    # As the ETag header gives it, quotes included.
    etag: str
    # The brains that it extends.
    parents: list[str]
    # The CSVs that its own text names, by their drafts' names, such as `/data/loot.csv`.
    sheets: list[str]
    is_abstract: bool
    problems: list[str]
    is_writable: bool


class Workspace(TypedDict):
    # Tells this content folder from another that is served at the same address, for what the browser keeps.
    id: str
    folder: str
    is_read_only: bool
    brains: list[BrainFile]
    # Relative to the content folder. Empty folders are listed too.
    folders: list[str]
    world_files: list[str]
    # By the name of a world's draft, such as `meadow.world`.
    world_etags: dict[str, str]
    # Of the CSVs that brains name. Null for one that is not there.
    sheet_etags: dict[str, str | None]
    examples: list[str]
    # The worlds whose files are not Unicode.
    undecoded_worlds: list[str]


class SourceText(TypedDict):
    """A byte-order mark stays in `source` as U+FEFF, and line ends stay as they are."""

    source: str
    etag: str
    # Empty for a Unicode file. For any other, `source` has U+FFFD for each byte that was not read.
    encodings: list[FileChoice]


class ConvertRequest(Body):
    encoding: str = Field(description="What the file is in now.")
    etag: str


class Change(Body):
    name: str
    source: str
    etag: str | None = Field(description="The version that was edited; null for a new file.")


class SaveRequest(Body):
    changes: list[Change] = Field(min_length=1, description="Saved together or not at all.")


class SaveReply(TypedDict):
    etags: dict[str, str]


class SaveProgress(TypedDict):
    """Of the brains that extend the saved ones. Both are 0 where no save is under way."""

    checked: int
    total: int


class CreateRequest(Body):
    name: str
    example: str | None = Field(None, description="An example to start from, with any ancestors that are missing.")
    copy_of: str | None = Field(None, description="A brain to duplicate, beside it. With neither, it is blank.")
    folder: str = Field("", description="The folder to make it in, from the content folder.")


class MoveRequest(Body):
    to: str
    etag: str


class ImportReply(TypedDict):
    name: str
    # Renamed names, and where the file could be read in two ways. Each starts with its line.
    warnings: list[str]
