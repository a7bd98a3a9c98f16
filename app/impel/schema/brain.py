"""A whole brain."""

from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, ConfigDict, Field, Tag, model_validator

from impel.schema.actions import Action, ConsiderationOrName
from impel.schema.base import Definition, Expression, Name, Reference, References, by_form, unreserved_in
from impel.schema.curves import CurveOrName
from impel.schema.deciders import EVERY_ACTION, AnyDecider, Decider, Layer
from impel.schema.functions import Function
from impel.schema.fuzzy import RuleSet
from impel.schema.lookups import Lookup
from impel.schema.memory import Handler, Memory, MemoryName
from impel.schema.networks import Network
from impel.schema.scenarios import Scenario
from impel.schema.tables import Table
from impel.schema.variables import ValueOrExpression, Variable
from impel.syntax.yaml.nodes import Path

FORMAT_VERSION = 1


def _without_description(group: Any) -> Any:
    """Text under "description" is a note on the group; a mapping there is a variable like any other."""
    if isinstance(group, dict) and isinstance(group.get("description"), str):
        return {name: variable for name, variable in group.items() if name != "description"}
    return group


ActionName = Annotated[Name, unreserved_in("actions")]
DeciderName = Annotated[Name, unreserved_in("deciders")]
Group = Annotated[dict[Annotated[Name, unreserved_in("targets", "*")], Variable], BeforeValidator(_without_description)]
Outputs = Annotated[
    Annotated[References, Tag("<listed>")] | Annotated[dict[Name, Expression], Tag("<named>")],
    by_form(lambda value: "named" if isinstance(value, dict) else "listed"),
]


class Root(NamedTuple):
    """An outermost decider. A brain without layers has one, whose layer has no name."""

    layer: str
    path: Path
    decider: AnyDecider
    every: float


class BrainDefinition(Definition):
    """An Impel brain."""

    model_config = ConfigDict(title="Impel brain")
    foreign_keys: ClassVar = {
        "name": "A brain is named by its file.",
        "rules": 'Rules go in a rule set under "fuzzy".',
        "variables": 'What the game sends goes under "inputs", and named expressions under "values".',
    }

    impel: Literal[1] = Field(description="The version of the format.")
    extends: list[Reference] | Reference = Field([], description="The brains that this one starts from, in order.")
    abstract: bool = Field(
        False, description="Whether it exists only to be extended. It is then checked through its descendants."
    )
    inputs: dict[Name, Variable] = Field({}, description="What the game sends about the agent.")
    targets: dict[Name, Group] = Field(
        {}, description="Groups such as ally or enemy, each with what the game sends about a member."
    )
    tables: dict[Name, Table] = Field({}, description="Groups whose members are written in the content, by name.")
    memory: dict[MemoryName, Memory] = Field(
        {}, description="Numbers that the agent keeps: its own, or as group.name one for each member."
    )
    events: dict[Name, Handler] = Field({}, description="What each type of event does to memory.")
    curves: dict[Name, CurveOrName] = Field({}, description="Named curves, for considerations and expressions.")
    functions: dict[Name, Function] = Field({}, description="Expressions with parameters, by name.")
    lookups: dict[Name, Lookup] = Field({}, description="Numbers or choices for the values of enums, by name.")
    values: dict[Name, ValueOrExpression] = Field({}, description="Named expressions.")
    fuzzy: dict[Name, RuleSet] = Field({}, description="Fuzzy rule sets, by name.")
    networks: dict[Name, Network] = Field({}, description="Neural networks, by name.")
    considerations: dict[Name, ConsiderationOrName] = Field({}, description="Considerations that actions use by name.")
    actions: dict[ActionName, Action] = Field({}, description="What the agent can do, by name.")
    outputs: Outputs = Field({}, description="Returned with every decision: names, or names mapped to expressions.")
    deciders: dict[DeciderName, Decider] = Field({}, description="Deciders that others use by name.")
    decide: Decider | None = Field(None, description='What picks the action; "utility: all" if left out.')
    layers: dict[Name, Layer] = Field({}, description='Deciders that work side by side, in place of "decide".')
    scenarios: dict[str, Scenario] = Field({}, description="Tests, by title, that `impel test` runs.")

    @property
    def roots(self) -> list[Root]:
        layers = [
            Root(name, ("layers", name, "decide"), layer.decide or EVERY_ACTION, layer.every)
            for name, layer in self.layers.items()
        ]
        return layers or [Root("", ("decide",), EVERY_ACTION if self.decide is None else self.decide, 0.0)]

    @property
    def variables(self) -> list[Variable]:
        """The inputs, the groups' variables, the tables' columns and the events' fields."""
        holders = [self.inputs, *self.targets.values(), *(table.columns for table in self.tables.values())]
        holders += [handler.fields for handler in self.events.values()]
        return [variable for holder in holders for variable in holder.values()]

    @classmethod
    def of_sections(cls, sections: dict[str, Any]) -> Self:
        """A few definitions by themselves, which validate far sooner than their whole brain."""
        return cls.model_validate({"impel": FORMAT_VERSION, **sections})

    def overlaid(self, part: Self) -> Self:
        """With the part's definitions in place of those of their names."""
        sections = {key: getattr(part, key) for key in part.model_fields_set}
        merged = {key: getattr(self, key) | held for key, held in sections.items() if isinstance(held, dict)}
        return self.model_copy(update=sections | merged)

    @model_validator(mode="after")
    def _check_deciding(self) -> Self:
        if self.layers:
            self.refuse_keys(("decide",), 'does not go with "layers". Make it one of the layers.')
        return self
