"""A brain's own functions."""

import pytest

from impel import ContentError
from impel.limits import Limits
from tests.brains import brain_from

FALLOFF = {"parameters": ["gap", "reach"], "value": "clamp(1 - gap / reach, 0, 1)"}
DECLARED = {
    "inputs": {
        "x": {"range": [0, 10], "default": 2, "sets": {"low": {"ramp": [10, 0]}}},
        "y": {"range": [0, 10], "default": 3, "sets": {"low": {"ramp": [4, 0]}}},
        "here": {"type": "vector", "default": [3, 4]},
        "sky": {"values": ["dry", "wet"], "default": "dry"},
    },
    "targets": {"foe": {"gap": {}}},
}
FOES = {"foe": [{"id": "a", "gap": 1}, {"id": "b", "gap": 3}]}


def of(value, *parameters):
    return {"parameters": list(parameters), "value": value}


def result(expression, **functions):
    brain = brain_from(DECLARED | {"functions": functions, "outputs": {"it": expression}})
    return brain.decide(targets=FOES, seed=1).outputs["it"]


def mistakes(expression, **functions):
    with pytest.raises(ContentError) as caught:
        result(expression, **functions)
    return [problem.message for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("call", "function", "expected"),
    [
        ("f(x, 8)", FALLOFF, 0.75),
        ("f()", of("x + y"), 5),
        ("f(7)", of("x + y", "x"), 10),
        ("f(y, x)", of("x - y", "x", "y"), 1),
        ("f(f(x))", of("p * p", "p"), 16),
        ("f(here)", of("p.x + length(p)", "p"), 8),
        ("f(here, 2)", of("p * q", "p", "q"), [6, 8, 0]),
        ("f(x > 1)", of("4 if p else 5", "p"), 4),
        ("f(sky)", of("wet if p is dry else dry", "p"), "wet"),
        ("f(wet)", of("p is dry or p == sky", "p"), 0),
        ("f(5)", of("wet + 1", "wet"), 6),
        ("f(x) + 10 * f(y)", of("p is low", "p"), 3.3),
        ("sum(f(foe.gap, 4))", FALLOFF, 1),
        ("sum(f(2))", of("foe.gap * p", "p"), 8),
        ("f(2)", of("count(foe.gap > p)", "p"), 1),
        ("f(sum(foe.gap))", of("highest(foe.gap / p, 0)", "p"), 0.75),
        ("f(here)", of("foe.y", "foe"), 4),
    ],
)
def test_a_call_gives_its_body_with_the_arguments(call, function, expected):
    assert result(call, f=function) == pytest.approx(expected)


def test_a_function_hides_a_built_in_one():
    assert result("distance(x)", distance=of("-p", "p")) == -2


def test_a_body_does_not_see_its_callers_parameters():
    assert result("outer(100)", outer=of("inner() + x", "x"), inner=of("x")) == 102


def test_functions_and_values_may_come_in_any_order():
    functions = {"first": of("second(p) + middle", "p"), "second": of("2 * p", "p")}
    values = {"last": "first(1)", "middle": "second(10)"}
    assert brain_from({"functions": functions, "values": values, "outputs": ["last"]}).decide().outputs == {"last": 22}


def test_each_call_draws_as_if_it_were_written_out():
    written = result("vector(random(), random() + random(), sum(random() * foe.gap))")
    assert result("vector(f(), f() + random(), sum(f() * foe.gap))", f=of("random()")) == written


def test_an_argument_is_drawn_once():
    assert result("f(random())", f=of("p - p", "p")) == 0


@pytest.mark.parametrize(
    "condition",
    [
        "time_in_state > wait(8)",
        "waited(8)",
        "is_over(time_in_state)",
        "clock() > 8 * random()",
        "after(8 * random())",
        "after(wait(8))",
        "exceeds(time_in_state, 8 * random())",
        "relayed(8 * random())",
    ],
)
def test_a_random_wait_is_drawn_once_for_each_entry(condition):
    def left_at(test, functions):
        states = {"one": {"do": "a", "transitions": [{"if": test, "to": "two"}]}, "two": {"do": "b"}}
        decide = {"machine": "m", "states": states}
        brain, state = brain_from({"functions": functions, "actions": {"a": {}, "b": {}}, "decide": decide}), None
        for tick in range(100):
            decision = brain.decide(time=tick / 10, seed=tick + 5, state=state)
            if (state := decision.state)["action"] == "b":
                break
        return tick

    functions = {"wait": of("p * random()", "p"), "waited": of("time_in_state > p * random()", "p")}
    functions["is_over"] = of("t > 8 * random()", "t")
    functions |= {"clock": of("time_in_state"), "after": of("time_in_state > p", "p")}
    functions |= {"exceeds": of("p > q", "p", "q"), "relayed": of("exceeds(clock(), p)", "p")}
    assert 5 < left_at(condition, functions) == left_at("time_in_state > 8 * random()", {}) < 82


def test_in_a_fuzzy_rule_it_joins_as_the_rule_set_does():
    def concluded(condition):
        rules = [f"if {condition} then o is high", "if x is low then o is low"]
        outputs = {"o": {"range": [0, 1], "sets": ["low", "high"]}}
        fuzzy = {"r": {"and": "product", "or": "probabilistic", "outputs": outputs, "rules": rules}}
        functions = {"f": of("p is low and q is low or q is low", "p", "q")}
        return brain_from(DECLARED | {"functions": functions, "fuzzy": fuzzy, "outputs": ["o"]}).decide().outputs

    assert concluded("f(x, y)") == concluded("x is low and y is low or y is low") != concluded("y is low")


def test_a_set_cannot_call_one():
    values = {"v": {"value": "x", "range": [0, 10], "sets": {"s": {"function": "f(x)"}}}}
    with pytest.raises(ContentError, match="reads only x"):
        brain_from(DECLARED | {"functions": {"f": of("p", "p")}, "values": values})


def test_each_call_follows_its_own_path():
    walk = of("follow(here, 1, 1, a, vector(0, 9), vector(9, 9))", "a")
    brain = brain_from(DECLARED | {"functions": {"walk": walk}, "outputs": {"it": "walk(here) + walk(-here)"}})
    assert sum(key.startswith("progress:") for key in brain.decide().state) == 2


def test_a_handler_can_call_one_but_does_not_lend_it_the_event():
    def brain(body):
        hit = {"fields": {"damage": {}}, "do": [{"set": {"pain": "f(event.damage)"}}]}
        sections = {"memory": {"pain": {}}, "events": {"hit": hit}, "outputs": ["pain"]}
        return brain_from({"functions": {"f": of(body, "p")}, **sections})

    assert brain("pain + 2 * p").decide(events=[{"type": "hit", "damage": 3}] * 2).outputs == {"pain": 12}
    with pytest.raises(ContentError, match="Nothing is named"):
        brain("event.damage")


@pytest.mark.parametrize(
    ("call", "function", "message"),
    [
        ("f(1)", FALLOFF, "f(gap, reach) takes 2 arguments, not 1."),
        ("f(here, 1) + 1", of("sqrt(p) + q", "p", "q"), 'In f(): "p" is a vector, but a number is needed here.'),
        ("f(x + 1)", of("p is low", "p"), "In f(): p has no sets."),
        ("f(1) + f(2)", of("p + helth", "p"), 'Nothing is named "helth".'),
        ("1", of("p +", "p"), 'Something is missing after "+".'),
        ("f", FALLOFF, 'f is a function. Call it, as in "f(gap, reach)".'),
        ("f(1)", of("f(p)", "p"), "These depend on each other in a cycle: f -> f."),
        ("f(1, 2)", of("p", "p", "p"), '"p" is listed twice.'),
        ("f(x)", {"params": ["p"], "value": "p"}, 'Write "parameters".'),
        ("f(x where x > 1)", of("p", "p"), '"where" filters the members of a group'),
        ("sum(f(foe.gap))", of("count(p > 0)", "p"), "In f(): count() goes over a group's members"),
        ("f(1)", of("running(p)", "p"), "which a parameter cannot stand for"),
        ("1", "x + 1", "{parameters: [a, b], value: a + b}"),
        ("f(1)", of("time_in_state + p", "p"), "In f(): time_in_state belongs to a machine"),
    ],
)
def test_a_mistake_is_reported_once(call, function, message):
    (found,) = mistakes(call, f=function)
    assert message in found


def test_a_wrong_argument_is_reported_at_its_call():
    document = DECLARED | {"functions": {"f": of("sqrt(p)", "p")}, "outputs": {"it": "f(x) + f(here)"}}
    with pytest.raises(ContentError) as caught:
        brain_from(document)
    assert "f(here)" in str(caught.value)


def test_a_function_shares_its_names_with_values():
    (found,) = mistakes("1", x=of("1"))
    assert '"x" is already an input' in found


def chain(count, body):
    return {"f0": of("p", "p")} | {f"f{n}": of(body.format(f"f{n - 1}"), "p") for n in range(1, count + 1)}


def test_calls_nest_as_deep_as_brackets_may():
    deepest = Limits().nesting - 1
    call = "-" * (deepest - 2) + f"f{deepest}(x)"
    assert abs(result(call, **chain(deepest, "{}(p)"))) == 2
    (found,) = mistakes("1", **chain(500, "{}(p)"))
    assert "nested deeper" in found


def test_calls_that_double_at_each_level_are_refused():
    (found,) = mistakes("1", **chain(25, "{0}(p) + {0}(-p)"))
    assert "over 20,000 parts" in found
