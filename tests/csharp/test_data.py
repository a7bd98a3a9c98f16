"""Tables, tags, references and several groups give what they give in Python."""

from pathlib import Path
from random import Random

import pytest
import yaml

import impel
from impel.errors import RequestError
from impel.runtime.brain import blueprint_of
from tests.brains import CONTENT, brain_from
from tests.csharp.parity import same_reply
from tests.runtime.nested_loops import Author

WARLOCK = yaml.safe_load(Path(__file__).with_name("warlock.yaml").read_text())
STATUSES, SPELLS = WARLOCK["inputs"]["status"]["tags"], [*WARLOCK["tables"]["spell"]["rows"]]
FOES, FRIENDS = ["imp", 7, -3, "ogre", "007"], ["cat", 0]
CAST = WARLOCK["actions"]["cast"]
WAITS = {"duration": 1, "cooldown": "spell.power * 10", "cooldown_per": "spell", "retry_after": 3}
VARIANTS = {
    "plain": {},
    "waiting": {"actions": {"cast": CAST | WAITS}},
    "waiting for each foe": {"actions": {"cast": CAST | WAITS | {"for": ["foe", "spell"], "cooldown_per": "foe"}}},
    "drawing": {"decide": {"utility": "all", "select": "weighted", "top": 4}},
    "in layers": {
        "actions": {"cast": CAST, "guard": {"for": ["friend", "foe"], "when": "foe.victim == friend"}},
        "layers": {"hands": {"decide": "cast", "every": 2}, "legs": {"decide": "guard"}},
    },
    "with tags in several words": {"inputs": {"marks": {"tags": [f"m{n}" for n in range(103)]}} | WARLOCK["inputs"]},
    "returning none": {"outputs": {"nobody": "none"}},
}


def some(random, items):
    return random.sample(items, random.randrange(len(items) + 1))


def sparse(random, **values):
    return {key: values[key] for key in some(random, [*values])}


def warlock_request(random):
    def foe(name):
        references = {"casting": random.choice([*SPELLS, None]), "victim": random.choice([*FRIENDS, "0", None])}
        return {"id": name, **sparse(random, gap=random.randrange(4), status=some(random, STATUSES), **references)}

    references = {"favourite": random.choice([*SPELLS, None]), "nemesis": random.choice([*FOES, None])}
    hit = sparse(random, by=random.choice(SPELLS), leaves=some(random, STATUSES), source=random.choice(FOES))
    return {
        "inputs": sparse(random, status=some(random, STATUSES), wards=some(random, ["cursed", "frozen"]), **references),
        "targets": {"foe": list(map(foe, some(random, FOES))), "friend": [{"id": n} for n in some(random, FRIENDS)]},
        "events": some(random, [{"type": "hit", **hit}]),
        "ended": some(random, [{"action": "cast", "status": random.choice(["done", "failed"])}]),
    }


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_history_goes_the_same_way(csharp, variant):
    brain, random, state, chosen = brain_from(WARLOCK | VARIANTS[variant]), Random(0), None, set()
    for tick in range(80):
        reply = same_reply(csharp, brain, warlock_request(random) | {"time": tick / 2, "seed": 1, "state": state})
        state = reply["state"]
        chosen.add(str(reply.get("targets")))
    assert len(chosen) > 6


def test_a_state_survives_edits_in_the_same_way(csharp):
    brains, random, state = [brain_from(WARLOCK | each) for each in VARIANTS.values()], Random(0), None
    for tick in range(90):
        request = warlock_request(random) | {"time": tick / 2, "seed": 1, "state": state}
        state = same_reply(csharp, brains[tick // 3 * 2 % len(brains)], request)["state"]


def test_a_full_state_forgets_the_same_combinations(csharp):
    actions = {"cast": CAST | WAITS | {"retry_after": 500, "cooldown": 500, "cooldown_per": "foe"}}
    brain, reply = brain_from(WARLOCK | {"actions": actions}, state_bytes=900), {"state": None}
    for tick in range(60):
        request = {"targets": {"foe": [{"id": tick}]}, "events": [{"type": "hit", "source": tick}], "time": tick}
        request["ended"] = [{"action": "cast", "status": "failed"}]
        reply = same_reply(csharp, brain, request | {"state": reply["state"]})
    assert "forgotten" in reply["warnings"][0] and {"retries:cast", "cooldowns:cast"} < reply["state"].keys()


def test_the_most_tags_and_the_most_groups(csharp):
    tags, groups = [f"t{number}" for number in range(256)], list("abcdefgh")
    action = {"for": groups[::-1], "score": " + ".join(f"overlap({name}.has, own)" for name in groups) + " + 1"}
    variables = {"inputs": {"own": {"tags": tags}}, "targets": {name: {"has": {"tags": tags[::-1]}} for name in groups}}
    brain, random = brain_from(variables | {"actions": {"go": action | {"outputs": {"has": "c.has"}}}}), Random(0)
    for _ in range(5):
        members = {name: [{"id": f"{name}{n}", "has": some(random, tags)} for n in range(2)] for name in groups}
        reply = same_reply(csharp, brain, {"inputs": {"own": some(random, tags)}, "targets": members})
        assert len(reply["targets"]) == 8 and reply["outputs"]["has"]


@pytest.mark.parametrize(
    "seeds", [range(40), pytest.param(range(40, 500), marks=pytest.mark.slow)], ids=["quick", "long"]
)
def test_generated_brains_decide_and_draw_the_same(csharp, seeds):
    for seed in seeds:
        author, state = Author(seed), None
        brain = author.brain(decide={"utility": "all"} | ({"select": "weighted", "top": 3} if seed % 2 else {}))
        for most_members in (2, 7, 4, 12):
            state = same_reply(csharp, brain, author.request(most_members) | {"seed": seed, "state": state})["state"]


@pytest.mark.parametrize("name", ["knight", "pyromancer"])
def test_a_skirmish_goes_the_same_way(csharp, name):
    brain, random, state, actions = impel.load(CONTENT / f"{name}.yaml"), Random(0), None, set()
    abilities, levels = (table.names for table in blueprint_of(brain).compiled.tables)

    def placed(count, **makers):
        spots = [[random.randrange(9), random.randrange(9)] for _ in range(random.randrange(count))]
        return [{"id": n, "position": at} | {key: make() for key, make in makers.items()} for n, at in enumerate(spots)]

    for turn in range(40):
        targets = {
            "enemy": placed(7, status=lambda: some(random, STATUSES), weapon=lambda: random.choice(abilities)),
            "ally": placed(4, health=lambda: random.uniform(0, 100)),
            "tile": placed(60, cover=random.random),
        }
        inputs = {"mana": random.randrange(100), "health": random.randrange(100), "difficulty": random.choice(levels)}
        request = {"inputs": inputs, "targets": targets, "time": turn, "seed": turn, "state": state}
        state = (reply := same_reply(csharp, brain, request))["state"]
        actions.add(reply["action"])
    assert {"strike", "end_turn"} <= actions


@pytest.mark.parametrize("friends", [0, 2])
def test_too_many_combinations_are_refused_in_the_same_words(csharp, friends):
    brain = brain_from(WARLOCK | {"actions": {"cast": CAST | {"for": ["spell", "foe", "friend"]}}}, combinations=3000)

    def members(count):
        return [{"id": number, "values": {}} for number in range(count)]

    most = 1000 // (friends or 1)
    same_reply(csharp, brain, {"targets": {"foe": [{"id": n} for n in range(most)], "friend": [{}] * friends}})
    with pytest.raises(RequestError) as refused:
        brain.decide(targets={"foe": [{"id": n} for n in range(most + 1)], "friend": [{}] * friends})
    # The client would refuse it before C# could.
    message = dict.fromkeys(["id", "seed", "state"]) | {"time": 0.0, "keeps_agent": False, "inputs": {}}
    message |= {"targets": {"foe": members(most + 1), "friend": members(friends)}, "events": [], "ended": []}
    assert csharp.ask(message) == {"refusal": refused.value.errors[0].message}
