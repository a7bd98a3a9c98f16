import pickle

import numpy as np
import pytest

from impel import ContentError, RequestError
from tests.brains import brain_from
from tests.syntax.yaml.marked import assert_reported

TABLE = """
tables:
  ability:
    columns:
      reach: {range: [0, 10], sets: [short, long]}
      element: {values: [steel, fire], default: steel}
      exploits: {tags: [wet, oiled]}
      combo: {of: ability}
    rows:
      slash: {reach: 1, combo: fireball}
      fireball: {reach: 6, element: fire, exploits: [oiled, wet]}
inputs:
  weapon: {of: ability, default: slash}
"""


def outputs(load, written, **inputs):
    return load(f"{TABLE}outputs: {written}").decide(inputs).outputs


def test_a_table_is_a_group_whose_rows_keep_their_order(load):
    brain = load(TABLE + "values: {far: ability.reach * 2, rows: count(ability)}\nactions: {use: {for: ability}}")
    decision = brain.decide(explain=True)
    assert decision.target == "slash"
    assert decision.targets is None
    assert decision.explain["values"] == {"far": {"slash": 2, "fireball": 12}, "rows": 2}
    assert pickle.loads(pickle.dumps(brain)).decide().target == "slash"


def test_a_cell_that_is_left_out_takes_its_default(load):
    written = "{a: weapon.element, b: weapon.exploits, c: weapon.combo, d: weapon.combo.combo}"
    assert outputs(load, written) == {"a": "steel", "b": [], "c": "fireball", "d": None}


def test_a_row_stands_wherever_a_reference_is_expected(load):
    written = (
        '{a: weapon is slash, b: weapon == fireball, c: "fireball if weapon is slash else none", d: fireball.reach}'
    )
    assert outputs(load, written) == {"a": 1, "b": 0, "c": "fireball", "d": 6}
    assert outputs(load, written, weapon="fireball") == {"a": 0, "b": 1, "c": None, "d": 6}


@pytest.mark.parametrize("enum", ["[other]", "[none]", "[slash]", "[ability, fireball]"])
@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("none if false else slash", "slash"),
        ("slash if false else fireball", "fireball"),
        ("none if false else fireball if false else slash", "slash"),
        ("weapon if false else none", None),
        ("ability.slash", "slash"),
        ("ability.fireball.reach", 6),
    ],
)
def test_rows_and_none_are_told_from_an_enums_values_in_any_order(load, enum, expression, result):
    text = f"{TABLE}  kind: {{values: {enum}}}\noutputs: {{it: {expression}}}"
    assert load(text).decide({"kind": enum[1:-1].split(",")[0]}).outputs == {"it": result}


@pytest.mark.parametrize("enum", ["other", "none"])
def test_an_action_can_return_a_row_in_place_of_none(load, enum):
    text = f"{TABLE}  kind: {{values: [{enum}], default: {enum}}}\noutputs: {{it: none}}\n"
    brain = load(text + "actions: {wait: {weight: 0.5}, cut: {when: weapon is slash, outputs: {it: fireball}}}")
    assert [brain.decide({"weapon": each}).outputs["it"] for each in ("slash", None)] == ["fireball", None]


def test_a_row_that_is_named_by_a_number_can_be_written(load):
    text = "tables: {item: {rows: {101: , 102: }}}\ninputs: {held: {of: item}}\n"
    brain = load(text + "outputs: {a: held == 101, b: 102 == held, c: 101 if false else held, d: 101 < 102}")
    assert brain.decide({"held": 102}).outputs == {"a": 0, "b": 1, "c": "102", "d": 1}


def test_a_switch_on_what_is_missing_takes_no_case(load):
    brain = load(TABLE + "actions: {cut: , wait: }\ndecide: {switch: weapon.element, cases: {steel: cut}, else: wait}")
    assert [brain.decide({"weapon": each}).action for each in ("slash", None)] == ["cut", "wait"]


def test_text_that_is_not_set_is_no_row(load):
    assert outputs(load, "[weapon]", weapon="") == {"weapon": None}
    with pytest.raises(RequestError, match="For none, send null"):
        outputs(load, "[weapon]", weapon="none")


def test_tables_that_make_too_many_combinations_are_refused_as_the_brain_loads():
    document = {"tables": {"item": {"rows": {"a": {}, "b": {}}}}}
    document["outputs"] = {"pairs": "sum(count(other != item for other in item))"}
    assert brain_from(document, combinations=4).decide().outputs == {"pairs": 2}
    with pytest.raises(ContentError, match="item × item make 4 combinations"):
        brain_from(document, combinations=3)


def test_a_column_keeps_its_range_and_sets_through_a_reference(load):
    brain = load(TABLE + "actions: {go: {consider: [{input: weapon.reach}], outputs: {long: weapon.reach is long}}}")
    decision = brain.decide({"weapon": "fireball"})
    assert (decision.score, decision.outputs) == (0.6, {"long": 0.9})


@pytest.mark.parametrize(("weapon", "action"), [("slash", "cut"), ("fireball", "wait"), (None, "run")])
def test_a_switch_tests_a_row(load, weapon, action):
    decide = "{switch: weapon, cases: {slash: cut, none: run}, else: wait}"
    assert (
        load(f"{TABLE}actions: {{cut: , wait: , run: }}\ndecide: {decide}").decide({"weapon": weapon}).action == action
    )


def test_members_that_are_sent_for_a_table_are_ignored(load):
    brain = load(TABLE + "outputs: {rows: count(ability)}")
    single = brain.decide(targets={"ability": [{"reach": 3}]})
    batch = brain.decide_batch(id=[1], targets={"ability": {"counts": [1], "reach": [3]}})
    assert single.outputs["rows"] == batch.outputs["rows"][0] == 2
    assert single.warnings == batch.warnings
    assert "targets.ability is a table" in single.warnings[0]


def test_an_unknown_row_is_refused(load):
    with pytest.raises(RequestError, match=r'inputs.weapon: ability has no row "slahs". Did you mean "slash"'):
        outputs(load, "[weapon]", weapon="slahs")


def test_a_batch_takes_rows_by_name_or_by_position(load):
    brain = load(TABLE + "outputs: [weapon]")
    for column in (["fireball", None, "slash"], np.array([1, -1, 0])):
        assert brain.decide_batch({"weapon": column}).outputs["weapon"].tolist() == ["fireball", None, "slash"]
    with pytest.raises(RequestError, match=r"inputs.weapon\[1\].*cannot be 2"):
        brain.decide_batch({"weapon": np.array([1, 2])})


def test_a_row_can_be_remembered(load):
    text = """
memory: {ability.uses: {}}
events: {used: {do: [{set: {source.uses: source.uses + 1}}]}}
actions: {use: {for: ability, score: 5 - ability.uses}}
"""
    brain = load(TABLE + text)
    first = brain.decide(time=0, events=[{"type": "used", "source": "slash"}])
    assert first.target == brain.decide(time=1, state=first.state).target == "fireball"


def test_a_handler_reads_a_row_and_skips_what_is_missing(load):
    sets = "{range: event.by.reach * weapon.doubled, long: event.by.reach is long, hits: hits + 1}"
    brain = load(
        f"{TABLE}values: {{doubled: 2 * ability.reach}}\nmemory: {{range: {{start: 7}}, long: {{}}, hits: {{}}}}\n"
        f"outputs: [range, long, hits]\nevents: {{hit: {{fields: {{by: {{of: ability}}}}, do: [{{set: {sets}}}]}}}}"
    )
    assert brain.decide(events=[{"type": "hit", "by": "fireball"}]).outputs == {"range": 12, "long": 0.9, "hits": 1}
    assert brain.decide(events=[{"type": "hit"}]).outputs == {"range": 7, "long": 0, "hits": 1}


def test_a_plan_can_change_a_reference(load):
    actions = "{draw: {effects: {weapon: fireball}}, strike: {when: weapon.reach > 5, effects: {won: true}}}"
    text = TABLE + "  won: {type: bool, default: false}\ndecide: {plan: all, goals: [{reach: won}]}\n"
    text += f"actions: {actions}"
    assert load(text).decide().plan == ["draw", "strike"]


def test_a_table_may_have_no_rows():
    document = {"tables": {"loot": {"columns": {"worth": {}}}}, "inputs": {"held": {"of": "loot"}}}
    brain = brain_from(
        document | {"outputs": {"all": "sum(loot.worth)", "one": "held.worth"}, "actions": {"take": {"for": "loot"}}}
    )
    decision = brain.decide(explain=True)
    assert (decision.action, decision.outputs) == (None, {"all": 0, "one": 0})
    assert brain.decide_batch(id=[1, 2]).action_index.tolist() == [-1, -1]


@pytest.mark.parametrize(
    ("rows", "phrase"),
    [
        ("{a: {reach: ▶far}}", "This should be a number"),
        ("{▶a: {}}", "a has no reach"),
        ("{a: {▶raech: 1}}", 'Did you mean "reach"?'),
        ("{a: {reach: 1, kind: ▶fier}}", 'Did you mean "fire"?'),
        ("{a: {reach: 1, status: [wet, ▶oild]}}", 'Did you mean "oiled"?'),
        ("{a: {reach: 1, status: wet|oiled, next: ▶b}}", 'spell has no row "b"'),
        ("{▶none: {reach: 1}}", "no row can have that name"),
    ],
)
def test_a_wrong_cell_is_reported_where_it_is_written(write, rows, phrase):
    columns = "{reach: {}, kind: {values: [fire, ice], default: ice}, status: {tags: [wet, oiled]}, next: {of: spell}}"
    assert_reported(write, f"tables:\n  spell:\n    columns: {columns}\n    rows: {rows}", phrase)


@pytest.mark.parametrize(
    ("marked", "phrase"),
    [
        ("values: {v: weapon is ▶slahs}", 'ability has no row "slahs". Did you mean "slash"?'),
        ("values: {v: weapon == ▶slahs}", 'ability has no row "slahs"'),
        ("values: {v: ▶weapon.raech}", 'ability has no column "raech". Did you mean "reach"?'),
        ("values: {v: weapon == ▶7}", 'ability has no row "7"'),
        ("values: {slash: 1, v: ▶slash.reach}", 'For the row, write "ability.slash"'),
        ("targets: {foe: {}}\nactions: {a: {for: ▶'ability, foe'}}", 'write a list: "[ability, foe]"'),
        ("values: {v: count(each for each in ability ▶if true)}", 'write "where" in place of "if"'),
        ("functions: {f: {parameters: [x], value: sum(x)}}\nvalues: {v: ▶f(ability.reach)}", "is one value here"),
        (
            "memory: {ability.uses: {}}\nevents: {e: {fields: {by: {of: ability}}, do: [{set: {▶event.by.uses: 1}}]}}",
            'set as "source.uses"',
        ),
        ("values: {v: ▶weapon + 1}", 'Write "weapon.reach"'),
        ("values: {v: ▶weapon.w, w: 1}", "w does not vary over ability"),
        ("values: {▶ability: 1}", '"ability" is already a table'),
        ("values: {v: weapon == ▶foe}\ntargets: {foe: {}}", "is one of foe, but one of ability is needed"),
        ("actions: {a: {when: ▶weapon}}", 'write "exists(weapon)"'),
        ("actions: {a: {for: ability, effects: {▶ability.reach: 1}}}", "An effect changes an input"),
        ("actions: {a: }\ndecide: {switch: weapon, cases: {▶slahs: a}}", 'Did you mean "slash"?'),
        ("targets: {foe: {holds: {of: ▶abilty}}}\nvalues: {v: foe.holds.reach}", 'Did you mean "ability"?'),
        ("targets: {foe: {holds: {of: ability, default: ▶axe}}}", 'ability has no row "axe"'),
    ],
)
def test_a_misused_reference_is_explained(write, marked, phrase):
    assert_reported(write, marked, phrase, variables=TABLE)


def test_a_row_cannot_silently_hide_a_reference_to_its_table(write):
    marked = f"{TABLE}  slash: {{of: ability}}\nvalues: {{v: weapon == ▶slash}}"
    assert_reported(write, marked, "both a row of ability and an input")


def test_a_row_that_two_tables_have_is_written_with_its_table(write, load):
    tables = "".join(f"  {name}: {{columns: {{x: {{}}}}, rows: {{easy: {{x: {x}}}}}}}\n" for x, name in enumerate("ab"))
    assert_reported(write, f"tables:\n{tables}values: {{v: ▶easy.x}}", 'as in "a.easy.x"')
    assert load(f"tables:\n{tables}outputs: {{v: b.easy.x}}").decide().outputs == {"v": 1}
