"""The bodies of the routes that tune a draft."""

from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body, Steps
from impel.editor.schemas.drafts import Draft, Rename, Shift
from impel.tools.tuning.search import Fitness
from impel.tools.tuning.verdicts import TuningResult


class ChoicesRequest(Draft):
    recording: str | None = Field(None, description="The id of an opened recording; else the running game's.")


class TunableNumber(TypedDict):
    name: str
    # Several where aliases share it.
    paths: list[Steps]
    value: float
    low: float
    high: float


class WorldChoice(TypedDict):
    name: str
    metrics: list[str]


class TuningChoices(TypedDict):
    numbers: list[TunableNumber]
    # Those in which the brain plays.
    worlds: list[WorldChoice]
    scenarios: int
    recorded_decisions: int
    # The fewest that can be imitated.
    decisions_needed: int
    remarks: list[str]


class MetricAim(Body):
    kind: Literal["maximize", "minimize"]
    world: str
    metric: str
    runs: int = Field(5, ge=1, le=1000, description="The world's seeds that each candidate plays.")
    seconds: float | None = Field(None, gt=0, le=1e9, description="How long a run lasts at most; else the world says.")


class ScenariosAim(Body):
    kind: Literal["scenarios"]


class ImitationAim(Body):
    kind: Literal["imitate"]


class TuneRequest(ChoicesRequest):
    adjust: list[str] = Field(min_length=1, description="Paths, with any bounds, as for `impel tune --adjust`.")
    goal: Annotated[MetricAim | ScenariosAim | ImitationAim, Field(discriminator="kind")]
    population: int = Field(40, ge=4, le=10_000)
    generations: int = Field(30, ge=1)
    until: float | None = Field(None, allow_inf_nan=False, description="Stop once the best is this good.")
    from_random: bool = False
    seed: int = Field(0, ge=0, lt=2**32)


class TuningJob(TypedDict):
    # Tells one tuning of a brain from the next.
    id: str
    status: Literal["searching", "finishing", "scoring", "done", "failed"]
    label: str
    generations: int
    history: list[Fitness]
    result: TuningResult | None
    failure: str | None


class JobReply(TypedDict):
    job: TuningJob | None


class ApplyRequest(Draft):
    moves: list[Rename | Shift] = Field(
        [],
        max_length=10_000,
        description="The known renames and list moves since the tuning began, in order.",
    )


class TunedText(TypedDict):
    source: str
    # Of each CSV that holds a tuned cell, by its draft's name.
    sheets: dict[str, str]
    remarks: list[str]
