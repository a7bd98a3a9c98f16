"""The bodies of the routes that analyse brains."""

from typing import Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body, Steps
from impel.editor.schemas.drafts import Draft
from impel.tools.analysis.comparing.diff import Diff


class Seeded(Body):
    seed: int = Field(0, ge=0, lt=2**63, description="The same seed tries the same situations.")
    source: str | None = Field(None, description="An unsaved text that stands in for the brain's file.")
    others: dict[str, str] = Field({}, description="Unsaved texts that stand in for other brains' files.")
    through: str | None = Field(
        None, description="For an abstract brain, the descendant that decides in its place; else the first."
    )


class Subject(Seeded):
    name: str = Field(description="The brain.")


class WhyRequest(Subject):
    request: dict[str, Any] = Field(description="A request to decide.")
    history: list[dict[str, Any]] = Field([], max_length=1000, description="Earlier requests, which give its state.")
    action: str = Field(description="The action that was not chosen.")
    target: str | int | None = Field(None, description="The member that it should be for; else any.")
    targets: dict[str, str | int] = Field({}, description="The members that it should be for, in any of its groups.")


class Replaying(Body):
    requests: list[dict[str, Any]] | None = Field(None, description="Requests to replay; else they are made up.")
    recording: str | None = Field(None, description="The text of a recording, or of a file of requests, to replay.")


class DiffRequest(Seeded, Replaying):
    name: str | None = Field(None, description="The brain; else every one whose meaning has changed.")
    revision: str = Field("HEAD", max_length=200, description="The git revision to compare with.")
    old_source: str | None = Field(None, description="A text to compare the brain with, in place of a revision.")


class ReportRequest(Subject, Replaying):
    variants: list[str] | None = Field(None, max_length=7, description="Brains to show beside it; else its family.")


class SilenceRequest(Draft):
    code: str = Field(pattern=r"^\w+$", description="The warning's code.")
    path: Steps = Field(description="The warning's place.")
    reason: str = Field(pattern=r"[^\s#]", description="Why it is no fault.")


class Found(TypedDict):
    file: str
    line: int
    column: int
    severity: Literal["error", "warning"]
    code: str
    message: str
    # A request that shows it.
    witness: dict[str, Any] | None
    # Its place in the brain, for a warning that can be silenced.
    path: Steps | None


class CheckReply(TypedDict):
    problems: list[Found]


class Tested(TypedDict):
    title: str
    failures: list[Found]


class TestReply(TypedDict):
    scenarios: list[Tested]


class DiffReply(TypedDict):
    brains: list[Diff]


class SilenceReply(TypedDict):
    source: str
