import json
import re
from typing import get_args

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import impel
from impel.tools.analysis.checks.checking import warnings_of
from impel.tools.analysis.checks.findings import Code
from tests.brains import CONTENT, brain_from
from tests.processes import impel_command
from tests.runtime.generated import Author
from tests.runtime.state.histories import BRAINS

X = "inputs: {x: {range: [0, 100]}}\n"
XY = "inputs: {x: {range: [0, 100]}, y: {range: [0, 100]}}\n"
FUZZY = """inputs:
  x: {range: [0, 100], sets: [low, high]}
  y: {range: [0, 100], sets: [low, high]}
outputs: [z]
fuzzy:
  f:
    outputs: {z: {range: [0, 1], sets: [low, high]}}
    rules:
      - if x is low then z is low
      - if x is high and y is low then z is high
"""
MACHINE = """actions: {wait: {}, act: {}}
decide:
  machine: m
  states:
    idle: {do: wait, transitions: [{if: ‹x > 100|x > 99.9›, to: busy}]}
    busy: {do: act}
"""
GRUDGE = """targets: {e: {}}
memory: {e.grudge: {}}
events: {hit: {do: [{set: {source.grudge: source.grudge + 1}}]}}"""


def option(reply, action):
    return next(each for each in reply["explain"]["options"] if each["action"] == action)


def degrees(reply):
    return [each["degree"] for each in reply["explain"]["rules"]]


# ‹The fault|its near twin›, and what must hold of the witness's reply and request.
CASES = [
    (
        "never_wins",
        X + "actions: {a: {score: x / ‹200|199›}, b: {weight: 0.5001}}",
        lambda r, _: option(r, "a")["score"] > 0.49 and r["action"] == "b",
    ),
    (
        "never_wins",
        X + "actions: {a: {when: ‹x > 100|x == 37.25›}, b: {weight: 0.5}}",
        lambda r, _: not option(r, "a")["available"],
    ),
    (
        "never_wins",
        X + "targets: {g: {}}\nactions: {a: {when: count(g) > ‹x + 99|11›}, b: {weight: 0.5}}",
        lambda r, _: r["action"] == "b",
    ),
    (
        "nothing_chosen",
        X + "actions: {a: {when: x < 30}, b: {when: x ‹>|>=› 30}}",
        lambda r, q: (r["action"], q["inputs"]) == (None, {"x": 30}),
    ),
    (
        "nothing_chosen",
        "targets: {g: {}}\nactions: {a: {for: g}‹|, b: {weight: 0.1}›}",
        lambda r, q: (r["action"], q["targets"]) == (None, {"g": []}),
    ),
    (
        "flicker",
        XY + "actions: {a: {score: 1 + x / 9999}, b: {score: 1 + y / 9999}}\ndecide: {utility: all‹|, inertia: 0.2›}",
        lambda r, _: abs(option(r, "a")["score"] - option(r, "b")["score"]) < 0.05,
    ),
    ("unreachable_state", X + MACHINE, lambda r, _: r["explain"]["path"][0]["state"] == "idle"),
    (
        "unreachable_state",
        MACHINE.replace("‹x > 100|x > 99.9›", "‹time_in_state < 0|time_in_state > 900›"),
        lambda r, _: r["action"] == "wait",
    ),
    (
        "unplannable_goal",
        "inputs: {x: {range: [0, 9]}, y: {range: [0, 9]}}\n"
        "actions: {up: {effects: {‹y: y|x: x› + 1}}}\ndecide: {plan: all, goals: [{reach: x >= 9}]}",
        lambda r, _: r["explain"]["path"][0]["goals"][0]["outcome"] == "no plan",
    ),
    (
        "search_cut",
        "inputs: {wood: {range: [0, 20]}}\nactions: {chop: {effects: {wood: wood + 1}}}\n"
        "decide: {plan: all, goals: [{reach: wood >= 13}], max_steps: ‹12|13›}",
        lambda r, _: "the limit of 12 steps" in r["warnings"][0],
    ),
    (
        "no_rule_fires",
        FUZZY + "‹|      - if y is high then z is low›",
        lambda r, _: r["explain"]["defaults"][0]["output"] == "z",
    ),
    (
        "rule_never_fires",
        FUZZY + "      - if x is low and x > ‹62.5|62.4› then z is high",
        lambda r, _: degrees(r)[2] == 0,
    ),
    (
        "rule_never_fires",
        X
        + "actions: {a: {}, b: {}}\ndecide: {rules: [{if: x < 50, then: a}, {if: x < ‹50|50.1›, then: b}, {then: b}]}",
        lambda r, _: not any(each["path"].endswith("[1].then") for each in r["explain"]["path"]),
    ),
    (
        "rule_never_fires",
        MACHINE.replace("‹x > 100|x > 99.9›", "x > 50").replace(
            "act}", "act, transitions: [{if: x < ‹0|1›, to: idle}]}"
        )
        + X,
        lambda r, _: r["action"] == "act",
    ),
    (
        "rules_contradict",
        FUZZY + "      - if y is ‹low|high› and x is high then z is low with 0.9",
        lambda r, _: 0 < degrees(r)[2] < degrees(r)[1],
    ),
    (
        "rule_repeats",
        FUZZY + "      - if y is ‹low|high› and x is high then z is high",
        lambda r, _: degrees(r)[1] == degrees(r)[2] > 0,
    ),
    (
        "rules_contradict",
        FUZZY + "      - if y is ‹low|high› and x is high then z is low",
        lambda r, _: degrees(r)[1] == degrees(r)[2] > 0,
    ),
    (
        "uncovered_range",
        "inputs: {x: {range: [0, 100], sets: {a: {ramp: [40, 0]}, b: {ramp: [‹40.01|39.99›, 90]}}}}",
        lambda r, _: not any(r["explain"]["sets"]["x"].values()),
    ),
    (
        "uncovered_range",
        "memory: {x: {range: [0, 1], sets: {a: {ramp: [0.4, 0]}, b: {ramp: [‹0.4|0.3›, 1]}}}}",
        lambda r, _: not any(r["explain"]["sets"]["x"].values()),
    ),
    (
        "flat_curve",
        X + "actions: {a: {consider: [{input: x, curve: {formula: linear, y_shift: ‹1|0.99›}}]}}",
        lambda r, _: r["score"] == 1,
    ),
    (
        "flat_curve",
        X + "actions: {a: {consider: [{input: x, range: [‹100|99›, 200]}]}}",
        lambda r, _: option(r, "a")["considerations"][0]["scaled"] == 0,
    ),
    (
        "flat_curve",
        X + "curves: {c: {points: [[0, 0], [1, 1]]}}\noutputs: {o: c(‹x + 1|x›)}",
        lambda r, _: r["outputs"]["o"] == 1,
    ),
    (
        "flat_curve",
        X + "curves: {c: {points: [[0, 0], [1, 1]]}}\nfunctions: {f: {parameters: [p], value: c(p)}}\n"
        "outputs: {o: f(‹x + 1|x›), other: f(x)}",
        lambda r, _: r["outputs"]["o"] == 1,
    ),
    (
        "division_by_zero",
        XY + "outputs: {o: x / (y - 12.5)‹| if y != 12.5 else 1›}",
        lambda r, q: (r["outputs"]["o"], q["inputs"]["y"]) == (1e300, 12.5),
    ),
    (
        "division_by_zero",
        XY + "actions: {a: {outputs: {o: x / y}‹|, when: y > 0›}, b: {weight: 0.1}}",
        lambda r, q: (r["outputs"]["o"], q["inputs"]["y"]) == (1e300, 0),
    ),
    (
        "division_by_zero",
        "targets: {g: {v: {range: [1, 2]}}}\nvalues: {o: 'sum(g.v) / ‹count(g)|max(count(g), 1)›'}",
        lambda _, q: q["targets"]["g"] == [],
    ),
    ("unused_input", XY + "outputs: {o: x‹| + y›}", None),
    ("unused_value", X + "values: {v: x * 2}\noutputs: {o: ‹x|v›}", None),
    ("unused_output", FUZZY.replace("outputs: [z]", "outputs: [‹x|z›]"), None),
    ("self_comparison", XY + "outputs: {o: x < ‹x|y›}", None),
    (
        "stale_ending",
        "values: {arrived: done(wait)}\n" + MACHINE.replace("‹x > 100|x > 99.9›", "‹arrived|done(wait)›"),
        None,
    ),
    (
        "redrawn_wait",
        "values: {v: random()}\n" + MACHINE.replace("‹x > 100|x > 99.9›", "time_in_state > ‹v|random()›"),
        None,
    ),
    ("unused_set", "inputs: {x: {range: [0, 1], sets: [a, b]}}\noutputs: {o: x is a‹| or x is b›}", None),
    ("unused_function", X + "functions: {f: {value: x}}\noutputs: {o: ‹x|f()›}", None),
    ("unused_lookup", "inputs: {e: {values: [a, b]}}\nlookups: {m: {}}\noutputs: {o: ‹e|m(e)›}", None),
    ("unused_consideration", X + "considerations: {c: {input: x}}\nactions: {a: {consider: [‹{input: x}|c›]}}", None),
    ("unused_decider", "actions: {a: {}}\ndeciders: {d: {utility: all}}\ndecide: ‹a|d›", None),
    ("unused_parameter", X + "functions: {f: {parameters: [p], value: ‹x|p›}}\noutputs: {o: f(x)}", None),
    (
        "unused_set",
        "inputs: {x: &x {range: [0, 1], sets: [a, b]}, y: *x}\n"
        "functions: {f: {parameters: [p], value: p is a or p is b}}\n"
        "outputs: {o: 'f(x) + ‹(y is a)|f(y)›'}",
        None,
    ),
    (
        "never_wins",
        X + "tables:\n  t:\n    columns: {p: {}}\n    rows:\n      a: {p: 0}\n      b: {p: ‹100|99.9›}\n"
        "actions: {use: {for: t, when: x >= t.p, score: 1 + (x - 100) * t.p + t.p / 1000 * (t.p < 100)}}",
        lambda r, q: (r["target"], q["inputs"]["x"]) == ("a", 100),
    ),
    ("unused_table", X + "tables: {t: {rows: {a: {}}}}\noutputs: {o: x‹| + count(t)›}", None),
    ("unused_column", "tables: {t: {columns: {p: {}}, rows: {a: {p: 1}}}}\noutputs: {o: ‹count(t)|sum(t.p)›}", None),
    ("unused_tag", "inputs: {s: {tags: [a, b], default: [b]}}\noutputs: {o: s is a‹| or s is b›}", None),
    ("compared_with_none", "inputs: {r: {of: g}}\ntargets: {g: {}}\noutputs: {o: ‹r != none|exists(r)›}", None),
    ("unused_curve", X + "curves: {c: {formula: linear}}\noutputs: {o: ‹x|c(x)›}", None),
    (
        "unused_network",
        X + "networks: {n: {inputs: [x], layers: [{weights: [[1]], biases: [0]}], outputs: [y]}}\noutputs: [‹x|y›]",
        None,
    ),
]


def found(brain, code):
    return [each for each in warnings_of(brain) if each.code == code]


def test_every_code_has_a_case():
    assert {code for code, _, _ in CASES} == set(get_args(Code))


@pytest.mark.parametrize(("code", "text", "shows"), CASES, ids=[code for code, _, _ in CASES])
def test_a_fault_is_found_with_a_witness_and_its_twin_is_not(load, code, text, shows):
    faulty, twin = (re.sub(r"‹(.*?)\|(.*?)›", side, text) for side in (r"\1", r"\2"))
    assert found(load(twin), code) == []
    (warning,) = found(brain := load(faulty), code)
    witness = json.loads(json.dumps(warning.witness))
    assert shows(brain.decide(**witness, explain=True).to_dict(), witness) if shows else witness is None

    lines = faulty.split("\n")
    lines.insert(warning.line - 1, f"# silence {code}: it is meant")
    assert found(load("\n".join(lines)), code) == []


def test_a_long_condition_is_met_term_by_term(load):
    inputs = ", ".join(f"x{n}: {{range: [0, 100]}}" for n in range(8))
    gate = " and ".join(f"{10 * n} < x{n} < {10 * n + 3}" for n in range(8))
    assert warnings_of(load(f"inputs: {{{inputs}}}\nactions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}")) == []


@pytest.mark.parametrize(
    ("parts", "gate"),
    [
        ("memory: {hits: {}}\nevents: {hit: {do: [{set: {hits: hits + 1}}]}}", "hits >= 250"),
        ("memory: {hits: {}}\nevents: {hit: {do: [{set: {hits: hits + 1}}]}}", "hits == 50000"),
        ("memory: {hits: {range: [0, 9000]}}\nevents: {hit: {do: [{set: {hits: hits + 1}}]}}", "hits >= 9000"),
        ("memory: {debt: {half_life: 600}}\nevents: {hit: {do: [{set: {debt: debt - 0.5}}]}}", "debt < -20000"),
        (GRUDGE, "count(e.grudge > 20000) > 1"),
        ("targets: {e: {d: {range: [0, 100]}}}", "count(e.d < 5) >= 8"),
        ("targets: {e: {d: {range: [0, 100]}}}", "sum(e.d) > 800"),
        ("inputs: {d: {range: [0, 100], default: -1}}", "d < 0"),
    ],
)
def test_a_gate_that_chance_alone_would_not_open_is_not_called_shut(load, parts, gate):
    assert warnings_of(load(f"{parts}\nactions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}")) == []


@pytest.mark.parametrize(
    ("reaction", "gate"),
    [
        ("{set: {hits: hits + 1}}", "hits < 0"),
        ("{set: {hits: 'min(hits + 1, 9000)'}}", "hits > 9000"),
        ("{if: hits < 9000, set: {hits: hits + 1}}", "hits > 9000"),
        ("{set: {hits: hits / 2 + 1}}", "hits > 2.001"),
        ("{set: {hits: (hits + 1) % 5000}}", "hits > 6000"),
    ],
)
def test_a_count_that_events_cannot_reach_is_not_reached(load, reaction, gate):
    text = f"memory: {{hits: {{}}}}\nevents: {{hit: {{do: [{reaction}]}}}}\n"
    found = warnings_of(load(f"{text}actions: {{a: {{when: {gate}}}, b: {{weight: 0.5}}}}"))
    assert [each.code for each in found] == ["never_wins"]


def test_two_memories_that_keep_in_step_do_not_part(load):
    text = "memory: {p: {}, q: {}}\nevents: {hit: {do: [{set: {p: p + 1, q: q + 1}}]}}\n"
    (found,) = warnings_of(load(text + "actions: {a: {when: p > 3 and q < 2}, b: {weight: 0.5}}"))
    assert found.code == "never_wins"


def test_shares_are_of_play_round_the_defaults(load):
    flags = [f"f{n}" for n in range(12)]
    inputs = "".join(f"{each}: {{type: bool, default: false}}, " for each in flags)
    text = f"inputs: {{{inputs}x: {{range: [0, 100]}}}}\nactions:\n  a: {{score: 149 + x / 50}}\n  b: {{score: 150}}\n"
    text += f"  hide: {{when: {' or '.join(flags)}, priority: 1}}"
    (warning,) = warnings_of(load(text))
    assert re.match(r"a and b are within 5% of each other in [789]\d% of typical situations", warning.message)


def test_the_end_of_a_long_chain_of_states_is_reached(load):
    states = ", ".join(
        f"s{n}: {{do: a, transitions: [{{if: x > 90, to: s{n + 1}}}, {{if: x < 20, to: s0}}]}}" for n in range(15)
    )
    assert (
        warnings_of(load(f"{X}actions: {{a: {{}}}}\ndecide: {{machine: m, states: {{{states}, s15: {{do: a}}}}}}"))
        == []
    )


def test_what_was_sampled_says_so_with_its_share_and_follows_the_seed(load):
    brain = load(X + "actions: {a: {when: x < 25}, b: {when: x > 100}}")
    assert re.search(
        r"chosen in 7[456]% of typical situations.* never wins: it won none of [\d,]+ tries",
        " ".join(w.message for w in warnings_of(brain)),
    )
    assert [w.witness for w in warnings_of(brain, 3)] == [w.witness for w in warnings_of(brain, 3)]


def test_a_silence_needs_its_code_its_place_and_a_reason(load):
    text = "inputs:\n  a: {}  # silence unused_input: for later\n  b: {}  # silence unused_input\n"
    text += "  c: {}  # silence unused_inptu: typo\n  d: {}  # silence unused_set: other\n  e: {}\noutputs: {o: '1'}"
    warnings = [(each.line, each.code) for each in warnings_of(load(text))]
    assert warnings == [
        (3, "faulty_silence"),
        (4, "faulty_silence"),
        *((line, "unused_input") for line in (3, 4, 5)),
        (5, "unused_silence"),
        (6, "unused_input"),
    ]


def test_the_healers_gap_is_only_silenced(write):
    """That all the examples pass a strict check is tested with `impel init`."""
    assert impel_command("check", "--strict", CONTENT / "healer.yaml").returncode == 0
    healer = write(re.sub(r".*silence no_rule_fires.*\n|impel: 1\n", "", (CONTENT / "healer.yaml").read_text("utf-8")))
    done = impel_command("check", healer, "--strict", "--json")
    (problem,) = json.loads(done.stdout)["problems"]
    assert (done.returncode, problem["code"], problem["severity"]) == (1, "no_rule_fires", "warning")
    assert impel.load(healer).decide(**problem["witness"], explain=True).explain["defaults"][0]["output"] == "attack"


def test_a_fault_of_a_base_is_told_once_and_a_child_may_outdo_what_it_inherits(write, content):
    write(XY + "actions: {a: {score: x}, b: {weight: 0.5}}", "base")
    write("extends: base\nactions: {c: {weight: 0.6}}", "child")
    problems = json.loads(impel_command("check", content, "--json").stdout)["problems"]
    assert [each["message"] for each in problems] == ["Nothing reads y."]


@pytest.mark.slow
@given(BRAINS | st.integers(0, 999))
@settings(max_examples=settings().max_examples // 6)
def test_any_brain_is_checked_and_its_witnesses_hold(written):
    brain = Author(written).brain() if isinstance(written, int) else brain_from(written)
    for warning in (each for each in warnings_of(brain) if each.witness is not None):
        reply = brain.decide(**json.loads(json.dumps(warning.witness)), explain=True)
        actions = [each["action"] for each in (reply.layers or {"": reply.to_dict()}).values()]
        assert warning.code != "nothing_chosen" or not any(actions)
        assert warning.code != "never_wins" or warning.message.split()[0] not in actions
        assert warning.code != "no_rule_fires" or reply.explain["defaults"]


def test_a_cost_may_be_endless_through_a_function(load):
    text = """inputs: {x: {range: [0, 9]}, home: {type: bool}}
functions: {slow: {parameters: [speed], value: 1 / speed}}
actions: {walk: {cost: slow(x), effects: {home: true}}}
decide: {plan: all, goals: [{reach: home}]}"""
    assert found(load(text), "division_by_zero") == []
