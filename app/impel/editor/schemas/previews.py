"""What the editor draws. Every number here comes from the engine."""

from typing import Any, Literal, NotRequired, TypeAlias

from pydantic import Field
from typing_extensions import TypedDict

from impel.editor.schemas.common import Body, DraftProblem, Steps, TextRange
from impel.editor.schemas.drafts import Draft, Edit
from impel.editor.schemas.tables import TableView

# A number or degree, an enum's value, a reference's id or "none", a vector or tags. None where a group has no members.
Reading: TypeAlias = float | str | list[float] | list[str] | None
NodeKind: TypeAlias = Literal[
    "input",
    "group",
    "table",
    "value",
    "curve",
    "function",
    "lookup",
    "rule_set",
    "fuzzy_output",
    "network",
    "network_output",
    "consideration",
    "action",
    "decision",
    "outputs",
    "memory",
    "event",
    "layer",
    "named_consideration",
    "named_decider",
]


class Situation(Draft):
    request: dict[str, Any] | None = Field(
        None, description="The what-if. What it lacks is made up, and null stands for the first scenario."
    )
    history: list[dict[str, Any]] = Field(
        [], max_length=1000, description="The same agent's earlier requests, which give the what-if its state."
    )
    members: dict[str, int] = Field(
        {}, description="The member to show of each group or table, by position; else the chosen one, else the first."
    )


class BreakdownRequest(Body):
    subject: str = Field(description="The id of a node, or the JSON Pointer of an expression.")
    over: list[str] = Field(min_length=1, max_length=2, description="Some of the groups that it varies over.")
    pins: dict[str, int] = Field({}, description="For others of its groups, the position of the one member to take.")
    takes_lowest: bool = Field(False, description="Of the members of its remaining groups. Else the highest.")


class PreviewRequest(Situation):
    edits: list[Edit] = Field([], description="Applied to the source first.")
    selected: str | None = Field(None, description="The id of the node whose detail is wanted.")
    breakdowns: dict[str, BreakdownRequest] = Field({}, max_length=16, description="Each under a key of your choice.")
    since: str | None = Field(None, description="The token of a graph view that need not be sent again.")
    may_be_provisional: bool = Field(False, description="Allows a quicker preview of edits that change only numbers.")


class Series(TypedDict):
    name: str
    xs: list[float]
    ys: list[float]


class Plot(TypedDict):
    """Lines in the input's own units. `x_range` of a consideration is [zero_at, one_at], so it may descend."""

    x_range: list[float]
    y_range: list[float]
    series: list[Series]


class SetReading(TypedDict):
    name: str
    # A membership, or an output's activation.
    degree: float | None


class BestOption(TypedDict):
    # The position of its member in each of the action's groups.
    members: dict[str, int]
    score: float


class PartUse(TypedDict):
    # The JSON Pointer of a consideration's node, or of a decider as `deciders` has it.
    id: str
    # That of the place where the name is written, which may be inside another named decider.
    written: str
    label: str


class GraphNode(TypedDict):
    # The JSON Pointer of `path`. The decision is "/decide" and the outputs "/outputs", written or not.
    id: str
    kind: NodeKind
    # As expressions write it ("ally.health"). A listed consideration is called by its input.
    name: str
    path: Steps
    # From its key to the end of its value, if the draft's own text writes any of it.
    range: TextRange | None
    # The ancestor that defines it.
    inherited_from: str | None
    # The other places that share its text through an anchor, as in "inputs.hunger".
    shared_with: list[str]
    # The groups and tables for whose combinations it has one value each.
    groups: list[str]
    type: Literal["number", "bool", "enum", "vector", "tags", "reference"] | None
    # The group or table that a reference is to, and the names that an enum or tags may have.
    of: str | None
    choices: list[str]
    # The range that a number is declared with, or that its network's activation gives it.
    bounds: list[float] | None
    # A group's is its count of members, the decision's is the chosen action, and an action's is its score.
    value: Reading
    # A key of `plots`: the sets of a variable or output, or a curve. Equal plots have one key in every preview.
    plot: str | None
    # Where the plot is read now: the x and, on a curve, the y.
    point: list[float] | None
    sets: list[SetReading]
    # A rule set's firing strengths, strongest first and a dozen at most; an action's consideration scores.
    bars: list[float]
    is_available: bool
    # An action's chosen or highest available option, whichever member is shown.
    best: BestOption | None
    # Whether it feeds the chosen action or, in a brain with no actions, the outputs.
    is_lit: bool
    # Of a named consideration or decider: each copy that this brain's decision has of it.
    uses: NotRequired[list[PartUse]]


class GraphEdge(TypedDict):
    source: str
    target: str
    kind: Literal["input", "curve", "gate", "for", "score", "rule", "option", "output"]
    is_lit: bool


class SetShape(TypedDict):
    name: str
    # The set as it would be written out, such as {"trapezoid": [0, 0, 25, 50]}, also where a partition made it.
    written: dict[str, Any]


class Detail(TypedDict):
    """The selected node, drawn finely."""

    id: str
    plot: Plot | None
    shapes: list[SetShape]
    # A fuzzy output's sets as its rules clip and aggregate them.
    area: Series | None
    # For each argument of a lookup, the values that its calls may pass, and the keys of the cells that they read now.
    keys: list[list[str]]
    cells_read: list[list[str]]


class ConsiderationScore(TypedDict):
    name: str
    value: float
    scaled: float
    score: float


class Option(TypedDict):
    action: str
    target: str | int | None
    # Where the action is for several groups.
    targets: NotRequired[dict[str, str | int]]
    score: float
    available: bool
    reason: str
    considerations: list[ConsiderationScore]


class ActionOptions(TypedDict):
    count: int
    available: int
    # The best that are available, from the chosen one down.
    best: list[Option]
    # The one that combines the members that are shown.
    shown: Option | None


class Breakdown(TypedDict):
    subject: str
    over: list[str]
    # For each combination of `over`, the first outermost. None where no option is available.
    cells: list[float | None]
    # For each of the subject's other groups, the position of the member that each cell stands for.
    members: dict[str, list[int]]
    # For an enum or a reference: the names that the cells count.
    categories: list[str]


class Choice(TypedDict):
    # Empty in a brain without layers.
    layer: str
    action: str | None
    target: str | int | None
    targets: NotRequired[dict[str, str | int]]
    score: float | None
    started: bool
    held: bool


class PlanStep(TypedDict):
    action: str
    # The cost up to and including it. None in a lookahead.
    total: float | None


class GoalReading(TypedDict):
    goal: str
    outcome: str
    reason: NotRequired[str]
    steps: list[PlanStep]


class DeciderReading(TypedDict):
    action: str | None
    # A machine's state after this decision, and the JSON Pointer of the transition that it took.
    state: str | None
    transition: str | None
    goals: list[GoalReading]


class PastStep(TypedDict):
    request: dict[str, Any]
    choices: list[Choice]
    outputs: dict[str, Any]
    # As in a DecisionSummary.
    values: dict[str, Any]


class MemoryPlot(TypedDict):
    name: str
    range: list[float] | None
    # Over time. A group's memory has a line for each member, named by its id.
    lines: list[Series]


class Timeline(TypedDict):
    # The history, then the what-if.
    steps: list[PastStep]
    memory: list[MemoryPlot]
    # The agent's, as the what-if finds it.
    state: dict[str, Any] | None


class DecisionSummary(TypedDict):
    choices: list[Choice]
    # The deciders that were asked, by their JSON Pointers.
    deciders: dict[str, DeciderReading]
    action: str | None
    target: str | int | None
    score: float | None
    outputs: dict[str, Any]
    # Values, memory and the outputs of rule sets and networks, where the brain has no actions. Else empty.
    values: dict[str, Any]
    # The chosen one first, then available ones by priority and score, then the rest. 200 at most.
    options: list[Option]
    option_count: int
    # Outputs that took their default, and why.
    remarks: list[str]


class GraphView(TypedDict):
    revision: str
    # In the order of the format's sections, then of the file.
    nodes: list[GraphNode]
    edges: list[GraphEdge]
    plots: dict[str, Plot]
    detail: Detail | None
    # The value of each expression and rule, table cells and Combs entries included, by its JSON Pointer.
    # A neuron's is under that of its bias.
    readings: dict[str, Reading]
    # The what-if that was decided, with every input and member variable, and the members that are shown.
    request: dict[str, Any]
    members: dict[str, int]
    # What was ignored or replaced in the what-if, because the brain would not take it.
    request_remarks: list[str]
    # Whether the seed has a say.
    is_random: bool
    # Whether earlier decisions have.
    has_past: bool
    timeline: Timeline | None
    decision: DecisionSummary
    # Those that were asked for, and that fit the draft.
    breakdowns: dict[str, Breakdown]
    # Of each action that is the subject of one, or whose part is, by its name.
    action_options: dict[str, ActionOptions]


class Through(TypedDict):
    """The descendant that an abstract brain's graph view is of."""

    name: str
    # The definitions that only it has. The document holds them too, but they cannot be edited from here.
    borrowed: list[Steps]
    # Where it has something other than the document does.
    overridden: list[Steps]


class Preview(TypedDict):
    # The text after the edits, if there were any.
    source: str | None
    # The text of each CSV that they changed, by its draft's name.
    sheets: dict[str, str]
    # What else the edits changed, or that they wrote an override.
    remarks: list[str]
    problems: list[DraftProblem]
    # The merged document, mistakes and all. None where the text does not parse.
    document: dict[str, Any] | None
    # How an event's handler writes each of the document's memories, with the memory that it means.
    settables: dict[str, str]
    tables: dict[str, TableView]
    through: Through | None
    # None where the draft has errors.
    graph_view: GraphView | None
    token: str | None
    # Whether the graph view holds only the nodes, edges, plots and readings that differ from those of `since`.
    is_partial: bool
    # Whether the revision, the warnings, and what tells where each node is written are those from before the edits.
    is_provisional: bool


class ScenarioResult(TypedDict):
    title: str
    failures: list[str]
    # A situation that breaks an invariant.
    counterexample: dict[str, Any] | None
    # The whole request of each step.
    requests: list[dict[str, Any]]
    range: TextRange | None
    # The ancestor that hands down a scenario of this title. With a `range`, the draft replaces that one.
    inherited_from: str | None
    # The brain that drops it, so that it was not run: the draft, or the descendant that the draft is previewed through.
    dropped_by: str | None


class ScenariosReply(TypedDict):
    # None where the draft has errors.
    scenarios: list[ScenarioResult] | None


class Sweep(Body):
    node: str = Field(description="The id of an input, or of a group's variable, which moves the shown member.")
    range: list[float] | None = Field(None, min_length=2, max_length=2, description="Else the declared range.")


class MapRequest(Situation):
    x: Sweep
    y: Sweep | None = Field(None, description="Without it the map has one row.")
    subject: str = Field("/decide", description="The id of the node to colour by.")
    size: int = Field(96, ge=2, le=256, description="The cells along an axis of numbers.")


class MapAxis(TypedDict):
    # What a request would send for each cell: ascending numbers with both ends, enum values, ids, or false and true.
    values: list[float] | list[str] | list[bool]


class MapReply(TypedDict):
    x: MapAxis
    y: MapAxis | None
    # Row by row, from the first y. None where nothing is chosen, or an action is not available.
    cells: list[float | None]
    # For the decision, an enum or a reference: the names that the cells count. Empty for a heat map.
    categories: list[str]


class Function(TypedDict):
    name: str
    parameters: list[str]


class ReservedNames(TypedDict):
    # The path of the mappings that cannot have these keys, in which "*" stands for any name.
    holder: list[str]
    reasons: dict[str, str]


class Vocabulary(TypedDict):
    # The JSON Schema of a brain.
    schema: dict[str, Any]
    functions: list[Function]
    keywords: list[str]
    # What may stand between `is` and a set.
    hedges: list[str]
    # The paths of the places whose names share one namespace, in which "*" stands for any name.
    shared_holders: list[list[str]]
    reserved_names: list[ReservedNames]
    # Each preset of the curve editor: its curve as written, and its line from 0 to 1.
    presets: list["Preset"]


class Preset(TypedDict):
    label: str
    curve: dict[str, Any]
    line: Series
