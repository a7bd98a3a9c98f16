"""Two parents that mean different things by one name."""

import re

import pytest

import impel

GAP = "inputs: {gap: {range: [0, 30], sets: [near, far], default: 10}}\n"
KNIFE = GAP + "values:\n  close: gap < 2\nactions: {stab: {when: close, weight: 2}}"
BOW = GAP + "\nvalues:\n  close: gap < 20\nactions: {shoot: {when: close}}"


def rule_set(name, output, term):
    outputs = f"{{{output}: {{range: [0, 1], sets: [low, high]}}}}"
    return f"fuzzy: {{{name}: {{outputs: {outputs}, rules: [if gap is near then {output} is {term}]}}}}\n"


def network(name, output, bias):
    layers = f"[{{weights: [[1]], biases: [{bias}]}}]"
    return f"networks: {{{name}: {{inputs: [gap], layers: {layers}, outputs: [{output}]}}}}\n"


@pytest.fixture
def family(write):
    """Loads the last of the brains, and gives it or its mistakes' messages."""

    def family(**texts):
        *_, file = [write(text, name) for name, text in texts.items()]
        try:
            return impel.load(file)
        except impel.ContentError as error:
            return " | ".join(problem.message for problem in error.problems)

    return family


def test_it_is_an_error_at_extends_that_names_both_places(write, problems):
    write(KNIFE, "knife"), write(BOW, "bow")
    (problem,) = problems("extends: [knife, bow]", "ranger")
    assert (problem.file.endswith("ranger.yaml"), problem.line, problem.column) == (True, 1, 18)
    assert all(part in problem.message for part in ('value "close"', "knife.yaml:3 and", "bow.yaml:4,"))


@pytest.mark.parametrize(
    ("noun", "first", "second", "use"),
    [
        ("curve", "curves: {x: logistic}\n", "curves: {x: normal}\n", "{consider: [{input: gap, curve: x}]}"),
        ("curve", "curves: {x: logistic}\n", "curves: {x: normal}\n", "{score: x(gap)}"),
        ("value", "values: {x: 1, y: x}\n", "values: {x: 2, y: x}\n", "{score: y}"),
        ("rule set", rule_set("x", "y", "low"), rule_set("x", "y", "high"), "{score: y}"),
        ("network", network("x", "y", 0), network("x", "y", 1), "{outputs: {push: y}}"),
    ],
)
@pytest.mark.parametrize("holder", ["parents", "child"])
def test_each_kind_of_definition_clashes_wherever_its_inputs_are_declared(family, noun, first, second, use, holder):
    theirs, own = (GAP, "") if holder == "parents" else ("", GAP)
    found = family(
        a=f"{theirs}{first}actions: {{one: {use}}}",
        b=f"{theirs}{second}actions: {{two: {use}}}",
        child=f"{own}extends: [a, b]",
    )
    assert f'each use a {noun} "x"' in found and "|" not in found


def test_a_rule_set_that_would_take_anothers_outputs_away_is_named(family):
    a, b = (f"{GAP}{rule_set('rules', output, 'low')}outputs: [{output}]" for output in ("fear", "rage"))
    assert 'each use a rule set "rules"' in family(a=a, b=b, child="extends: [a, b]")


@pytest.mark.parametrize(
    "other", [rule_set("other", "y", "high"), network("other", "y", 0), "values: {y: 1}\n", "curves: {y: sine}\n"]
)
def test_an_output_cannot_share_its_name_with_anything_of_another_parents(family, other):
    found = family(a=f"{GAP}{rule_set('x', 'y', 'low')}outputs: [y]", b=GAP + other, child="extends: [a, b]")
    assert re.search(r'"y" is already .*[ab].yaml:2', found)


def test_the_child_settles_it_by_defining_the_name_for_its_own_children_too(family):
    brains = {"knife": KNIFE, "bow": BOW, "ranger": "extends: [knife, bow]\nvalues: {close: gap < 11}"}
    for extends in ("ranger", "[knife, ranger]", "[ranger, bow]", "[knife, bow, ranger]"):
        assert family(**brains, young=f"extends: {extends}").decide().action == "stab"


def test_a_clash_among_grandparents_is_found_and_settled_in_the_same_way(family):
    brains = {"knife": KNIFE, "bow": BOW, "thief": "extends: knife", "archer": "extends: bow"}
    found = family(**brains, child="extends: [thief, archer]")
    assert all(part in found for part in ("thief and archer", "knife.yaml:3", "bow.yaml:4"))
    assert "thief and archer" in family(young="extends: child")
    assert family(young="extends: child\nvalues: {close: false}").decide().action is None


def test_libraries_clash_once_their_users_meet(family):
    libraries = {"soft": "curves: {urge: linear}", "hard": "curves: {urge: step}"}
    users = {f"{name}_user": f"extends: {name}\nactions: {{{name}: {{score: urge(0.25)}}}}" for name in libraries}
    assert family(**libraries, **users, child="extends: [soft, hard]\noutputs: {y: urge(0.25)}").decide().outputs == {
        "y": 0
    }
    assert '"urge"' in family(child="extends: [soft_user, hard_user]")


@pytest.mark.parametrize("same", ["gap<2.0", "{value: gap < 2, description: Within reach.}"])
def test_one_meaning_in_two_spellings_is_no_clash(family, same):
    assert family(knife=KNIFE, bow=BOW.replace("gap < 20", same), child="extends: [knife, bow]").decide().action is None


def test_a_formulas_name_means_the_same_as_its_defaults(family):
    a = "curves: {x: logistic}\noutputs: {a: x(0.5)}"
    b = "curves: {x: {formula: logistic, slope: 1}}\noutputs: {b: x(0.5)}"
    assert family(a=a, b=b, child="extends: [a, b]").decide().outputs == {"a": 0.5, "b": 0.5}


def test_only_the_meaning_that_a_parent_ends_up_with_counts(family):
    spear = "extends: knife\nvalues: {close: gap < 20}"
    assert family(knife=KNIFE, spear=spear, bow=BOW, child="extends: [spear, bow]").decide().action == "stab"


@pytest.mark.parametrize(
    "setting",
    [
        "values: {close: true}",
        "values: {close: true, reach: close}",
        # An action and a set have names of their own.
        "inputs: {aim: {range: [0, 1], sets: [close, wide], default: 0}}\nvalues: {close: true}\n"
        "actions: {close: {when: aim is close, weight: 0.1}}\ndecide: {utility: all, else: close}",
    ],
)
def test_a_parent_that_only_sets_a_name_overrides(family, setting):
    knife = KNIFE.replace("values:", "values:\n  reach: 1")
    assert family(knife=knife, easy=setting, child="extends: [knife, easy]").decide().action == "stab"
    assert family(child="extends: [easy, knife]").decide().action != "stab"
    assert family(bow=BOW, child="extends: [knife, bow, easy]").decide().action == "stab"


def test_in_a_diamond_the_later_override_wins(family):
    brains = {
        "knife": KNIFE,
        "easy": "values: {close: true}",
        "long": "extends: [knife, easy]\nactions: {lunge: {when: close}}",
        "short": "extends: knife\nvalues: {close: gap < 1}\nactions: {bite: {when: close}}",
    }
    assert family(**brains, child="extends: [short, long]").decide().action == "stab"
    assert family(child="extends: [long, short]").decide().action is None


def test_a_setting_that_both_parents_took_is_not_silently_undone(family):
    brains = {"knife": KNIFE, "bow": BOW, "easy": "values: {close: false}"}
    found = family(**brains, a="extends: [knife, easy]", b="extends: [bow, easy]", child="extends: [a, b]")
    assert "easy.yaml:1 and" in found and "bow.yaml:4" in found


@pytest.mark.parametrize(
    ("holder", "name", "more"), [("inputs: {d: %s}", "d", ""), ("targets: {foe: {d: %s}}", "foe.d", "for: foe, ")]
)
def test_two_parents_sets_for_one_variable_clash_where_both_read_them(family, holder, name, more):
    def parent(action, ramp):
        variable = f"{{range: [0, 50], sets: {{close: {{ramp: {ramp}}}}}}}"
        return f"{holder % variable}\n" + (f"actions: {{{action}: {{{more}when: {name} is close}}}}" if action else "")

    knife, child = parent("stab", [3, 1]), "extends: [knife, bow]"
    assert f'each use sets for "{name}" of their own' in family(
        knife=knife, bow=parent("shoot", [40, 30]), ranger=child
    )
    assert family(knife=knife, bow=parent("shoot", [3, 1]), ranger=child).actions == ("stab", "shoot")
    assert family(knife=knife, bow=parent("", [40, 30]), ranger=child).actions == ("stab",)


def test_two_parents_handlers_of_one_event_clash_where_each_changes_its_own_memory(family):
    def parent(memory, value):
        handler = f"events: {{hit: {{do: [{{set: {{{memory}: {value}}}}}]}}}}"
        return f"memory: {{{memory}: {{}}}}\n{handler}\noutputs: [{memory}]"

    coward, child = parent("fear", 1), "extends: [coward, other]"
    assert 'each use a handler for "hit"' in family(coward=coward, other=parent("anger", 1), both=child)
    overridden = family(coward=coward, other=parent("fear", 2), both=child)
    assert overridden.decide(events=[{"type": "hit"}]).outputs == {"fear": 2}
    own = "\nevents: {hit: {do: [{set: {fear: 3, anger: 4}}]}}"
    joined = family(coward=coward, other=parent("anger", 1), both=child + own)
    assert joined.decide(events=[{"type": "hit"}]).outputs == {"fear": 3, "anger": 4}


def test_a_function_of_one_parent_may_not_hide_a_built_in_one_that_another_calls(family):
    calling = GAP + "outputs: {o: abs(gap)}"
    hiding = "functions: {abs: {parameters: [p], value: 2}}"
    for parents in ("[one, two]", "[two, one]"):
        assert "one calls the built-in abs()" in family(one=calling, two=hiding, child=f"extends: {parents}")
    assert family(one=calling, two=hiding, child=f"extends: [one, two]\n{hiding}").decide().outputs == {"o": 2}
    heirs = family(base=calling, one="extends: base", two=f"extends: base\n{hiding}", child="extends: [one, two]")
    assert heirs.decide().outputs == {"o": 2}


def looking_up(output, cells):
    head = "inputs: {sky: {values: [dry, wet], default: dry}}\n"
    return head + f"lookups: {{grip: {{cells: {cells}}}}}\noutputs: {{{output}: grip(sky)}}"


def test_two_parents_lookups_of_one_name_clash_unless_the_child_settles_it(family):
    parents = {"one": looking_up("a", "{dry: 1}"), "two": looking_up("b", "{dry: 2}")}
    assert 'each use a lookup "grip" of their own' in family(**parents, child="extends: [one, two]")
    child = "extends: [one, two]\nlookups: {grip: {cells: {dry: 3}}}"
    assert family(**parents, child=child).decide().outputs == {"a": 3, "b": 3}
    setter = "lookups: {grip: {cells: {dry: 4}}}"
    assert family(**parents, easy=setter, child="extends: [one, easy]").decide().outputs == {"a": 4}


def test_heirs_of_one_lookup_change_it_cell_by_cell(family):
    base = """inputs: {sky: {values: [dry, wet], default: dry}}
lookups: {grip: {default: 9, cells: {dry: {dry: 1, wet: 2}, wet: {dry: 3, wet: 4}}}}
outputs: {a: 'grip(dry, dry)', b: 'grip(dry, wet)', c: 'grip(wet, dry)', d: 'grip(wet, wet)'}"""
    one = "extends: base\nlookups: {grip: {cells: {dry: {wet: 5}}}}"
    two = "extends: base\nlookups: {grip: {cells: {wet: {dry: null}}}}"
    child = family(base=base, one=one, two=two, child="extends: [one, two]")
    assert child.decide().outputs == {"a": 1, "b": 5, "c": 9, "d": 4}
