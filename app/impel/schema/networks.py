"""Feed-forward neural networks."""

from typing import Annotated, ClassVar, Literal, TypeAlias

from pydantic import Field

from impel.schema.base import Definition, Expression, Names, Number

Activation: TypeAlias = Literal["tanh", "sigmoid", "relu", "linear", "softmax"]


class NetworkLayer(Definition):
    """Neurons that each weigh every value of the layer before."""

    foreign_keys: ClassVar = dict.fromkeys(
        ["neurons", "units", "size"], 'A layer has as many neurons as its "weights" has rows.'
    )

    activation: Activation = Field("tanh", description="What each neuron does to its weighted sum.")
    weights: Annotated[list[list[Number]], Field(min_length=1)] = Field(
        description="A row for each neuron, with a weight for each value of the layer before."
    )
    biases: list[Number] = Field(description="What each neuron adds to its weighted sum.")


class Network(Definition):
    """A small neural network, whose outputs are read like values."""

    foreign_keys: ClassVar = {"hidden": 'Hidden layers go under "layers", before the output layer.'}

    inputs: Annotated[list[Expression], Field(min_length=1)] = Field(
        description="Numbers or truths, best scaled to about -1 to 1. They may follow one target group."
    )
    layers: Annotated[list[NetworkLayer], Field(min_length=1)] = Field(
        description="The hidden layers, then the output layer."
    )
    outputs: Names = Field(description="A name for each neuron of the last layer.")
