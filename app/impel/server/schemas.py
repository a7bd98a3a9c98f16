"""The bodies of requests and replies, for OpenAPI.

They describe and do not validate: each brain checks requests against its own inputs, far faster.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict

_Id = str | int


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Ended(_Body):
    action: str = Field(description="The action that ended.")
    status: Literal["done", "failed"] = Field(description="How it ended.")


class _Common(_Body):
    seed: int | None = Field(None, description="Fixes random draws. A whole number below 2^53.")
    explain: bool | None = Field(None, description="Adds `explain` to the reply. It never changes the decision.")
    ranked: int | None = Field(None, ge=0, description="Adds this many of the best options to the reply.")


class DecideRequest(_Common):
    """One agent's view of the world."""

    inputs: dict[str, Any] | None = Field(None, description="The brain's inputs, by name.")
    targets: dict[str, list[dict[str, Any]]] | None = Field(
        None, description="Each group's members, with their variables and an optional `id`."
    )
    id: _Id | None = Field(None, description="The agent's id. Random draws depend on it.")
    time: float | None = Field(None, description="The game's time in seconds.")
    state: dict[str, Any] | None = Field(None, description="The state of the last reply; null for a new agent.")
    events: list[dict[str, Any]] | None = Field(None, description="Events: `type`, `source`, `target` and fields.")
    ended: list[Ended] | None = Field(None, description="Actions that have ended since the last decision.")


class AgentsRequest(_Body):
    """Many requests."""

    agents: list[DecideRequest] = Field(description="A request for each agent.")


class ColumnsRequest(_Common):
    """Many agents, as columns."""

    inputs: dict[str, Any] | None = Field(None, description="Each input as a list, or one value for all agents.")
    targets: dict[str, dict[str, Any]] | None = Field(
        None, description="For each group, `counts` and its variables: all agents' members end to end."
    )
    id: list[_Id] | None = Field(None, description="The agents' ids; their positions if left out.")
    time: float | list[float] | None = Field(None, description="The game's time in seconds, for all or for each.")
    state: dict[str, Any] | list[dict[str, Any] | None] | None = Field(
        None, description="The state of the last reply, or a single agent's state or null for each."
    )
    events: list[list[dict[str, Any]] | None] | None = Field(None, description="Each agent's events.")
    ended: list[list[Ended] | None] | None = Field(None, description="Each agent's actions that have ended.")
    forget: list[_Id] | None = Field(None, description="The ids of agents that are gone, whose states are dropped.")


_Targets = Annotated[dict[str, _Id] | None, Field(description="Each group's member, where there are several groups.")]


class RankedOption(_Body):
    action: str = Field(description="The action.")
    target: _Id | None = Field(description="The member's id, if the action has a target.")
    targets: _Targets = None
    score: float = Field(description="The score.")


# One value for the agent, or one for each member id, nested where there are several groups.
_Degree = float | dict[str, Any]
_Value = float | str | list[float] | list[str] | None


class ExplainedConsideration(_Body):
    name: str = Field(description="Its name, or else its input.")
    use: str | None = Field(None, description="The named consideration that it uses, if any.")
    value: float = Field(description="Its input's value.")
    scaled: float = Field(description="That value scaled to [0, 1].")
    score: float = Field(description="After the curve and any inversion.")


class ExplainedOption(RankedOption):
    available: bool = Field(description="Whether it can be chosen, whatever its score.")
    reason: str = Field(description="Why it won or lost, for people.")
    considerations: list[ExplainedConsideration] = Field(description="What its score is made of.")


class RuleDegree(_Body):
    rule: str = Field(description="The rule, as a sentence.")
    path: str = Field(description="Its place in the brain.")
    degree: _Degree = Field(description="How strongly it fired.")


class DefaultTaken(_Body):
    output: str = Field(description="The fuzzy output.")
    target: _Id | None = Field(description="The member, if the output has a value for each.")
    targets: _Targets = None
    reason: str = Field(description="Why it took its default.")


class PlannedStep(_Body):
    action: str = Field(description="The step's action.")
    total: float | None = Field(description="The cost up to and including it; null in a lookahead.")


class GoalTried(_Body):
    goal: str = Field(description="What is to be reached, or maximised.")
    outcome: Literal["planned", "no plan", "gave up", "reached already", "does not apply", "not tried"] = Field(
        description="What came of it."
    )
    steps: list[PlannedStep] = Field(description="Its plan.")
    reason: str | None = Field(None, description="The limit at which it gave up.")


class DeciderAsked(_Body):
    path: str = Field(description="The decider's place in the brain.")
    decider: str = Field(description="Its kind.")
    use: str | None = Field(None, description="The named decider of which it is a copy, if any.")
    action: str | None = Field(description="What it yielded, before any `else` of a utility or a plan.")
    layer: str | None = Field(None, description="Its layer, in a brain that has layers.")
    machine: str | None = Field(None, description="A machine's name.")
    state: str | None = Field(None, description="The state that a machine is in now.")
    was: str | None = Field(None, description="The state that it was in; null if it has just begun.")
    transition: str | None = Field(None, description="The place of the transition that it took, if any.")
    goals: list[GoalTried] | None = Field(None, description="A plan's goals, or what a lookahead found.")


class Explanation(_Body):
    values: dict[str, _Value | dict[str, Any]] = Field(description="Each value, fuzzy output and memory.")
    options: list[ExplainedOption] = Field(description="Each action, on each of its targets.")
    options_left_out: dict[str, int] | None = Field(
        None, description="For each action over several groups that has more than 100 options, how many are not listed."
    )
    sets: dict[str, dict[str, _Degree]] = Field(description="Each set's degree or activation, by variable.")
    rules: list[RuleDegree] = Field(description="Each rule.")
    defaults: list[DefaultTaken] = Field(description="The fuzzy outputs that took their default.")
    path: list[DeciderAsked] = Field(description="The deciders that were asked, in order.")


class _Reply(_Body):
    state: dict[str, Any] = Field(description="Opaque. Send it back with the next request.")
    revision: str = Field(description="A hash of the meaning of the brain that decided.")
    seed: int | None = Field(None, description="The seed that was used, if the brain draws at random.")
    warnings: list[str] | None = Field(None, description="What was ignored, if anything.")


class LayerReply(_Body):
    action: str | None = Field(description="The chosen action, or null.")
    target: _Id | None = Field(description="The chosen member's id, or null.")
    targets: _Targets = None
    score: float | None = Field(description="The chosen option's score, or null.")
    started: bool = Field(description="Whether the action starts with this decision.")
    outputs: dict[str, _Value] = Field(description="The brain's and the action's outputs.")
    held: bool | None = Field(None, description="Whether a layer repeats its last result without deciding.")
    plan: list[str] | None = Field(None, description="The steps that a plan or a lookahead found, from this one on.")
    cost: float | None = Field(None, description="The plan's cost.")


class DecideReply(_Reply, LayerReply):
    """A decision. In a brain with layers, it is the first layer's."""

    layers: dict[str, LayerReply] | None = Field(None, description="What each layer chose.")
    ranked: list[RankedOption] | None = Field(None, description="The best options, if asked for.")
    explain: Explanation | None = Field(None, description="Why, if asked for.")


class PreviewLine(TypedDict):
    number: int
    text: str


class FileChoice(TypedDict):
    """An encoding or a format that a file may have."""

    value: str
    label: str
    # How the file reads in an encoding.
    lines: list[PreviewLine]


class Mistake(_Body):
    """A mistake in a request, which has a path, or in a file, which has a line and column."""

    message: str = Field(description="What is wrong, and how to fix it.")
    path: str | None = Field(None, description="The request's field, such as `targets.ally[0].health`.")
    file: str | None = Field(None, description="The file, inside the content folder.")
    line: int | None = Field(None, description="The line, from 1.")
    column: int | None = Field(None, description="The column, from 1.")
    severity: Literal["error", "warning"] | None = Field(None, description="An error stops a brain from loading.")
    source_line: str | None = Field(None, description="The line's text, for callers who may edit.")
    choices: list[FileChoice] | None = Field(None, description="For a file: what the query parameter `path` may be.")


class ProblemDetails(_Body):
    """An error, as in RFC 9457."""

    type: str = Field(description="Always `about:blank`.")
    title: str = Field(description="The status's name.")
    status: int = Field(description="The HTTP status.")
    detail: str = Field(description="What went wrong.")
    errors: list[Mistake] = Field(description="Each mistake, with its place.")


class Refused(_Body):
    error: ProblemDetails = Field(description="Why this agent's request was refused.")


class AgentsReply(_Body):
    decisions: list[DecideReply | Refused] = Field(description="A reply or a refusal for each agent, in order.")


class LayerColumns(_Body):
    action_index: list[int] = Field(description="The chosen action's position in `actions`, or -1.")
    target_index: list[int] = Field(description="The chosen member's position among the agent's own, or -1.")
    target_indices: dict[str, list[int]] | None = Field(
        None, description="The same for each group, in a brain that has an action over several."
    )
    score: list[float] = Field(description="The chosen option's score, or 0.")
    started: list[bool] = Field(description="Whether the action starts with this decision.")
    outputs: dict[str, list[Any]] = Field(description="Each output's column; null where it is not returned.")
    held: list[bool] | None = Field(None, description="Whether a layer repeats its last result without deciding.")
    plan: list[list[int]] | None = Field(None, description="Each plan as positions in `actions`, filled up with -1.")
    cost: list[float | None] | None = Field(None, description="Each plan's cost, or null.")


class ColumnsReply(_Reply, LayerColumns):
    """Decisions as columns, with an element an agent."""

    actions: list[str] = Field(description="The names that `action_index` counts.")
    layers: dict[str, LayerColumns] | None = Field(None, description="What each layer chose.")
    ranked: list[list[RankedOption]] | None = Field(None, description="Each agent's best options, if asked for.")
    explain: list[Explanation] | None = Field(None, description="Each agent's explanation, if asked for.")


class BrainStatus(_Body):
    name: str = Field(description="The file's stem.")
    revision: str | None = Field(description="Of the version that is serving; null if none has loaded.")
    problems: list[Mistake] = Field(description="The mistakes in its files as they are now.")


class BrainList(_Body):
    brains: list[BrainStatus] = Field(description="Every brain in the content folder that is not abstract, by name.")


class VariableDescription(_Body):
    type: Literal["number", "bool", "enum", "vector", "tags", "reference"] = Field(description="What to send.")
    description: str = Field(description="The designer's note.")
    required: bool = Field(description="Whether a request must have it.")
    default: Any = Field(None, description="What it is when left out.")
    range: list[float] | None = Field(None, description="A number's usual range. Values outside it are legal.")
    values: list[str] | None = Field(None, description="An enum's values, the tags, or a table's rows.")
    of: str | None = Field(None, description="The group or table that a reference is to.")


class ActionDescription(_Body):
    description: str = Field(description="The designer's note.")
    for_: str | list[str] | None = Field(alias="for", description="The group or groups of its targets, or null.")


class BrainDescription(BrainStatus):
    description: str = Field(description="The designer's note.")
    inputs: dict[str, VariableDescription] = Field(description="What to send about the agent.")
    targets: dict[str, dict[str, VariableDescription]] = Field(description="What to send about each member.")
    tables: dict[str, list[str]] = Field(
        description="The rows of each table, in the order in which a batch counts them."
    )
    actions: dict[str, ActionDescription] = Field(description="What may be chosen, in order.")
    outputs: dict[str, Literal["number", "enum", "vector", "tags", "reference"]] = Field(
        description="What may be returned, by type."
    )
    events: dict[str, dict[str, VariableDescription]] = Field(
        description="The events that it handles, with their fields."
    )
    layers: list[str] = Field(description="The names of its layers, if it has any.")
    needs_time: bool = Field(description="Whether the brain depends on `time`, so that requests should have it.")
    example: DecideRequest = Field(description="A request that this brain accepts.")


class Health(_Body):
    status: Literal["ready"] = Field(description="The engine is warm, and the brains are loaded.")
