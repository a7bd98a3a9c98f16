import pytest

from impel.content.folder import ServedFolder
from impel.editor.families.comparing import FoundNumbers, change_cell, family
from impel.editor.schemas.folders import CellRequest, FamilyRequest
from impel.errors import RequestError
from impel.limits import Limits
from tests.brains import CONTENT

BASE = """\
impel: 1
inputs: {health: {range: [0, 100]}, fear: {range: [0, 1]}}
curves: {soft: {formula: logistic, slope: 0.9}}
values: {margin: 5}
actions:
  fight:
    weight: 0.5
    when: health > 20
    consider:
      - {input: health, curve: logistic}
      - {input: fear, range: [0, 0.8]}
  flee: {}
"""
CHILDREN = {
    "plain": "extends: base",
    "bold": "extends: base\nactions:\n  fight: {weight: 0.9}  # keen\nvalues: {margin: {value: 7, range: [0, 9]}}",
    "bolder": "extends: [extra, bold]",
    "meek": "extends: base\nactions: {fight: null}",
    "turned": "extends: base\nactions:\n  fight:\n"
    "    consider: [{input: fear, range: [0, 0.3]}, {input: health, curve: soft}]",
    "extra": "inputs: {noise: {}}",
    "stranger": "actions: {fight: {weight: 3}}",
}
FOUND = FoundNumbers()
WEIGHT = ["actions", "fight", "weight"]
SLOPE = ["actions", "fight", "consider", 0, "curve", "slope"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "base.yaml").write_text(BASE)
    for name, text in CHILDREN.items():
        (tmp_path / f"{name}.yaml").write_text(f"impel: 1\n{text}\n")
    return ServedFolder(tmp_path, Limits())


def column(folder, path, name="base", **drafts):
    members = family(FOUND, folder, FamilyRequest(name=name, path=path, drafts=drafts))["members"]
    return {each["name"]: each["absence"] or (each["cell"]["value"], each["cell"]["origin"]) for each in members}


def changed(folder, member, path, value, **drafts):
    return change_cell(FOUND, folder, CellRequest(name="base", member=member, path=path, value=value, drafts=drafts))


def test_a_family_is_ancestors_siblings_and_descendants(folder):
    def relations(name, **drafts):
        return {
            each["name"]: each["relation"]
            for each in family(FOUND, folder, FamilyRequest(name=name, drafts=drafts))["members"]
        }

    siblings = dict.fromkeys(["meek", "plain", "turned"], "sibling")
    assert relations("bold") == {"base": "ancestor", "bold": "self", "bolder": "descendant", **siblings}
    assert relations("bolder") == {"bolder": "self", **dict.fromkeys(["base", "bold", "extra"], "ancestor")}
    assert relations("stranger", stranger="impel: 1\nextends: [stranger, nobody]") == {"stranger": "self"}
    assert relations("extra", extra="impel: 1\nextends: bolder")["bolder"] == "ancestor"


def test_each_value_comes_with_the_brain_that_wrote_it(folder):
    assert column(folder, WEIGHT) == {
        **dict.fromkeys(["base", "plain", "turned"], (0.5, "base")),
        **dict.fromkeys(["bold", "bolder"], (0.9, "bold")),
        "meek": "has no fight",
    }
    assert column(folder, ["actions", "flee", "weight"])["plain"] == (1, None)
    assert column(folder, ["actions", "fight", "when"])["bold"] == ("health > 20", "base")
    margins = column(folder, ["values", "margin", "value"])
    assert (margins["plain"], margins["bolder"]) == ((5, "base"), (7, "bold"))


def test_drafts_count_and_a_mistake_costs_only_its_own_rows(folder):
    assert column(folder, WEIGHT, base=BASE.replace("0.5", "0.25"))["plain"] == (0.25, "base")
    found = column(folder, WEIGHT, bold="impel: 1\nextends: base\nactions: {fight: {wieght: 2}}")
    assert (found["bolder"], found["plain"]) == ("fight has a mistake", (0.5, "base"))


def test_a_brain_that_does_not_parse_is_not_left_out_without_a_word(folder):
    drafts = {"meek": "impel: 1\nextends: [base}", "plain": "impel: 1\nextends: base\nactions: [}"}
    reply = family(FOUND, folder, FamilyRequest(name="base", drafts=drafts, path=SLOPE))
    assert reply["unread"] == ["meek"]
    assert {each["name"]: each["absence"] for each in reply["members"]}["plain"] == "plain.yaml cannot be read"


def test_a_listed_consideration_is_matched_by_its_input(folder):
    reach = ["actions", "fight", "consider", 1, "range", 1]
    assert column(folder, reach)["turned"] == (0.3, "turned")
    assert column(folder, SLOPE)["turned"] == "uses the curve soft"
    assert "{input: fear, range: [0, 0.4]}" in changed(folder, "turned", reach, 0.4)["source"]
    assert "{input: fear, range: [0, 0.8]}" in changed(folder, "turned", reach, None)["source"]


def test_a_cell_is_the_smallest_override_and_can_be_inherited_again(folder):
    original = (folder.root / "plain.yaml").read_text()
    source = changed(folder, "plain", WEIGHT, 2)["source"]
    assert source.removeprefix(original).replace("{", "").replace("}", "").split() == [
        "actions:",
        "fight:",
        "weight:",
        "2",
    ]
    assert changed(folder, "plain", WEIGHT, None, plain=source)["source"] == original
    assert "fight: {weight: 0.7}  # keen" in changed(folder, "bold", WEIGHT, 0.7)["source"]
    assert "{formula: logistic, slope: -1}" in changed(folder, "base", SLOPE, -1)["source"]
    steep = changed(folder, "plain", ["curves", "soft", "slope"], 2)["source"]
    assert changed(folder, "plain", ["curves", "soft", "slope"], None, plain=steep)["source"] == original
    steep = changed(folder, "plain", SLOPE, 2)["source"]
    assert changed(folder, "plain", SLOPE, None, plain=steep)["source"] == original


@pytest.mark.parametrize(
    ("member", "path", "value", "reason"),
    [
        ("plain", WEIGHT, "helth / 2", "helth"),
        ("meek", WEIGHT, 1, "has no fight"),
        ("base", WEIGHT, None, "inherits no such number"),
        ("plain", ["inputs", "health", "range", 1], -5, "out of order"),
        ("plain", [], 1, "no such number"),
    ],
)
def test_a_value_that_cannot_stand_is_refused(folder, member, path, value, reason):
    with pytest.raises(RequestError, match=reason):
        changed(folder, member, path, value)


def test_every_listed_number_of_the_examples_has_its_cell():
    folder = ServedFolder(CONTENT, Limits())
    for name in ("homebody", "guard", "boss", "weapon_choice"):
        numbers = family(FOUND, folder, FamilyRequest(name=name))["numbers"]
        assert len(numbers) > 20
        for number in numbers[::9]:
            assert column(folder, number["path"], name)[name][0] == number["value"]
