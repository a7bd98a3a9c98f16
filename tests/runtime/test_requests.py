import copy
import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import impel
from tests.brains import CONTENT, brain_from

DOCUMENT = {
    "inputs": {
        "mana": {},
        "armed": {"type": "bool", "default": False},
        "weather": {"values": ["sunny", "été"], "default": "sunny"},
        "place": {"type": "vector", "default": [1, 2]},
        "énergie": {"default": 1},
    },
    "targets": {"ally": {"health": {}, "détresse": {"default": 0}}},
    "actions": {"heal": {"for": "ally", "score": "1000 - ally.health + ally.détresse"}},
    "outputs": ["mana", "armed", "weather", "place", "énergie"],
}
BRAIN = brain_from(DOCUMENT)
MANA = {"mana": 1}


def refusals(brain=BRAIN, **request):
    with pytest.raises(impel.RequestError) as failure:
        brain.decide(**request)
    return {error.path: error.message for error in failure.value.errors}


def test_a_reply_has_the_documented_shape():
    reply = BRAIN.decide(inputs={"mana": 50}, targets={"ally": [{"id": "tank", "health": 36}]}).to_dict()
    assert reply == {
        "action": "heal",
        "target": "tank",
        "score": 964,
        "started": True,
        "outputs": {"mana": 50, "armed": 0, "weather": "sunny", "place": [1, 2, 0], "énergie": 1},
        "state": {"version": 1, "brain": "generated", "action": "heal", "target": "7642200630423688"},
        "revision": BRAIN.revision,
    }


def test_every_key_of_a_request_is_accepted():
    request = {"id": "healer-1", "time": 12.5, "events": [], "ended": [], "state": None, "seed": 7, "explain": False}
    first = BRAIN.decide(inputs=MANA, **request)
    assert first == BRAIN.decide(inputs=MANA, id="healer-1", state=first.state)


@pytest.mark.parametrize(
    ("name", "sent", "read"),
    [
        ("armed", 1, 1),
        ("armed", True, 1),
        ("armed", np.False_, 0),
        ("mana", np.float32(0.5), 0.5),
        ("mana", np.int64(3), 3),
        ("place", (4, 5, 6), [4, 5, 6]),
        ("place", {"y": 5, "x": 4}, [4, 5, 0]),
        ("place", {"x": 4, "y": 5, "z": 6, "magnitude": 8.8}, [4, 5, 6]),
        ("place", np.array([4, 5]), [4, 5, 0]),
        ("weather", "e\u0301te\u0301", "été"),
    ],
)
def test_an_input_may_be_sent_in_any_of_its_forms(name, sent, read):
    assert BRAIN.decide(inputs={**MANA, name: sent}).outputs[name] == read


def test_names_with_their_accents_spelt_apart_are_the_same_names():
    decision = BRAIN.decide(inputs={**MANA, "e\u0301nergie": 9}, targets={"ally": [{"health": 0, "de\u0301tresse": 5}]})
    assert (decision.outputs["énergie"], decision.score, decision.warnings) == (9, 1005, [])


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("mana", "50", 'a number, not the text "50"'),
        ("mana", True, "a number, not true"),
        ("mana", None, "a number, not null"),
        ("mana", math.nan, "finite"),
        ("mana", -math.inf, "finite"),
        ("mana", 10**400, "this large"),
        ("armed", 2, "true or false"),
        ("armed", 0.5, "true or false"),
        ("armed", "true", "true or false"),
        ("weather", "suny", 'Did you mean "sunny"?'),
        ("weather", 0, "sunny or été"),
        ("place", [1], "2 or 3"),
        ("place", [1, math.nan], "finite"),
        ("place", {"x": 1}, "vector"),
        ("place", {"x": 1, "y": 2, "Z": 3}, "vector"),
        ("place", "1,2", "vector"),
    ],
)
def test_a_bad_input_is_refused_by_its_path(name, value, words):
    (path, message), *others = refusals(inputs={**MANA, name: value}).items()
    assert (path, others) == (f"inputs.{name}", [])
    assert words in message


@pytest.mark.parametrize(
    ("request_", "path"),
    [
        ({"inputs": [1]}, "inputs"),
        ({"targets": [1]}, "targets"),
        ({"targets": {"ally": {"health": 1}}}, "targets.ally"),
        ({"targets": {"ally": [{"health": 1}, 5]}}, "targets.ally[1]"),
        ({"targets": {"ally": [{"health": 1}, {}]}}, "targets.ally[1].health"),
        ({"targets": {"ally": [{"health": 1, "id": 1.5}]}}, "targets.ally[0].id"),
        ({"targets": {"ally": [{"health": 1, "id": True}]}}, "targets.ally[0].id"),
        ({"targets": {"ally": [{"health": 1, "id": 7}, {"health": 1, "id": "7"}]}}, "targets.ally[1].id"),
        ({"targets": {"ally": [{"health": 1, "id": 1}, {"health": 1}]}}, "targets.ally[1].id"),
        ({"id": []}, "id"),
        ({"time": "now"}, "time"),
        ({"time": math.inf}, "time"),
        ({"seed": 2**53}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"ranked": -1}, "ranked"),
        ({"ranked": True}, "ranked"),
        ({"explain": "yes"}, "explain"),
        ({"state": {"running": "heal"}}, "state"),
        ({"state": "abc"}, "state"),
        ({"events": [{}]}, "events[0].type"),
        ({"ended": [{"action": "heal", "status": "over"}]}, "ended[0].status"),
        ({"self": 1}, "self"),
    ],
)
def test_any_other_bad_field_is_refused_by_its_path(request_, path):
    assert list(refusals(**{"inputs": MANA, **request_})) == [path]


def test_every_fault_is_listed_at_once():
    found = refusals(inputs={"Mana": 1}, targets={"ally": [{"health": "full"}]}, seed="x", explian=True)
    assert set(found) == {"inputs.mana", "targets.ally[0].health", "seed", "explian"}
    assert '"Mana"' in found["inputs.mana"]
    assert 'Did you mean "explain"?' in found["explian"]


@pytest.mark.parametrize("sent", ["7", 7, -3, "", 2**63])
def test_a_members_id_comes_back_as_it_was_sent(sent):
    target = BRAIN.decide(inputs=MANA, targets={"ally": [{"id": sent, "health": 1}]}).target
    assert (target, type(target)) == (sent, type(sent))


def test_a_members_id_defaults_to_its_position():
    assert BRAIN.decide(inputs=MANA, targets={"ally": [{"health": 9}, {"health": 1}]}).target == 1


def test_what_the_brain_does_not_read_is_ignored_and_named_once():
    warnings = BRAIN.decide(
        inputs={**MANA, "armd": True},
        targets={"ally": [{"health": 1, "name": "a"}, {"health": 1, "name": "b"}], "alley": 5},
        events=[{"type": "hit"}, {"type": "hit"}],
        ended=[{"action": "heal", "status": "done"}, {"action": "dance", "status": "failed"}],
    ).to_dict()["warnings"]
    assert warnings == [
        'inputs.armd is not declared in this brain, so it was ignored. Did you mean "armed"?',
        'targets.alley is not declared in this brain, so it was ignored. Did you mean "ally"?',
        "targets.ally.name is not declared in this brain, so it was ignored.",
        'The event "hit" has no handler, so it was ignored.',
        '"dance" was reported as ended, but it is not an action.',
    ]


def test_a_request_is_left_as_it_was():
    request = {"inputs": dict(MANA), "targets": {"ally": [{"id": "tank", "health": 1}]}}
    sent = copy.deepcopy(request)
    BRAIN.decide(**sent)
    assert sent == request


@pytest.mark.parametrize(
    ("limit", "request_", "path"),
    [
        ("members", {"targets": {"ally": [{"health": 1}] * 6}}, "targets.ally"),
        ("events", {"events": [{"type": "hit"}] * 6}, "events"),
        ("state_bytes", {"state": {"long": "text"}}, "state"),
    ],
)
def test_a_limit_is_named_with_its_setting(limit, request_, path):
    message = refusals(brain_from(DOCUMENT, **{limit: 5}), inputs=MANA, **request_)[path]
    assert "limit of 5" in message
    assert f"IMPEL_MAX_{limit.upper()}" in message


def test_groups_may_grow_and_shrink_between_calls():
    for count in (1, 10_000, 0, 5, 300):
        allies = [{"health": count - position} for position in range(count)]
        assert BRAIN.decide(inputs=MANA, targets={"ally": allies}).target == (count - 1 if count else None)


def test_threads_share_a_brain():
    def decide(number):
        allies = [{"health": 999 - number}] * (1 + number % 7 * 300)
        decisions = [BRAIN.decide(inputs={"mana": number}, targets={"ally": allies}) for _ in range(3)]
        return {(decision.score, decision.outputs["mana"]) for decision in decisions}

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(6) as pool:
            assert list(pool.map(decide, range(150))) == [{(number + 1, number)} for number in range(150)]
    finally:
        sys.setswitchinterval(interval)


def test_a_brain_and_its_errors_cross_between_processes():
    assert pickle.loads(pickle.dumps(BRAIN)).decide(inputs=MANA) == BRAIN.decide(inputs=MANA)
    with pytest.raises(impel.RequestError) as failure:
        BRAIN.decide()
    assert pickle.loads(pickle.dumps(failure.value)).errors == failure.value.errors


def test_a_brain_cannot_be_changed():
    with pytest.raises(AttributeError):
        BRAIN.actions = ()


def test_the_public_names_are_few_and_all_exist():
    names = ["BatchDecision", "Brain", "ContentError", "Decision", "ImpelError", "Problem", "RequestError", "load"]
    assert [getattr(impel, name).__name__ for name in impel.__all__] == names


def test_deciding_loads_no_web_framework():
    script = "import impel, sys; impel.load(sys.argv[1]).decide(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, CONTENT / "healer.yaml"], text=True).split()
    assert "impel.engine.core" in loaded
    assert not {"fastapi", "starlette", "uvicorn", "typer"} & set(loaded)


def test_a_whole_number_may_come_as_a_float():
    brain = brain_from({"targets": {"ally": {}}, "actions": {"pick": {"for": "ally", "score": "random()"}}})
    sent, plain = (brain.decide(id=n, seed=n, ranked=n, targets={"ally": [{"id": n}]}) for n in (7.0, 7))
    assert repr(sent) == repr(plain)


def test_a_vector_too_long_to_square_is_still_measured():
    brain = brain_from({"inputs": {"p": {"type": "vector"}}, "outputs": {"length": "length(p)"}})
    assert [brain.decide(inputs={"p": p}).outputs["length"] for p in ([4, 3], [1e160, 3])] == [5, 1e160]
