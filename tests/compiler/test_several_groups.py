import json

import pytest

from impel import RequestError
from impel.ir.keys import key_of
from tests.brains import brain_from
from tests.compiler.deciders.test_chance import documented_draw
from tests.syntax.yaml.marked import VARIABLES, assert_reported

GROUPS = {
    "targets": {
        "enemy": {"hp": {"default": 1}, "at": {"type": "vector", "default": [0, 0]}},
        "tile": {"cover": {"default": 1}},
    },
    "tables": {
        "ability": {
            "columns": {"power": {}, "wait": {}},
            "rows": {"jab": {"power": 1, "wait": 0}, "slam": {"power": 3, "wait": 2}},
        }
    },
}
FIELD = {"enemy": [{"id": "orc", "hp": 2}, {"id": "elf"}], "tile": [{"id": 4}, {"id": 5, "cover": 2}]}
CAST = {"for": ["ability", "enemy", "tile"], "score": "ability.power * enemy.hp * tile.cover"}
BEST = {"ability": "slam", "enemy": "orc", "tile": 5}


def caster(combinations=1000, **keys):
    return brain_from(GROUPS | {"actions": {"cast": CAST | keys}}, combinations=combinations)


def play(brain, *steps):
    state = None
    for time, step in enumerate(steps):
        decision = brain.decide(**{"targets": FIELD, "time": time, "state": state, **step})
        state = json.loads(json.dumps(decision.state))
        yield decision


def without(group, member):
    return {"targets": FIELD | {group: [each for each in FIELD[group] if each["id"] != member]}}


def test_the_reply_has_each_member_and_the_first_as_its_target():
    reply = caster().decide(targets=FIELD, ranked=1, explain=True).to_dict()
    for each in (reply, reply["ranked"][0], reply["explain"]["options"][5]):
        assert (each["target"], each["targets"], each["score"]) == ("slam", BEST, 12)
    assert reply["explain"]["options"][0]["reason"] == "cast on slam, orc and 5 scores higher"


@pytest.mark.parametrize(("order", "tile", "enemy"), [(["tile", "enemy"], 4, "elf"), (["enemy", "tile"], 5, "orc")])
def test_a_tie_goes_to_the_first_in_the_order_of_for(order, tile, enemy):
    brain = brain_from(GROUPS | {"actions": {"go": {"for": order, "when": "enemy.hp == tile.cover"}}})
    assert brain.decide(targets=FIELD).targets == {"tile": tile, "enemy": enemy}


def test_an_action_runs_with_all_its_members_and_ends_when_any_is_gone():
    hurt = {"targets": FIELD | {"enemy": [{"id": "elf", "hp": 9}, {"id": "orc"}]}}
    found = [(each.targets, each.started) for each in play(caster(duration=9), {}, hurt, without("tile", 5))]
    assert found == [(BEST, True), (BEST, False), (BEST | {"tile": 4}, True)]


def test_running_varies_over_the_actions_groups():
    brain = brain_from(GROUPS | {"actions": {"cast": CAST}, "values": {"on": "sum(running(cast) for ability)"}})
    *_, second = play(brain, {}, {"explain": True})
    assert second.explain["values"]["on"] == {"orc": {"4": 0, "5": 1}, "elf": {"4": 0, "5": 0}}


def test_each_member_has_its_own_cooldown():
    brain = caster(cooldown="ability.wait", cooldown_per="ability")
    assert [each.target for each in play(brain, {}, {}, {}, {})] == ["slam", "jab", "slam", "jab"]


def test_a_members_cooldown_runs_while_it_is_away():
    brain = caster(cooldown=3, cooldown_per="enemy")
    steps = {}, without("enemy", "orc"), {}, {}
    assert [each.targets and each.targets["enemy"] for each in play(brain, *steps)] == ["orc", "elf", None, "orc"]
    with pytest.raises(RequestError, match=r"targets.enemy\[0\].id"):
        list(play(brain, {}, {"targets": FIELD | {"enemy": [{}]}}))


def test_a_retry_waits_only_for_the_combination_that_failed():
    failed = {"ended": [{"action": "cast", "status": "failed"}]}
    second_best = BEST | {"tile": 4}
    assert [each.targets for each in play(caster(retry_after=2), {}, failed, {}, {})] == [
        BEST,
        second_best,
        second_best,
        BEST,
    ]


def test_a_held_layer_finds_its_members_again_by_their_ids():
    document = {"actions": {"cast": CAST}, "outputs": {"weakest": "best(-enemy.hp)"}, "layers": {"arms": {"every": 9}}}
    swapped = {"targets": {"enemy": [{"id": "elf", "hp": 9}, {"id": "orc"}], "tile": FIELD["tile"][::-1]}}
    _, held = play(brain_from(GROUPS | document), {}, swapped)
    assert (held.held, held.layers["arms"]["targets"], held.outputs) == (True, BEST, {"weakest": "elf"})


def test_a_batch_keeps_combinations_and_cooldowns_as_single_calls_do():
    brain, state = caster(cooldown="ability.wait", cooldown_per="ability", retry_after=5, duration=1), None
    columns = {
        "enemy": {"counts": [0, 2], "id": ["orc", "elf"], "hp": [2, 1]},
        "tile": {"counts": [0, 2], "id": [4, 5], "cover": [1, 2]},
    }
    steps = [{}, {"ended": [{"action": "cast", "status": "failed"}]}, {}, {}]
    for time, (step, single) in enumerate(zip(steps, play(brain, *steps), strict=True)):
        batch = brain.decide_batch(targets=columns, time=time, state=state, ended=[None, step.get("ended")])
        assert batch.state[1] == single.state
        assert batch.target_indices["ability"].tolist() == [-1, ["jab", "slam"].index(single.target)]
        state = batch.state.to_dict()


def test_a_draw_folds_in_each_members_key():
    def draw(place, *members):
        return documented_draw(7, 0, 0, *map(key_of, (place, *members)))

    document = {
        "values": {"luck": "random() + 0 * tile.cover * enemy.hp"},
        "actions": {"go": {"for": ["tile", "enemy"], "score": "random()"}},
    }
    explained = brain_from(GROUPS | document).decide(targets=FIELD, seed=7, explain=True).explain
    assert explained["values"]["luck"]["elf"]["5"] == draw("values/luck/1", "elf", 5)
    assert explained["options"][3]["score"] == draw("actions/go/score/1", 5, "elf")


def test_an_explanation_lists_the_best_hundred_and_says_so():
    tiles = [{"cover": cover} for cover in range(1, 31)]
    explained = caster(when="tile.cover < 30").decide(targets=FIELD | {"tile": tiles}, explain=True).explain
    scores = [option["score"] for option in explained["options"]]
    assert scores == sorted((a * b * c for a in (1, 3) for b in (2, 1) for c in range(1, 30)), reverse=True)[:100]
    assert explained["options_left_out"] == {"cast": 20}


def test_too_many_combinations_are_refused():
    message = r"actions.cast has 8 combinations.* \(2 enemy × 2 tile × 2 ability\).*IMPEL_MAX_COMBINATIONS"
    assert caster(8).decide(targets=FIELD).action == "cast"
    with pytest.raises(RequestError, match=message):
        caster(7).decide(targets=FIELD)
    with pytest.raises(RequestError, match="for agent 1"):
        caster(7).decide_batch(targets={"enemy": {"counts": [3, 2]}, "tile": {"counts": [1, 2]}})


def test_rule_sets_and_networks_vary_over_several_groups():
    document = {
        "values": {
            "hp": {"value": "enemy.hp", "range": [0, 2], "sets": ["low", "high"]},
            "worst": "best(enemy.hp).danger",
        },
        "fuzzy": {
            "fear": {
                "outputs": {"danger": {"sets": {"some": {"singleton": 4}}, "defuzzify": "weighted_sum"}},
                "rules": ["if hp is high and tile.cover < 2 then danger is some"],
            }
        },
        "networks": {
            "net": {
                "inputs": ["tile.cover", "ability.power"],
                "layers": [{"activation": "linear", "weights": [[10, 1]], "biases": [0]}],
                "outputs": ["mix"],
            }
        },
    }
    values = brain_from(GROUPS | document).decide(targets=FIELD, explain=True).explain["values"]
    assert values["danger"] == {"orc": {"4": 4, "5": 0}, "elf": {"4": 2, "5": 0}}
    assert values["worst"] == {"4": 4, "5": 0}
    assert values["mix"] == {"4": {"jab": 11, "slam": 13}, "5": {"jab": 21, "slam": 23}}


def test_what_is_read_through_none_is_missing():
    outputs = {
        "near": "nearest.hp < 5",
        "differs": "nearest.hp != 5",
        "plain": "nearest.hp + 3",
        "part": "best(enemy.hp).at.x + 3",
        "branch": "nearest.hp if exists(nearest) else 7",
        "body": "known(nearest.hp + 1)",
        "same": "nearest == nearest",
        "nearest": "nearest",
    }
    document = {
        "values": {"nearest": "best(-enemy.hp)"},
        "functions": {"known": {"parameters": ["x"], "value": "exists(x)"}},
        "actions": {"go": {"consider": [{"input": "nearest.hp", "range": [0, 5], "invert": True}]}},
    }
    brain = brain_from(GROUPS | document | {"outputs": outputs})
    alone, among = brain.decide(), brain.decide(targets=FIELD)
    assert (alone.action, list(alone.outputs.values())) == (None, [0, 1, 0, 0, 7, 0, 0, None])
    assert (among.score, list(among.outputs.values())) == (0.8, [1, 1, 4, 3, 1, 1, 1, "elf"])


def test_an_aggregate_in_a_function_does_not_rebind_its_argument():
    functions = {"rank": {"parameters": ["hp"], "value": "count(enemy.hp > hp)"}}
    brain = brain_from(GROUPS | {"functions": functions, "values": {"place": "rank(enemy.hp)"}})
    assert brain.decide(targets=FIELD, explain=True).explain["values"]["place"] == {"orc": 0, "elf": 1}


def test_for_and_in_are_still_names():
    document = {"inputs": {"for": {"default": 2}, "in": {"default": 3}}}
    document["outputs"] = {"it": "sum(for * in for enemy)", "own": "sum(in.hp for in in enemy)"}
    assert brain_from(GROUPS | document).decide(targets=FIELD).outputs == {"it": 12, "own": 3}


@pytest.mark.parametrize(
    ("action", "phrase"),
    [
        ("{for: [ally, ▶ally]}", "listed twice"),
        ("{for: [ally, ▶enemie], score: enemy.range}", 'Did you mean "enemy"?'),
        ("{for: ally, score: ▶enemy.range}", 'Write "for: [ally, enemy]"'),
        ("{for: ally, cooldown: 1, cooldown_per: ▶enemy}", 'go is not for "enemy"'),
        ("{for: ally, ▶cooldown_per: ally}", 'needs a "cooldown"'),
        ('{for: ally, score: "sum(▶ally.hp * enemy.range)"}', '"sum(ally.hp * enemy.range for enemy)"'),
    ],
)
def test_a_mistake_in_an_actions_groups_is_explained(write, action, phrase):
    assert_reported(write, f"actions:\n  go: {action}", phrase, variables=VARIABLES)


def test_reordering_an_actions_groups_ends_neither_its_run_nor_its_waits():
    keys = {"duration": 9, "retry_after": 9}
    running, waiting = play(caster(**keys), {}, {"ended": [{"action": "cast", "status": "failed"}]})
    edited = caster(**keys, **{"for": ["tile", "enemy", "ability"]})
    after = edited.decide(targets=FIELD, time=2, state=running.state)
    assert (after.targets, after.started) == (BEST, False)
    ended = [{"action": "cast", "status": "done"}]
    assert edited.decide(targets=FIELD, time=2, state=waiting.state, ended=ended).targets != BEST


def test_a_draw_that_is_an_argument_is_not_drawn_again_by_an_aggregate_in_the_body():
    spread = {"parameters": ["x"], "value": "highest(x for enemy, 0) - lowest(x for enemy, 0)"}
    actions = {"hit": {"for": "enemy", "outputs": {"spread": "spread(random())"}}}
    brain = brain_from(GROUPS | {"functions": {"spread": spread}, "actions": actions})
    assert brain.decide(targets=FIELD).outputs == {"spread": 0}


def test_a_group_that_is_named_like_an_enums_value_is_that_value_beside_the_enum():
    document = {"inputs": {"me": {"values": ["enemy", "me"]}}, "outputs": {"hostile": "enemy == me"}}
    assert brain_from(GROUPS | document).decide({"me": "enemy"}).outputs == {"hostile": 1}


def test_a_reason_names_only_the_conditions_that_fail():
    brain = caster(when="ability.power > 1 and enemy.hp > 1 and tile.cover > 0")
    reasons = [option["reason"] for option in brain.decide(targets=FIELD, explain=True).explain["options"]]
    assert reasons[:3:2] == [f"its when does not hold: ability.power > 1{more}" for more in ("", " and enemy.hp > 1")]
