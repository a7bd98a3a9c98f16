"""Deciders: what picks among the actions."""

from collections.abc import Callable, Iterator
from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, Tag, model_validator

from impel.schema.base import (
    Definition,
    Expression,
    Items,
    Name,
    Number,
    OrExpression,
    Reference,
    References,
    Share,
    by_form,
    mistake,
)
from impel.syntax.yaml.nodes import Path
from impel.wording import nearest

_MOST_STEPS = 1000
MOST_TOP = 1_000_000


def _check_all(value: Any) -> Any:
    if value != "all":
        raise mistake('This is "all", or a list of actions such as [attack, flee].')
    return value


ActionList = Annotated[
    Annotated[Literal["all"], BeforeValidator(_check_all), Tag("<all>")] | Annotated[References, Tag("<listed>")],
    by_form(lambda value: "listed" if isinstance(value, list) else "all"),
]
NotNegative = Annotated[Number, Field(ge=0)]
_Steps = Annotated[int, Field(ge=1, le=_MOST_STEPS)]


class Utility(Definition):
    """Picks by score among the available options of the highest priority."""

    utility: ActionList = Field(description='The actions that compete: "all", or a list. A tie goes to the first.')
    select: Literal["best", "weighted"] = Field(
        "best", description="Take the highest score, or draw in proportion to score."
    )
    top: OrExpression[Annotated[int, Field(ge=1, le=MOST_TOP)]] | None = Field(
        None, description="A weighted draw keeps this many of the best options."
    )
    within: OrExpression[Share] | None = Field(
        None, description="A weighted draw keeps scores within this share of the best: 0.2 keeps 80% and up."
    )
    inertia: OrExpression[NotNegative] = Field(
        0.0, description="Favours what is running: 0.25 multiplies its score by 1.25."
    )
    else_: "Decider | None" = Field(None, alias="else", description="Decides when there is no option.")

    @model_validator(mode="after")
    def _check_top(self) -> Self:
        if self.top == "all":
            raise mistake('To draw among all the options, leave "top" out.', "top")
        return self


class PriorityRule(Definition):
    """One entry of a list of rules."""

    foreign_keys: ClassVar = {"when": 'A rule\'s condition is "if".', "do": 'A rule\'s decider is "then".'}

    if_: Expression | None = Field(
        None, alias="if", description="A condition that must hold. Left out, it always does."
    )
    then: "Decider" = Field(description="Decides if it holds. If this yields nothing, the next rule is tried.")


class Rules(Definition):
    """Takes the first rule that holds and yields an action."""

    foreign_keys: ClassVar = {"else": 'End the list with a rule that has no "if".'}

    rules: Items[PriorityRule] = Field(description="The rules, most urgent first.")


class Branch(Definition):
    """A decision tree's question of yes or no."""

    if_: Expression = Field(alias="if", description="The condition that is tested.")
    then: "Decider" = Field(description="Decides where it holds.")
    else_: "Decider | None" = Field(None, alias="else", description="Decides where it does not.")


class Switch(Definition):
    """A decision tree's branch for each value of an enum."""

    foreign_keys: ClassVar = {"default": 'Write "else".'}

    switch: Expression = Field(description="The enum that is tested.")
    cases: dict[Reference, "Decider"] = Field(description="A decider for each value.")
    else_: "Decider | None" = Field(None, alias="else", description="Decides for a value that has no case.")


def _check_weights(weights: dict[str, float]) -> dict[str, float]:
    if not sum(weights.values()):
        raise mistake("Name a state, or give at least one a weight above 0, as in {patrol: 3, rest: 1}.")
    return weights


class Transition(Definition):
    """A way from one state to another."""

    foreign_keys: ClassVar = {"when": 'A transition\'s condition is "if".', "then": 'Its next state is "to".'}

    if_: Expression | None = Field(
        None, alias="if", description="A condition that must hold. Left out, it always does."
    )
    to: Annotated[
        Annotated[Reference, Tag("<one>")]
        | Annotated[dict[Reference, NotNegative], AfterValidator(_check_weights), Tag("<drawn>")],
        by_form(lambda value: "drawn" if isinstance(value, dict) else "one"),
    ] = Field(description="The next state, or states mapped to weights for a random draw.")


class State(Definition):
    """One state of a machine."""

    foreign_keys: ClassVar = dict.fromkeys(["action", "decide", "then"], 'What a state does is "do".')

    do: "Decider | None" = Field(None, description="Decides while the machine is in this state.")
    transitions: Items[Transition] = Field(
        [], description="Transitions out of this state. The first that holds is taken."
    )


class Machine(Definition):
    """A state machine. It takes at most one transition in a decision."""

    foreign_keys: ClassVar = {
        "initial": 'The first state is "start".',
        "transitions": 'Transitions go inside a state, or under "any".',
    }

    machine: Name = Field(description="Its name, under which agents keep their state.")
    start: Reference | None = Field(None, description="The state that it begins in; the first, if left out.")
    on_return: Literal["resume", "restart"] = Field(
        "resume", description="What it does when it is reached again, after a decision that did not reach it."
    )
    any: Items[Transition] = Field([], description="Transitions from every state, tested before the state's own.")
    states: dict[Name, State] = Field(description="The states, by name.")

    @model_validator(mode="after")
    def _check_states(self) -> Self:
        if not self.states:
            raise mistake("A machine needs at least one state.", "states")
        return self


class Goal(Definition):
    """Something to plan for."""

    foreign_keys: ClassVar = {"if": 'A goal\'s condition is "when".'}

    reach: Expression = Field(description="The condition that should hold at the plan's end.")
    when: Expression | None = Field(None, description="A condition that must hold now for this goal to be pursued.")


class Plan(Definition):
    """Takes the first step of the cheapest way to a goal."""

    foreign_keys: ClassVar = {"goal": 'Write "goals: [{reach: ...}]".', "depth": 'A plan\'s length is "max_steps".'}

    plan: ActionList = Field(description='The actions that may be steps: "all", or a list.')
    goals: Items[Goal] = Field(
        description="The agent pursues the first goal that applies, is not yet reached and has a plan."
    )
    max_steps: _Steps = Field(100, description="The longest plan that is looked for.")
    else_: "Decider | None" = Field(None, alias="else", description="Decides when no goal is pursued.")


class Lookahead(Definition):
    """Tries every sequence of a few steps, and takes the first step of the best."""

    foreign_keys: ClassVar = {
        "maximise": 'Did you mean "maximize"?',
        "minimize": 'Write "maximize" with a minus before the expression.',
        "else": 'For a fallback, put this in a list of "rules".',
    }

    lookahead: ActionList = Field(description='The actions that may be steps: "all", or a list.')
    depth: _Steps = Field(description="How many steps are looked ahead.")
    maximize: Expression = Field(description="What should be highest after the last step.")
    each_step: dict[Reference, Expression] = Field(
        {}, description="The world's move: inputs with their new values, applied after each step."
    )


_KINDS = ("utility", "rules", "switch", "machine", "plan", "lookahead", "if")
_KIND_OF_KEY = {
    **{kind: kind for kind in _KINDS},
    **dict.fromkeys(["states", "start"], "machine"),
    **dict.fromkeys(["depth", "maximize"], "lookahead"),
    "then": "if",
    "cases": "switch",
    "goals": "plan",
}


def _decider_kind(value: Any) -> str:
    if not isinstance(value, dict):
        return "action" if isinstance(value, str) else "utility"
    keys = [key for key in _KIND_OF_KEY if key in value] or [nearest(key, _KINDS) or "" for key in value]
    return next((_KIND_OF_KEY[key] for key in keys if key), "utility")


AnyDecider: TypeAlias = str | Utility | Rules | Branch | Switch | Machine | Plan | Lookahead
Decider = Annotated[
    Annotated[Reference, Tag("<action>")]
    | Annotated[Utility, Tag("<utility>")]
    | Annotated[Rules, Tag("<rules>")]
    | Annotated[Branch, Tag("<if>")]
    | Annotated[Switch, Tag("<switch>")]
    | Annotated[Machine, Tag("<machine>")]
    | Annotated[Plan, Tag("<plan>")]
    | Annotated[Lookahead, Tag("<lookahead>")],
    by_form(_decider_kind),
]
EVERY_ACTION = Utility.model_construct(utility="all")


class Layer(Definition):
    """Decides beside the other layers, at its own rate."""

    every: NotNegative = Field(0.0, description="The seconds for which it repeats its last result.")
    decide: Decider | None = Field(None, description='What picks its action; "utility: all" if left out.')


def inner_deciders(decider: AnyDecider) -> Iterator[tuple[Path, AnyDecider]]:
    """Those directly inside it, each with the way there."""
    match decider:
        case Rules():
            yield from ((("rules", index, "then"), rule.then) for index, rule in enumerate(decider.rules))
        case Branch():
            yield ("then",), decider.then
        case Switch():
            yield from ((("cases", value), case) for value, case in decider.cases.items())
        case Machine():
            yield from ((("states", name, "do"), each.do) for name, each in decider.states.items() if each.do)
    if otherwise := getattr(decider, "else_", None):
        yield ("else",), otherwise


def with_inner_deciders(decider: AnyDecider, replaced: Callable[[Path, AnyDecider], AnyDecider]) -> AnyDecider:
    """A copy in which each decider directly inside it is replaced."""
    for way, inner in list(inner_deciders(decider)):
        if (other := replaced(way, inner)) is not inner:
            decider = _with_part(decider, way, other)
    return decider


def _with_part(holder: Any, way: Path, part: AnyDecider) -> Any:
    if not way:
        return part
    if isinstance(holder, Definition):
        key = "else_" if way[0] == "else" else str(way[0])
        return holder.model_copy(update={key: _with_part(getattr(holder, key), way[1:], part)})
    other = holder.copy()
    other[way[0]] = _with_part(holder[way[0]], way[1:], part)
    return other


def action_list(decider: AnyDecider) -> tuple[str, str | list[str]] | None:
    """The key under which it lists actions, and what it holds."""
    keys: dict[type, str] = {Utility: "utility", Plan: "plan", Lookahead: "lookahead"}
    return (key, getattr(decider, key)) if (key := keys.get(type(decider))) else None
