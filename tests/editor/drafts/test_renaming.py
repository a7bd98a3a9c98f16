import pytest

from impel.content.examples import EXAMPLES
from tests.slow import every_nth_quick

HP = """\
impel: 1
# hp is health
inputs:
  hp: {range: [0, 100], description: the hp}
  hp_max: {range: [0, 100]}
  stance: {values: [hp, up], default: hp}
actions:
  hp: {when: "hp < hp_max and stance is hp", effects: {hp: hp + 1}}  # hp
scenarios:
  hp: {inputs: {hp: 1, hp_max: 2, stance: hp}, expect: {action: hp}}
"""


def test_only_the_references_change(desk):
    reply = desk.ask("rename", "new", HP, path=["inputs", "hp"], to="life")
    expected = HP.replace("  hp: {range", "  life: {range").replace('"hp <', '"life <')
    assert reply["sources"] == {"new": expected.replace("{hp: hp +", "{life: life +").replace("{hp: 1", "{life: 1")}
    assert reply["warnings"] == ['The game\'s code sends the input "hp". It must use "life" from now on.']


def test_an_enums_value_is_followed_into_defaults_and_scenarios(desk):
    source = desk.ask("rename", "new", HP, path=["inputs", "stance", "values", 0], to="low")["sources"]["new"]
    assert source.replace("low", "hp") == HP
    assert source.count("low") == 4


def definitions(graph_view):
    for node in graph_view["nodes"]:
        if isinstance(node["path"][-1], str) and len(node["path"]) > 1:
            yield node["path"]


@pytest.mark.parametrize("name", every_nth_quick(sorted(set(EXAMPLES) - {"socialite"}), 4))
def test_any_node_can_be_renamed_and_every_scenario_still_passes(desk, name):
    paths = list(definitions(desk.ask("preview", name)["graph_view"]))
    for path in paths[:: 1 + len(paths) // 12]:
        sources = desk.ask("rename", name, path=path, to="änderung")["sources"]
        for brain, source in ((each, text) for each, text in sources.items() if not each.endswith((".world", ".csv"))):
            assert source.replace("änderung", path[-1].split(".")[-1]) == desk.read(brain)
            results = desk.ask("scenarios", brain, source, others=sources)["scenarios"]
            # A draw is keyed by its action's name.
            assert brain == "socialite" or not any(result["failures"] for result in results)


def test_children_follow_with_their_overrides_and_nulls(desk):
    sources = desk.ask("rename", "resident", path=["actions", "argue"], to="row")["sources"]
    assert (sorted(sources), desk.changed_lines("homebody", sources["homebody"])[1]) == (
        ["homebody", "resident"],
        "+   row: null",
    )
    assert len(desk.ask("rename", "homebody", path=["actions", "chat"], to="talk")["sources"]) == 3


def test_a_set_that_an_anchor_shares_is_renamed_in_every_output_and_table(desk):
    reply = desk.ask(
        "rename", "weapon_choice", path=["fuzzy", "full", "outputs", "by_average", "sets", "poor"], to="bad"
    )
    assert reply["sources"]["weapon_choice"] == desk.read("weapon_choice").replace("poor", "bad")
    assert "by_combs" in reply["warnings"][0]


def test_a_set_keeps_its_namesakes_in_other_variables(desk):
    reply = desk.ask("rename", "healer", path=["targets", "ally", "health", "sets", 0], to="hurt")
    assert reply["sources"]["healer"].count("hurt") == 2
    assert reply["warnings"] == []


def test_an_output_is_followed_into_actions_and_scenarios(desk):
    reply = desk.ask("rename", "resident", path=["outputs", "pace"], to="speed")
    assert reply["sources"] == {"resident": desk.read("resident").replace("pace", "speed")}
    assert "reads the output" in reply["warnings"][0]


@pytest.mark.parametrize(
    ("path", "to", "message"),
    [
        (["inputs", "hunger"], "money", "is taken"),
        (["inputs", "hunger"], "urge", "already"),
        (["inputs", "hunger"], "two words", "not a name"),
        (["inputs", "hunger"], "null", "YAML does not read"),
        (["inputs", "hunger"], "very", "keyword"),
        (["actions", "play"], "throw_party", "is taken in socialite"),
        (["curves", "urge"], "lerp", "would have a mistake"),
        (["inputs", "thirst"], "x", "no inputs.thirst"),
    ],
)
def test_a_name_that_would_break_something_is_refused(desk, path, to, message):
    assert message in desk.refusal("rename", "resident", path=path, to=to)


def test_a_name_that_would_silently_hide_a_function_is_refused(desk):
    source = "impel: 1\ninputs: {x: }\ncurves: {c: linear}\nvalues: {v: abs(x)}"
    assert "change its meaning" in desk.refusal("rename", "new", source, path=["curves", "c"], to="abs")


@pytest.mark.parametrize("mistake", [b"oops: 1\n", b"oops: [1\n", b"<<<<<<< HEAD\n", b"# caf\xe9\n"])
def test_a_child_with_mistakes_is_not_left_behind(desk, mistake):
    desk.file("homebody").write_bytes(desk.file("homebody").read_bytes() + mistake)
    assert "Fix homebody first" in desk.refusal("rename", "resident", path=["actions", "play"], to="toy")
    uses = desk.ask("uses", "resident", path=["inputs", "hunger"])["uses"]
    (line,) = [use["line"] for use in uses if use["brain"] == "homebody"]
    assert b"hunger" in desk.file("homebody").read_bytes().splitlines()[line - 1]


def test_a_child_whose_draft_does_not_parse_is_not_left_behind(desk):
    others = {"homebody": desk.read("homebody") + "oops: [1\n"}
    assert "Fix homebody first" in desk.refusal("rename", "resident", others=others, path=["actions", "play"], to="toy")


def test_uses_are_named_and_those_that_cannot_stand_alone_go_too(desk):
    reply = desk.ask("uses", "commuter", path=["inputs", "stairs_length"])
    assert [use["label"] for use in reply["uses"]][:2] == [
        "consideration 2 of stairs",
        'the scenario "avoids a packed escalator"',
    ]
    after = desk.ask("preview", "commuter", edits=reply["edits"])
    assert (after["problems"], "stairs_length" in after["source"]) == ([], False)


def test_uses_in_expressions_and_in_children_are_listed_as_staying(desk):
    uses = desk.ask("uses", "resident", path=["inputs", "hour"])["uses"]
    staying = {(use["brain"], use["label"]) for use in uses if not use["is_removed"]}
    assert {("resident", "the condition of work"), ("socialite", "the condition of throw_party")} <= staying


def test_a_set_takes_its_column_and_its_combs_entry_with_it(desk):
    edits = desk.ask("uses", "weapon_choice", path=["inputs", "ammo", "sets", "okay"])["edits"]
    after = desk.ask("preview", "weapon_choice", edits=edits)
    assert (after["problems"], "okay" in after["source"]) == ([], False)
    assert [table["cells"]["medium"] for table in after["document"]["fuzzy"]["full"]["tables"]] == [
        ["fair", "great"]
    ] * 4


def test_a_set_at_an_anchor_is_used_wherever_the_anchor_is_repeated(desk):
    reply = desk.ask("uses", "weapon_choice", path=["fuzzy", "full", "outputs", "by_centroid", "sets", "poor"])
    assert {"by_average", "table 4 of full", "the Combs rules of linear"} <= {use["label"] for use in reply["uses"]}
    after = desk.ask("preview", "weapon_choice", edits=reply["edits"])
    assert (after["problems"], "poor" in after["source"]) == ([], False)
    assert "{<<: *matrix, then: by_average}" in after["source"]


CALLING = """\
impel: 1
inputs:
  hp: {range: [0, 100], sets: [low, high]}
  mana: {range: [0, 100], sets: [low, high]}
functions:
  lacks: {parameters: [hp], value: hp is low and mana > 0}
  spare: {value: hp}
outputs: {need: lacks(hp) + lacks(mana)}
"""


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        (["functions", "lacks"], {"lacks": "new"}),
        (["functions", "lacks", "parameters", 0], {"[hp]": "[new]", "hp is": "new is"}),
        (["inputs", "hp"], {"  hp:": "  new:", "hp}": "new}", "(hp)": "(new)"}),
        (["inputs", "hp", "sets", 0], {"low": "new"}),
    ],
)
def test_a_rename_reaches_into_functions_but_not_past_a_parameter(desk, path, changes):
    expected = CALLING
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert desk.ask("rename", "new", CALLING, path=path, to="new")["sources"] == {"new": expected}


def test_a_parameter_may_not_come_to_hide_what_its_function_reads(desk):
    path = ["functions", "lacks", "parameters", 0]
    assert "change its meaning" in desk.refusal("rename", "new", CALLING, path=path, to="mana")


LOOKING_UP = """\
impel: 1
inputs:
  element: {values: [steel, fire]}
  ward: {values: [fire, frost]}
lookups:
  harm: {cells: {fire: {frost: 2}, steel: {fire: 3, frost: 4}}}
  reach: {values: [near, far], default: far, cells: {steel: near}}
outputs: {a: 'harm(element, ward)', b: reach(element) is far}
"""


@pytest.mark.parametrize(
    ("path", "changes"),
    [
        (["lookups", "harm"], {"harm": "new"}),
        (["inputs", "element", "values", 0], {"steel": "new"}),
        (["inputs", "element", "values", 1], {"fire]": "new]", "fire: {": "new: {"}),
        (["inputs", "ward", "values", 0], {"[fire": "[new", "fire: 3": "new: 3"}),
        (["lookups", "reach", "values", 1], {"far": "new"}),
    ],
)
def test_a_rename_reaches_the_keys_and_cells_of_lookups(desk, path, changes):
    expected = LOOKING_UP
    for old, new in changes.items():
        expected = expected.replace(old, new)
    assert desk.ask("rename", "new", LOOKING_UP, path=path, to="new")["sources"] == {"new": expected}


def test_an_enums_value_takes_its_cells_with_it(desk):
    edits = desk.ask("uses", "new", LOOKING_UP, path=["inputs", "ward", "values", 1])["edits"]
    after = desk.ask("preview", "new", LOOKING_UP, edits=edits)
    assert after["problems"] == []
    assert "harm: {cells: {steel: {fire: 3}}}" in after["source"]
