import pytest

BRAIN = """
inputs:
  x: {range: [0, 10], sets: [low, high]}
  z: {range: [0, 10], sets: [near, far]}
targets:
  ally: {hurt: {range: [0, 1], sets: [low]}}
  foe: {hurt: {range: [0, 1], sets: [low]}}
fuzzy:
  other: {outputs: {w: {values: [on]}}}
  logic:
    outputs:
      y: %s
    %s
"""


@pytest.fixture
def assert_reported(problems):
    """The brain has one mistake, at the text between « and »."""

    def assert_reported(words, output="{range: [0, 1], sets: [small, big]}", rest="rules: [if true then y is big]"):
        marked = (BRAIN % (output, rest)).lstrip()
        before = marked.partition("«")[0].split("\n")
        [problem] = problems(marked.replace("«", "").replace("»", ""))
        assert words in problem.message
        assert (problem.line, problem.column) == (len(before), len(before[-1]) + 1)
        assert problem.length == marked.index("»") - marked.index("«") - 1

    return assert_reported


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("if x is «lwo» then y is big", 'x has no set "lwo". Did you mean "low"?'),
        ("if «log10»(x) > 0 then y is big", 'Write "log(x) / log(10)".'),
        ("if «asin»(x) > 0 then y is big", 'Write "atan2(x, sqrt(1 - x ^ 2))".'),
        ("if x is «not_high» then y is big", "Choose from low or high."),
        ("if x is never «low» then y is big", 'keyword is missing before "low".'),
        ("if x is low then y is «bgi»", 'Did you mean "big"?'),
        ("if x is low then «yy» is big", 'Did you mean "y"?'),
        ("if x is low then «x» is high", 'logic has no output "x"'),
        ("if x is low then «w» is on", "w is an output of other"),
        ("if «x» then y is big", "a truth is needed"),
        ("«x» is low then y is big", 'starts with "if"'),
        ("if x is low then y «very» is big", "does not fit here"),
        ("if x is low then y is big «or» y is small", "Conclusions read"),
        ("if x is low then y is big with «2»", "between 0 and 1"),
        ("if x is low then y is big with «z»", "a number from 0 to 1"),
        ("«{if: x is low, then: y is big}»", "A rule is one line"),
    ],
)
def test_a_mistake_in_a_rule_is_pointed_out(assert_reported, rules, words):
    assert_reported(words, rest=f"rules: [{rules}]")


@pytest.mark.parametrize(
    ("rules", "members"),
    [
        ("if y is small then y is small", "y is small -> y is small"),
        ("if y > 0 then y is small", "y is small -> y -> y is small"),
        ("if y is big then y is small, if y is small then y is big", "y is small -> y is big -> y is small"),
    ],
)
def test_a_cycle_names_its_members(assert_reported, rules, members):
    assert_reported(members, "{range: [0, 1], sets: [«small», big]}", f"rules: [{rules}]")


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"rows": "«xx»"}, 'Did you mean "x"?'),
        ({"then": "«yy»"}, 'Did you mean "y"?'),
        ({"header": "[near, «fra»]"}, 'Did you mean "far"?'),
        ({"header": "[near, «near»]"}, "listed twice"),
        ({"header": "[near, «fra»]", "cells": "{low: [big, null]}"}, 'Did you mean "far"?'),
        ({"cells": "{«lwo»: [big, big]}"}, 'Did you mean "low"?'),
        ({"cells": "{«lwo»: [null, null]}"}, 'Did you mean "low"?'),
        ({"cells": "{low: [big, «bgi»]}"}, 'Did you mean "big"?'),
        ({"cells": "{low: «[big]»}"}, "It lacks far"),
        ({"cells": "{low: «[big, big, big]»}"}, "3 cells, but the header has 2"),
    ],
)
def test_a_mistake_in_a_table_is_pointed_out_once(assert_reported, changes, words):
    table = {"rows": "x", "columns": "z", "header": "[near, far]", "then": "y"}
    table |= {"cells": "{low: [big, small], high: [big, big]}", **changes}
    assert_reported(words, rest=f"tables: [{{{', '.join(f'{key}: {text}' for key, text in table.items())}}}]")


@pytest.mark.parametrize(
    ("rest", "words"),
    [
        ("combs: {«yy»: {x: {low: big, high: small}}}", 'Did you mean "y"?'),
        ("combs: {y: {«xx»: {low: big, high: small}}}", 'Did you mean "x"?'),
        ("combs: {y: {x: {«lwo»: big}}}", 'Did you mean "low"?'),
        ("combs: {y: {x: {«lwo»: null}}}", 'Did you mean "low"?'),
        ("combs: {y: {x: {low: «bgi»}}}", 'Did you mean "big"?'),
        ("and: «max»", "Choose from min, product"),
        ("implication: «prod»", 'Did you mean "product"?'),
        ("and: «nmin»", "Choose from min, product"),
        ("and: «bounded_sum»", "Choose from min, product"),
        ("aggregation: «bsum»", "Choose from max, probabilistic"),
        ("aggregation: «UnboundedSum»", "Choose from max, probabilistic"),
        ("aggregation: «asum»", 'Did you mean "probabilistic"?'),
        ("or: «einstien»", 'Did you mean "einstein"?'),
    ],
)
def test_a_mistake_in_combs_or_an_operator_is_pointed_out_once(assert_reported, rest, words):
    assert_reported(words, rest=rest)


@pytest.mark.parametrize(
    ("fuzzy_set", "words"),
    [
        ("{triangle: [50, «20», 80]}", "out of order"),
        ("{triangle: «[1, 2]»}", "needs 3 numbers"),
        ("{«traingle»: [1, 2, 3]}", 'Did you mean "triangle"?'),
        ("{«SShape»: [1, 2]}", 'Did you mean "s_shape"?'),
        ("{«trap»: [1, 2, 3, 4]}", 'Did you mean "trapezoid"?'),
        ("{«gbell»: [2, 3, 1]}", '"bell: [centre, width, slope]", in that order'),
        *((f"{{«{key}»: [1, 2]}}", "The keys here are") for key in ("convex", "r_shape", "dsigm", "gauss2", "sine")),
        ("«{}»", "needs a shape"),
        ("«[0, 1, 2]»", "{triangle: [0, 50, 100]}"),
        ("{gaussian: [1, «0»]}", "above 0"),
        ("{ramp: «[1, 1]»}", "no width"),
        ("{ramp: [0, 1], height: «2»}", "at most 1"),
        ("{ramp: [0, 1], singleton: «1»}", "one shape"),
        ("{points: [[1, 0], «[0, 1]»]}", "left to right"),
        ("{points: [[0, 0], «[1, 2]»]}", "between 0 and 1"),
        ("«{expression: x}»", "defuzzify: weighted_average"),
        ("{constant: «5»}", "write a singleton"),
    ],
)
def test_a_mistake_in_a_set_is_pointed_out_once(assert_reported, fuzzy_set, words):
    assert_reported(words, f"{{range: [0, 1], sets: {{small: {{ramp: [1, 0]}}, big: {fuzzy_set}}}}}")


@pytest.mark.parametrize(
    ("output", "words"),
    [
        ("«{range: [0, 1]}»", 'needs "sets", or "values"'),
        ("{sets: «[big]»}", 'add "range'),
        ("{range: [0, 1], sets: [big, «big»]}", "listed twice"),
        ("{range: [0, 1], sets: [big, «very»]}", "is a keyword"),
        ("{range: [0, 1], sets: [big], defuzzify: «centriod»}", 'Did you mean "centroid"?'),
        ("{range: [0, 1], sets: [big], defuzzify: «first_of_max»}", "Choose from centroid"),
        ("{range: [0, 1], sets: [big], defuzzify: «weighted_mean»}", "Choose from centroid"),
        ("{range: [0, 1], sets: [big], default: «big»}", "should be a number"),
        ("{values: [big], default: «bgi»}", 'Did you mean "big"?'),
        ("{values: [big], range: «[0, 1]»}", "makes this an enum"),
        ("{range: [0, 1], sets: [a, «big», c], defuzzify: tsukamoto}", "only rise or only fall"),
        ("{range: [0, 1], sets: {big: «{triangle: [2, 3, 4]}»}, defuzzify: weighted_sum}", "outside the range"),
        ("{sets: {big: {expression: x, height: «0.5»}}, defuzzify: weighted_sum}", "has no height"),
        ("{range: [0, 1], sets: [big], resolution: «9», defuzzify: weighted_sum}", "has no effect"),
        ("{range: [0, 1], sets: [a, big], partition: {weights: «[1]»}}", "2 sets, but 1 weight"),
        ("{range: [0, 1], sets: [a, big, c], partition: {weights: «[1, 0.1, 1]»}}", "overlap to 0.142 or less"),
        ("{range: [0, 1], sets: [a, big, c], partition: {overlap: «1.5»}}", "The most is 1."),
        ("{range: [0, 1], sets: [big], partition: «{shape: triangle}»}", "at least two sets"),
        ("{range: [0, 1], sets: [a, big], partition: {shape: triangle, weights: «[1, 1]»}}", "spaced evenly"),
    ],
)
def test_a_mistake_in_an_output_is_pointed_out_once(assert_reported, output, words):
    assert_reported(words, output)


def test_an_output_of_shapes_needs_a_range(problems):
    [problem] = problems(BRAIN % ("{sets: {big: {ramp: [0, 1]}}}", ""))
    assert "y needs a range" in problem.message


def test_only_an_outputs_set_may_be_an_expression(problems):
    [problem] = problems("inputs: {x: {sets: {s: {expression: 1}}}}")
    assert "Only an output's set" in problem.message


@pytest.mark.parametrize(
    ("sets", "rule", "words"),
    [
        ("[low, high]", "if x is low or high then y is low", '"x is high"'),
        ("[low, high]", "if x == low then y is low", '"x is low"'),
        ("[low, high]", "if x is low then y = 3", 'names a set with "is"'),
        ("{low: {triangle: [3, 2, 1]}}", "if x is low then y is low", "out of order"),
    ],
)
def test_a_typo_in_a_rule_or_its_only_set_gets_one_message_with_its_hint(problems, sets, rule, words):
    (problem,) = problems(f"""
        inputs: {{x: {{range: [0, 1], sets: [low, high]}}}}
        fuzzy: {{f: {{outputs: {{y: {{range: [0, 1], sets: {sets}}}}}, rules: [{rule}]}}}}
    """)
    assert words in problem.message
