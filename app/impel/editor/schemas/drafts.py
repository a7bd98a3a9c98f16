"""Edits of a draft. None of them writes a file."""

from typing import Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body, Steps


class PatchRequest(Body):
    source: str = Field(description="A YAML text.")
    patch: list[dict[str, Any]] = Field(description="RFC 6902 operations on what the text means.")


class PatchReply(TypedDict):
    source: str
    # The JSON Pointers of aliases that changed with their anchor.
    also_changed: list[str]


class Draft(Body):
    name: str = Field(description="The brain that the draft stands in for.")
    source: str = Field(description="Its unsaved text.")
    others: dict[str, str] = Field(
        {}, description="Unsaved texts that stand in for other brains' files, or for a CSV, as in /data/loot.csv."
    )
    through: str | None = Field(
        None, description="For an abstract brain, the descendant that decides in its place; else the first."
    )


class Edit(Body):
    """A change to the merged document. Where the draft inherits that part, it becomes an override."""

    op: Literal[
        "set", "insert", "remove", "move", "rekey", "inherit", "and", "add", "multiply", "to_csv", "from_csv"
    ] = Field(
        description="set makes missing parents; move reorders; rekey renames a key in place; inherit drops an "
        "override; and, add and multiply join an expression to the one that is there; to_csv "
        "moves a table's rows to a new CSV, and from_csv moves them back."
    )
    path: Steps
    value: Any = Field(
        None, description="What to set, insert or join, the position to move to, the new key, or the CSV's path."
    )


class PlaceRequest(Draft):
    path: Steps = Field(description="A definition: a variable, group, curve, set, enum value, action and so on.")


class RenameRequest(PlaceRequest):
    to: str


class RenameReply(TypedDict):
    # The new text of this brain, and of each other that had to change. A world's name is as in `meadow.world`,
    # and a CSV's as in `/data/loot.csv`.
    sources: dict[str, str]
    # What the game's code has to follow.
    warnings: list[str]
    # The name that was replaced.
    old: str
    # The definitions that had it, in any of the brains. The one that was asked for comes first.
    paths: list[Steps]


class Rename(Body):
    """A rename that was made in a draft."""

    paths: list[Steps] = Field(description="The definitions, as they were called before.")
    old: str
    to: str


class Shift(Body):
    """An item that was added to a list of a draft, removed from it or moved in it."""

    path: Steps = Field(description="The list.")
    size: int = Field(ge=0, description="The list's length before.")
    old: int | None = Field(ge=0, description="The item's position before. Null if it was added.")
    to: int | None = Field(ge=0, description="Its position afterwards. Null if it was removed.")


class Use(TypedDict):
    brain: str
    line: int
    # In a designer's words: "the consideration need of eat".
    label: str
    # Whether `edits` removes this use too. One that stays will show as a problem.
    is_removed: bool


class UsesReply(TypedDict):
    uses: list[Use]
    # Removes the definition with the considerations, rules and list entries that cannot stand without it.
    edits: list[Edit]
    # What `edits` does to the actions that stay, such as leaving one with nothing to score it.
    consequences: list[str]


class RelativeUse(TypedDict):
    brain: str
    # The use, or the part itself where that brain overrides it.
    path: Steps
    label: str
    # The keys of a consideration that it has its own of.
    overrides: list[str]


class PartUsesReply(TypedDict):
    uses: list[RelativeUse]


class FitRequest(Body):
    curve: dict[str, Any] = Field(description="A curve of points or keys.")


class FitReply(TypedDict):
    curve: dict[str, Any]
    # The most by which the formula's height differs from the drawn curve's.
    difference: float
