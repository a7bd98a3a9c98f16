"""Networks, by mouse."""

import pytest
from playwright.sync_api import expect

from tests.tools.learning.lessons import MEDIC, Lesson, medic_requests, recording_of

BIRD = """impel: 1
inputs:
  gap: {range: [-10, 10], default: 5}
  speed: {range: [0, 4], default: 1}
networks:
  pilot:
    inputs: [gap / 10]
    layers:
      - {weights: [[1], [-3]], biases: [0, 0.5]}
      - {activation: sigmoid, weights: [[2, -1], [4, 5]], biases: [0, 6]}
    outputs: [lift, dive]
actions:
  flap: {}
outputs: [dive]
"""


@pytest.mark.slow
def test_a_network_is_drawn_wired_and_reshaped_and_stays_valid(designer, studio):
    studio.write("bird", BIRD)
    designer.open("bird")
    drawing = designer.node("/networks/pilot").get_by_role("img")
    expect(drawing.locator('line[data-sign="negative"]')).to_have_count(2)
    expect(drawing).to_contain_text("Neuron 2 of layer 1: -0.76")

    designer.wire("/networks/pilot/outputs/0", "/actions/flap")
    designer.wire("/inputs/speed", "/networks/pilot")
    hidden = designer.inspector.get_by_role("region", name="Hidden layer 1")
    designer.click("Add neuron", hidden)
    designer.click("Remove neuron 1", hidden)
    designer.fill("Weight 2 of neuron 2", "7", hidden)
    designer.click("Add hidden layer")
    designer.click("Remove hidden layer 2")
    brain = designer.saved_brain("bird")
    assert brain["actions"]["flap"] == {"consider": [{"input": "lift"}]}
    assert brain["networks"]["pilot"] == {
        "inputs": ["gap / 10", "speed / 4"],
        "layers": [
            {"weights": [[-3, 0], [0, 7]], "biases": [0.5, 0]},
            {"activation": "sigmoid", "weights": [[-1, 0], [5, 0]], "biases": [0, 6]},
        ],
        "outputs": ["lift", "dive"],
    }


def test_what_is_renamed_or_deleted_takes_its_weights_and_uses_along(designer, studio):
    studio.write("bird", BIRD.replace("[gap / 10]", "[speed / 4, gap]").replace("[[1], [-3]]", "[[1, 8], [-3, 9]]"))
    designer.open("bird/networks/pilot/outputs/1")
    designer.fill("Name", "swoop")
    designer.select("/networks/pilot/outputs/0")
    designer.click("Delete", designer.inspector)
    designer.select("/inputs/speed")
    designer.click("Delete", designer.inspector)
    expect(designer.dialog).to_contain_text("input 1 of pilot")
    designer.click("Delete", designer.dialog)
    designer.select("/networks/pilot")
    designer.click("Duplicate", designer.inspector)
    brain = designer.saved_brain("bird")
    layers = [
        {"weights": [[8], [9]], "biases": [0, 0.5]},
        {"activation": "sigmoid", "weights": [[4, 5]], "biases": [6]},
    ]
    assert brain["outputs"] == ["swoop"]
    assert brain["networks"] == {
        "pilot": {"inputs": ["gap"], "layers": layers, "outputs": ["swoop"]},
        "pilot_2": {"inputs": ["gap"], "layers": layers, "outputs": ["swoop_2"]},
    }


@pytest.mark.slow
def test_a_learned_brain_of_each_kind_opens_with_no_problem(designer, studio):
    recording = recording_of(MEDIC, medic_requests(40))
    nodes = {"tree": "/decide", "rules": "/fuzzy/learned", "network": "/networks/learned"}
    for kind in nodes:
        studio.write(kind, Lesson(kind, recording, "action", hidden=(3,)).learned.text)
    for kind, node in nodes.items():
        designer.open(kind + node)
        expect(designer.node(node)).to_be_visible()
        expect(designer.page.get_by_role("tab", name="Problems 0")).to_be_visible()
