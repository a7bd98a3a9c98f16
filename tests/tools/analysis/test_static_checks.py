"""The warnings that are read off the text, and how the brains that extend one bear on them."""

import pytest

from impel.content.folder import ContentFolder
from impel.content.loader import load_named
from impel.limits import Limits
from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.checks.family import Family

NAMES = """inputs:
  x: {range: [1, 9], sets: [low, high]}
  y: {range: [1, 9]}
  mood: {values: [calm, angry]}
  p: {type: vector}
  q: {type: vector}
targets: {enemy: {position: {type: vector}, x: {}}}
values:
  twin: x
  gap: x - y
  same_gap: {value: x - y, range: [-8, 8]}
  here: p
  luck: random()
  other_luck: random()
  easy: 0.5
  hard: 0.5
"""
RULES = """inputs: {x: {range: [0, 1], sets: [low, high]}, y: {range: [0, 1], sets: [low, high]}}
fuzzy:
  f:
    outputs: {z: {range: [0, 1], sets: [low, high]}, w: {range: [0, 1], sets: [low, high]}}
"""
BASE = "inputs: {x: {range: [0, 1]}}\nvalues: {noise: 0.1}\nactions: {a: {score: 1 + x * noise}}\n"


@pytest.fixture
def check(write, content):
    """Writes the brains, and checks the first alone."""

    def check(code, **texts):
        for name, text in texts.items():
            write(text, name)
        folder = ContentFolder(content, Limits())
        found = warnings_of(load_named(folder, next(iter(texts))), 0, Family(folder))
        return [each for each in found if each.code.startswith(code)]

    return check


def test_each_way_of_setting_a_thing_against_itself_is_told_and_no_other(check):
    typos = [
        "x == x",
        "x != (x)",
        "1 < y <= y",
        "x - x",
        "x + y - x",
        "2 * x / x",
        "x % x",
        "x + y > y + x",
        "mood == mood",
        "time - time",
        "(x is low) > (x is low)",
        "max(x, x)",
        "clamp(x, y, y)",
        "lerp(y, y, x)",
        "sum(distance(enemy.position, enemy.position))",
        "length(seek(p, p, 3))",
        "length(evade(here, p, q, 3))",
        "length(avoid(p, q, p, 1, 2))",
        "here.x - p.x",
        "twin < x",
        "gap > x - y",
        "gap - same_gap",
        "luck < luck",
        "easy - easy",
    ]
    sound = [
        "random() < random()",
        "luck < other_luck",
        "luck < random()",
        "x + random() - (x + random())",
        "easy - hard",
        "easy == 0.5",
        "1 - 1",
        "x - y > y - x",
        "x * x + x",
        "x - x * y",
        "dot(p, p)",
        "p.x - p.y",
        "sum(enemy.x - x)",
        "count(enemy.x == lowest(enemy.x, 0))",
        "sum(enemy.x where enemy.x > 1) - sum(enemy.x)",
        "(x is low) > (x is high)",
        "mood == calm",
        "length(wander(p, 1, 1) - wander(p, 1, 1))",
    ]
    outputs = "outputs:\n" + "".join(f"  o{n}: {each}\n" for n, each in enumerate([*typos, *sound]))
    found = check("self_comparison", brain=NAMES + outputs)
    assert [each.source_line.partition(": ")[2] for each in found] == typos
    assert found[-5].message.startswith('"twin" and "x" are the same thing.')


def test_a_thing_is_set_against_itself_wherever_an_expression_stands(check):
    text = RULES + "    rules: [if x > x then z is low]\nmemory: {m: {}}\n"
    text += "events: {hit: {fields: {d: {}}, do: [{if: event.d > event.d, set: {m: m - m}}]}}\n"
    text += "actions: {a: {when: y < y, effects: {y: y - y}}}\ndecide: {if: x >= x, then: a}"
    assert len(check("self_comparison", brain=text)) == 6


def test_a_lookup_is_not_taken_for_the_built_in_function_that_it_hides(check):
    text = "inputs: {a: {values: [x, y]}, b: {values: [x, y]}}\nlookups: {distance: {cells: {x: {y: 1}}}}\n"
    text += "outputs: {o: 'distance(a, a)', p: 'distance(a, b) - distance(b, a)'}"
    assert check("self_comparison", brain=text) == []


def test_a_value_that_a_child_replaces_is_not_the_same_thing(check):
    base = "inputs: {p: {type: vector}}\nvalues: {goal: p}\noutputs: {gap: 'distance(p, goal)'}"
    assert len(check("self_comparison", base=base, child="extends: base")) == 1
    assert check("self_comparison", base=base, child="extends: base\nvalues: {goal: p * 2}") == []


@pytest.mark.parametrize(
    ("rules", "unused"),
    [
        ("rules: [if x is low then z is low and w is high]", "zw"),
        ("rules: [if x is low then z is low, if z is low then w is high]", "w"),
        ("rules: [if x is low then z is low, if z > 0.5 then w is high]", "w"),
        ("tables: [{rows: x, columns: y, then: z, header: [low], cells: {low: [low]}}]", "zw"),
        ("tables: [{rows: x, columns: w, then: z, header: [low], cells: {low: [low]}}]", "z"),
        ("combs: {z: {x: {low: low}}}", "zw"),
        ("combs: {z: {w: {low: low}}}", "z"),
    ],
)
def test_concluding_an_output_is_no_use_of_it(check, rules, unused):
    found = check("unused_output", brain=f"{RULES}    {rules}")
    assert [each.message.split(".")[0] for each in found] == [f"Nothing returns or reads {each}" for each in unused]


def test_an_output_that_only_a_descendant_reads_is_used(check):
    base = RULES + "    rules: [if x is low then z is low and w is high]\noutputs: [x]"
    texts = {"base": base, "child": "extends: base", "grandchild": "extends: [child]\nactions: {a: {score: z}}"}
    assert [each.message[:26] for each in check("unused_output", **texts)] == ["Nothing returns or reads w"]
    assert [each.message[:26] for each in check("unused_output", child=texts["child"])] == [
        "Nothing returns or reads w"
    ]


def test_a_misspelt_override_names_what_it_meant(check):
    (found,) = check("unused", child="extends: base\nvalues: {nosie: 0.6}", base=BASE)
    assert (found.code, found.message) == ("unused_value", 'Nothing reads nosie. Did you mean "noise", as in base?')
    assert check("", child="extends: base\nvalues: {noise: 0.6}") == []


def test_a_misspelt_setting_in_a_part_that_others_combine_is_told_there(check):
    assert check("", easy="values: {nosie: 0.6}") == []
    (found,) = check("", easy="values: {nosie: 0.6}", base=BASE, child="extends: [base, easy]")
    assert found.message == 'Nothing reads nosie. Did you mean "noise", as in base?'


def test_what_only_some_of_a_family_use_is_used_in_all(check):
    base = BASE.replace("0.1}", "0.1, reach: 2}") + "curves: {c: linear}"
    texts = {"base": base, "user": "extends: base\noutputs: {o: c(x / reach)}", "other": "extends: base"}
    assert check("", **texts) == check("", other="extends: base\nactions: {a: {score: 1 + x}}") == []
    assert len(check("unused", base=base, user="extends: base")) == 2
    assert check("unused", base=base, user="extends: base\noutputs: {o: c(x / reach) +}") == []


def test_a_file_that_is_checked_alone_knows_its_children(write, tmp_path, capsys):
    from impel.cli.check import check_paths

    base = write(BASE.replace("0.1}", "0.1, reach: 2}"), "base")
    (loose := tmp_path / "base.yaml").write_bytes(base.read_bytes())
    assert [check_paths([each], False, True, 0) for each in (base, loose)] == [1, 1]
    child = write("extends: base\noutputs: [reach]", "deep/child")
    (tmp_path / "child.yaml").write_text(child.read_text("utf-8"), "utf-16")
    assert [check_paths([each], False, True, 0) for each in (base, loose)] == [0, 0]
    assert capsys.readouterr().out.count("Nothing reads reach. [unused_value]") == 2


def test_a_silence_in_a_parent_is_idle_only_if_it_is_so_in_every_child(check):
    base = "actions:\n  # silence never_wins: children outbid it\n  a: {}\n"
    (found,) = check("", base=base, child="extends: base")
    assert (found.code, found.line, found.witness) == ("unused_silence", 2, None)
    assert check("", base=base, grandchild="extends: child\nactions: {b: {weight: 2}}") == []
    assert check("", child="extends: base") == []


def test_an_ending_that_a_transition_reads_through_values_is_told_where_its_state_can_run_the_action(check):
    text = """
        values: {arrived: done(walk), stuck: "failed( walk )", over: arrived or stuck,
                 sipped: done(sip), busy: running(walk)}
        actions: {walk: {}, sip: {}}
        decide:
          machine: errand
          any: [{if: over and time_in_state > 9, to: there}]
          states:
            going:
              do: {machine: inner, states: {only: {do: {utility: [walk]}}}}
              transitions:
                - {if: over, to: there}
                - {if: done(walk) or sipped or busy, to: there}
            there: {do: sip, transitions: [{if: arrived, to: going}]}
    """
    (found,) = check("stale_ending", brain=text)
    assert found.line == 11
    assert found.message.startswith("over reads done(walk), which there still holds")


@pytest.mark.parametrize(
    ("transitions", "is_told"), [("[{if: done(sip), to: errand}]", True), ("[{if: done(sip), to: rest}]", False)]
)
def test_an_ending_under_the_do_of_a_state_that_is_entered_again_is_told(check, transitions, is_told):
    text = f"""
        actions: {{walk: {{}}, sip: {{}}}}
        decide:
          machine: day
          states:
            errand:
              do: {{rules: [{{if: done(walk), then: sip}}, {{then: walk}}]}}
              transitions: {transitions}
            rest: {{do: {{if: done(sip), then: sip}}}}
    """
    found = [each.message.partition(" from")[0] for each in check("stale_ending", brain=text)]
    assert found == ["done(walk) here still holds"] * is_told


@pytest.mark.parametrize(
    ("under_do", "in_transition", "count"),
    [("true", "ended()", 0), ("ended()", "true", 1), ("true", "relayed()", 1), ("true", "over", 1)],
)
def test_an_ending_in_a_function_counts_as_where_it_is_called(check, under_do, in_transition, count):
    text = f"""
        functions: {{ended: {{value: done(walk)}}, relayed: {{value: over}}}}
        values: {{over: ended()}}
        actions: {{walk: {{}}, sip: {{}}}}
        decide:
          machine: day
          states:
            errand:
              do: {{if: {under_do}, then: sip, else: walk}}
              transitions: [{{if: {in_transition}, to: errand}}]
    """
    assert len(check("stale_ending", brain=text)) == count


@pytest.mark.parametrize(
    ("condition", "is_told"),
    [
        ("time_in_state > patience", True),
        ("time_in_state > longer", True),
        ("waited > 2 + 8 * random()", True),
        ("longer < waited", True),
        ("time_in_state > least + 8 * random()", False),
        ("waited > least and patience > 9", False),
        ("time_in_state > rolled", True),
        ("after(patience)", True),
        ("clock() > patience", True),
        ("is_bored()", True),
        ("after(least + roll())", False),
        ("clock() > roll()", False),
    ],
)
def test_a_random_wait_through_a_value_is_told(check, condition, is_told):
    text = f"""
        functions:
          roll: {{value: 8 * random()}}
          clock: {{value: time_in_state}}
          after: {{parameters: [p], value: time_in_state > p}}
          is_bored: {{value: after(patience)}}
        values:
          least: 2
          patience: least + 8 * random()
          longer: 2 * patience
          rolled: roll()
          waited: time_since(wait, 0)
        actions: {{wait: {{}}, go: {{}}}}
        decide: {{machine: m, states: {{a: {{do: wait, transitions: [{{if: {condition}, to: b}}]}}, b: {{do: go}}}}}}
    """
    assert len(check("redrawn_wait", brain=text)) == is_told
