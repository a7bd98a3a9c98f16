"""`why`, `diff`, `report` and invariants on tables, tags, references and several groups."""

import json

import pytest

from impel.errors import RequestError
from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.comparing.diff import diff
from impel.tools.analysis.comparing.report import report
from impel.tools.analysis.comparing.wording import as_text
from impel.tools.analysis.scenarios import run_scenarios
from impel.tools.analysis.why.answer import why_not
from tests.processes import impel_command
from tests.runtime.nested_loops import Author

CASTER = """
inputs:
  status: {tags: [silenced, hasted]}
  wand: {of: spell, default: bolt}
  focus: {of: enemy}
targets:
  enemy: {status: {tags: [wet, oiled]}, threat: {range: [1, 2], default: 1}}
tables:
  spell:
    columns: {power: {}, exploits: {tags: [wet, oiled]}}
    rows:
      bolt: {power: 3}
      shock: {power: 2, exploits: [wet]}
      spark: {power: 1, exploits: [oiled]}
actions:
  cast:
    for: [spell, enemy]
    when: status is not silenced and not (exists(focus) and focus != enemy)
    score: spell.power * (1 + 3 * overlap(spell.exploits, enemy.status)) * enemy.threat
  wave: {when: wand is spark and status is hasted, priority: 1}
  wait: {weight: 0.1}
"""
ORC_AND_ELF = {"enemy": [{"id": "orc"}, {"id": "elf"}]}


@pytest.mark.parametrize(
    ("inputs", "action", "targets", "remedy"),
    [
        ({"status": ["silenced", "hasted"]}, "cast", {}, "cast wins if status is not silenced."),
        ({}, "cast", {"spell": "shock", "enemy": "elf"}, "cast on shock and elf wins if elf's status is wet."),
        ({"focus": "orc"}, "cast", {"enemy": "elf"}, "cast on elf wins if focus is elf."),
        ({}, "wave", {}, "wave wins if status is hasted and wand is spark."),
    ],
)
def test_a_remedy_changes_tags_and_references(load, inputs, action, targets, remedy):
    answer = why_not(brain := load(CASTER), {"inputs": inputs, "targets": ORC_AND_ELF}, action, targets=targets)
    assert answer["remedy"] == remedy
    reply = brain.decide(**json.loads(json.dumps(answer["request"])))
    assert (reply.action, targets.items() <= (reply.targets or {}).items()) == (action, True)


def test_an_option_that_an_explanation_leaves_out_has_its_reason(load):
    request = {"targets": {"enemy": [{"id": n, "threat": 2 - n / 100} for n in range(60)]}}
    answer = why_not(load(CASTER), request, "cast", ["59", "spark"])
    assert answer["reason"] == "cast on spark and 59 was not chosen: cast on bolt and 0 scores higher, 6 against 1.41."
    assert answer["remedy"].startswith("cast on spark and 59 wins if ")


def test_each_empty_group_gets_a_member(load):
    brain = load("targets: {e: {}, f: {}, g: {}}\nactions: {a: {for: [e, f, g]}}")
    answer = why_not(brain, {"targets": {"f": [{}]}}, "a")
    assert answer["reason"] == "a is for each e, f and g, and there is no e or g."
    assert answer["remedy"] == "a wins if there is one e and there is one g."


@pytest.mark.parametrize(
    ("target", "targets", "message"),
    [
        (None, {"spel": "bolt"}, 'cast is not for "spel". Did you mean "spell"?'),
        (None, {"spell": "bolts"}, 'There is no spell "bolts". Did you mean "bolt"?'),
        (["orc", "elf"], {}, 'cast has no further target "elf".'),
    ],
)
def test_an_unknown_member_is_refused(load, target, targets, message):
    with pytest.raises(RequestError) as refused:
        why_not(load(CASTER), {"targets": ORC_AND_ELF}, "cast", target, targets=targets)
    assert refused.value.errors[0].message.startswith(message)


def test_the_command_takes_a_target_for_each_group(write, tmp_path):
    (request := tmp_path / "request.json").write_text(json.dumps({"targets": {"enemy": [{"id": "a"}, {"id": "hp=3"}]}}))
    done = impel_command("why", write(CASTER), request, "--not", "cast", "--target", "hp=3", "--target", "spell=spark")
    assert done.stdout.splitlines()[-1] == "cast on spark and hp=3 wins if hp=3's status is oiled."


def changed(load, *replacements, text=CASTER, **options):
    new = text
    for old_part, new_part in zip(replacements[::2], replacements[1::2], strict=True):
        assert old_part in new
        new = new.replace(old_part, new_part)
    return diff(load(text, "old"), load(new, "new"), **options)


def test_a_changed_cell_is_named_and_its_example_holds(load):
    found = changed(load, "shock: {power: 2,", "shock: {power: 4,")
    assert found["remarks"] == ["In spell, the power of shock goes from 2 to 4."]
    (example,) = found["examples"]
    assert (example["old"]["targets"]["spell"], example["new"]["targets"]["spell"]) == ("bolt", "shock")
    assert "  For example, cast on bolt and 0 becomes cast on shock and 0:" in as_text(found)


def test_choices_are_compared_by_their_members_and_not_by_their_places(load):
    found = changed(load, "      bolt:", "      dud: {power: 0}\n      bolt:", "[spell, enemy]", "[enemy, spell]")
    assert "The table spell gains the row dud." in found["remarks"]
    assert any(
        each.startswith("cast was for spell and enemy, and is now for enemy and spell") for each in found["remarks"]
    )
    # Only ties go another way.
    assert found["changed_share"] < 0.01


def test_a_change_in_the_last_group_alone_is_a_change_in_a_recording_too(load):
    requests = [
        {"inputs": {"wand": None}, "targets": {"enemy": [{"id": "a"}, {"id": "b", "threat": t}]}} for t in (1, 2)
    ]
    found = changed(load, "* enemy.threat", "/ enemy.threat", requests=requests)
    assert (found["changed_share"], found["remarks"]) == (0.5, [])


def test_a_reference_that_is_sent_as_null_does_not_take_its_default(load):
    text = CASTER.replace("wand is spark and status is hasted", "not exists(wand)")
    found = changed(load, "priority: 1", "weight: 0", text=text, requests=[{"inputs": {"wand": None}}, {}])
    assert found["changed_share"] == 0.5


def test_renamed_tables_rows_columns_and_tags_are_no_change(load):
    names = {"spell": "magic", "spark": "ember", "power": "might", "silenced": "mute", "wet": "soaked"}
    found = changed(load, *(each for pair in names.items() for each in pair))
    assert (found["tries"], found["changed_share"]) == (0, 0)
    assert {(each["kind"], each["old"].split(".")[-1], each["new"].split(".")[-1]) for each in found["renames"]} == {
        (kind, *pair) for kind, pair in zip(["table", "row", "column", "tag", "tag"], names.items(), strict=True)
    }
    requests = [{"inputs": {"wand": "spark", "status": ["silenced", "hasted"]}}]
    found = changed(load, "spark", "ember", "silenced", "mute", "priority: 1", "weight: 0", requests=requests)
    assert found["examples"][0]["request"]["inputs"] == {"wand": "ember", "status": ["mute", "hasted"]}


def test_a_row_in_the_place_of_another_is_no_rename(load):
    found = changed(load, "shock: {power: 2,", "frost: {power: 5,")
    assert found["renames"] == []
    assert {"The table spell gains the row frost.", "The table spell loses the row shock."} <= {*found["remarks"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [("focus", "best(enemy.threat)"), ("wand", "best(spell.power)"), ("status", "calm"), ("mood", "glad")],
)
def test_an_output_that_is_no_number_changes_and_does_not_move(load, old, new):
    more = "inputs:\n  calm: {tags: [silenced, hasted]}\n  mood: {values: [sad, glad]}"
    text = CASTER.replace("inputs:", more) + f"outputs: {{o: {old}}}"
    found = changed(load, f"{{o: {old}}}", f"{{o: {new}}}", text=text)
    (shift,) = found["outputs"]
    assert (shift["mean"], 0 < shift["share"] < 1) == (None, True)
    assert any(line.endswith("  o changes") for line in as_text(found))


def test_a_change_is_placed_by_tags_and_references(load):
    (transition,) = changed(load, "wand is spark and", "false and")["transitions"][:1]
    assert {"wand is spark", "status is hasted"} <= {*transition["where"]}


def test_tags_that_only_one_version_has_or_defaults_to_are_told(load):
    found = changed(load, "{tags: [silenced, hasted]}", "{tags: [cursed, silenced, hasted], default: [silenced]}")
    assert "Only one version knows cursed as a tag of status, so that was not tried." in found["remarks"]
    assert all(each["where"][0] == "status is left out" for each in found["transitions"])
    assert found["changed_share"] > 0.1


def test_a_report_has_each_rows_share_and_one_sway_for_a_set_of_tags(load):
    requests = [{"targets": {"enemy": [{"status": status}]}} for status in ([], [], ["wet"], ["wet", "oiled"])]
    (found,) = report([load(CASTER)], requests=requests)["brains"]
    assert {each["row"]: each["share"] for each in found["rows"]} == {"bolt": 0.5, "shock": 0.5, "spark": 0}
    assert [each["input"] for each in found["inputs"]] == ["status", "wand", "focus", "enemy.status", "enemy.threat"]
    assert all(each["witness"] for each in found["wins"])


def failures(load, scenario, text=CASTER):
    (outcome,) = run_scenarios(load(f"{text}\nscenarios:\n  it: {scenario}")).outcomes
    return outcome.failures


def test_an_invariant_about_a_member_breaks_with_the_least_that_it_takes(load):
    condition = "count(enemy) > 0 and not exists(focus) and status is not silenced and status is not hasted MORE"
    always = f"{{if: '{condition}', expect: {{targets: {{spell: bolt}}}}}}"
    (failure,) = failures(load, f"{{always: {always.replace('MORE', 'and all(enemy.status is not wet)')}}}")
    assert failure.message == "The spell should be bolt, but is spark."
    assert failure.witness["inputs"] == {"status": [], "wand": "bolt", "focus": None}
    assert [each["status"] for each in failure.witness["targets"]["enemy"]] == [["oiled"]]
    more = "and all(overlap(enemy.status, enemy.status) == 0)"
    assert failures(load, f"{{always: {always.replace('MORE', more)}}}") == []


@pytest.mark.parametrize("members", ["", "targets: {enemy: [{id: elf}, {id: orc}]}, "])
def test_an_invariant_keeps_a_reference_that_it_gives(load, members):
    scenario = (
        "{inputs: {focus: orc, status: []}, " + members + "always: {if: exists(focus), expect: {targets: {enemy: ID}}}}"
    )
    assert failures(load, scenario.replace("ID", "orc")) == []
    assert failures(load, scenario.replace("ID", "elf"))[0].witness["inputs"]["focus"] == "orc"


def test_an_invariant_about_one_rows_value_is_tried_at_that_rows_extremes(load):
    text = """inputs: {x: {range: [0, 100]}}
tables: {t: {columns: {p: {}}, rows: {low: {p: -1000}, middle: {p: 0}, high: {p: 1000}}}}
values: {v: t.p + (t is middle and x == 37)}
outputs: {o: "highest(v, 0)"}"""
    (failure,) = failures(load, "{always: {expect: {values: {v: {middle: 0}}}}}", text)
    assert failure.witness["inputs"] == {"x": 37}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_what_the_tools_show_of_a_generated_brain_holds(seed):
    author = Author(seed)
    brain, request = author.brain(), author.request()

    def replayed(witness):
        return brain.decide(**json.loads(json.dumps(witness)))

    for warning in (each for each in warnings_of(brain) if each.witness):
        action = replayed(warning.witness).action
        assert warning.code != "nothing_chosen" or action is None
    for wins in (each for each in report([brain])["brains"][0]["wins"] if each["witness"]):
        assert replayed(wins["witness"]).action == wins["action"]
    for action in brain.actions:
        if remedied := why_not(brain, request, action)["request"]:
            assert replayed(remedied).action == action
    for example in diff(Author(seed + 1).brain(), brain)["examples"]:
        assert example["old"] != example["new"]


def test_an_event_may_carry_tags_and_a_row(load):
    text = """tables: {spell: {columns: {power: {}}, rows: {spark: {power: 0}, bolt: {power: 3}}}}
memory: {pain: {}}
events:
  hit:
    fields: {leaves: {tags: [burn, bruise]}, by: {of: spell}}
    do: [{if: event.leaves is burn, set: {pain: pain + event.by.power}}]
actions: {flee: {when: pain > 2}, stay: {weight: 0.5}}"""
    brain = load(text)
    assert [each.code for each in warnings_of(brain)] == ["unused_tag"]
    remedy = why_not(brain, {}, "flee")["remedy"]
    assert remedy == "flee wins if there is an event hit with leaves [burn, bruise] and by bolt."
