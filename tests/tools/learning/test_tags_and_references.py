from random import Random

import pytest

from tests.brains import brain_from
from tests.tools.learning.lessons import KINDS_WITH_SLOW_NETWORK, Lesson, recording_of

STATUS = {"tags": ["wet", "silenced", "hasted"]}
CASTER = brain_from(
    {
        "inputs": {"status": STATUS, "focus": {"of": "enemy"}, "wand": {"of": "spell"}},
        "targets": {"enemy": {"status": STATUS, "health": {}}},
        "tables": {"spell": {"rows": {"bolt": {}, "shock": {}}}},
        "actions": {
            "cast": {"for": ["spell", "enemy"], "when": "enemy.status is wet", "score": "101 - enemy.health"},
            "wait": {},
        },
        "outputs": {"feels": "status"},
        "decide": {"if": "status is silenced", "then": "wait", "else": "cast"},
    }
)


def requests(count, seed):
    random = Random(seed)
    for _ in range(count):
        statuses = random.sample([["wet"], ["wet", "hasted"], []], 3)
        enemies = [{"id": f"e{n}", "status": each, "health": random.uniform(0, 100)} for n, each in enumerate(statuses)]
        inputs = {"status": random.sample(STATUS["tags"], random.randint(0, 3)), "focus": random.choice(["e0", "e1"])}
        yield {"inputs": inputs | {"wand": random.choice(["bolt", None])}, "targets": {"enemy": enemies}}


@pytest.mark.parametrize("kind", KINDS_WITH_SLOW_NETWORK)
def test_tags_are_learned_and_references_and_rows_are_left_out(kind):
    lesson = Lesson(kind, recording_of(CASTER, requests(120, 0)), "action")
    assert lesson.notes == [
        *(f'"{name}" is left out: it holds members\' ids or null, as a reference does.' for name in ("focus", "wand")),
        "Some actions have several targets. A learned action has one, from a group that the game sends.",
    ]
    for request in requests(30, 1):
        played, learned = CASTER.decide(**request), lesson.brain.decide(**request)
        assert (learned.action, learned.target) == (played.action, played.targets and played.targets["enemy"])
