"""Lookups."""

from itertools import product
from random import Random

import pytest

from impel import ContentError
from tests.brains import brain_from

ELEMENTS, ARMOURS = ["steel", "fire", "ice"], ["cloth", "plate", "ice"]
DECLARED = {
    "inputs": {
        "element": {"values": ELEMENTS, "default": "fire"},
        "armour": {"values": ARMOURS, "default": "plate"},
        "hp": {"default": 1},
    },
    "targets": {"foe": {"armour": {"values": ARMOURS}}},
    "functions": {"both": {"parameters": ["a"], "value": "m(a, cloth) + m(a, plate)"}},
}
FOES = {"foe": [{"id": name, "armour": name} for name in ARMOURS]}
MULTIPLIER = {"default": 1, "cells": {"fire": {"cloth": 2, "plate": 0.5}, "ice": {"plate": 1.5, "ice": 0}}}
REACH = {"values": ["near", "far"], "cells": {"fire": "far"}}


def brain_of(expression, **lookups):
    return brain_from(DECLARED | {"lookups": {"m": MULTIPLIER, **lookups}, "outputs": {"it": expression}})


def mistakes(expression, **lookups):
    with pytest.raises(ContentError) as caught:
        brain_of(expression, **lookups)
    return [problem.message for problem in caught.value.problems]


@pytest.mark.parametrize(
    ("expression", "lookup", "expected"),
    [
        ("m(element, armour)", {}, 0.5),
        ("m(steel, armour)", {}, 1),
        ("m(ice, ice)", {}, 0),
        ("m(fire if hp < 0 else steel, cloth)", {}, 1),
        ("sum(m(element, foe.armour))", {}, 3.5),
        ("both(element) + both(ice)", {}, 5),
        ("it2(element)", {"cells": {"ice": 4}}, 0),
        ("it2(element) + it2(element, armour)", {"default": 3}, 6),
        ("it2(element, armour)", {"default": 3, "cells": {"fire": {}}}, 3),
        ("it2(element)", {"default": 3, "cells": {"fire": {}}}, 3),
        ("it2(element) + it2(ice)", {"default": 3, "cells": {"fire": {}, "ice": 0}}, 3),
        ("it2(element, armour)", {"cells": {"fier": {}, "fire": {"plate": 2}}}, 2),
        ("it2(element)", REACH, "far"),
        ("it2(ice)", REACH, "near"),
        ("it2(ice)", REACH | {"default": "far"}, "far"),
        ("it2(element) is far and it2(ice) is not far and it2(ice) == near", REACH, True),
    ],
)
def test_a_call_gives_its_cell(expression, lookup, expected):
    assert brain_of(expression, it2=lookup).decide(targets=FOES).outputs["it"] == expected


@pytest.mark.parametrize("seed", range(10))
def test_generated_cells_come_back_exactly(seed):
    random, cells = Random(seed), {}
    for element, armour in random.sample(list(product(ELEMENTS, ARMOURS)), seed):
        cells.setdefault(element, {})[armour] = random.choice([7.0, random.uniform(-1e9, 1e9)])
    brain = brain_of("m(element, armour)", m={"default": 7, "cells": cells})
    for element, armour in product(ELEMENTS, ARMOURS):
        reply = brain.decide(inputs={"element": element, "armour": armour})
        assert reply.outputs["it"] == cells.get(element, {}).get(armour, 7)


def test_a_key_need_be_in_only_one_calls_enum():
    assert (
        brain_of("worth(element) + worth(armour)", worth={"cells": {"fire": 1, "plate": 2}}).decide().outputs["it"] == 3
    )


def test_a_lookup_hides_a_built_in_function():
    assert brain_of("length(element)", length={"cells": {"fire": 4}}).decide().outputs["it"] == 4


@pytest.mark.parametrize(
    ("expression", "lookup", "message"),
    [
        ("x(element)", {"cells": {"fier": 1}}, 'x is given as its argument. Did you mean "fire"?'),
        ("x(element, armour)", {"cells": {"fire": {"steel": 1}}}, "x is given as its second argument"),
        ("x(armour, element)", {"cells": {"fier": {"ice": 1}}}, "x is given as its first argument"),
        ("x(hp)", {"cells": {"fire": 1}}, '"hp" is a number, but x looks up an enum\'s value.'),
        ("x(element, armour)", {"cells": {"fire": 1}}, "x(row) takes 1 argument, not 2."),
        ("x(element)", {"cells": {"fire": {"ice": 1}}}, "x(row, column) takes 2 arguments, not 1."),
        ("x(armour, element)", MULTIPLIER, "Swap the arguments where it is called."),
        ("x(element, armour)", {"cells": {"fire": 1, "ice": {"ice": 2}, "steel": {"ice": 2}}}, "fire has one cell"),
        ("x", {}, "x is a lookup. Call it"),
        ("x(element)", {"cells": {"fire": 1, "ice": {"plate": 2}}}, "fire has one cell, but ice has a cell for each"),
        ("x(element)", {"cells": {"fire": "far"}}, 'To give choices, list them under "values".'),
        ("x(element)", {"cells": {"fire": "1,5"}}, 'This should be a number, not "1,5".'),
        ("x(element)", {"cells": {"fire": True}}, "should be a number"),
        ("x(element)", REACH | {"default": 1}, '"1" is not among its "values"'),
        ("x(element)", REACH | {"cells": {"fire": "fra"}}, '"fra" is not among its "values"'),
        ("x(element) is farr", REACH, 'has no value "farr"'),
    ],
)
def test_a_mistake_is_told_once(expression, lookup, message):
    (found,) = mistakes(expression, x=lookup)
    assert message in found


def test_a_lookup_shares_the_names_of_values():
    assert '"hp" is already an input' in mistakes("1", hp={})[0]


@pytest.mark.parametrize("section", ["inputs", "values"])
def test_a_set_cannot_call_one(section):
    variable = {"range": [0, 1], "sets": {"s": {"function": "x * m(fire, cloth)"}}}
    variable |= {"value": "hp"} if section == "values" else {}
    with pytest.raises(ContentError, match="reads only x"):
        brain_from(DECLARED | {"lookups": {"m": MULTIPLIER}, section: DECLARED.get(section, {}) | {"v": variable}})
