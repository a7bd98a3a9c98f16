"""Scenarios: the designers' tests."""

from typing import Annotated, Any, Self

from pydantic import Field, Tag, model_validator

from impel.schema.base import Definition, Expression, Items, Number, Reference, by_form, mistake


class LayerExpectation(Definition):
    """What one layer should yield. Only the keys that are written are checked."""

    action: (
        Annotated[
            Annotated[Reference, Tag("<one>")] | Annotated[list[Reference | None], Tag("<any>")],
            by_form(lambda value: "any" if isinstance(value, list) else "one"),
        ]
        | None
    ) = Field(None, description="An action, null for none, or a list of acceptable ones.")
    target: Any = Field(None, description="The chosen member's id, or null.")
    targets: dict[Reference, Any] = Field({}, description="The chosen members' ids, for any of the action's groups.")
    score: Any = Field(None, description="A number, bounds such as {min: 0.8}, or null.")
    started: bool | None = Field(None, description="Whether the action starts with this decision.")
    outputs: dict[Reference, Any] = Field({}, description="Outputs by name: a value, or bounds.")
    held: bool | None = Field(None, description="Whether a layer repeats its last result, without deciding.")
    plan: list[Reference] | None = Field(None, description="The actions of the plan in order, or null for none.")
    cost: Any = Field(None, description="The plan's cost: a number, bounds, or null.")

    @property
    def is_telling(self) -> bool:
        keys = {"action", "target", "score", "started", "held", "plan", "cost"}
        return bool(self.model_fields_set & keys or self.outputs or self.targets)


class Expectation(LayerExpectation):
    """What the reply should be. Only the keys that are written are checked."""

    layers: dict[Reference, LayerExpectation] = Field({}, description="What each layer should yield.")
    values: dict[Reference, Any] = Field(
        {}, description="Values, fuzzy outputs and memory by name, and then by member id where they have one each."
    )
    tolerance: Annotated[Number, Field(ge=0)] = Field(0.001, description="How far a number may be off.")

    @property
    def is_telling(self) -> bool:
        return super().is_telling or bool(self.values) or any(layer.is_telling for layer in self.layers.values())


class Step(Definition):
    """A request, and what its reply should be."""

    inputs: dict[Reference, Any] = Field({}, description="The inputs, by name. In steps they carry over.")
    targets: dict[Reference, Items[dict[Reference, Any]]] = Field(
        {}, description="Each group's members. In steps a group carries over until it is written again."
    )
    id: Any = Field(None, description="The agent's id.")
    time: Number | None = Field(None, description="The game's time, in seconds.")
    seed: int | None = Field(None, description="The seed of random draws; 0 if left out.")
    state: dict[str, Any] | None = Field(None, description="The agent's state to start from, as a reply gave it.")
    events: Items[dict[str, Any]] = Field([], description="What happened since the last decision.")
    ended: Items[dict[str, Any]] = Field([], description="Actions that the game reports as done or failed.")
    expect: Expectation | None = Field(None, description="What the reply should be.")


class Invariant(Definition):
    """What should hold in every situation. It is tried on many that are made up."""

    if_: Expression | None = Field(None, alias="if", description="The condition that picks the situations; else all.")
    expect: Expectation = Field(description="What the reply should be in each of them.")


class Scenario(Step):
    """One request with what is expected, or steps that pass the agent's state on."""

    inherit: bool = Field(False, description="Whether it also runs in every brain that extends this one.")
    steps: list[Step] | None = Field(None, min_length=1, description="Requests in order, for one agent.")
    always: Invariant | None = Field(
        None, description="Tests many situations. The scenario's own inputs and targets hold in all of them."
    )

    @model_validator(mode="after")
    def _check_expects(self) -> Self:
        if self.always is not None:
            keys = ("expect", "steps", "events", "ended", "state", "time", "id", "seed")
            self.refuse_keys(keys, 'does not go with "always", which makes up its own situations.')
        elif self.steps is not None:
            self.refuse_keys(("expect", "events", "ended"), "belongs inside one of the steps.")
        expected = [self.always.expect] if self.always else [step.expect for step in self.steps or [self]]
        if not any(each and each.is_telling for each in expected):
            raise mistake('This scenario tests nothing. Say what to expect, as in "expect: {action: flee}".')
        return self
