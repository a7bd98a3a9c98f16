from itertools import pairwise

import numpy as np
import pytest

from tests.brains import brain_from

ACTIVATIONS = {
    "tanh": np.tanh,
    "sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "relu": lambda x: np.maximum(x, 0),
    "linear": lambda x: x,
    "softmax": lambda x: (powers := np.exp(x - x.max())) / powers.sum(),
}
PILOT = """
inputs: {gap: {range: [-10, 10]}, is_falling: {type: bool}}
networks:
  pilot:
    inputs: [gap / 10, is_falling]
    layers:
      - {weights: [[1, 2], [-3, 0.5]], biases: [0, 1]}
      - {activation: sigmoid, weights: [[2, -1]], biases: [0.25]}
    outputs: [lift]
actions:
  flap: {consider: [{input: lift}]}
"""
FALLING = {"gap": 5, "is_falling": True}
LIFT = ACTIVATIONS["sigmoid"](2 * np.tanh(2.5) - np.tanh(0) + 0.25)


def random_network(hidden, last):
    random = np.random.default_rng(0)
    layers = [
        {
            "activation": name,
            "weights": random.normal(size=(n, m)).tolist(),
            "biases": random.normal(size=n).tolist(),
        }
        for name, (m, n) in zip([hidden, hidden, last], pairwise([2, 5, 4, 3]), strict=True)
    ]
    network = {"inputs": ["a", "b"], "layers": layers, "outputs": ["p", "q", "r"]}
    return {"inputs": {"a": {}, "b": {}}, "networks": {"net": network}, "outputs": ["p", "q", "r"]}


@pytest.mark.parametrize("last", ACTIVATIONS)
@pytest.mark.parametrize("hidden", ACTIVATIONS)
def test_a_network_gives_what_matrix_arithmetic_does(hidden, last):
    document = random_network(hidden, last)
    brain = brain_from(document)
    for a, b in [(0, 0), (0.3, -1.2), (5000, -9000)]:
        values = np.array([a, b])
        for layer in document["networks"]["net"]["layers"]:
            values = ACTIVATIONS[layer["activation"]](np.array(layer["weights"]) @ values + layer["biases"])
        assert list(brain.decide(inputs={"a": a, "b": b}).outputs.values()) == pytest.approx(values, abs=1e-9)


def test_an_output_is_explained_and_has_the_range_of_its_activation(load):
    reply = load(PILOT).decide(inputs=FALLING, explain=True).to_dict()
    assert reply["explain"]["values"] == {"lift": pytest.approx(LIFT)}
    assert reply["score"] == pytest.approx(LIFT)


def test_a_network_that_reads_a_group_runs_for_each_member(load):
    brain = load("""
        inputs: {caution: {}}
        targets: {foe: {gap: {}}}
        networks:
          judge:
            inputs: [caution, foe.gap]
            layers: [{activation: relu, weights: [[-1, 2]], biases: [0]}]
            outputs: [appeal]
        actions: {hit: {for: foe, score: appeal}}
    """)
    foes = [{"id": "near", "gap": 1}, {"id": "far", "gap": 4}]
    reply = brain.decide(inputs={"caution": 3}, targets={"foe": foes}, explain=True).to_dict()
    assert (reply["target"], reply["explain"]["values"]["appeal"]) == ("far", {"near": 0, "far": 5})


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("[-3, 0.5]", "[-3]", 6, "This has 1 weight, but needs 2: one for each input."),
        ("[[2, -1]]", "[[2, -1, 0]]", 7, "This has 3 weights, but needs 2: one for each neuron of layer 1."),
        ("[0, 1]}", "[0]}", 6, 'This has 1 number, but needs 2: one for each row of "weights".'),
        ("[lift]", "[lift, drag]", 8, "This has 2 names, but needs 1: one for each neuron of the last layer."),
        ("[[2, -1]]", "[[2, much]]", 7, "This should be a number"),
        ("[[2, -1]]", "[2]", 7, "This should be a list"),
        (", biases: [0, 1]", "", 6, 'This needs "biases".'),
        ("sigmoid", "sigmod", 7, 'Did you mean "sigmoid"?'),
        ("[lift]", "[if]", 8, "is a keyword"),
        ("[lift]", "[]", 8, "at least one item"),
        ("gap / 10", "gaps", 4, 'Did you mean "gap"?'),
        ("gap / 10", "[1]", 4, "This should be an expression"),
        ("gap / 10", "lift", 3, "cycle: the network pilot -> lift -> the network pilot"),
        ("actions:", "values: {lift: 1 > 0}\nactions:", 8, '"lift" is already a value'),
    ],
)
def test_each_mistake_is_told_once_at_its_place(problems, old, new, line, message):
    (problem,) = problems(PILOT.replace(old, new))
    assert message in problem.message
    assert problem.line == line


def test_a_network_varies_over_all_the_groups_of_its_inputs(problems):
    text = PILOT.replace("gap / 10, is_falling", "foe.gap, ally.gap") + "targets: {foe: {gap: {}}, ally: {gap: {}}}"
    assert 'Add "for: [foe, ally]"' in problems(text)[0].message


def test_a_child_replaces_a_network_whole_and_keeps_the_others(write, load):
    other = "  other: {inputs: [lift], layers: [{activation: linear, weights: [[2]], biases: [0]}], outputs: [twice]}"
    write(PILOT.replace("actions:", f"{other}\nactions:"), "bird")
    child = load("""
        extends: bird
        networks:
          pilot: {inputs: [gap], layers: [{activation: sigmoid, weights: [[0]], biases: [0]}], outputs: [lift]}
        outputs: [lift, twice]
    """)
    assert child.decide(inputs=FALLING).outputs == pytest.approx({"lift": 0.5, "twice": 1})


def test_the_revision_follows_a_weight_and_not_how_it_is_written(load):
    revision = load(PILOT).revision
    assert load(PILOT.replace("{weights: [[1, 2]", "{activation: tanh, weights: [[1.0, 2]")).revision == revision
    assert load(PILOT.replace("[[1, 2]", "[[2, 1]")).revision != revision
